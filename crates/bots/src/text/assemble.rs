//! From text to a genome's numbers.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use hashbrown::HashMap;
use pondlife_io::{choose, decode_text, quoted, read_limited, unknown};

use super::length;
use crate::commands::{Command, Operand, Origin};
use crate::genome::{GENES, Genome, wrap};
use crate::habitat::Direction;
use crate::settings::Rules;

/// The longest text of a genome.
pub const MAX_GENOME_BYTES: u64 = 1 << 20;

/// A line that fills cells.
struct Line<'a> {
    number: usize,
    at: usize,
    /// `None` for plain numbers.
    command: Option<Command>,
    words: Vec<&'a str>,
}

struct Assembler<'a> {
    rules: &'a Rules,
    lines: Vec<Line<'a>>,
    labels: HashMap<&'a str, usize>,
    /// Where a line with no address goes.
    next: usize,
    fill: Option<u8>,
}

impl Genome {
    /// Reads a program, or plain numbers. `rules` give the commands their numbers.
    pub fn assemble(text: &str, rules: &Rules) -> Result<Self> {
        Self::assemble_over(text, None, rules)
    }

    /// As [`Self::assemble`], from a file.
    pub fn read(file: impl Read, rules: &Rules) -> Result<Self> {
        Self::assemble(&decode_text(&read_limited(file, MAX_GENOME_BYTES)?), rules)
    }

    /// With `fill` in the cells that the text leaves out.
    pub(crate) fn assemble_over(text: &str, fill: Option<u8>, rules: &Rules) -> Result<Self> {
        ensure!(text.len() as u64 <= MAX_GENOME_BYTES, "a genome's text is at most 1 MiB");
        ensure!(!text.contains('\0'), "this is binary data, not the text of a genome");
        let text = text.to_lowercase().replace("\r\n", "\n").replace("->", "→");
        let text = text.replace(['→', '='], " → ");
        let is_one_line = !text.trim().contains(['\n', '\r']);
        let place = |error: anyhow::Error, line: usize| {
            if is_one_line { error } else { error.context(format!("line {line}")) }
        };
        let mut assembler =
            Assembler { rules, lines: Vec::new(), labels: HashMap::new(), next: 0, fill: None };
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            assembler.lay_out(number, line).map_err(|error| place(error, number))?;
        }
        let fill = assembler.fill.or(fill);
        ensure!(fill.is_some() || !assembler.lines.is_empty(), "there is no genome in it");

        // Each cell's value, and the line that gave it.
        let mut cells = [None; GENES];
        for line in &assembler.lines {
            let genes = assembler.genes(line).map_err(|error| place(error, line.number))?;
            for (cell, gene) in (line.at..).map(|cell| cell % GENES).zip(genes) {
                let (earlier, its_line) = *cells[cell].get_or_insert((gene, line.number));
                ensure!(
                    earlier == gene,
                    "line {}: this makes cell {cell} hold {gene}, but line {its_line} shares that \
                     cell and makes it {earlier}; change or delete one of the two",
                    line.number
                );
            }
        }
        let given = cells.iter().flatten().count();
        ensure!(
            given == GENES || fill.is_some(),
            "the genome has {given} of its {GENES} numbers; add the rest, or a `fill` for them, \
             such as `fill 0`"
        );
        let genes = cells.map(|cell| cell.map(|(gene, _)| gene).or(fill).unwrap_or_default());
        Ok(Self::new(&genes, 0).expect("each gene was checked"))
    }
}

impl<'a> Assembler<'a> {
    /// Gives a line its address, and notes its labels.
    fn lay_out(&mut self, number: usize, line: &'a str) -> Result<()> {
        let mut parts = line.split('#').next().unwrap_or_default().split(':');
        let code = parts.next_back().unwrap_or_default();
        for label in parts.map(str::trim) {
            if is_number(label) {
                self.next = gene(label).context("an address")?.into();
                continue;
            }
            let is_name = !label.is_empty() && !label.contains(char::is_whitespace);
            ensure!(is_name, "{} is no address or label; comments start with #", quoted(label));
            let earlier = self.labels.insert(label, self.next);
            ensure!(earlier.is_none(), "the label {} is used twice", quoted(label));
        }
        // Numbers are often pasted from a table or a list.
        let is_gap = |c: char| c.is_whitespace() || ",;[]\"\u{feff}\u{200b}".contains(c);
        let words: Vec<&str> = code.split(is_gap).filter(|word| !word.is_empty()).collect();
        let (command, cells) = match words[..] {
            [] => return Ok(()),
            ["fill", word] | ["fill", "→", word] => {
                ensure!(self.fill.is_none(), "there is already a `fill`");
                let value = if is_number(word) { gene(word) } else { self.number_of(word) };
                return value.map(|value| self.fill = Some(value));
            }
            ["fill", ..] => bail!("`fill` takes one number or command"),
            [first, ..] if is_number(first) => (None, words.len()),
            [first, ..] => command(first).map(|command| (Some(command), length(command)))?,
        };
        // A command's parameters may go round the ring, but nothing else.
        let end = self.next + if command.is_some() { 1 } else { cells };
        ensure!(end <= GENES, "this takes the genome to {end} numbers; the most is {GENES}");
        self.lines.push(Line { number, at: self.next, command, words });
        self.next += cells;
        Ok(())
    }

