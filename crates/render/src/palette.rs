//! The colours of a pond: water, organic matter, and bots in each mode.

use std::f32::consts::TAU;
use std::str::FromStr;

use pondlife_bots::{Bot, Command, Food, Genes, Ground, Habitat, Place, Rules};

use crate::legend::Legend;
use crate::picture::{Rgb, blend};

/// What a bot's colour shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorMode {
    /// Green for sun, blue for minerals, red for eating, and mixtures.
    Diet,
    /// Yellow for little, red for much.
    Energy,
    /// Violet for none, through blue, to pale green for the most.
    Minerals,
    /// Yellow for the newborn, through green, to violet at 65,536 ticks.
    Age,
    /// Kin look alike, and strangers seldom do.
    Family,
    /// What is on its mind: an interrupt, a message, a call or a register.
    Mind,
}

/// A choice of colours for a pond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours {
    /// What a bot's colour shows.
    pub mode: ColorMode,
    /// Whether to tell things apart by yellow, blue and lightness, rather than red and green.
    pub is_colour_blind: bool,
}

/// The palette holds this many shades for bots, then organic matter, lit bots, walls, bare and
/// grassy ground under marks of each strength, and water from the top down.
const SHADES: usize = 200;
pub(crate) const SINKING: u8 = SHADES as u8;
pub(crate) const RESTING: u8 = SINKING + 1;
pub(crate) const LIT_BOT: u8 = RESTING + 1;
const WALL: u8 = LIT_BOT + 1;
const GROUND: u8 = WALL + 1;
const MARKS: u8 = 4;
const WATER: u8 = GROUND + 2 * MARKS;
const WATERS: u32 = 42;

/// Steps along each side of the triangle of diets.
const DIET_STEPS: usize = 18;
const HUES: usize = 40;
const TONES: usize = SHADES / HUES;

const DARK_WATER: Rgb = [8, 14, 28];
const SUNLIT_WATER: Rgb = [26, 78, 96];
const RICH_WATER: Rgb = [34, 22, 72];
const STONE: Rgb = [58, 74, 104];
/// Green would not show on grass.
const GRAZER: Rgb = [244, 232, 130];
const EARTH: Rgb = [34, 27, 22];
const GRASS: Rgb = [36, 92, 52];
const MARK: Rgb = [150, 96, 220];
const LIT: Rgb = [255, 250, 205];

/// The nth of some colours for lines, which also those who confuse red and green can tell apart.
pub fn distinct(index: usize) -> Rgb {
    const HUES: [Rgb; 6] = [
        [96, 180, 250],
        [250, 160, 50],
        [60, 200, 160],
        [225, 130, 200],
        [245, 230, 100],
        [150, 130, 255],
    ];
    let pale = if (index / HUES.len()).is_multiple_of(2) { 0.0 } else { 0.6 };
    blend([(HUES[index % HUES.len()], 1.0 - pale), ([255; 3], pale)])
}

impl ColorMode {
    /// Every mode.
    pub const ALL: [Self; 6] =
        [Self::Diet, Self::Energy, Self::Minerals, Self::Age, Self::Family, Self::Mind];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["diet", "energy", "minerals", "age", "family", "mind"][self as usize]
    }

    /// A bot's index in the palette.
    #[inline]
    pub(crate) fn shade(self, bot: &Bot, genome: &Genes, rules: &Rules, tick: u64) -> u8 {
        let share =
            |part: f32, whole: f32| ((part / whole).min(1.0) * (SHADES - 1) as f32) as usize;
        (match self {
            Self::Diet => diet_shade(bot.colour()),
            Self::Energy => share(bot.vitals.energy.into(), rules.energy_max.into()),
            Self::Minerals => {
                // On a straight scale, all but hoarders would look the same.
                let root = |minerals: i16| f32::from(minerals).sqrt();
                share(root(bot.vitals.minerals), root(rules.minerals_max.max(1)))
            }
            Self::Age => share((bot.age(tick) as f32 + 1.0).log2(), 16.0),
            Self::Family => family_shade(genome),
            Self::Mind => {
                let mind = &bot.mind;
                let states = [
                    mind.pending().is_some(),
                    mind.unread().is_some(),
                    !mind.stack().is_empty(),
                    mind.registers != [0; 4],
                ];
                states.iter().position(|&is_so| is_so).unwrap_or(states.len())
            }
        }) as u8
    }
}

