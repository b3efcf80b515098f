//! The report of one run.

use anyhow::Result;
use maud::{Html, html};
use pondlife_bots::World;
use pondlife_io::grouped;
use pondlife_lab::{Study, Usage, colonies, varieties};

use super::{attachment, figure, figures, key, page, shot};
use crate::picture::css;
use crate::{Camera, Chart, ColorMode, Colours};

/// The pictures on the way to the end.
const STAGES: u64 = 4;
const GENOMES: usize = 4;

/// A report that is being gathered while a run plays.
pub struct RunReport {
    title: String,
    colours: Colours,
    /// The ticks that are still to be pictured, latest first.
    due: Vec<u64>,
    stages: Vec<Html>,
}

impl RunReport {
    /// For a run that will play `ticks` more.
    pub fn new(title: &str, world: &World, ticks: u64, colours: Colours) -> Self {
        // Things change fastest at first.
        let mut due: Vec<_> =
            (1..=STAGES).map(|stage| world.tick() + (ticks >> (stage * 3 / 2))).collect();
        due.dedup();
        Self { title: title.to_owned(), colours, due, stages: Vec::new() }
    }

    /// To be called after each tick.
    pub fn observe(&mut self, world: &World) -> Result<()> {
        if self.due.pop_if(|tick| *tick <= world.tick()).is_some() {
            let picture = Camera::for_report(world.size(), self.colours)?.shoot(world);
            self.stages.push(shot(&picture, &format!("Tick {}", grouped(world.tick())))?);
        }
        Ok(())
    }

    /// The page.
    pub fn finish(&self, study: &Study) -> Result<String> {
        let (world, now) = (study.world(), study.statistics());
        let (rules, tick) = (world.habitat().rules(), grouped(now.tick));
        let view = |mode: ColorMode| {
            let picture =
                Camera::for_report(world.size(), Colours { mode, ..self.colours })?.shoot(world);
            shot(&picture, &format!("Tick {tick}, coloured by {}", mode.name()))
        };
        let others = [ColorMode::Diet, ColorMode::Family, ColorMode::Energy]
            .into_iter()
            .filter(|&mode| mode != self.colours.mode);
        let sizes: Vec<_> =
            colonies(world).iter().take(12).map(|colony| grouped(colony.bots)).collect();
        let body = html! {
            p {
                "At tick " (tick) " there are " (grouped(now.population)) " bots with " (grouped(now.genomes))
                " distinct genomes (" (format!("{:.2}", now.shannon)) " bits of Shannon diversity). "
                @if !sizes.is_empty() {
                    "Colonies: " (now.colonies) ", the largest with " (sizes.join("; ")) " bots."
                }
            }
            (view(self.colours.mode)?)
            figcaption {
                @for (colour, name) in self.colours.legend(world.habitat(), world.ground(), None).swatches {
                    (key(&css(colour), name))
                }
            }
            .pair { @for mode in others.take(2) { (view(mode)?) } }
            .photos { @for stage in &self.stages { (stage) } }
            (milestones(study))
            h2 { "History" }
            (figures(&Chart::of_pond(&study.samples(), self.colours))?)
            @if let Some(tree) = study.tree() {
                h2 { "Family tree" }
                p {
                    (grouped(tree.arisen())) " genotypes have arisen since tick " (grouped(tree.start())) ", and "
                    (grouped(tree.living())) " are alive, up to " (grouped(tree.depth()))
                    " mutations from a founder. Each band is a clade's share of the bots, and lies within its ancestor's."
                }
                .clades { (figure(&Chart::of_clades(&tree.muller(), self.colours), (1100, 320))?) }
                @let modes = tree.modes(rules);
                @if modes.len() > 1 {
                    h2 { "Open-ended evolution" }
                    p {
                        "The MODES measures, over the genotypes that have descendants " (grouped(tree.persistence()))
                        " ticks later. A skeleton is the cells of a genome that can be read."
                    }
                    (figures(&Chart::of_modes(&modes))?)
                }
            }
            @if now.population > 0 {
                h2 { "Main genomes" }
                p { "The commonest, leaving out kin of those before." }
                .genomes {
                    @for variety in varieties(world, GENOMES, true) {
                        (genome("", variety.bots, variety.food.name(), &variety.genome.listing(rules)))
                    }
                }
                (usage(&Usage::of(world, |_, _| true)?))
            }
            h2 { "To reproduce it" }
            pre { (reproduction(world, "world.toml")) }
            p { "That ends with the state hash " code { (format!("{:016x}", world.state_hash())) } "." }
            (attachment("world.toml", &world.settings().to_toml()))
        };
        let about = Some(world.first_settings().description()).filter(|about| !about.is_empty());
        let lead = format!(
            "{}{} cells, seed {}.",
            about.map_or(String::new(), |about| format!("{about}. ")),
            world.size(),
            world.first_seed()
        );
        Ok(page(&self.title, &lead, body))
    }
}

/// The command that plays a run again. Unless a built-in world will do, it reads its settings from
/// `file`.
pub fn reproduction(world: &World, file: &str) -> String {
    let start = world.settings().as_built_in().map_or(file.to_owned(), |(name, changes)| {
        let set = |(key, value)| {
            format!(" --set {}", shell_escape::escape(format!("{key}={value}").into()))
        };
        let (size, sets) = (world.size(), changes.into_iter().map(set).collect::<String>());
        format!("{name} --size {}x{}{sets}", size.width(), size.height())
    });
    format!("pondlife run {start} --seed {} --ticks {}", world.first_seed(), world.tick())
}

/// A genome's listing, under a heading that `label` starts.
pub fn genome(label: &str, bots: u32, food: &str, listing: &str) -> Html {
    html! { div { h3 { (label) (grouped(bots)) " bots, whose main food is " (food) } pre { (listing) } } }
}

fn milestones(study: &Study) -> Html {
    let (milestones, start) =
        (study.milestones(), study.journal().map_or(0, |journal| journal.start()));
    html! {
        h2 { "Milestones" }
        @if start > 0 { p { "They have been looked for since tick " (grouped(start)) "." } }
        @if milestones.is_empty() {
            p { "None has been seen." }
        } @else {
            table {
                tr { th { "Milestone" } th { "Tick" } th { "Place" } }
                @for milestone in milestones {
                    tr {
                        td { (milestone.kind.name()) }
                        td { (grouped(milestone.tick)) }
                        td { @if let Some((x, y)) = milestone.at { (x) "," (y) } }
                    }
                }
            }
        }
    }
}

fn usage(usage: &Usage) -> Html {
    let all: u64 = usage.commands.iter().sum();
    let percent = |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole as f64);
    html! {
        h2 { "Commands and directions" }
        p { "In the next turn of " (grouped(usage.turns)) " bots, sampled evenly. Directions are those of the world, whichever way a bot faces." }
        .scrolls {
            table {
                tr { th { "Command" } th { "Share of all" } @for name in Usage::DIRECTIONS { th { (name) } } }
                @for (command, runs, aims) in usage.ranking() {
                    tr {
                        td { (command.name()) }
                        td { (percent(runs, all)) }
                        @for times in aims { td { @if times > 0 { (percent(times, runs)) } } }
                    }
                }
            }
        }
    }
}
