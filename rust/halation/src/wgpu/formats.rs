use halation_sys as sys;
use wgpu::TextureFormat::{self, *};

// These are in the order of halation_format, from 1.
#[rustfmt::skip]
const FORMATS: [TextureFormat; 30] = [
    R8Unorm, R8Uint, R8Sint, Rg8Unorm, Rg8Uint, Rg8Sint,
    Rgba8Unorm, Rgba8Uint, Rgba8Sint, Rgba8UnormSrgb, Rgb10a2Unorm, Rgb10a2Uint,
    R16Uint, R16Sint, R16Float, Rg16Uint, Rg16Sint, Rg16Float, Rgba16Uint, Rgba16Sint, Rgba16Float,
    R32Uint, R32Sint, R32Float, Rg32Uint, Rg32Sint, Rg32Float, Rgba32Uint, Rgba32Sint, Rgba32Float,
];

/// An unspecified format is 8-bit RGBA.
pub fn numbered(number: sys::halation_format) -> TextureFormat {
    (number as usize)
        .checked_sub(1)
        .and_then(|index| FORMATS.get(index).copied())
        .unwrap_or(Rgba8Unorm)
}

/// Returns the format that can hold a copy of an image of `format`.
pub fn number_of(format: TextureFormat) -> sys::halation_format {
    (1..).zip(FORMATS).find(|&(_, each)| each == format).map_or(0, |(number, _)| number)
}

/// Returns a bit for each format that a device with these features cannot filter.
pub fn unfilterable(features: wgpu::Features) -> u64 {
    let is_unfilterable = |format: TextureFormat| {
        format.sample_type(None, Some(features))
            == Some(wgpu::TextureSampleType::Float { filterable: false })
    };
    (1..)
        .zip(FORMATS)
        .filter(|&(_, format)| is_unfilterable(format))
        .map(|(number, _)| 1 << number)
        .sum()
}
