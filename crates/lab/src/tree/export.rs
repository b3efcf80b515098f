//! The living genotypes and their ancestors, in the formats that other programs read.
//!
//! Both number them from 0 in order of origin. Serial numbers can outgrow what readers accept.

use std::io::{self, Write};

use super::{Genotype, NONE, Tree};

impl Tree {
    /// The ALife Data Standard's table of a phylogeny.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(
            out,
            "id,ancestor_list,origin_time,destruction_time,num_orgs,tot_orgs,num_offspring,depth,\
             origin,x,y,serial,genome"
        )?;
        let (ids, depths) = (self.places(false), self.depths());
        let children = self.children(&ids);
        for (index, &id) in ids.iter().enumerate().filter(|&(_, &id)| id != NONE) {
            let Genotype { serial, origin, cell, born, bereft, bots, ever, .. } =
                self.genotypes[index];
            let parent =
                self.parent(index).map_or("none".to_owned(), |parent| ids[parent].to_string());
            let end = if bots > 0 { "inf".to_owned() } else { bereft.to_string() };
            let (offspring, depth, (x, y)) =
                (children[index].len(), depths[index], self.size.place(cell));
            let (origin, genome) = (origin.name(), self.genome(index));
            writeln!(
                out,
                "{id},[{parent}],{born},{end},{bots},{ever},{offspring},{depth},{origin},{x},{y},{serial},{genome}"
            )?;
        }
        Ok(())
    }

    /// One Newick tree, labelled by id, whose branches are the ticks from one origin to the next.
    /// Several roots hang from a nameless one.
    pub fn write_newick(&self, mut out: impl Write) -> io::Result<()> {
        let ids = self.places(false);
        let children = self.children(&ids);
        let top = children.len() - 1;
        let first = if let [root] = children[top][..] { root as usize } else { top };
        // A tree can be too deep for recursion.
        let mut path = vec![(first, 0)];
        while let Some((index, done)) = path.pop() {
            if let Some(&child) = children[index].get(done) {
                write!(out, "{}", if done == 0 { '(' } else { ',' })?;
                path.extend([(index, done + 1), (child as usize, 0)]);
                continue;
            }
            if done > 0 {
                write!(out, ")")?;
            }
            if index != top {
                let before = self.parent(index).map_or(0, |parent| self.genotypes[parent].born);
                write!(out, "{}:{}", ids[index], self.genotypes[index].born - before)?;
            }
        }
        writeln!(out, ";")
    }

    /// Those of each genotype that have an id, and last the roots.
    fn children(&self, ids: &[u32]) -> Vec<Vec<u32>> {
        let mut children = vec![Vec::new(); ids.len() + 1];
        for index in (0..ids.len()).filter(|&index| ids[index] != NONE) {
            children[self.parent(index).unwrap_or(ids.len())].push(index as u32);
        }
        children
    }
}