impl Colours {
    /// The colour of bots that live on a food, in charts.
    pub fn of_food(self, food: Food) -> Rgb {
        let [meat, sun, minerals] = self.primaries();
        match food {
            Food::Sun => sun,
            Food::Minerals => minerals,
            Food::Meat => meat,
            Food::Organic => self.organic(),
            Food::Shared if self.is_colour_blind => [250, 250, 250],
            Food::Shared => [250, 170, 70],
            Food::Grass => GRAZER,
        }
    }

    /// That of a genome, as in [`ColorMode::Family`].
    pub fn of_genome(self, genome: &Genes) -> Rgb {
        self.family(family_shade(genome))
    }

    /// The colour of organic matter at rest.
    pub fn organic(self) -> Rgb {
        if self.is_colour_blind { [150, 150, 158] } else { [226, 192, 200] }
    }

    /// The colour of grass in charts.
    pub fn grass(self) -> Rgb {
        blend([(GRASS, 1.9)])
    }

    /// What the colours mean in a world, and what is `lit`, if anything is.
    pub fn legend(self, habitat: &Habitat, ground: &Ground, lit: Option<&'static str>) -> Legend {
        let (rules, [meat, sun, minerals]) = (habitat.rules(), self.diet_colours(habitat.rules()));
        let (has_sun, has_minerals, has_grass) =
            (rules.sun_strength > 0, rules.minerals_richness > 0, ground.grass() > 0);
        let ends = match self.mode {
            ColorMode::Diet | ColorMode::Mind => Default::default(),
            ColorMode::Energy => ["energy 0".to_owned(), rules.energy_max.to_string()],
            ColorMode::Minerals => ["minerals 0".to_owned(), rules.minerals_max.to_string()],
            ColorMode::Age => ["newborn".to_owned(), "65,536 ticks".to_owned()],
            ColorMode::Family => ["kin look alike".to_owned(), String::new()],
        };
        let (ramp, mut swatches) = match self.mode {
            ColorMode::Diet => {
                let plants = if has_sun { "lives on sun" } else { "lives on grass" };
                let diets = [
                    Some((sun, plants)),
                    has_minerals.then_some((minerals, "on minerals")),
                    Some((meat, "eats others")),
                ];
                (Vec::new(), diets.into_iter().flatten().collect())
            }
            ColorMode::Mind => {
                let states = [
                    "interrupted",
                    "has a message",
                    "in a call",
                    "uses registers",
                    "none of these",
                ];
                (Vec::new(), self.shades(rules).into_iter().zip(states).collect())
            }
            ColorMode::Family => (self.shades(rules)[2 * HUES..][..HUES].to_vec(), Vec::new()),
            _ => (self.shades(rules).into_iter().step_by(10).collect(), Vec::new()),
        };
        swatches.extend(lit.map(|name| (LIT, name)));
        swatches.push((self.organic(), "organic matter"));
        swatches.extend(has_grass.then_some((GRASS, "grass")));
        swatches.extend(rules.has(Command::Mark).then_some((MARK, "mark")));
        swatches.extend((ground.walls() > 0).then_some((STONE, "wall")));
        swatches.extend(has_sun.then_some((SUNLIT_WATER, "sunlit water")));
        swatches.extend(has_minerals.then_some((RICH_WATER, "mineral water")));
        Legend { ramp, ends, swatches }
    }

