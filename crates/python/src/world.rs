//! `pondlife.World`.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, anyhow};
use numpy::PyArray3;
use pondlife_bots::{Change, Genes, Genome, Occupant, Paint, Settings, Size, Stroke};
use pondlife_gpu::Gpu;
use pondlife_io::{Output, choose, fresh_seed, grouped, open_input};
use pondlife_lab::{Field, Modes, Source, StatisticsTable, Study, Tree, Usage, varieties};
use pondlife_render::report::RunReport;
use pondlife_render::{Camera, ColorMode};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple, PyType};

use crate::convert::{Result, count, to_python, to_toml};
use crate::work::{Progress, SLICE, detached};
use crate::{arrays, assays, table};

type Table<'py> = Bound<'py, PyDict>;

/// A pond or a meadow of evolving bots.
///
/// `world` is a built-in name, a world file or a save. Any other keyword is a setting, with `_` for
/// its dot: `World("pond", seed=1, mutation_rate=0.5)`. `tree=True` keeps a family tree, and
/// `tree=False` forgets a save's. `gpu=True` plays it on the graphics card. On a save, a seed and
/// settings are logged interventions.
#[pyclass(module = "pondlife")]
pub struct World(pub Study);

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (world = PathBuf::from("pond"), seed = None, size = None, *, tree = None, gpu = false, **settings))]
    fn new(
        py: Python,
        world: PathBuf,
        seed: Option<u64>,
        size: Option<(u64, u64)>,
        tree: Option<bool>,
        gpu: bool,
        settings: Option<&Bound<PyDict>>,
    ) -> Result<Self> {
        let changes = assignments(settings)?;
        Ok(Self(detached(py, || {
            let mut study = match Source::open(&world)? {
                Source::Settings(mut settings) => {
                    changes.iter().try_for_each(|(key, value)| settings.set(key, value))?;
                    size.map(|(width, height)| Size::new(width, height))
                        .transpose()?
                        .inspect(|&size| settings.resize(size));
                    Source::Settings(settings).into_study(seed.map_or_else(fresh_seed, Ok)?)?
                }
                Source::Saved(mut study) => {
                    anyhow::ensure!(size.is_none(), "a saved world keeps its size");
                    study.amend(seed, &changes)?;
                    *study
                }
            };
            match tree {
                Some(true) => study.keep_tree(None)?,
                Some(false) => study.drop_tree(),
                None => {}
            }
            if gpu {
                study.move_to(Gpu::open()?, false)?;
            }
            anyhow::Ok(study)
        })?))
    }

    /// Opens a save.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        let file = open_input(&path)?;
        Ok(Self(detached(py, || Study::load(file)).with_context(|| path.display().to_string())?))
    }

    /// Ticks played.
    #[getter]
    fn tick(&self) -> u64 {
        self.0.world().tick()
    }

    /// The seed that it started with.
    #[getter]
    fn seed(&self) -> u64 {
        self.0.world().first_seed()
    }

    /// The width and height.
    #[getter]
    fn size(&self) -> (u32, u32) {
        (self.0.world().size().width(), self.0.world().size().height())
    }

    /// Living bots.
    #[getter]
    fn population(&self) -> Result<u64> {
        Ok(self.0.world().check().map(|()| self.0.world().population())?)
    }

    /// The name of the graphics card that it plays on, or None.
    #[getter]
    fn adapter(&self) -> Option<&str> {
        self.0.world().card().map(|card| card.name())
    }

    /// A fingerprint of every cell, as the command prints it.
    #[getter]
    fn state_hash(&self, py: Python) -> Result<String> {
        let world = self.fetched(py)?;
        Ok(format!("{:016x}", py.detach(|| world.state_hash())))
    }

    /// A world file that repeats this run from its seed.
    #[getter]
    fn settings(&self) -> String {
        self.0.world().settings().to_toml()
    }

    /// Plays some ticks. After Ctrl-C, it is whole at the tick that it reached.
    #[pyo3(signature = (ticks = None, *, progress = None), text_signature = "(self, ticks=1, *, progress=None)")]
    fn step(
        &mut self,
        py: Python,
        ticks: Option<&Bound<PyAny>>,
        progress: Option<bool>,
    ) -> Result<()> {
        let (ticks, mut played): (u64, _) = (ticks.map_or(Ok(1), count)?, 0);
        let mut progress = Progress::new(ticks, "tick", progress);
        while played < ticks {
            detached(py, || {
                let start = Instant::now();
                while played < ticks && start.elapsed() < SLICE {
                    self.0.step();
                    self.0.world().check()?;
                    played += 1;
                }
                anyhow::Ok(())
            })?;
            progress.report(py, played)?;
        }
        Ok(())
    }

    /// Strikes it with a solar flare.
    fn flare(&mut self, py: Python) {
        detached(py, || self.0.intervene(Change::FLARE));
    }

    /// Changes settings from now on: `world.set(sun_strength=10)`. `seed` gives it new luck.
    #[pyo3(signature = (*, seed = None, **settings))]
    fn set(&mut self, seed: Option<u64>, settings: Option<&Bound<PyDict>>) -> Result<()> {
        Ok(self.0.amend(seed, &assignments(settings)?)?)
    }

    /// Puts bots with a genome on the cells within `radius` of one.
    #[pyo3(signature = (genome, x, y, radius = 0))]
    fn place(&mut self, genome: &Bound<PyAny>, x: i32, y: i32, radius: u32) -> Result<()> {
        self.brush(Paint::Place(self.read_genome(genome)?), x, y, radius)
    }

    /// Does what a brush does: "kill", "clear", "wall" or "sow".
    #[pyo3(signature = (paint, x, y, radius = 0))]
    fn paint(&mut self, paint: &str, x: i32, y: i32, radius: u32) -> Result<()> {
        let paints = [
            ("kill", Paint::Kill),
            ("clear", Paint::Clear),
            ("wall", Paint::Wall),
            ("sow", Paint::Sow),
        ];
        self.brush(choose("brush", paint, &paints, |(name, _)| name)?.1, x, y, radius)
    }

    /// Writes a `.pond` file, whole or not at all.
    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        Ok(detached(py, || Output::new(&path)?.write(|file| self.0.save(file)))?)
    }

    /// Another world that is just the same, and goes on by itself.
    fn copy(&self, py: Python) -> Result<Self> {
        let mut copy = Self::_from_bytes(py, &self.bytes(py)?)?;
        if let Some(card) = self.0.world().card() {
            copy.0.move_to(card.clone(), self.0.journal().is_some())?;
        }
        Ok(copy)
    }

    /// An array with a row for each of the world's, of "kind" (0 empty, 1 bot, 2 sinking, 3 resting,
    /// 4 wall), "energy", "minerals", "age", "facing", "food", "grass" or "marks".
    #[pyo3(signature = (field = "kind"))]
    fn grid<'py>(&self, py: Python<'py>, field: &str) -> Result<Bound<'py, PyAny>> {
        arrays::grid(py, self.fetched(py)?, choose("grid", field, &Field::ALL, Field::name)?)
    }

    /// Red, green and blue for each cell. `color` is as for the command.
    #[pyo3(signature = (color = "diet"))]
    fn image<'py>(&self, py: Python<'py>, color: &str) -> Result<Bound<'py, PyArray3<u8>>> {
        arrays::image(py, self.fetched(py)?, color.parse()?)
    }

    /// A table with the columns of `--stats`: up to 256 evenly spaced ticks so far, and last the present.
    fn statistics<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        self.fetched(py)?;
        table::written(py, |file| {
            let mut table = StatisticsTable::new(file)?;
            Ok(self.0.samples().into_iter().try_for_each(|row| table.add(row))?)
        })
    }

    /// A list of what has happened, each with its `kind`, its `tick` and where it was `at`.
    fn milestones<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        self.fetched(py)?;
        to_python(py, &detached(py, || self.0.milestones()))
    }

    /// A table with a row for each living bot.
    fn bots<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        arrays::bots(py, self.fetched(py)?)
    }

    /// The family tree, as a table in the ALife Data Standard.
    fn phylogeny<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        table::written(py, |file| Ok(self.tree()?.write_csv(file)?))
    }

    /// The family tree in Newick.
    fn newick(&self) -> Result<String> {
        let mut text = Vec::new();
        self.tree()?.write_newick(&mut text)?;
        Ok(String::from_utf8(text)?)
    }

    /// A table of the MODES measures of open-ended evolution.
    fn modes<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        table::written(py, |file| {
            Ok(Modes::write_csv(&self.tree()?.modes(self.0.world().habitat().rules()), file)?)
        })
    }

    /// A table of the commands and directions that a sample of bots use next.
    fn usage<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        let world = self.fetched(py)?;
        table::written(py, |file| Ok(Usage::of(world, |_, _| true)?.write_csv(file)?))
    }

    /// Writes a web page with pictures, plots, milestones and the main genomes.
    fn report(&self, py: Python, path: PathBuf) -> Result<()> {
        let report = RunReport::new(
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            self.fetched(py)?,
            0,
            ColorMode::Diet.into(),
        );
        Ok(detached(py, || {
            Output::new(&path)?
                .write(|file| Ok(file.write_all(report.finish(&self.0)?.as_bytes())?))
        })?)
    }

    /// The program of the bot `at` a column and row, or else of the commonest genome.
    #[pyo3(signature = (at = None))]
    fn genome(&self, py: Python, at: Option<(i32, i32)>) -> Result<String> {
        Ok(self.find(py, at)?.0.listing(self.0.world().habitat().rules()))
    }

    /// The numbers of a genome.
    fn assemble(&self, genome: &Bound<PyAny>) -> Result<Vec<u32>> {
        Ok(self.read_genome(genome)?.genes().iter().map(|&gene| gene.into()).collect())
    }

    /// The program of a genome.
    fn disassemble(&self, genome: &Bound<PyAny>) -> Result<String> {
        Ok(self.read_genome(genome)?.listing(self.0.world().habitat().rules()))
    }

    /// A table of which cells matter in a genome, or else in the commonest. Other keywords are
    /// settings of the arena.
    #[pyo3(signature = (genome = None, *, values = 3, seeds = 4, ticks = 1000, size = (48, 48), depth = None, progress = None, **settings))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn scan<'py>(
        &self,
        py: Python<'py>,
        genome: Option<&Bound<PyAny>>,
        values: u64,
        seeds: u64,
        ticks: u64,
        size: (u64, u64),
        depth: Option<u32>,
        progress: Option<bool>,
        settings: Option<&Bound<PyDict>>,
    ) -> Result<Table<'py>> {
        let home = self.0.world();
        let (genome, row) = match genome {
            Some(genome) => self.read_genome(genome).map(|genome| (genome, depth))?,
            None => self.find(py, None).map(|(genome, cell)| {
                (genome.to_genome(), depth.or(Some(home.size().place(cell).1)))
            })?,
        };
        let row =
            row.map_or_else(|| detached(py, || pondlife_lab::Arena::best_row(home, &genome)), Ok)?;
        let arena = assays::arena(home, size, Some(row), &assignments(settings)?)?;
        assays::scan(py, arena, genome, pondlife_lab::ScanPlan { values, seeds, ticks }, progress)
    }

    /// A table of how genomes fare against each other under this world's rules. Other keywords are
    /// settings of the arena.
    #[pyo3(signature = (genomes, *, seeds = 8, ticks = 2000, size = (96, 96), depth = None, progress = None, **settings))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn duel<'py>(
        &self,
        py: Python<'py>,
        genomes: Vec<Bound<PyAny>>,
        seeds: u64,
        ticks: u64,
        size: (u64, u64),
        depth: Option<u32>,
        progress: Option<bool>,
        settings: Option<&Bound<PyDict>>,
    ) -> Result<Table<'py>> {
        let genomes =
            genomes.iter().map(|genome| self.read_genome(genome)).collect::<Result<Vec<_>>>()?;
        let arena = assays::arena(self.0.world(), size, depth, &assignments(settings)?)?;
        assays::duel(py, &arena, &genomes, (seeds, ticks), progress)
    }

    fn __copy__(&self, py: Python) -> Result<Self> {
        self.copy(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        pickled(py.get_type::<Self>(), &self.bytes(py)?)
    }

    #[staticmethod]
    fn _from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        Ok(Self(detached(py, || Study::load(Cursor::new(bytes)))?))
    }

    fn __repr__(&self) -> String {
        let world = self.0.world();
        format!(
            "<pondlife.World: {}, seed {}, tick {}, {} bots>",
            world.size(),
            world.first_seed(),
            grouped(world.tick()),
            grouped(world.population())
        )
    }

    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        let (camera, mut png) =
            (Camera::for_video(self.0.world().size(), ColorMode::Diet.into(), None)?, Vec::new());
        let world = self.fetched(py)?;
        detached(py, || camera.shoot(world).write_png(&mut png))?;
        Ok(png)
    }
}

