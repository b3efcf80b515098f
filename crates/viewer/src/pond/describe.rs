//! A pond as pages are told of it.

use anyhow::Result;
use pondlife_bots::{
    Change, Command, Domain, Genes, Genome, Interrupt, Rules, Setting, Step, Vitals,
};
use pondlife_lab::{Follower, Journal};
use pondlife_render::{Chart, Lit, PondScene};
use serde_json::{Value, json};

use super::{PondSession, family};
use crate::scene::{Canvas, Parts};

const STRIP_SIZE: (u32, u32) = (1000, 100);
/// Interventions that are nearer than one part in this many of the timeline share a mark.
const MARKS: u64 = 200;

impl PondSession {
    pub(super) fn describe_all(&mut self, parts: &mut Parts, is_at_rest: bool) -> Result<Canvas> {
        let (world, end) = (self.timeline.world(), self.timeline.end());
        let (size, rules) = (world.size(), world.habitat().rules());
        if self.explained.as_ref() != Some(rules) {
            let first = world.first_settings();
            let settings = rules.explained().into_iter().zip(first.rules().explained());
            parts.set("settings", settings.map(|(now, first)| setting(now, &first)).collect());
            let blank = Genome::of_length(rules.length(), &[], 0).expect("0 is a gene");
            let founder = first.founding_genomes().next().unwrap_or(blank);
            parts.set("founder", founder.to_string().into());
            self.explained = Some(rules.clone());
        }
        parts.set(
            "world",
            json!({
                "kind": "pond",
                "title": self.title,
                "adapter": world.card().map(|card| card.name()),
                "about": [world.first_settings().description()],
                "width": size.width(),
                "height": size.height(),
                "wraps": rules.wraps,
                "grazes": rules.has(Command::Graze),
                // Doubles would round a large seed.
                "seed": world.first_seed().to_string(),
                "colour": self.colours.mode.name(),
                "lightsKin": self.lights_kin,
                "clade": self.clade,
                "sight": self.sight,
            }),
        );
        let has_cycles = rules.day_length > 0 || rules.seasons_length > 0;
        let can_retract =
            world.interventions().next().is_some_and(|(tick, _)| tick <= world.tick());
        parts.set(
            "time",
            json!({
                "now": world.tick().to_string(),
                "end": end,
                "light": has_cycles.then(|| world.habitat().light()),
                "canRetract": can_retract,
                "population": world.population().to_string(),
            }),
        );

        let follower = self.follower.as_ref();
        parts.set("bot", follower.map(|follower| self.bot(follower)).into());
        let listing = |bot: &Follower| program(&bot.genome, bot.bot.vitals.pointer, rules);
        parts.set("program", follower.map(listing).into());
        let scan = self
            .scan
            .as_ref()
            .filter(|(scan, _)| follower.is_some_and(|bot| bot.genome == *scan.genome()));
        parts.set("scan", scan.map(|(scan, _)| family::findings(scan)).transpose()?.into());
        let kin_of = follower.filter(|_| self.lights_kin).map(|follower| follower.genome);
        let lit = self.clade.map(|_| "the clade").or(kin_of.map(|_| "its kin"));
        parts.set_legend(self.colours.legend(world.habitat(), world.ground(), lit));

        let is_due = is_at_rest || self.charting.is_due();
        let subject = (world.tick(), self.colours);
        if self
            .charted
            .is_none_or(|charted| charted.1 != self.colours || charted != subject && is_due)
        {
            let mut charting = self.charting.clone();
            charting.run(|| self.chart(parts))?;
            (self.charting, self.charted) = (charting, Some(subject));
        }
        let clade =
            self.clade.zip(self.timeline.study().tree()).map(|(serial, tree)| tree.clade(serial));
        let is_lit: Lit = &|cell, genome| match &clade {
            Some(has) => world.strain(cell).is_some_and(has),
            None => kin_of.is_some_and(|own| rules.are_kin(&own, genome)),
        };
        Ok(Canvas::Pond(PondScene::of(world, self.colours, lit.and(Some(is_lit)))))
    }

