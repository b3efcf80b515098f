//! Pictures of a bot world.

use anyhow::{Result, ensure};
use pondlife_bots::{Direction, Engine, Genes, Occupant, Size, World};
use rayon::prelude::*;

use crate::palette::{self, Colours};
use crate::picture::{MAX_PIXELS, Picture, Rgb};
use crate::viewport::Viewport;

/// Tells whether the bot with a cell and a genome is to be lit up.
pub type Lit<'l> = &'l (dyn Fn(u32, &Genes) -> bool + Sync);

/// The colour of every cell of a world at one tick, from which any view can be cut.
pub struct PondScene {
    size: Size,
    /// One more than a cell's index in the palette, and than a bot's facing, below its links
    /// in four directions. Water is zeros, so it
    /// takes neither time nor memory.
    cells: Vec<[u8; 2]>,
    palette: Vec<Rgb>,
}

impl PondScene {
    /// If some bots are `lit`, all else is dimmed.
    pub fn of(world: &World<impl Engine>, colours: Colours, lit: Option<Lit>) -> Self {
        let (size, habitat, tick) = (world.size(), world.habitat(), world.tick());
        let (rules, mut cells) = (habitat.rules(), vec![[0; 2]; size.area() as usize]);
        // Each link is drawn from one end.
        let links = |cell: u32, own: u8| {
            let is_whole = |way: &Direction| {
                let other = (own & way.bit() != 0)
                    .then(|| size.neighbour(size.place(cell), *way, rules.wraps))
                    .flatten();
                let other = other.and_then(|(x, y)| world.get(size.cell(x, y)));
                matches!(other, Some(Occupant::Bot(other, _)) if other.mind.links & way.opposite().bit() != 0)
            };
            if own == 0 {
                0
            } else {
                Direction::clockwise_from(0).take(4).filter(is_whole).map(Direction::bit).sum()
            }
        };
        let cell_of = |cell, occupant| match occupant {
            Occupant::Bot(bot, genome) => {
                let is_lit = lit.is_some_and(|is_lit| is_lit(cell, genome));
                let shade = if is_lit {
                    palette::LIT_BOT
                } else {
                    colours.mode.shade(&bot, genome, rules, tick)
                };
                [shade + 1, (bot.vitals.facing + 1) | links(cell, bot.mind.links) << 4]
            }
            Occupant::Sinking => [palette::SINKING + 1, 0],
            Occupant::Resting => [palette::RESTING + 1, 0],
        };
        cells.par_chunks_mut(size.cell(0, size.band()) as usize).enumerate().for_each(
            |(band, cells)| {
                let top = band as u32 * size.band();
                for (y, row) in (top..)
                    .zip(cells.chunks_mut(size.width() as usize))
                    .filter(|_| !world.ground().is_blank())
                {
                    for (x, cell) in (0..).zip(row) {
                        cell[0] = palette::ground(world.ground(), (x, y), rules)
                            .map_or(0, |shade| shade + 1);
                    }
                }
                world.occupants_in(top..top + size.band()).for_each(|(cell, occupant)| {
                    cells[(cell - size.cell(0, top)) as usize] = cell_of(cell, occupant);
                });
            },
        );
        Self { size, cells, palette: colours.palette(habitat, lit.is_some()) }
    }

    /// The world's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// A pixel for each dot, which shows the dot's first cell. The view goes round joined edges.
    pub fn picture(&self, view: Viewport) -> Picture {
        let pixels = self.sample(view, |[shade, _], water| shade.checked_sub(1).unwrap_or(water));
        Picture { width: view.width, height: view.height, pixels, palette: self.palette.clone() }
    }

    /// The same dots with only the water in them, as one column.
    pub fn water(&self, view: Viewport) -> Vec<u8> {
        self.sample(Viewport { width: 1, ..view }, |_, water| water)
    }

    /// For each dot, 0 or one more than the way that its bot faces, and above those four bits one
    /// for a link in each of the first four directions.
    pub fn facings(&self, view: Viewport) -> Vec<u8> {
        self.sample(view, |[_, facing], _| facing)
    }

    fn sample(&self, view: Viewport, pixel: impl Fn([u8; 2], u8) -> u8) -> Vec<u8> {
        let (width, height) = (self.size.width(), self.size.height());
        let lines = |first: i64, count: u32, side: u32| {
            let line = move |dot: u32| (i128::from(first) + i128::from(dot)) << view.scale.min(32);
            (0..count).map(move |dot| line(dot).rem_euclid(side.into()) as u32)
        };
        let columns: Vec<u32> = lines(view.x, view.width, width).collect();
        let mut pixels = Vec::with_capacity(columns.len() * view.height as usize);
        for y in lines(view.y, view.height, height) {
            let row = &self.cells[self.size.cell(0, y) as usize..][..width as usize];
            let water = palette::water(y, height);
            pixels.extend(columns.iter().map(|&x| pixel(row[x as usize], water)));
        }
        pixels
    }
}

/// How a world becomes a picture.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    colours: Colours,
    /// Pixels along each side of a cell.
    zoom: u32,
    /// One cell in 2 to this power is shown, each way.
    scale: u32,
    /// The first column and row that it sees, and how many.
    corner: (u32, u32),
    size: Size,
}

impl Camera {
    /// For a still: every cell, and small worlds enlarged to fill a screen.
    pub fn for_image(size: Size, colours: Colours, zoom: Option<u32>) -> Result<Self> {
        Self::new(size, colours, zoom, 1200, Size::MAX_SIDE)
    }

