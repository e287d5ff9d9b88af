//! Images: a heightmap is a terrain, and a black-and-white picture is a 2D level.

mod floor_plan;
mod heightmap;

use std::io::Cursor;
use std::path::Path;

use waymesh_core::glam::UVec2;
use waymesh_core::{Scene, Terrain, UpAxis, Vec2};

use crate::file::read_bytes;
use crate::{ImportError, Level};
pub(crate) use heightmap::{ByteOrder, Heightmap, RawLayout};

/// Deflate packs at most this many bytes into one.
const MOST_PACKED: usize = 1032;
const HALF: u16 = 0x8000;

/// A PNG's pixels.
pub(crate) struct Image {
    pub size: UVec2,
    is_16_bit: bool,
    channels: usize,
    bytes: Vec<u8>,
}

/// A PNG or RAW file that is a level by itself.
pub(crate) fn level_of(file: &Path, up: Option<UpAxis>, blank: Scene) -> Result<Level, ImportError> {
    if !is_png(file) {
        return Heightmap::read(file, RawLayout::default())?.level(file, up, blank);
    }
    let image = Image::read(file)?;
    match (image.has_shades(), image.is_16_bit) {
        (false, _) => floor_plan::level_of(file, &image, up, blank),
        (true, true) => Heightmap::of(image).level(file, up, blank),
        (true, false) => Err(ImportError::invalid(
            file,
            "it has many shades of grey, in 8 bits; make a 2D level black and white, or name a heightmap under \
             [[terrains]] in a scene file",
        )),
    }
}

fn is_png(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

impl Image {
    pub fn read(file: &Path) -> Result<Self, ImportError> {
        let damaged = |cause: &dyn std::fmt::Display| {
            ImportError::invalid(
                file,
                format!("it is damaged, cut short or no PNG ({cause}); export it again"),
            )
        };
        let packed = read_bytes(file)?;
        let mut decoder = png::Decoder::new(Cursor::new(&packed));
        decoder.set_transformations(png::Transformations::EXPAND);
        let header = decoder.read_header_info().map_err(|it| damaged(&it))?;
        let (size, most) = (UVec2::from(header.size()), Terrain::MAX_SIDE);
        if size.max_element() as usize > most {
            let message =
                format!("it is {} by {} pixels, but may be {most} on a side; split it", size.x, size.y);
            return Err(ImportError::invalid(file, message));
        } else if header.raw_bytes() / MOST_PACKED > packed.len() {
            return Err(damaged(&"too few bytes for its pixels"));
        }
        let mut reader = decoder.read_info().map_err(|it| damaged(&it))?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).map_err(|it| damaged(&it))?;
        Ok(Self {
            size,
            is_16_bit: frame.bit_depth == png::BitDepth::Sixteen,
            channels: frame.color_type.samples(),
            bytes,
        })
    }

    /// Red, green, blue and opacity, in 16 bits.
    #[inline]
    fn pixel(&self, number: usize) -> [u16; 4] {
        let channel = |channel: usize| match (number * self.channels + channel, self.is_16_bit) {
            (at, true) => u16::from_be_bytes([self.bytes[2 * at], self.bytes[2 * at + 1]]),
            (at, false) => 257 * u16::from(self.bytes[at]),
        };
        let opacity = if self.channels.is_multiple_of(2) { channel(self.channels - 1) } else { u16::MAX };
        let [red, green, blue] = if self.channels < 3 { [channel(0); 3] } else { [0, 1, 2].map(channel) };
        [red, green, blue, opacity]
    }

    fn pixels(&self) -> impl Iterator<Item = [u16; 4]> + Clone {
        (0..self.size.element_product() as usize).map(|number| self.pixel(number))
    }

    /// The pixel at this share of the way from the first corner to the last.
    fn pixel_at(&self, share: Vec2) -> [u16; 4] {
        let at = (share * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        self.pixel((at.y * self.size.x + at.x) as usize)
    }

    /// Whether it is opaque and nearer white than black there.
    pub fn is_light_at(&self, share: Vec2) -> bool {
        is_light(self.pixel_at(share))
    }

    /// Whether it is opaque there, and each channel is within an eighth of `colour`'s.
    pub fn has_colour_at(&self, share: Vec2, colour: [u8; 3]) -> bool {
        let pixel = self.pixel_at(share);
        pixel[3] >= HALF
            && pixel
                .iter()
                .zip(colour)
                .all(|(&own, wanted)| own.abs_diff(257 * u16::from(wanted)) <= HALF / 4)
    }

    pub fn is_mostly_light(&self) -> bool {
        2 * self.pixels().filter(|&pixel| is_light(pixel)).count() > self.size.element_product() as usize
    }

    /// False if it is nearly all black and white, as with smoothed edges. In 8 bits, a few flat shades do not count either.
    fn has_shades(&self) -> bool {
        let mut counts = vec![0_usize; 1 << 16];
        self.pixels()
            .filter(|pixel| pixel[3] >= HALF)
            .for_each(|pixel| counts[usize::from(grey(pixel))] += 1);
        let (all, between) = (counts.iter().sum::<usize>(), &counts[1..usize::from(u16::MAX)]);
        if self.is_16_bit {
            return 10 * between.iter().sum::<usize>() > all || counts[usize::from(u16::MAX)] == 0;
        }
        counts.sort_unstable();
        2 * counts.iter().rev().take(8).sum::<usize>() < all
    }
}

/// By Rec. 601's weights, which leave a grey as it is.
#[inline]
fn grey([red, green, blue, _]: [u16; 4]) -> u16 {
    ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000) as u16
}

#[inline]
fn is_light(pixel: [u16; 4]) -> bool {
    pixel[3] >= HALF && grey(pixel) >= HALF
}
