//! Descent and assays, as pages are told of them.

use anyhow::{Context, Result};
use pondlife_io::grouped;
use pondlife_lab::{Clade, Scan, Tree};
use pondlife_render::Chart;
use serde_json::{Value, json};

use super::PondSession;

const PLOT_SIZE: (u32, u32) = (312, 260);

impl PondSession {
    fn tree(&self) -> Result<&Tree> {
        self.timeline.study().tree().context("the GPU cannot keep a family tree yet")
    }

    /// The Muller plot, and for each of its polygons the clade.
    pub(super) fn clades(&self) -> Result<Value> {
        let tree = self.tree()?;
        let muller = tree.muller();
        let clade = |&Clade { serial, born, bots, .. }: &Clade| json!({ "serial": serial, "born": born, "bots": bots });
        let [living, arisen, depth, start] =
            [tree.living() as u64, tree.arisen(), tree.depth().into(), tree.start()].map(grouped);
        Ok(json!({
            "svg": Chart::of_clades(&muller, self.colours).svg(PLOT_SIZE)?,
            "clades": muller.clades.iter().map(clade).collect::<Value>(),
            "summary": format!("Since tick {start}, {arisen} genotypes have arisen. {living} are alive, up to {depth} mutations from a founder."),
        }))
    }

    pub(super) fn lineage(&self) -> Result<Value> {
        let living = self.follower.as_ref().filter(|bot| bot.next.is_ok());
        let strain = living
            .and_then(|bot| self.world().strain(bot.cell))
            .context("pick a living bot first")?;
        let rules = self.world().habitat().rules();
        let ancestors = self.tree()?.lineage(strain).into_iter().map(|ancestor| {
            json!({
                "serial": ancestor.serial,
                "tick": ancestor.tick,
                "origin": ancestor.origin.name(),
                "change": ancestor.describe(rules),
            })
        });
        Ok(ancestors.collect())
    }
}

pub(super) fn findings(scan: &Scan) -> Result<Value> {
    let (genome, rules) = (scan.genome(), scan.arena().rules());
    let cells = scan.findings();
    let roles: Vec<_> = cells.iter().map(|finding| genome.role(finding.cell, rules)).collect();
    Ok(json!({
        "arena": scan.arena().describe()?,
        "isViable": scan.is_viable(),
        "isFinished": scan.is_finished(),
        "cells": cells,
        "roles": roles,
    }))
}
