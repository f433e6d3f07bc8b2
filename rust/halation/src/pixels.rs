use crate::ffi::{c_string, check, or_null, sized};
use crate::{Error, Frame, Player, Result};
use halation_sys as sys;

/// All but `Rgba32` are whole numbers in the machine's byte order, named from the highest bits down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum PixelFormat {
    Xrgb8888 = sys::HALATION_PIXELS_XRGB8888,
    Rgb565 = sys::HALATION_PIXELS_RGB565,
    Xrgb1555 = sys::HALATION_PIXELS_0RGB1555,
    Rgba8888 = sys::HALATION_PIXELS_RGBA8888,
    /// Four bytes, with red first.
    Rgba32 = sys::HALATION_PIXELS_RGBA32,
}

/// A picture in your memory.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Pixels<Bytes> {
    pub bytes: Bytes,
    pub format: PixelFormat,
    pub width: u32,
    pub height: u32,
    /// The number of bytes from one row to the next; 0 for rows without padding.
    pub pitch: usize,
}

impl<Bytes: AsRef<[u8]>> Pixels<Bytes> {
    /// Describes rows without padding.
    pub fn new(bytes: Bytes, format: PixelFormat, width: u32, height: u32) -> Self {
        Self { bytes, format, width, height, pitch: 0 }
    }

    fn check_length(&self) -> Result<()> {
        let is_narrow = matches!(self.format, PixelFormat::Rgb565 | PixelFormat::Xrgb1555);
        let row = u128::from(self.width) * if is_narrow { 2 } else { 4 };
        let needed = self
            .height
            .checked_sub(1)
            .map_or(0, |rows| u128::from(rows) * row.max(self.pitch as u128) + row);
        match self.bytes.as_ref().len() {
            length if length as u128 >= needed => Ok(()),
            length => Err(Error::bad_argument(format!(
                "{}x{} pixels take {needed} bytes, not {length}",
                self.width, self.height
            ))),
        }
    }
}

impl Player {
    /// Opens a device of the player's own. `backend` may name an API, such as `vulkan` or `gl`.
    pub fn attach_offscreen(&mut self, backend: Option<&str>) -> Result<()> {
        let backend = backend.map(c_string).transpose()?;
        let device = sized!(halation_offscreen_device, backend: or_null(&backend));
        // SAFETY: nothing else is making a call that needs the player for itself.
        unsafe { check(sys::halation_player_attach_offscreen(self.raw(), &device)) }
    }

    /// Draws one frame on the player's own device, and waits for its pixels.
    pub fn draw_pixels(
        &mut self,
        frame: &Frame,
        input: Pixels<&[u8]>,
        output: Pixels<&mut [u8]>,
    ) -> Result<()> {
        input.check_length()?;
        output.check_length()?;
        let targets = sized!(halation_pixel_targets,
            input: input.bytes.as_ptr().cast(),
            input_pitch: input.pitch,
            input_format: input.format as u32,
            output: output.bytes.as_mut_ptr().cast(),
            output_pitch: output.pitch,
            output_format: output.format as u32,
        );
        frame.with_raw((input.width, input.height), (output.width, output.height), |raw| {
            // SAFETY: both pictures fit their slices.
            unsafe { check(sys::halation_player_draw_pixels(self.raw(), &raw, &targets)) }
        })
    }
}
