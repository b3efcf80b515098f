//! From text to a genome's numbers.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use hashbrown::HashMap;
use pondlife_io::{choose, decode_text, quoted, read_limited, unknown};

use super::length;
use crate::commands::{Command, Operand};
use crate::genome::Genome;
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
        let (size, mut cells) = (rules.length(), vec![None; rules.length()]);
        for line in &assembler.lines {
            let genes = assembler.genes(line).map_err(|error| place(error, line.number))?;
            for (cell, gene) in (line.at..).map(|cell| cell % size).zip(genes) {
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
            given == size || fill.is_some(),
            "the genome has {given} of its {size} numbers; add the rest, or a `fill` for them, \
             such as `fill 0`"
        );
        let genes =
            cells.iter().map(|cell| cell.map(|(gene, _)| gene).or(fill).unwrap_or_default());
        Self::of_length(size, &genes.collect::<Vec<_>>(), 0).context("the `fill` is too large")
    }
}

impl<'a> Assembler<'a> {
    /// Gives a line its address, and notes its labels.
    fn lay_out(&mut self, number: usize, line: &'a str) -> Result<()> {
        let mut parts = line.split('#').next().unwrap_or_default().split(':');
        let code = parts.next_back().unwrap_or_default();
        for label in parts.map(str::trim) {
            if is_number(label) {
                self.next = self.gene(label).context("an address")?.into();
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
                let value = if is_number(word) { self.gene(word) } else { self.number_of(word) };
                return value.map(|value| self.fill = Some(value));
            }
            ["fill", ..] => bail!("`fill` takes one number or command"),
            [first, ..] if is_number(first) => (None, words.len()),
            [first, ..] => command(first).map(|command| (Some(command), length(command)))?,
        };
        // A command's parameters may go round the ring, but nothing else.
        let end = self.next + if command.is_some() { 1 } else { cells };
        let most = self.rules.length();
        ensure!(end <= most, "this takes the genome to {end} numbers; the most is {most}");
        self.lines.push(Line { number, at: self.next, command, words });
        self.next += cells;
        Ok(())
    }

    fn genes(&self, line: &Line) -> Result<Vec<u8>> {
        let Some(command) = line.command else {
            return line.words.iter().map(|word| self.gene(word)).collect();
        };
        let distance =
            |to: usize| ((to + self.rules.length() - line.at) % self.rules.length()) as u8;
        if command == Command::Jump {
            let ([_, to] | [_, "→", to]) = line.words[..] else {
                bail!("`jump` takes one address or label");
            };
            let cells = distance(self.address(to)?);
            let meaning = self.rules.commands[usize::from(cells)];
            ensure!(
                meaning == Command::Jump,
                "no jump is {cells} cells long, since {cells} means `{}`; {}",
                meaning.name(),
                if self.rules.has(Command::Goto) { "use `goto`" } else { "jump there in two hops" }
            );
            return Ok(vec![cells]);
        }

        let operands = command.operands();
        let plain = operands.iter().filter(|operand| operand.branch().is_none()).count();
        let (values, branches) = line.words[1..].split_at(plain.min(line.words.len() - 1));
        let targets = self.targets(command, branches)?;
        let mut values = values.iter();
        let mut genes = vec![self.number_of(line.words[0])?];
        for &operand in operands {
            let mut value = |what| {
                values.next().with_context(|| format!("`{}` needs its {what}", command.name()))
            };
            genes.push(match (operand, operand.choices()) {
                (_, Some((what, names))) => self.choice(what, names, value(what)?)?,
                (Operand::Address(_), _) => distance(self.address(value("address")?)?),
                (Operand::Branch(name), _) => {
                    let target = targets.get(name).or(targets.get("else"));
                    distance(target.copied().unwrap_or(line.at + length(command)))
                }
                _ => self.gene(value("number")?)?,
            });
        }
        Ok(genes)
    }

    /// Reads branches such as `kin->12 else->start`.
    fn targets(&self, command: Command, words: &[&str]) -> Result<HashMap<&'static str, usize>> {
        let operands = command.operands().iter();
        let mut names: Vec<_> = operands.filter_map(|operand| operand.branch()).collect();
        if let ([], [extra, ..]) = (&names[..], words) {
            bail!("{} is one word too many for `{}`", quoted(extra), command.name());
        }
        // The only branch needs no name.
        if let ([name], [to]) = (&names[..], words) {
            return Ok(HashMap::from([(*name, self.address(to)?)]));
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
            return self.gene(word).map(usize::from).context("an address");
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
        let number = self.gene(number)?;
        let is_right = self.rules.commands[usize::from(number)] == command;
        ensure!(is_right, "{number} does not mean `{name}` in this world");
        Ok(number)
    }

    fn gene(&self, word: &str) -> Result<u8> {
        let last = self.rules.length() - 1;
        let gene = word.parse().ok().filter(|&gene: &u8| usize::from(gene) <= last);
        gene.with_context(|| {
            format!("must be a whole number from 0 to {last}, not {}", quoted(word))
        })
    }

    /// Only the remainder chooses, so `right+16` keeps what a name alone would lose.
    fn choice(&self, what: &str, names: &[&str], word: &str) -> Result<u8> {
        if is_number(word) {
            return self.gene(word);
        }
        let (name, spare) = word.split_once('+').unwrap_or((word, "0"));
        let choice = names.iter().position(|&known| known == name);
        let choice = choice.with_context(|| {
            format!("this {what} is one of {}, not {}", names.join(", "), quoted(name))
        })?;
        let spare = self.gene(spare).ok().map(usize::from).filter(|spare| spare % names.len() == 0);
        let spare = spare
            .with_context(|| format!("after `{name}+` comes a multiple of {}", names.len()))?;
        self.gene(&(choice + spare).to_string())
    }
}

fn command(word: &str) -> Result<Command> {
    choose("command", word.split('@').next().unwrap_or_default(), Command::ALL, Command::name)
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}