    fn chart(&self, parts: &mut Parts) -> Result<()> {
        let (world, end) = (self.world(), self.timeline.end());
        let (now, journal) = (self.timeline.study().statistics(), self.timeline.journal());
        let mut samples = Vec::from_iter(journal.into_iter().flat_map(Journal::samples));
        let past = samples.partition_point(|sample| sample.tick < now.tick);
        samples.insert(past, now);
        parts.set_charts(&Chart::of_pond(&samples[..=past], self.colours), past)?;

        let diets = &Chart::of_pond(&samples, self.colours)[0];
        let mut changes: Vec<_> = world.events().chain(world.interventions()).collect();
        changes.retain(|&(tick, _)| tick <= end);
        changes.sort_by_key(|&(tick, _)| tick);
        let slot = |&(tick, _): &(u64, &Change)| tick / (1 + end / MARKS);
        let marks = changes.chunk_by(|a, b| slot(a) == slot(b)).map(|changes| {
            let mut summaries: Vec<_> =
                changes.iter().take(100).map(|(_, change)| change.summary()).collect();
            summaries.dedup();
            summaries.truncate(4);
            (changes[0].0, summaries.join(", "))
        });
        let svg = diets.strip(STRIP_SIZE, 0.0..end.max(1) as f64)?;
        let milestones = match journal {
            Some(journal) if now.tick < self.timeline.played() => journal.milestones().to_vec(),
            _ => self.timeline.study().milestones(),
        };
        let milestones = milestones
            .iter()
            .map(|it| json!({ "name": it.kind.name(), "tick": it.tick, "at": it.at }));
        parts.set("history", json!({ "svg": svg, "marks": marks.collect::<Vec<_>>(), "milestones": milestones.collect::<Value>() }));
        Ok(())
    }

    fn bot(&self, follower: &Follower) -> Value {
        let (size, rules) = (self.world().size(), self.world().habitat().rules());
        let stepped =
            follower.next.as_ref().map_or(&[][..], |turn| &turn.steps[..self.commands_shown]);
        let Vitals { energy, minerals, pointer, .. } =
            stepped.last().map_or(follower.bot.vitals, |step| step.after);
        let last = follower.last.as_ref().map_or(&[][..], |turn| &turn.steps);
        let line =
            |step: &Step| (step.at, step.describe(&follower.genome, rules), step.after.pointer);
        let steps: Vec<_> =
            if stepped.is_empty() { last } else { stepped }.iter().map(line).collect();
        let mind = stepped.last().map_or(follower.bot.mind, |step| step.mind);
        let handlers = Interrupt::ALL
            .map(|kind| (kind.name(), mind.handler(kind), mind.pending() == Some(kind)));
        let uses = |commands: [Command; 2]| commands.into_iter().any(|command| rules.has(command));
        let turn =
            if stepped.is_empty() { follower.last.as_ref() } else { follower.next.as_ref().ok() };
        json!({
            "registers": uses([Command::Load, Command::Sense]).then_some(mind.registers),
            "stack": uses([Command::Call, Command::On]).then(|| mind.stack()),
            "handlers": uses([Command::On, Command::Unmask]).then_some(handlers),
            "inbox": uses([Command::Send, Command::Broadcast]).then(|| Vec::from_iter(mind.unread())),
            "interrupt": turn.and_then(|turn| turn.interrupt).map(Interrupt::name),
            "at": size.place(follower.cell),
            "energy": [energy, rules.energy_max],
            "minerals": [minerals, rules.minerals_max],
            "age": follower.bot.age(follower.tick),
            "food": follower.bot.main_food().name(),
            "children": follower.children,
            "pointer": pointer,
            "runs": follower.runs,
            "steps": steps,
            "isMidTurn": !stepped.is_empty(),
            "death": follower.next.as_ref().err().map(|death| (follower.tick, death.story())),
        })
    }
}

/// A genome's numbers, its text, and the instructions that can be reached.
pub(super) fn program(genome: &Genes, pointer: u8, rules: &Rules) -> Value {
    let instructions = genome.instructions(pointer, rules).into_iter().map(|instruction| {
        let command = instruction.command;
        let kind = match command {
            Command::Jump => "jump",
            _ if command.ends_turn() => "act",
            _ => "think",
        };
        json!({
            "at": instruction.at,
            "head": instruction.head(),
            "remark": instruction.remark(),
            "help": command.help(),
            "kind": kind,
            "length": (0..=genome.round(usize::MAX)).filter(|&cell| instruction.covers(cell)).count(),
            "exits": instruction.exits().collect::<Vec<_>>(),
        })
    });
    let instructions: Vec<_> = instructions.collect();
    json!({ "genes": genome.genes(), "text": genome.listing(rules), "instructions": instructions })
}

fn setting(Setting { key, value, help, domain }: Setting, first: &Setting) -> Value {
    let (kind, choices) = match domain {
        Domain::Count => ("count", Vec::new()),
        Domain::Share => ("share", Vec::new()),
        Domain::Choice(choices) => ("choice", choices),
    };
    json!({ "key": key, "value": value, "first": first.value, "help": help, "kind": kind, "choices": choices })
}
