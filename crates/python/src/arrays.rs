//! A world's cells as NumPy arrays.

use hashbrown::HashMap;
use numpy::{IntoPyArray, PyArray2, PyArray3, PyArrayMethods};
use pondlife_bots::{Occupant, World};
use pondlife_lab::Field;
use pondlife_render::{Camera, ColorMode, Picture};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::convert::Result;
use crate::work::detached;

/// In the smallest type that holds the field.
pub fn grid<'py>(py: Python<'py>, world: &World, field: Field) -> Result<Bound<'py, PyAny>> {
    match field {
        Field::Energy | Field::Minerals => fill::<i16>(py, world, field),
        Field::Age => fill::<u32>(py, world, field),
        _ => fill::<u8>(py, world, field),
    }
}

fn fill<'py, T: numpy::Element + TryFrom<u32> + Default + Copy>(
    py: Python<'py>,
    world: &World,
    field: Field,
) -> Result<Bound<'py, PyAny>> {
    let array = PyArray2::<T>::zeros(
        py,
        [world.size().height(), world.size().width()].map(|side| side as usize),
        false,
    );
    let mut cells = array.readwrite();
    let cells = cells.as_slice_mut()?;
    detached(py, || field.fill(world, cells));
    Ok(array.into_any())
}

pub fn image<'py>(
    py: Python<'py>,
    world: &World,
    mode: ColorMode,
) -> Result<Bound<'py, PyArray3<u8>>> {
    let camera = Camera::for_image(world.size(), mode.into(), Some(1))?;
    let Picture { width, height, pixels, palette } = detached(py, || camera.shoot(world));
    let colours: Vec<_> = pixels.iter().map(|&pixel| palette[usize::from(pixel)]).collect();
    Ok(colours.into_flattened().into_pyarray(py).reshape([height as usize, width as usize, 3])?)
}

/// A column for each thing that is known of a bot.
pub fn bots<'py>(py: Python<'py>, world: &World) -> Result<Bound<'py, PyDict>> {
    const NUMBERS: [&str; 7] = ["x", "y", "energy", "minerals", "pointer", "facing", "age"];
    let table = PyDict::new(py);
    let (mut numbers, mut foods, mut genomes) =
        (NUMBERS.map(|_| Vec::<i64>::new()), Vec::new(), Vec::new());
    // Bots share their genome's text, as they share the genome.
    let (mut texts, names) =
        (HashMap::new(), pondlife_bots::Food::ALL.map(|food| PyString::new(py, food.name())));
    for (cell, occupant) in world.occupants() {
        let (Occupant::Bot(bot, genome), (x, y)) = (occupant, world.size().place(cell)) else {
            continue;
        };
        let vitals = bot.vitals;
        let row: [i64; 7] = [
            x.into(),
            y.into(),
            vitals.energy.into(),
            vitals.minerals.into(),
            vitals.pointer.into(),
            vitals.facing.into(),
            bot.age(world.tick()).into(),
        ];
        numbers.iter_mut().zip(row).for_each(|(column, number)| column.push(number));
        foods.push(&names[bot.main_food() as usize]);
        genomes.push(
            texts.entry(genome).or_insert_with(|| PyString::new(py, &genome.to_string())).clone(),
        );
    }
    NUMBERS
        .into_iter()
        .zip(numbers)
        .try_for_each(|(name, column)| table.set_item(name, column.into_pyarray(py)))?;
    table.set_item("food", foods)?;
    table.set_item("genome", genomes)?;
    Ok(table)
}
