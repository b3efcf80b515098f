//! A genome as a program that people can read and write. `docs/genomes.md` gives the syntax.
//!
//! One cell may be a command and also another command's parameter. So each line carries its
//! address, lines may overlap, and where they do they must agree.

mod assemble;

use std::fmt::{self, Write};

use crate::commands::{Command, Operand, threshold};
use crate::genome::Genes;
use crate::settings::Rules;

pub use assemble::MAX_GENOME_BYTES;

/// Cells that no command reads are listed this many to a line.
const NUMBERS_PER_LINE: usize = 8;

/// What a genome does when its pointer is at some cell.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    genome: &'a Genes,
    rules: &'a Rules,
    /// The cell.
    pub at: u8,
    /// What the number in it means.
    pub command: Command,
}

impl Genes {
    /// The command at a cell, with its parameters.
    pub fn instruction<'a>(&'a self, at: u8, rules: &'a Rules) -> Instruction<'a> {
        let command = rules.commands[usize::from(self.at(at.into()))];
        Instruction { genome: self, rules, at, command }
    }

    /// The instructions that some path leads to, from birth or from `pointer`, in order of cell.
    pub fn instructions<'a>(&'a self, pointer: u8, rules: &'a Rules) -> Vec<Instruction<'a>> {
        let (mut found, mut ahead) = (vec![None; self.length()], vec![0, pointer]);
        while let Some(at) = ahead.pop() {
            if found[usize::from(at)].is_none() {
                let instruction = self.instruction(at, rules);
                ahead.extend(instruction.exits().map(|(_, to)| to));
                found[usize::from(at)] = Some(instruction);
            }
        }
        found.into_iter().flatten().collect()
    }

    /// The cells that some path from birth reads, as a command or a parameter, in order.
    pub fn read_cells(&self, rules: &Rules) -> Vec<u8> {
        let mut is_read = vec![false; self.length()];
        for Instruction { at, command, .. } in self.instructions(0, rules) {
            (0..length(command))
                .for_each(|cell| is_read[usize::from(self.round(usize::from(at) + cell))] = true);
        }
        (0..=u8::MAX).zip(is_read).filter_map(|(cell, is_read)| is_read.then_some(cell)).collect()
    }

    /// What a cell is to the program, in a few words.
    pub fn role(&self, cell: u8, rules: &Rules) -> String {
        let readers = self.instructions(0, rules).into_iter().filter(|line| line.covers(cell));
        match readers.min_by_key(|line| line.at != cell) {
            Some(line) if line.at == cell => line.head(),
            Some(line) => format!("parameter of {}", line.at),
            None => "never read".to_owned(),
        }
    }

    /// The whole genome as text, which [`Genome::assemble`](crate::Genome::assemble) turns back into the same numbers.
    pub fn listing(&self, rules: &Rules) -> String {
        let instructions = self.instructions(0, rules);
        let readers = |cell: u8| instructions.iter().filter(move |line| line.covers(cell));
        let unread: Vec<u8> =
            (0..=self.round(usize::MAX)).filter(|&at| readers(at).count() == 0).collect();
        let mut lines = Vec::new();
        for instruction in &instructions {
            let others = readers(instruction.at).filter(|other| other.at != instruction.at);
            let others: Vec<_> = others.map(|other| other.at.to_string()).collect();
            let shared = format!("also a parameter of {}", others.join(" and "));
            let remarks = [instruction.remark(), (!others.is_empty()).then_some(shared)];
            let remarks: Vec<_> = remarks.into_iter().flatten().collect();
            lines.push((instruction.at, instruction.to_string(), remarks.join("; ")));
        }
        let genes = |cells: &[u8]| cells.iter().map(|&at| self.at(at.into())).collect::<Vec<_>>();
        let fill = genes(&unread);
        let fill = fill.first().filter(|&first| fill.iter().all(|gene| gene == first));
        if fill.is_none() {
            let runs = unread.chunk_by(|a, b| a + 1 == *b);
            for cells in runs.flat_map(|run| run.chunks(NUMBERS_PER_LINE)) {
                let numbers: Vec<_> = genes(cells).iter().map(u8::to_string).collect();
                lines.push((cells[0], numbers.join(" "), "never read".to_owned()));
            }
        }
        lines.sort();
        let mut text = String::new();
        for (at, code, remark) in lines {
            let _ = match remark.as_str() {
                "" => writeln!(text, "{at:2}: {code}"),
                _ => writeln!(text, "{at:2}: {code:28}  # {remark}"),
            };
        }
        text + &fill.map(|fill| format!("fill {fill}\n")).unwrap_or_default()
    }
}

