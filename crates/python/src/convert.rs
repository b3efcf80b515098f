//! Values and errors, between Python's kinds and the crates'.

use std::io;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping, PyString};
use toml_edit::{InlineTable, Value};

/// No setting nests this deep, and a list that holds itself would never end.
const MAX_DEPTH: u32 = 16;

/// An error on its way to Python.
pub struct Error(anyhow::Error);

pub type Result<T> = std::result::Result<T, Error>;

impl<E: Into<anyhow::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

/// It has the command's message. What the system refused is an `OSError`, and the rest `ValueError`.
impl From<Error> for PyErr {
    fn from(Error(error): Error) -> Self {
        error.downcast::<PyErr>().unwrap_or_else(|error| {
            let message = format!("{error:#}");
            match error
                .root_cause()
                .downcast_ref::<io::Error>()
                .filter(|cause| cause.raw_os_error().is_some())
            {
                Some(cause) => io::Error::new(cause.kind(), message).into(),
                None => PyValueError::new_err(message),
            }
        })
    }
}

/// Python's version of what JSON would hold.
pub fn to_python<'py>(py: Python<'py>, value: &impl serde::Serialize) -> Result<Bound<'py, PyAny>> {
    Ok(py.import("json")?.call_method1("loads", (serde_json::to_string(value)?,))?)
}

/// A setting's value. NumPy's numbers and arrays count as Python's.
pub fn to_toml(value: &Bound<PyAny>) -> PyResult<Value> {
    nested(value, 0)
}

fn nested(value: &Bound<PyAny>, depth: u32) -> PyResult<Value> {
    let refusal = || PyTypeError::new_err(format!("a setting cannot be {value:?}"));
    let value =
        &if value.hasattr("tolist")? { value.call_method0("tolist")? } else { value.clone() };
    if depth > MAX_DEPTH {
        Err(PyValueError::new_err("a setting is nested too deeply"))
    } else if value.is_instance_of::<PyBool>() {
        Ok(value.extract::<bool>()?.into())
    } else if let Ok(number) = value.extract::<i64>() {
        Ok(number.into())
    } else if value.is_instance_of::<PyString>() || value.hasattr("__fspath__")? {
        Ok(value.extract::<std::path::PathBuf>()?.to_string_lossy().as_ref().into())
    } else if let Ok(number) = value.extract::<f64>() {
        Ok(number.into())
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        let entry = |item: Bound<PyAny>| {
            Ok((item.get_item(0)?.str()?.to_string(), nested(&item.get_item(1)?, depth + 1)?))
        };
        mapping.items()?.iter().map(entry).collect::<PyResult<InlineTable>>().map(Value::from)
    } else {
        let items = value.try_iter().map_err(|_| refusal())?;
        items.map(|item| nested(&item?, depth + 1)).collect()
    }
}

/// A count, which may be written `1e6`.
pub fn count<T: TryFrom<num_bigint::BigUint>>(value: &Bound<PyAny>) -> Result<T> {
    let Ok(whole) = value.extract::<num_bigint::BigUint>() else {
        return Ok(pondlife_io::parse_count(&value.extract::<f64>()?.to_string())?);
    };
    Ok(T::try_from(whole).map_err(|_| anyhow::anyhow!("that count is too large"))?)
}
