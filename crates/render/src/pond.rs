//! Pictures of a bot world.

use anyhow::{Result, ensure};
use pondlife_bots::{Engine, Occupant, Size, World};

use crate::palette::{self, ColorMode};
use crate::picture::{MAX_PIXELS, Picture};

/// How a world becomes a picture.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    mode: ColorMode,
    /// Pixels along each side of a cell.
    zoom: u32,
    /// One cell in this many is shown, each way.
    stride: u32,
}

impl Camera {
    /// For a still: every cell, and small worlds enlarged to fill a screen.
    pub fn for_image(size: Size, mode: ColorMode, zoom: Option<u32>) -> Result<Self> {
        Self::new(size, mode, zoom, 1200, Size::MAX_SIDE)
    }

    /// For frames: smaller, and huge worlds thinned to what players can show.
    pub fn for_video(size: Size, mode: ColorMode, zoom: Option<u32>) -> Result<Self> {
        Self::new(size, mode, zoom, 800, 2048)
    }

    fn new(size: Size, mode: ColorMode, zoom: Option<u32>, fill: u32, limit: u32) -> Result<Self> {
        let longest = size.width().max(size.height());
        let (zoom, stride) = match zoom {
            Some(zoom) => (zoom, 1),
            None => ((fill / longest).max(1), longest.div_ceil(limit)),
        };
        let pixels = u64::from(size.area()).saturating_mul(u64::from(zoom).pow(2));
        ensure!(
            (1..=MAX_PIXELS).contains(&pixels),
            "at {zoom} pixels a cell, a picture of this world passes the limit of 2^29 pixels"
        );
        Ok(Self { mode, zoom, stride })
    }

    /// Takes a picture.
    pub fn shoot(&self, world: &World<impl Engine>) -> Picture {
        let (size, habitat, stride) = (world.size(), world.habitat(), self.stride);
        let (width, height) = (size.width().div_ceil(stride), size.height().div_ceil(stride));
        let mut pixels = vec![0; width as usize * height as usize];
        for (y, row) in (0..).zip(pixels.chunks_mut(width as usize)) {
            row.fill(palette::water(y, height));
        }
        let shade = |occupant| match occupant {
            Occupant::Bot(bot, genome) => {
                self.mode.shade(&bot, genome, habitat.rules(), world.tick())
            }
            Occupant::Sinking => palette::SINKING,
            Occupant::Resting => palette::RESTING,
        };
        if stride == 1 {
            world.occupants().for_each(|(cell, occupant)| pixels[cell as usize] = shade(occupant));
        } else {
            for (index, pixel) in (0..).zip(&mut pixels) {
                let cell = size.cell(index % width * stride, index / width * stride);
                *pixel = world.get(cell).map_or(*pixel, shade);
            }
        }
        Picture { width, height, pixels, palette: self.mode.palette(habitat) }.enlarged(self.zoom)
    }
}

#[cfg(test)]
mod tests {
    use pondlife_bots::{Bot, Genome, Settings};

    use super::*;
    use crate::Rgb;

    /// The colour of each occupant, side by side in a small pond.
    fn colours(mode: ColorMode, occupants: &[Occupant]) -> Vec<Rgb> {
        let cells = (0..).zip(occupants.iter().copied());
        let world: World = World::staged(Settings::built_in("pond").unwrap(), 1, 0, cells).unwrap();
        let picture = Camera::for_image(world.size(), mode, Some(2)).unwrap().shoot(&world);
        (0..occupants.len() as u32).map(|x| picture.colour(2 * x + 1, 1)).collect()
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