    fn genes(&self, line: &Line) -> Result<Vec<u8>> {
        let Some(command) = line.command else {
            return line.words.iter().map(|word| gene(word)).collect();
        };
        let distance = |to: usize| wrap(to + GENES - line.at);
        if command == Command::Jump {
            let ([_, to] | [_, "→", to]) = line.words[..] else {
                bail!("`jump` takes one address or label");
            };
            let cells = distance(self.address(to)?);
            let meaning = self.rules.commands[usize::from(cells)];
            ensure!(
                meaning == Command::Jump,
                "no jump is {cells} cells long, since {cells} means `{}`; jump there in two hops",
                meaning.name()
            );
            return Ok(vec![cells]);
        }

        let operands = command.parameters().operands();
        let plain = operands.iter().filter(|operand| operand.branch().is_none()).count();
        let (values, branches) = line.words[1..].split_at(plain.min(line.words.len() - 1));
        let targets = self.targets(command, branches)?;
        let mut values = values.iter();
        let mut genes = vec![self.number_of(line.words[0])?];
        for &operand in operands {
            let mut value =
                |what| values.next().with_context(|| format!("`{}` needs {what}", command.name()));
            genes.push(match operand {
                Operand::Direction(origin) => direction(origin, value("a direction")?)?,
                Operand::Amount | Operand::Depth => gene(value("a threshold")?)?,
                Operand::Branch(name) => {
                    let target = targets.get(name).or(targets.get("else"));
                    distance(target.copied().unwrap_or(line.at + length(command)))
                }
            });
        }
        Ok(genes)
    }

    /// Reads branches such as `kin->12 else->start`.
    fn targets(&self, command: Command, words: &[&str]) -> Result<HashMap<&'static str, usize>> {
        let operands = command.parameters().operands().iter();
        let mut names: Vec<_> = operands.filter_map(|operand| operand.branch()).collect();
        if let ([], [extra, ..]) = (&names[..], words) {
            bail!("{} is one word too many for `{}`", quoted(extra), command.name());
        }
        names.push("else");
        let mut targets = HashMap::new();
        for branch in words.chunks(3) {
            let [name, "→", to] = branch else {
                bail!("write each branch like {}->12, not {}", names[0], quoted(branch[0]));
            };
            let name = choose("branch", name, &names, |name| name)?;
            ensure!(targets.insert(name, self.address(to)?).is_none(), "`{name}` is there twice");
        }
        Ok(targets)
    }

    fn address(&self, word: &str) -> Result<usize> {
        if is_number(word) {
            return gene(word).map(usize::from).context("an address");
        }
        self.labels.get(word).copied().ok_or_else(|| unknown("label", word, self.labels.keys()))
    }

    /// The number for `eat`, or for `eat@50` where several numbers mean it.
    fn number_of(&self, word: &str) -> Result<u8> {
        let (command, name) = command(word).map(|command| (command, command.name()))?;
        let Some((_, number)) = word.split_once('@') else {
            let number = self.rules.number_of(command);
            return number.with_context(|| format!("no number means `{name}` in this world"));
        };
        let number = gene(number)?;
        let is_right = self.rules.commands[usize::from(number)] == command;
        ensure!(is_right, "{number} does not mean `{name}` in this world");
        Ok(number)
    }
}

fn command(word: &str) -> Result<Command> {
    choose("command", word.split('@').next().unwrap_or_default(), Command::ALL, Command::name)
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}

fn gene(word: &str) -> Result<u8> {
    let gene = word.parse().ok().filter(|&gene: &u8| usize::from(gene) < GENES);
    gene.with_context(|| {
        format!("must be a whole number from 0 to {}, not {}", GENES - 1, quoted(word))
    })
}

/// Only the number modulo 8 aims, so `right+16` keeps what a name alone would lose.
fn direction(origin: Origin, word: &str) -> Result<u8> {
    if is_number(word) {
        return gene(word);
    }
    let (name, spare) = word.split_once('+').unwrap_or((word, "0"));
    let all: Vec<_> = Direction::clockwise_from(0).collect();
    let direction = choose("direction", name, &all, |way| origin.name(way)).map_err(|_| {
        let names: Vec<_> = all.iter().map(|&way| origin.name(way)).collect();
        anyhow::anyhow!("this command aims {}, not {}", names.join(", "), quoted(name))
    })?;
    let spare = gene(spare).ok().filter(|spare| spare % 8 == 0);
    let spare = spare.with_context(|| format!("after `{name}+` comes a multiple of 8"))?;
    Ok(direction.number() + spare)
}