impl World {
    /// The world, for reading its cells, which may have to come from the graphics card.
    fn fetched(&self, py: Python) -> Result<&pondlife_bots::World> {
        Ok(py.detach(|| self.0.world().fetch()).map(|()| self.0.world())?)
    }

    fn bytes(&self, py: Python) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        detached(py, || self.0.save(&mut bytes))?;
        Ok(bytes)
    }

    fn tree(&self) -> anyhow::Result<&Tree> {
        self.0.tree().context("this world keeps no family tree; make it with tree=True")
    }

    fn cell(&self, x: i32, y: i32) -> Result<u32> {
        let size = self.0.world().size();
        let line = |line: i32, side: u32| u32::try_from(line).ok().filter(|&line| line < side);
        let (x, y) = line(x, size.width())
            .zip(line(y, size.height()))
            .ok_or_else(|| anyhow!("{x},{y} is outside the {size} world"))?;
        Ok(size.cell(x, y))
    }

    fn brush(&mut self, paint: Paint, x: i32, y: i32, radius: u32) -> Result<()> {
        self.cell(x, y)?;
        self.0.intervene(Change::brush(paint, Stroke::new([x, y], [x, y], radius)?));
        Ok(())
    }

    fn find(&self, py: Python, at: Option<(i32, i32)>) -> Result<(&Genes, u32)> {
        let world = self.fetched(py)?;
        let cell = match at {
            Some((x, y)) => self.cell(x, y)?,
            None => varieties(world, 1, false).pop().context("the world has no living bots")?.cell,
        };
        Ok((
            world.get(cell).and_then(Occupant::genome).context("there is no bot at that place")?,
            cell,
        ))
    }

    /// From a program, a sequence of numbers, or the `Path` of a file.
    fn read_genome(&self, genome: &Bound<PyAny>) -> Result<Genome> {
        let rules = self.0.world().habitat().rules();
        Ok(if let Ok(text) = genome.extract::<String>() {
            Genome::assemble(&text, rules)?
        } else if genome.hasattr("__fspath__")? {
            let path: &Path = &genome.extract::<PathBuf>()?;
            Genome::read(open_input(path)?, rules).with_context(|| path.display().to_string())?
        } else {
            let numbers = genome
                .try_iter()?
                .take(pondlife_bots::MAX_GENES + 1)
                .map(|number| Ok(format!("{} ", number?.extract::<i64>()?)));
            Genome::assemble(&numbers.collect::<PyResult<String>>()?, rules)?
        })
    }
}

/// What `__reduce__` returns for a class with a `_from_bytes`.
pub fn pickled<'py>(class: Bound<'py, PyType>, bytes: &[u8]) -> Result<Bound<'py, PyTuple>> {
    let py = class.py();
    Ok((class.getattr("_from_bytes")?, (PyBytes::new(py, bytes),)).into_pyobject(py)?)
}

/// Keywords, as the keys and TOML values of settings.
fn assignments(keywords: Option<&Bound<PyDict>>) -> Result<Vec<(String, String)>> {
    let assignment = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
        Ok((Settings::key_for(&name.extract::<String>()?), to_toml(&value)?.to_string()))
    };
    keywords.into_iter().flat_map(|keywords| keywords.iter()).map(assignment).collect()
}
