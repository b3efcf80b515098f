//! Animations: GIF built in, and MP4 through `ffmpeg`.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_io::{Draft, Output};

use crate::picture::{Picture, Rgb};

const FRAMES_PER_SECOND: u16 = 25;
/// What x264 will encode.
const MAX_MP4_SIDE: u32 = 16_384;
/// No palette uses this index.
const UNCHANGED: u8 = u8::MAX;

/// A video being written. It appears under its name only when it is finished.
pub struct Video {
    output: Output,
    encoder: Encoder,
}

enum Encoder {
    Gif(Gif),
    Mp4(Mp4),
}

struct Gif {
    encoder: gif::Encoder<Draft>,
    palette: Vec<Rgb>,
    shown: Option<Picture>,
}

struct Mp4 {
    ffmpeg: Ffmpeg,
    complaints: File,
    draft: Draft,
}

/// Stops the program if the video is abandoned.
struct Ffmpeg(Child);

impl Video {
    /// Starts a video with its first frame, in the format that the file's extension names.
    pub fn new(output: Output, first: Picture) -> Result<Self> {
        let encoder = match output.extension().as_str() {
            "gif" => Gif::new(&output, &first).map(Encoder::Gif),
            "mp4" => Mp4::new(&output, &first).map(Encoder::Mp4),
            _ => Err(anyhow!("a video's name must end in .gif or .mp4")),
        };
        let mut video = Self { encoder: encoder.with_context(|| output.failure())?, output };
        video.add(first)?;
        Ok(video)
    }

    /// Checks, ahead of a long run, that a video of this kind can be started.
    pub fn check(output: &Output) -> Result<()> {
        Self::new(
            output.clone(),
            Picture { width: 1, height: 1, pixels: vec![0], palette: vec![[0; 3]] },
        )
        .map(drop)
    }

    /// Adds a frame of the same size as the first.
    pub fn add(&mut self, frame: Picture) -> Result<()> {
        let added = match &mut self.encoder {
            Encoder::Gif(gif) => gif.add(frame),
            Encoder::Mp4(mp4) => mp4.add(&frame),
        };
        added.with_context(|| self.output.failure())
    }

    /// Completes the file and puts it in place.
    pub fn finish(self) -> Result<()> {
        let draft = match self.encoder {
            Encoder::Gif(gif) => gif.encoder.into_inner().map_err(Into::into),
            Encoder::Mp4(mut mp4) => mp4.wait().map(|()| mp4.draft),
        };
        draft.with_context(|| self.output.failure())?.publish()
    }
}

impl Gif {
    fn new(output: &Output, first: &Picture) -> Result<Self> {
        let (Ok(width), Ok(height)) = (first.width.try_into(), first.height.try_into()) else {
            bail!("a GIF has at most 65,535 pixels a side");
        };
        let palette = first.palette.clone();
        let mut encoder = gif::Encoder::new(output.draft()?, width, height, &padded(&palette))?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, palette, shown: None })
    }

    /// Leaves out the pixels that have not changed, which makes long runs for the compressor.
    fn add(&mut self, picture: Picture) -> Result<()> {
        let shown = self.shown.as_ref().filter(|shown| shown.palette == picture.palette);
        let changes = shown.map(|shown| {
            let change = |(&old, &new)| if old == new { UNCHANGED } else { new };
            shown.pixels.iter().zip(&picture.pixels).map(change).collect::<Vec<_>>()
        });
        self.encoder.write_frame(&gif::Frame {
            delay: 100 / FRAMES_PER_SECOND,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width: picture.width as u16,
            height: picture.height as u16,
            palette: (picture.palette != self.palette).then(|| padded(&picture.palette)),
            buffer: changes.as_deref().unwrap_or(&picture.pixels).into(),
            ..Default::default()
        })?;
        self.shown = Some(picture);
        Ok(())
    }
}

/// All 256 entries, so that [`UNCHANGED`] is one of them.
fn padded(palette: &[Rgb]) -> Vec<u8> {
    palette.as_flattened().iter().copied().chain(std::iter::repeat(0)).take(3 * 256).collect()
}

impl Mp4 {
    fn new(output: &Output, first: &Picture) -> Result<Self> {
        ensure!(
            first.width.max(first.height) <= MAX_MP4_SIDE,
            "an MP4 has at most 16,384 pixels a side"
        );
        let (draft, complaints) = (output.draft()?, tempfile::tempfile()?);
        let mut command = Command::new("ffmpeg");
        command
            .args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgb24"])
            .args(["-video_size", &format!("{}x{}", first.width, first.height)])
            .args(["-framerate", &FRAMES_PER_SECOND.to_string(), "-i", "pipe:0"])
            // Players need 4:2:0 colour, which needs even sides.
            .args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"])
            .args([
                "-crf",
                "20",
                "-preset",
                "veryfast",
                "-movflags",
                "+faststart",
                "-f",
                "mp4",
                "-y",
            ])
            .arg(draft.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?);
        // Ctrl-C must reach only us, so that the video gets its last frames.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child =
            command.spawn().context("MP4 needs ffmpeg on PATH; install it, or write a .gif")?;
        Ok(Self { ffmpeg: Ffmpeg(child), complaints, draft })
    }

    fn add(&mut self, picture: &Picture) -> Result<()> {
        let colours: Vec<Rgb> =
            picture.pixels.iter().map(|&i| picture.palette[usize::from(i)]).collect();
        let pipe = self.ffmpeg.0.stdin.as_mut().context("ffmpeg has stopped")?;
        let sent = pipe.write_all(colours.as_flattened());
        if sent.is_err() {
            self.wait()?;
        }
        sent.context("ffmpeg stopped reading frames")
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.ffmpeg.0.wait()?;
        let mut complaints = Vec::new();
        self.complaints.rewind()?;
        self.complaints.read_to_end(&mut complaints)?;
        ensure!(
            status.success(),
            "ffmpeg failed ({status}): {}",
            String::from_utf8_lossy(&complaints).trim()
        );
        Ok(())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It has usually ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
