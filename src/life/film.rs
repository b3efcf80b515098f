//! Animations of a Life run, from a camera that holds still and sees all of it.

use anyhow::{Result, ensure};
use num_bigint::BigUint;
use pondlife_io::{Output, grouped};
use pondlife_life::{Board, Bounds, Progress, Universe, Watch};
use pondlife_render::{LifeCamera, Video};

const USUAL_FRAMES: u32 = 500;
const MAX_FRAMES: u32 = 100_000;
/// A board up to this size is shown whole, however little is on it.
const WHOLE_BOARD: i64 = 1024;

/// The generations between frames. By default it is a power of two, which HashLife does best.
pub fn interval(generations: &BigUint, asked: Option<&BigUint>) -> Result<BigUint> {
    let Some(every) = asked else {
        let spare = (generations.max(&1u8.into()) - 1u8) / USUAL_FRAMES;
        return Ok(BigUint::from(1u8) << spare.bits());
    };
    let is_few = every.bits() > 0 && *generations <= every * MAX_FRAMES;
    ensure!(is_few, "a video has at most {} frames; raise --every", grouped(MAX_FRAMES));
    Ok(every.clone())
}

/// What a picture should show: a small board, or else the live cells.
pub fn stage(universe: &Universe) -> Option<Bounds> {
    let is_small = |side: i64| (1..=WHOLE_BOARD).contains(&side);
    let board = universe
        .rule()
        .board()
        .filter(|board| is_small(board.size().0) && is_small(board.size().1));
    board.map(Board::frame).or_else(|| universe.bounds())
}

/// Plays the run twice: to place the camera, and to film.
pub fn record(
    start: impl Fn() -> Result<Universe>,
    generations: &BigUint,
    every: &BigUint,
    zoom: Option<u32>,
    output: Output,
    watch: &mut Watch,
) -> Result<()> {
    let mut play = |visit: &mut dyn FnMut(&Universe) -> Result<()>| {
        let (mut universe, mut left) = (start()?, generations.clone());
        loop {
            visit(&universe)?;
            let step = every.min(&left).clone();
            left -= &step;
            if step.bits() == 0 {
                return Ok(());
            }
            let goes_on =
                watch(Progress { generation: universe.generation(), memory: universe.memory() });
            ensure!(
                goes_on && universe.advance(&step, watch)?,
                "interrupted, so there is no video"
            );
        }
    };
    let mut seen: Option<Bounds> = None;
    play(&mut |universe| {
        seen = seen.take().into_iter().chain(stage(universe)).reduce(|a, b| a.union(&b));
        Ok(())
    })?;
    let (camera, mut video) = (LifeCamera::for_video(seen, zoom)?, None::<Video>);
    play(&mut |universe| match &mut video {
        Some(video) => video.add(camera.shoot(universe)),
        None => Video::new(output.clone(), camera.shoot(universe)).map(|new| video = Some(new)),
    })?;
    video.map_or(Ok(()), Video::finish)
}
