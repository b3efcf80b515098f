//! `pondlife.Life`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::Context;
use num_bigint::{BigInt, BigUint};
use numpy::{PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pondlife_gpu::Gpu;
use pondlife_io::{Output, fresh_seed, grouped, open_input};
use pondlife_life::{Bounds, Format, Identity, Named, Options, Runner, Universe, Watch};
use pondlife_render::LifeCamera;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyString, PyTuple};

use crate::convert::{Result, count, to_python};
use crate::work::{Progress, SLICE, STACK, detached};
use crate::world::pickled;

/// A tree of more levels gets a stack of its own, which costs more than a small step does.
const SHALLOW: u64 = 100;
const MAX_ARRAY_CELLS: u64 = 1 << 32;
/// The steps of a progress bar.
const STEPS: u64 = 100;
const UNPOISONED: &str = "no call has panicked";

/// The left, top, width and height.
type Region = (BigInt, BigInt, BigInt, BigInt);

/// Conway's Life, or a relative.
///
/// `pattern` is a name, an apgcode, a file, the text of one, or a 2-D array whose first cell goes at
/// (0, 0). `rule` replaces the pattern's, and `memory` is the most bytes to use. `gpu=True` plays it on
/// the graphics card.
#[pyclass(module = "pondlife")]
pub struct Life(Box<Mutex<Runner>>);

#[pymethods]
impl Life {
    #[new]
    #[pyo3(signature = (pattern, rule = None, *, memory = None, gpu = false))]
    fn new(
        py: Python,
        pattern: &Bound<PyAny>,
        rule: Option<&str>,
        memory: Option<u64>,
        gpu: bool,
    ) -> Result<Self> {
        let options = options(rule, memory)?;
        if pattern.is_instance_of::<PyString>() || pattern.hasattr("__fspath__")? {
            let (text, is_path) =
                (pattern.extract::<PathBuf>()?, !pattern.is_instance_of::<PyString>());
            return deep(py, || Self::on(gpu, read(&text, is_path, &options)?));
        }
        let array = py.import("numpy")?.call_method1("ascontiguousarray", (pattern, "bool"))?;
        let array = array
            .call_method1("view", ("uint8",))?
            .cast_into::<PyArray2<u8>>()
            .ok()
            .context("an array of cells must have two dimensions")?;
        let (width, cells) = (array.shape()[1], array.readonly());
        let cells = cells.as_slice()?;
        detached(py, || Self::on(gpu, Universe::from_grid(cells, width, &options)?))
    }

    /// A rectangle round the origin in which each cell is alive with the chance `density`.
    #[staticmethod]
    #[pyo3(signature = (size, density = 0.5, seed = None, rule = None, *, gpu = false))]
    fn soup(
        py: Python,
        size: (u64, u64),
        density: f64,
        seed: Option<u64>,
        rule: Option<&str>,
        gpu: bool,
    ) -> Result<Self> {
        let (seed, options) = (seed.map_or_else(fresh_seed, Ok)?, options(rule, None)?);
        detached(py, || Self::on(gpu, Universe::soup(size, density, seed, &options)?))
    }

    /// One of the soups of a census.
    #[staticmethod]
    #[pyo3(signature = (root, number, rule = None))]
    fn census_soup(root: &str, number: u64, rule: Option<&str>) -> Result<Self> {
        Self::on(false, pondlife_life::Census::soup(root, number, &options(rule, None)?)?)
    }

    /// The generation that it has reached.
    #[getter]
    fn generation(&self, py: Python) -> BigUint {
        self.runner(py).generation().clone()
    }

    /// Live cells.
    #[getter]
    fn population(&self, py: Python) -> Result<BigUint> {
        self.work(py, |universe| Ok(universe.population()))
    }

    /// The left, top, width and height of the live cells, or None.
    #[getter]
    fn bounds(&self, py: Python) -> Result<Option<Region>> {
        let region = |Bounds { x, y, width, height }| (x, y, width, height);
        self.work(py, |universe| Ok(universe.bounds().map(region)))
    }

    /// The rule and board.
    #[getter]
    fn rule(&self, py: Python) -> String {
        self.runner(py).rule().to_string()
    }

    /// The name of the graphics card that it plays on, or None.
    #[getter]
    fn adapter(&self, py: Python) -> Option<String> {
        self.runner(py).card_name().map(str::to_owned)
    }

    /// Plays any number of generations. After Ctrl-C, it is whole at the generation that it reached.
    #[pyo3(signature = (generations = None, *, progress = None), text_signature = "(self, generations=1, *, progress=None)")]
    fn step(
        &mut self,
        py: Python,
        generations: Option<&Bound<PyAny>>,
        progress: Option<bool>,
    ) -> Result<()> {
        let runner = self.0.get_mut().expect(UNPOISONED);
        let (generations, first): (BigUint, _) =
            (generations.map_or(Ok(1u8.into()), count)?, runner.generation().clone());
        pondlife_io::check_count(&generations)?;
        let is_deep = generations.bits().max(runner.levels().into()) > SHALLOW;
        watched(py, is_deep, &first, &generations, progress, |watch| {
            runner.advance(&generations, watch).map(drop)
        })
    }

