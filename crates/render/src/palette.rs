//! The colours of a pond: water, organic matter, and bots in each mode.

use std::f32::consts::TAU;
use std::str::FromStr;

use pondlife_bots::{Bot, Genome, Habitat, Rules};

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
}

/// The palette holds this many shades for bots, then organic matter, then water from the top down.
const SHADES: usize = 200;
pub(crate) const SINKING: u8 = SHADES as u8;
pub(crate) const RESTING: u8 = SINKING + 1;
const WATER: u8 = RESTING + 1;
const WATERS: u32 = 48;

/// Steps along each side of the triangle of diets.
const DIET_STEPS: usize = 18;
const HUES: usize = 40;
const TONES: usize = SHADES / HUES;

impl ColorMode {
    /// Every mode.
    pub const ALL: [Self; 5] = [Self::Diet, Self::Energy, Self::Minerals, Self::Age, Self::Family];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["diet", "energy", "minerals", "age", "family"][self as usize]
    }

    pub(crate) fn palette(self, habitat: &Habitat) -> Vec<Rgb> {
        let ramp = |stops: &[Rgb]| (0..SHADES).map(|shade| along(stops, shade)).collect();
        let mut palette: Vec<Rgb> = match self {
            Self::Diet => diets(),
            Self::Energy => ramp(&[[255, 236, 70], [255, 140, 20], [220, 20, 30]]),
            Self::Minerals => {
                ramp(&[[96, 56, 150], [50, 120, 240], [60, 210, 220], [200, 255, 190]])
            }
            Self::Age => ramp(&[[255, 240, 90], [80, 200, 110], [40, 140, 190], [130, 60, 200]]),
            Self::Family => (0..SHADES).map(family_colour).collect(),
        };
        palette.resize(SHADES, [0; 3]);
        palette.extend([[250, 222, 226], [226, 192, 200]]);
        let strata = habitat.strata();
        let (brightest, richest) = (strata[0].sun.max(1), strata[strata.len() - 1].minerals.max(1));
        palette.extend((0..WATERS as usize).map(|band| {
            let stratum = strata[(2 * band + 1) * strata.len() / (2 * WATERS as usize)];
            let light = f32::from(stratum.sun) / f32::from(brightest);
            let ore = f32::from(stratum.minerals) / f32::from(richest);
            blend([
                ([8, 14, 28], 1.0 - (light + ore).min(1.0)),
                ([26, 72, 88], light),
                ([24, 18, 54], ore),
            ])
        }));
        palette
    }

    /// A bot's index in the palette.
    #[inline]
    pub(crate) fn shade(self, bot: &Bot, genome: &Genome, rules: &Rules, tick: u64) -> u8 {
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
        }) as u8
    }
}

impl FromStr for ColorMode {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        pondlife_io::choose("colour mode", name, &Self::ALL, Self::name)
    }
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

/// Mixtures of three primaries that stand out on dark water, in the order of [`diet_shade`].
fn diets() -> Vec<Rgb> {
    let mixtures = (0..=DIET_STEPS).flat_map(|meat| (0..=meat).map(move |blue| (meat, blue)));
    let colour = |(not_green, blue): (usize, usize)| {
        let parts = [not_green - blue, DIET_STEPS - not_green, blue].map(|steps| steps as f32);
        // Dividing by the length, not the sum, keeps mixtures from turning muddy.
        let length = parts.iter().map(|part| part.powf(1.5)).sum::<f32>().powf(1.0 / 1.5);
        let [red, green, blue] = parts.map(|part| part / length);
        blend([([240, 52, 48], red), ([48, 186, 76], green), ([48, 108, 250], blue)])
    };
    mixtures.map(colour).collect()
}

#[inline]
fn diet_shade(colour: Rgb) -> usize {
    let [red, green, blue] = colour.map(usize::from);
    let total = (red + green + blue).max(1);
    let steps = |part: usize| (part * DIET_STEPS + total / 2) / total;
    let not_green = steps(red + blue);
    not_green * (not_green + 1) / 2 + steps(blue)
}

fn family_colour(shade: usize) -> Rgb {
    let (hue, tone) = ((shade % HUES) as f32 / HUES as f32, (shade / HUES) as f32);
    let wave = |lag: f32| 100.0 + 17.0 * tone + 92.0 * (TAU * (hue - lag / 3.0)).cos();
    [0.0, 1.0, 2.0].map(|lag| wave(lag) as u8)
}

/// Each cell nudges the hue and the tone by an amount that its value picks. One changed cell then
/// moves the colour a little, and many changed cells move it anywhere.
#[inline]
fn family_shade(genome: &Genome) -> usize {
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
