//! An indexed image.

use std::io::Write;

use anyhow::Result;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The most pixels in a picture.
pub(crate) const MAX_PIXELS: u64 = 1 << 29;

/// A colour as a web page names it.
pub fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The sum of colours, each times its weight.
pub(crate) fn blend<const N: usize>(parts: [(Rgb, f32); N]) -> Rgb {
    let level =
        |channel: usize| parts.iter().map(|(rgb, part)| f32::from(rgb[channel]) * part).sum();
    [0, 1, 2].map(|channel| f32::round(level(channel)) as u8)
}

/// Pixels, row by row, that are indices into a palette of at most 255 colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// `width * height` indices.
    pub pixels: Vec<u8>,
    /// The colour of each index.
    pub palette: Vec<Rgb>,
}

impl Picture {
    /// The colour of a pixel.
    pub fn colour(&self, x: u32, y: u32) -> Rgb {
        self.palette[usize::from(self.pixels[y as usize * self.width as usize + x as usize])]
    }

    /// With each pixel as a square of `zoom` pixels a side.
    pub fn enlarged(self, zoom: u32) -> Self {
        if zoom == 1 {
            return self;
        }
        let (width, height) = (self.width * zoom, self.height * zoom);
        let mut pixels = vec![0; width as usize * height as usize];
        let bands = pixels.chunks_mut(width as usize * zoom as usize);
        for (band, row) in bands.zip(self.pixels.chunks(self.width as usize)) {
            let (first, rest) = band.split_at_mut(width as usize);
            first.chunks_mut(zoom as usize).zip(row).for_each(|(run, &pixel)| run.fill(pixel));
            rest.chunks_mut(width as usize).for_each(|copy| copy.copy_from_slice(first));
        }
        Self { width, height, pixels, ..self }
    }

    /// Writes it as a PNG.
    pub fn write_png(&self, out: impl Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.as_flattened());
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        // Differences between palette indices mean nothing.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        Ok(writer.finish()?)
    }
}
