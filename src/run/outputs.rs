//! The files that a run writes as it goes and at its end.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_bots::{Size, World};
use pondlife_io::{Draft, Output};
use pondlife_lab::{Modes, Source, StatisticsTable, Study, Usage, write_occupants};
use pondlife_render::report::RunReport;
use pondlife_render::{Camera, Colours, Video};

use super::Arguments;
use crate::arguments::{Claims, bad_usage};

const SAVE_INTERVAL: Duration = Duration::from_secs(5 * 60);
const TICKS_PER_ROW: u64 = 100;
const TICKS_PER_FRAME: u64 = 25;

/// Writes one file from the end of a run.
type Ending = Box<dyn FnOnce(&Study, &mut Draft) -> Result<()>>;

pub(super) struct Outputs {
    save: Option<Output>,
    saved_at: Instant,
    endings: Vec<(Output, Ending)>,
    report: Option<(RunReport, Output)>,
    stats: Option<(StatisticsTable<Draft>, Output)>,
    video: Option<(Camera, Video)>,
    every: Option<u64>,
    start: u64,
}

impl Outputs {
    /// Checks every path, and records the starting tick. Only a save that `is_continued` may be
    /// written over.
    pub fn open(
        arguments: &Arguments,
        is_continued: bool,
        study: &Study,
        ticks: u64,
    ) -> Result<Self> {
        let (mut claims, input, world) =
            (Claims::default(), Source::file(&arguments.world), study.world());
        arguments.start.founder.iter().for_each(|input| claims.input(input));
        input.filter(|_| !is_continued).inspect(|input| claims.input(input));
        let save = claims.output("--save", arguments.save.as_ref())?;
        input.inspect(|input| claims.input(input));

        let colours = Colours { mode: arguments.color, is_colour_blind: arguments.color_blind };
        let ((corner, size), zoom) = (crop(arguments, world)?, arguments.scale.map(|n| n as u32));
        let mut endings: Vec<(_, Ending)> = Vec::new();
        if let Some(output) = claims.output("--bots", arguments.bots.as_ref())? {
            endings
                .push((output, Box::new(|study, file| Ok(write_occupants(study.world(), file)?))));
        }
        if let Some(output) = claims.output("--image", arguments.image.as_ref())? {
            let camera = Camera::for_image(size, colours, zoom).map_err(bad_usage)?.at(corner);
            endings.push((
                output,
                Box::new(move |study, file| camera.shoot(study.world()).write_png(file)),
            ));
        }
        if let Some(output) = claims.output("--phylogeny", arguments.phylogeny.as_ref())? {
            let is_table = output.extension() == "csv";
            endings.push((
                output,
                Box::new(move |study, file| {
                    let tree = study.tree().expect("--phylogeny keeps one");
                    Ok(if is_table { tree.write_csv(file) } else { tree.write_newick(file) }?)
                }),
            ));
        }
        if let Some(output) = claims.output("--modes", arguments.modes.as_ref())? {
            endings.push((
                output,
                Box::new(|study, file| {
                    let rows = study
                        .tree()
                        .expect("--modes keeps one")
                        .modes(study.world().habitat().rules());
                    Ok(Modes::write_csv(&rows, file)?)
                }),
            ));
        }
        if let Some(output) = claims.output("--usage", arguments.usage.as_ref())? {
            let whole = world.size();
            let is_inside = move |x: u32, y: u32| {
                (x + whole.width() - corner.0) % whole.width() < size.width()
                    && (y + whole.height() - corner.1) % whole.height() < size.height()
            };
            endings.push((
                output,
                Box::new(move |study, file| {
                    Ok(Usage::of(study.world(), is_inside)?.write_csv(file)?)
                }),
            ));
        }
        let title = arguments.world.file_stem().unwrap_or_default().to_string_lossy();
        let report = claims.output("--report", arguments.report.as_ref())?;
        let report = report.map(|output| (RunReport::new(&title, world, ticks, colours), output));
        let stats = claims.output("--stats", arguments.stats.as_ref())?;
        let video = claims.output("--video", arguments.video.as_ref())?;

        let stats = stats.map(|output| {
            let mut table = StatisticsTable::new(output.draft()?)?;
            table.add(study.statistics())?;
            anyhow::Ok((table, output))
        });
        let video = video.map(|output| {
            let camera = Camera::for_video(size, colours, zoom).map_err(bad_usage)?.at(corner);
            anyhow::Ok((camera, Video::new(output, camera.shoot(world))?))
        });
        let (stats, video) = (stats.transpose()?, video.transpose()?);
        let (saved_at, every, start) = (Instant::now(), arguments.every, world.tick());
        Ok(Self { save, saved_at, endings, report, stats, video, every, start })
    }

    /// Writes whatever is due after a tick.
    pub fn observe(&mut self, study: &Study) -> Result<()> {
        self.sample(study, true)?;
        self.report.iter_mut().try_for_each(|(report, _)| report.observe(study.world()))?;
        if self.save.is_some() && self.saved_at.elapsed() >= SAVE_INTERVAL {
            self.save(study)?;
        }
        Ok(())
    }

    /// Finishes every file, even if one fails.
    pub fn close(mut self, study: &Study) -> Result<()> {
        let mut results = vec![self.save(study)];
        results.extend((self.start != study.world().tick()).then(|| self.sample(study, false)));
        results.extend(self.stats.map(|(table, _)| table.finish().publish()));
        results.extend(self.video.map(|(_, video)| video.finish()));
        results.extend(
            self.endings.into_iter().map(|(output, write)| output.write(|file| write(study, file))),
        );
        results.extend(self.report.map(|(report, output)| {
            output.write(|file| Ok(file.write_all(report.finish(study)?.as_bytes())?))
        }));
        let errors: Vec<_> =
            results.into_iter().filter_map(|result| Some(format!("{:#}", result.err()?))).collect();
        if errors.is_empty() { Ok(()) } else { bail!(errors.join("\n")) }
    }

    fn save(&mut self, study: &Study) -> Result<()> {
        let saved = self.save.iter().try_for_each(|save| save.write(|file| study.save(file)));
        self.saved_at = Instant::now();
        saved
    }

    /// Adds the row and the frame that are due, or at the end those that were not. A file that fails
    /// is dropped, since it would have a gap.
    fn sample(&mut self, study: &Study, if_due: bool) -> Result<()> {
        let wants =
            |usual| study.world().tick().is_multiple_of(self.every.unwrap_or(usual)) == if_due;
        let row = self
            .stats
            .as_mut()
            .filter(|_| wants(TICKS_PER_ROW))
            .map_or(Ok(()), |(table, output)| {
                table.add(study.statistics()).with_context(|| output.failure())
            });
        let video = self.video.as_mut().filter(|_| wants(TICKS_PER_FRAME));
        let frame = video.map_or(Ok(()), |(camera, video)| video.add(camera.shoot(study.world())));
        self.stats.take_if(|_| row.is_err());
        self.video.take_if(|_| frame.is_err());
        row.and(frame)
    }
}

/// The first cell and the size of what is looked at. It may go round joined edges.
fn crop(arguments: &Arguments, world: &World) -> Result<((u32, u32), Size)> {
    let (whole, wraps) = (world.size(), world.habitat().rules().wraps);
    let ((x, y), size) = arguments.crop.unwrap_or(((0, 0), whole));
    let fits = x < whole.width()
        && y < whole.height()
        && size.width() <= whole.width()
        && size.height() + if wraps { 0 } else { y } <= whole.height();
    ensure!(fits, bad_usage(anyhow!("--crop goes beyond the {whole} world")));
    Ok(((x, y), size))
}