    /// If some bots are lit, all else that lives or lived is dimmed.
    pub(crate) fn palette(self, habitat: &Habitat, has_lit: bool) -> Vec<Rgb> {
        let mut palette = self.shades(habitat.rules());
        palette.resize(SHADES, [0; 3]);
        palette.extend([blend([(self.organic(), 0.5), ([255, 250, 250], 0.5)]), self.organic()]);
        for colour in palette.iter_mut().filter(|_| has_lit) {
            *colour = blend([(*colour, 0.45), (DARK_WATER, 0.55)]);
        }
        let (rules, strata) = (habitat.rules(), habitat.strata());
        let is_dry = rules.sun_strength == 0 && rules.minerals_richness == 0;
        let unlit = if is_dry { EARTH } else { DARK_WATER };
        palette.extend([LIT, STONE]);
        // Grass steps back where a bot can have any colour.
        let daylight = if self.mode == ColorMode::Diet { habitat.light() as f32 } else { 0.0 };
        for ground in [unlit, blend([(GRASS, 0.5 + 0.5 * daylight)])] {
            let marked = |level: u8| 0.45 * f32::from(level) / f32::from(MARKS - 1);
            palette.extend(
                (0..MARKS)
                    .map(|level| blend([(ground, 1.0 - marked(level)), (MARK, marked(level))])),
            );
        }
        let (brightest, richest) =
            (rules.sun_strength.max(1), strata[strata.len() - 1].minerals.max(1));
        palette.extend((0..WATERS as usize).map(|band| {
            let stratum = strata[(2 * band + 1) * strata.len() / (2 * WATERS as usize)];
            let light = f32::from(stratum.sun) / f32::from(brightest);
            let ore = f32::from(stratum.minerals) / f32::from(richest);
            let dark = 1.0 - (light + ore).min(1.0);
            blend([(unlit, dark), (SUNLIT_WATER, light), (RICH_WATER, ore)])
        }));
        palette
    }

    /// For eating, sun and minerals: colours that stand out on dark water.
    fn primaries(self) -> [Rgb; 3] {
        match self.is_colour_blind {
            false => [[240, 52, 48], [48, 186, 76], [48, 108, 250]],
            true => [[196, 62, 10], [240, 228, 80], [48, 128, 250]],
        }
    }

    fn diet_colours(self, rules: &Rules) -> [Rgb; 3] {
        let [meat, sun, minerals] = self.primaries();
        [meat, if rules.has(Command::Graze) { GRAZER } else { sun }, minerals]
    }

    fn shades(self, rules: &Rules) -> Vec<Rgb> {
        let ramp = |stops: &[Rgb]| (0..SHADES).map(|shade| along(stops, shade)).collect();
        match (self.mode, self.is_colour_blind) {
            (ColorMode::Diet, _) => diets(self.diet_colours(rules)),
            (ColorMode::Family, _) => (0..SHADES).map(|shade| self.family(shade)).collect(),
            (ColorMode::Mind, _) => {
                let [alarm, _, cool] = self.primaries();
                vec![alarm, [255, 226, 70], cool, [235, 240, 250], [112, 124, 130]]
            }
            (_, true) => ramp(&[[40, 70, 200], [90, 170, 235], [215, 190, 70], [255, 245, 130]]),
            (ColorMode::Energy, _) => ramp(&[[255, 236, 70], [255, 140, 20], [220, 20, 30]]),
            (ColorMode::Minerals, _) => {
                ramp(&[[96, 56, 150], [50, 120, 240], [60, 210, 220], [200, 255, 190]])
            }
            (ColorMode::Age, _) => {
                ramp(&[[255, 240, 90], [80, 200, 110], [40, 140, 190], [130, 60, 200]])
            }
        }
    }

    /// Round the wheel of hues, or else round a loop of light, yellow, dark and blue.
    fn family(self, shade: usize) -> Rgb {
        let (hue, tone) = ((shade % HUES) as f32 / HUES as f32, (shade / HUES) as f32);
        let wave = |lag: f32| 100.0 + 17.0 * tone + 92.0 * (TAU * (hue - lag / 3.0)).cos();
        if self.is_colour_blind { [0.0, 0.0, 1.0] } else { [0.0, 1.0, 2.0] }
            .map(|lag| wave(lag) as u8)
    }
}

impl From<ColorMode> for Colours {
    fn from(mode: ColorMode) -> Self {
        Self { mode, is_colour_blind: false }
    }
}

impl FromStr for ColorMode {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        pondlife_io::choose("colour mode", name, &Self::ALL, Self::name)
    }
}