    /// A boolean array of a region, given as its left, top, width and height; or else of `bounds`.
    #[pyo3(signature = (region = None))]
    fn cells<'py>(
        &self,
        py: Python<'py>,
        region: Option<Region>,
    ) -> Result<Bound<'py, PyArray2<bool>>> {
        let (x, y, width, height) =
            region.map_or_else(|| self.bounds(py), |given| Ok(Some(given)))?.unwrap_or_default();
        let sides = u32::try_from(&width).ok().zip(u32::try_from(&height).ok());
        let (width, height) = sides
            .filter(|&(width, height)| u64::from(width) * u64::from(height) <= MAX_ARRAY_CELLS)
            .with_context(|| {
                format!(
                    "an array cannot be {} × {}; name a region of at most 2^32 cells",
                    grouped(width),
                    grouped(height)
                )
            })?;
        let array = py
            .import("numpy")?
            .call_method1("zeros", ((height, width), "bool"))?
            .cast_into::<PyArray2<bool>>()
            .map_err(PyErr::from)?;
        let mut cells = array.readwrite();
        let cells = cells.as_slice_mut()?;
        self.work(py, |universe| {
            universe.fill_grid(&x, &y, width, cells);
            Ok(())
        })?;
        Ok(array)
    }

    /// What it is and what becomes of it, with the keys of `life identify --json`.
    #[pyo3(signature = (limit = Identity::LIMIT, *, progress = None))]
    fn identify<'py>(
        &self,
        py: Python<'py>,
        limit: u64,
        progress: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        let runner = &mut *self.runner(py);
        let first = runner.generation().clone();
        let identify = |watch: &mut Watch| runner.universe()?.identify(limit, watch);
        to_python(py, &watched(py, true, &first, &limit.into(), progress, identify)?)
    }

    /// Writes `.rle`, `.mc`, `.cells` or `.lif`, with or without `.gz`.
    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        let format = Format::of(&path)?;
        self.work(py, |universe| Output::new(&path)?.write(|file| universe.write(format, file)))
    }

    /// Its text in RLE.
    fn rle(&self, py: Python) -> Result<String> {
        Ok(String::from_utf8(self.bytes(py, Format::RLE)?)?)
    }

    /// Another that is just the same, and goes on by itself.
    fn copy(&self, py: Python) -> Result<Self> {
        Self::on(false, self.work(py, Universe::duplicate)?)
    }

    fn __copy__(&self, py: Python) -> Result<Self> {
        self.copy(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        pickled(py.get_type::<Self>(), &self.bytes(py, Format::MACROCELL)?)
    }

    #[staticmethod]
    fn _from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        let options = options(None, None)?;
        deep(py, || Self::on(false, Universe::read(bytes, &options)?))
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        let (cells, generation) = (grouped(self.population(py)?), grouped(self.generation(py)));
        Ok(format!("<pondlife.Life: {}, generation {generation}, {cells} cells>", self.rule(py)))
    }

    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        self.work(py, |universe| {
            LifeCamera::for_thumbnail(universe.bounds(), 600)?.shoot(universe).write_png(&mut png)
        })?;
        Ok(png)
    }
}

impl Life {
    /// Wraps a universe, which is first moved to the graphics card if that is wanted.
    fn on(gpu: bool, mut universe: Universe) -> Result<Self> {
        if gpu {
            universe.move_to(Gpu::open()?)?;
        }
        Ok(Self(Mutex::new(universe.into()).into()))
    }

    fn runner(&self, py: Python) -> MutexGuard<'_, Runner> {
        self.0.lock_py_attached(py).expect(UNPOISONED)
    }

    fn work<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Universe) -> anyhow::Result<T> + Send,
    ) -> Result<T> {
        let runner = &mut *self.runner(py);
        let is_deep = u64::from(runner.levels()) > SHALLOW;
        let work = || work(runner.universe()?);
        Ok(if is_deep { deep(py, work) } else { detached(py, work) }?)
    }

    fn bytes(&self, py: Python, format: Format) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.work(py, |universe| universe.write(format, &mut bytes))?;
        Ok(bytes)
    }
}

fn options(rule: Option<&str>, memory: Option<u64>) -> Result<Options> {
    Ok(Options {
        rule: rule.map(str::parse).transpose()?,
        memory,
        slice: Some(SLICE),
        ..Options::default()
    })
}

/// Text is a pattern's own if it is no name or file, and has a line's end or RLE's marks.
fn read(name: &Path, is_path: bool, options: &Options) -> anyhow::Result<Universe> {
    let text = name.to_string_lossy();
    let file = pondlife_io::user_file(name, |name| Named::spelt_by(name).is_ok());
    let bytes = match file.or(is_path.then_some(name)) {
        _ if !is_path && !name.exists() && text.contains(['\n', '!', '$']) => {
            return Universe::read(text.as_bytes(), options);
        }
        Some(file) => Universe::read_bytes(open_input(file)?, options)?,
        None => Named::spelt_by(&text)?.into_bytes(),
    };
    Universe::read(&bytes, options).context(text.into_owned())
}

fn deep<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    detached(py, || stacker::grow(STACK, work))
}

/// Does work that may last `generations` from `first`, showing progress and heeding Ctrl-C.
fn watched<T: Send>(
    py: Python,
    is_deep: bool,
    first: &BigUint,
    generations: &BigUint,
    progress: Option<bool>,
    work: impl FnOnce(&mut Watch) -> anyhow::Result<T> + Send,
) -> Result<T> {
    let (mut progress, mut interruption, mut shown) =
        (Progress::new(STEPS, "%", progress), None, std::time::Instant::now());
    let work = || {
        work(&mut |reached| {
            if interruption.is_none() && shown.elapsed() >= SLICE {
                let done =
                    u64::try_from((reached.generation - first) * STEPS / (generations + 1u8))
                        .unwrap_or(STEPS);
                (interruption, shown) = (
                    Python::attach(|py| progress.report(py, done)).err(),
                    std::time::Instant::now(),
                );
            }
            interruption.is_none()
        })
    };
    let result = if is_deep { deep(py, work) } else { detached(py, work) };
    interruption.map_or(Ok(()), Err)?;
    Ok(result?)
}
