//! Tables: dictionaries of columns, which pandas and Polars both take as they are.

use std::io::Read;
use std::path::PathBuf;

use numpy::IntoPyArray;
use pondlife_io::open_input;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::Result;

/// A column so far. It stays numbers for as long as all its fields are.
enum Column {
    Whole(Vec<i64>),
    Real(Vec<f64>),
    Text,
}

/// The columns of one of pondlife's CSV files, with NaN where a number is missing.
#[pyfunction]
pub fn read_table(py: Python<'_>, path: PathBuf) -> Result<Bound<'_, PyDict>> {
    let mut bytes = Vec::new();
    open_input(&path)?.read_to_end(&mut bytes)?;
    from_csv(py, &bytes)
}

/// Those of what a function writes.
pub fn written<'py>(
    py: Python<'py>,
    write: impl FnOnce(&mut Vec<u8>) -> anyhow::Result<()> + Send,
) -> Result<Bound<'py, PyDict>> {
    let mut bytes = Vec::new();
    crate::work::detached(py, || write(&mut bytes))?;
    from_csv(py, &bytes)
}

fn from_csv<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Bound<'py, PyDict>> {
    let names = csv::Reader::from_reader(bytes).headers()?.clone();
    let visit = |visit: &mut dyn FnMut(usize, &str)| {
        let (mut reader, mut row) = (csv::Reader::from_reader(bytes), csv::StringRecord::new());
        while reader.read_record(&mut row)? {
            row.iter().enumerate().for_each(|(index, field)| visit(index, field));
        }
        csv::Result::Ok(())
    };
    // A hash can happen to look like a number.
    let start =
        |name: &str| if name == "state_hash" { Column::Text } else { Column::Whole(Vec::new()) };
    let (mut columns, mut texts): (Vec<_>, _) =
        (names.iter().map(start).collect(), vec![Vec::new(); names.len()]);
    py.detach(|| {
        visit(&mut |index, field| columns[index].push(field))?;
        let has_text = columns.iter().any(|column| matches!(column, Column::Text));
        let mut keep = |index: usize, field: &str| {
            texts[index].extend(matches!(columns[index], Column::Text).then(|| field.to_owned()))
        };
        if has_text { visit(&mut keep) } else { Ok(()) }
    })?;
    let table = PyDict::new(py);
    for ((name, column), texts) in names.iter().zip(columns).zip(texts) {
        match column {
            Column::Whole(numbers) => table.set_item(name, numbers.into_pyarray(py)),
            Column::Real(numbers) => table.set_item(name, numbers.into_pyarray(py)),
            Column::Text => table.set_item(name, texts),
        }?;
    }
    Ok(table)
}

impl Column {
    fn push(&mut self, field: &str) {
        match self {
            Self::Whole(numbers) => match field.parse() {
                Ok(number) => numbers.push(number),
                Err(_) => {
                    *self = Self::Real(numbers.iter().map(|&number| number as f64).collect());
                    self.push(field);
                }
            },
            Self::Real(numbers) => {
                match field.parse().ok().or(field.is_empty().then_some(f64::NAN)) {
                    Some(number) => numbers.push(number),
                    None => *self = Self::Text,
                }
            }
            Self::Text => {}
        }
    }
}