/// The index for a cell with nothing on it, unless it is plain water.
#[inline]
pub(crate) fn ground(ground: &Ground, place: Place, rules: &Rules) -> Option<u8> {
    let mark = (u32::from(ground.mark(place)) * u32::from(MARKS - 1))
        .div_ceil(rules.marks_strength.max(1).into());
    let shade = u8::from(ground.has_grass(place)) * MARKS + mark.min(u32::from(MARKS - 1)) as u8;
    if ground.has_wall(place) { Some(WALL) } else { (shade > 0).then_some(GROUND + shade) }
}

pub(crate) fn water(row: u32, height: u32) -> u8 {
    WATER + (row * WATERS / height) as u8
}

fn along(stops: &[Rgb], shade: usize) -> Rgb {
    let position = (shade * (stops.len() - 1)) as f32 / (SHADES - 1) as f32;
    let stop = (position as usize).min(stops.len() - 2);
    let past = position - stop as f32;
    blend([(stops[stop], 1.0 - past), (stops[stop + 1], past)])
}

/// Mixtures of three primaries, in the order of [`diet_shade`].
fn diets([meat, sun, minerals]: [Rgb; 3]) -> Vec<Rgb> {
    let mixtures = (0..=DIET_STEPS).flat_map(|row| (0..=row).map(move |blue| (row, blue)));
    let colour = |(not_green, blue): (usize, usize)| {
        let parts = [not_green - blue, DIET_STEPS - not_green, blue].map(|steps| steps as f32);
        // Dividing by the length, not the sum, keeps mixtures from turning muddy.
        let length = parts.iter().map(|part| part.powf(1.5)).sum::<f32>().powf(1.0 / 1.5);
        let [red, green, blue] = parts.map(|part| part / length);
        blend([(meat, red), (sun, green), (minerals, blue)])
    };
    mixtures.map(colour).collect()
}

#[inline]
fn diet_shade(colour: Rgb) -> usize {
    let [red, green, blue] = colour.map(f32::from);
    let scale = DIET_STEPS as f32 / (red + green + blue).max(1.0);
    let steps = |part: f32| usize::from((part * scale + 0.5) as u8);
    let not_green = steps(red + blue);
    not_green * (not_green + 1) / 2 + steps(blue)
}

/// Each cell nudges the hue and the tone by an amount that its value picks. One changed cell then
/// moves the colour a little, and many changed cells move it anywhere.
#[inline]
fn family_shade(genome: &Genes) -> usize {
    let (mut hue, mut tone) = (0, 0);
    for (locus, &gene) in (0u32..).zip(genome.genes()) {
        let mixed = (locus << 8 | u32::from(gene)).wrapping_mul(0x9e37_79b9);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
        hue += mixed >> 24;
        tone += mixed >> 16 & 255;
    }
    let tone = tone as usize / 160 % (2 * TONES);
    hue as usize / 56 % HUES + HUES * tone.min(2 * TONES - 1 - tone)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left of a colour with no red or no green cones: lightness, and yellow against blue.
    /// The weights are those of Viénot, Brettel and Mollon (1999), on linear light.
    fn seen_by_dichromats(colour: Rgb) -> [[f32; 2]; 2] {
        let [red, green, blue] = colour.map(|level| (f32::from(level) / 255.0).powf(2.2));
        [0.112, 0.293].map(|weight| {
            [weight * red + (1.0 - weight) * green, blue].map(|light| light.powf(1.0 / 2.2))
        })
    }

    #[test]
    fn the_colour_blind_palette_keeps_diets_apart_where_the_usual_one_does_not() {
        let nearest = |is_colour_blind| {
            let colours = Colours { mode: ColorMode::Diet, is_colour_blind };
            let foods = [Food::Sun, Food::Minerals, Food::Meat, Food::Organic];
            let seen = foods.map(|food| seen_by_dichromats(colours.of_food(food)));
            let pairs = (0..4).flat_map(|a| {
                (0..a).flat_map(move |b| [0, 1].map(|eye| (seen[a][eye], seen[b][eye])))
            });
            pairs.map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).fold(1.0, f32::min)
        };
        assert!(
            nearest(true) > 0.35 && nearest(false) < 0.2,
            "{} {}",
            nearest(true),
            nearest(false)
        );
    }
}
