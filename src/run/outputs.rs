//! The files that a run writes as it goes and at its end.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use pondlife_bots::{Source, World};
use pondlife_io::{Draft, Output};
use pondlife_lab::{Statistics, StatisticsTable, write_occupants};
use pondlife_render::{Camera, Colours, Video};

use super::Arguments;
use crate::arguments::{Claims, bad_usage};

const SAVE_INTERVAL: Duration = Duration::from_secs(5 * 60);

pub(super) struct Outputs {
    save: Option<Output>,
    saved_at: Instant,
    bots: Option<Output>,
    image: Option<(Camera, Output)>,
    stats: Option<(StatisticsTable<Draft>, Output)>,
    video: Option<(Camera, Video)>,
    every: u64,
    /// The tick of the last row and frame.
    sampled: u64,
}

impl Outputs {
    /// Checks every path, and records the starting tick. Only a save that `is_continued` may be
    /// written over.
    pub fn open(arguments: &Arguments, is_continued: bool, world: &World) -> Result<Self> {
        let (mut claims, input) = (Claims::default(), Source::file(&arguments.world));
        arguments.start.founder.iter().for_each(|input| claims.input(input));
        input.filter(|_| !is_continued).inspect(|input| claims.input(input));
        let save = claims.output("--save", arguments.save.as_ref())?;
        input.inspect(|input| claims.input(input));
        let bots = claims.output("--bots", arguments.bots.as_ref())?;
        let image = claims.output("--image", arguments.image.as_ref())?;
        let stats = claims.output("--stats", arguments.stats.as_ref())?;
        let video = claims.output("--video", arguments.video.as_ref())?;

        let colours = Colours { mode: arguments.color, is_colour_blind: arguments.color_blind };
        let (size, zoom) = (world.size(), arguments.scale.map(|n| n as u32));
        let image = image.map(|output| {
            anyhow::Ok((Camera::for_image(size, colours, zoom).map_err(bad_usage)?, output))
        });
        let stats = stats.map(|output| {
            let mut table = StatisticsTable::new(output.draft()?)?;
            table.add(&Statistics::of(world))?;
            anyhow::Ok((table, output))
        });
        let video = video.map(|output| {
            let camera = Camera::for_video(size, colours, zoom).map_err(bad_usage)?;
            anyhow::Ok((camera, Video::new(output, camera.shoot(world))?))
        });
        let (image, stats, video) = (image.transpose()?, stats.transpose()?, video.transpose()?);
        let (saved_at, every, sampled) = (Instant::now(), arguments.every, world.tick());
        Ok(Self { save, saved_at, bots, image, stats, video, every, sampled })
    }

    /// Writes whatever is due after a tick.
    pub fn observe(&mut self, world: &World) -> Result<()> {
        if world.tick().is_multiple_of(self.every) {
            self.sample(world)?;
        }
        if self.save.is_some() && self.saved_at.elapsed() >= SAVE_INTERVAL {
            self.save(world)?;
        }
        Ok(())
    }

    /// Finishes every file, even if one fails.
    pub fn close(mut self, world: &World) -> Result<()> {
        let mut results = vec![self.save(world)];
        results.extend((self.sampled != world.tick()).then(|| self.sample(world)));
        results.extend(self.stats.map(|(table, _)| table.finish().publish()));
        results.extend(self.video.map(|(_, video)| video.finish()));
        results.extend(self.bots.map(|bots| bots.write(|file| Ok(write_occupants(world, file)?))));
        results.extend(
            self.image
                .map(|(camera, image)| image.write(|file| camera.shoot(world).write_png(file))),
        );
        let errors: Vec<_> =
            results.into_iter().filter_map(|result| Some(format!("{:#}", result.err()?))).collect();
        if errors.is_empty() { Ok(()) } else { bail!(errors.join("\n")) }
    }

    fn save(&mut self, world: &World) -> Result<()> {
        let saved = self.save.iter().try_for_each(|save| save.write(|file| world.save(file)));
        self.saved_at = Instant::now();
        saved
    }

    /// A file that fails is dropped, since it would have a gap.
    fn sample(&mut self, world: &World) -> Result<()> {
        self.sampled = world.tick();
        let row = self.stats.as_mut().map_or(Ok(()), |(table, output)| {
            table.add(&Statistics::of(world)).with_context(|| output.failure())
        });
        let frame =
            self.video.as_mut().map_or(Ok(()), |(camera, video)| video.add(camera.shoot(world)));
        self.stats.take_if(|_| row.is_err());
        self.video.take_if(|_| frame.is_err());
        row.and(frame)
    }
}