    /// For frames: smaller, and huge worlds thinned to what players can show.
    pub fn for_video(size: Size, colours: Colours, zoom: Option<u32>) -> Result<Self> {
        Self::new(size, colours, zoom, 800, 2048)
    }

    /// For a web page, which enlarges it: a pixel a cell, and large worlds thinned.
    pub fn for_report(size: Size, colours: Colours) -> Result<Self> {
        Self::new(size, colours, None, 1, 1024)
    }

    /// Looks at the cells from this column and row on, rather than from the first.
    pub fn at(self, corner: (u32, u32)) -> Self {
        Self { corner, ..self }
    }

    fn new(size: Size, colours: Colours, zoom: Option<u32>, fill: u32, limit: u32) -> Result<Self> {
        let longest = size.width().max(size.height());
        let (zoom, scale) = match zoom {
            Some(zoom) => (zoom, 0),
            None => ((fill / longest).max(1), longest.div_ceil(limit).next_power_of_two().ilog2()),
        };
        let pixels = u64::from(size.area()).saturating_mul(u64::from(zoom).pow(2));
        ensure!(
            (1..=MAX_PIXELS).contains(&pixels),
            "at a scale of {zoom}, a picture of this world passes the limit of 2^29 pixels"
        );
        Ok(Self { colours, zoom, scale, corner: (0, 0), size })
    }

    /// Takes a picture.
    pub fn shoot(&self, world: &World<impl Engine>) -> Picture {
        let Self { size, scale, corner: (x, y), .. } = *self;
        let [width, height] = [size.width(), size.height()].map(|side| side.div_ceil(1 << scale));
        let view =
            Viewport { x: (x >> scale).into(), y: (y >> scale).into(), width, height, scale };
        PondScene::of(world, self.colours, None).picture(view).enlarged(self.zoom)
    }
}

#[cfg(test)]
mod tests {
    use pondlife_bots::{Bot, Genome, Settings};

    use super::*;
    use crate::ColorMode;

    /// The colour of each occupant, side by side in a small pond.
    fn colours(mode: ColorMode, occupants: &[Occupant]) -> Vec<Rgb> {
        let cells = (0..).zip(occupants.iter().copied());
        let world: World = World::staged(Settings::built_in("pond").unwrap(), 1, 0, cells).unwrap();
        let picture = Camera::for_image(world.size(), mode.into(), Some(2)).unwrap().shoot(&world);
        (0..occupants.len() as u32).map(|x| picture.colour(2 * x + 1, 1)).collect()
    }

    #[test]
    fn a_view_goes_round_the_joined_edges_and_lights_only_kin() {
        let [own, kin, stranger] =
            [&[][..], &[1], &[1, 1]].map(|genes| Genome::new(genes, 23).unwrap());
        let bots = [(383, &own), (0, &kin), (1, &stranger)];
        let bots = bots.map(|(cell, genome)| (cell, Occupant::Bot(Bot::founder(9, 0, 2), genome)));
        let world: World = World::staged(Settings::built_in("pond").unwrap(), 1, 0, bots).unwrap();
        let scene = PondScene::of(
            &world,
            ColorMode::Diet.into(),
            Some(&|_, genome| genome.distance(&own) < 2),
        );
        let view = Viewport { x: -2, y: 0, width: 4, height: 1, scale: 0 };
        assert_eq!(
            scene.picture(view).pixels,
            [scene.water(view)[0], palette::LIT_BOT, palette::LIT_BOT, 0]
        );
        assert_eq!(scene.facings(view), [0, 3, 3, 3]);
    }

    #[test]
    fn organic_matter_is_pale_pink() {
        for [red, green, blue] in colours(ColorMode::Diet, &[Occupant::Sinking, Occupant::Resting])
        {
            assert!(red > blue && blue > green && green > 180);
        }
    }

    #[test]
    fn energy_runs_from_yellow_to_red() {
        let genome = Genome::new(&[], 23).unwrap();
        let bots = [1, 500, 1000].map(|energy| Occupant::Bot(Bot::founder(energy, 0, 0), &genome));
        let [little, some, much] = colours(ColorMode::Energy, &bots)[..] else { unreachable!() };
        assert!(little[0] > 200 && little[1] > 200 && little[2] < 100);
        assert!(much[0] > 200 && much[1] < 50 && much[2] < 50);
        assert!(much[1] < some[1] && some[1] < little[1]);
    }

    #[test]
    fn kin_look_alike_and_strangers_do_not() {
        let mean_difference = |changes: usize| {
            let genomes: Vec<_> = (0..60)
                .map(|n| {
                    Genome::new(
                        &(0..changes).map(|i| (i * 7 + n) as u8 % 64).collect::<Vec<_>>(),
                        23,
                    )
                    .unwrap()
                })
                .chain(Genome::new(&[], 23))
                .collect();
            let bots: Vec<_> =
                genomes.iter().map(|g| Occupant::Bot(Bot::founder(9, 0, 0), g)).collect();
            let colours = colours(ColorMode::Family, &bots);
            let difference =
                |rgb: &Rgb| (0..3).map(|i| u32::from(rgb[i].abs_diff(colours[60][i]))).sum::<u32>();
            colours.iter().map(difference).sum::<u32>() / 60
        };
        assert!(mean_difference(1) < 70, "{}", mean_difference(1));
        assert!(mean_difference(40) > 150, "{}", mean_difference(40));
    }
}