impl Instruction<'_> {
    /// Whether `cell` is the command or one of its parameters.
    pub fn covers(&self, cell: u8) -> bool {
        usize::from(self.genome.round(cell.wrapping_sub(self.at).into())) < length(self.command)
    }

    /// Where the pointer can go next. Each branch has a name, and a single way on has none.
    pub fn exits(&self) -> impl Iterator<Item = (Option<&'static str>, u8)> {
        let exit = |(operand, value): (Operand, u8)| match operand {
            Operand::Branch(name) | Operand::Address(name) => {
                Some((Some(name), self.ahead(value.into())))
            }
            _ => None,
        };
        let mut exits: Vec<_> = self.arguments().filter_map(exit).collect();
        if self.arguments().all(|(operand, _)| operand.branch().is_none()) {
            let is_jump = self.command == Command::Jump;
            let cells = if is_jump { self.number().into() } else { length(self.command) };
            exits.push((None, self.ahead(cells)));
        }
        exits.into_iter()
    }

    /// The command and its direction or threshold, without the branches.
    pub fn head(&self) -> String {
        self.words(false)
    }

    /// Text that `is_exact` also has what makes no difference to the command.
    fn words(&self, is_exact: bool) -> String {
        let mut words = vec![self.command.name().to_owned()];
        if self.command == Command::Jump {
            words.extend(self.exits().map(|(_, to)| to.to_string()));
        } else if is_exact && self.rules.number_of(self.command) != Some(self.number()) {
            words[0] += &format!("@{}", self.number());
        }
        words.extend(self.arguments().filter_map(|(operand, value)| {
            match (operand, operand.choices()) {
                (_, Some((_, names))) => {
                    let choice = usize::from(value) % names.len();
                    let (name, spare) = (names[choice], usize::from(value) - choice);
                    Some(if spare == 0 || !is_exact {
                        name.to_owned()
                    } else {
                        format!("{name}+{spare}")
                    })
                }
                (Operand::Address(_), _) => Some(self.ahead(value.into()).to_string()),
                (Operand::Branch(_), _) => None,
                _ => Some(value.to_string()),
            }
        }));
        words.join(" ")
    }

    /// What a threshold comes to under the rules.
    pub fn remark(&self) -> Option<String> {
        self.arguments().find_map(|(operand, value)| match operand {
            Operand::Amount => Some(format!("below {}", threshold(self.rules, self.genome, value))),
            Operand::Depth => {
                Some(format!("in the top {}%", usize::from(value) * 100 / self.genome.length()))
            }
            _ => None,
        })
    }

    fn ahead(&self, cells: usize) -> u8 {
        self.genome.round(usize::from(self.at) + cells)
    }

    fn number(&self) -> u8 {
        self.genome.at(self.at.into())
    }

    fn arguments(&self) -> impl Iterator<Item = (Operand, u8)> {
        let values = (usize::from(self.at) + 1..).map(|cell| self.genome.at(cell));
        self.command.operands().iter().copied().zip(values)
    }
}

/// The line as a listing has it, without its address.
impl fmt::Display for Instruction<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.words(true))?;
        let mut branches = self
            .arguments()
            .filter_map(|(operand, value)| Some((operand.branch()?, self.ahead(value.into()))));
        branches.try_for_each(|(name, to)| write!(out, " {name}->{to}"))
    }
}

/// The cells that a command and its parameters take.
fn length(command: Command) -> usize {
    1 + command.operands().len()
}
