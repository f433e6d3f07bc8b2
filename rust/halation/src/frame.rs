use crate::Result;
use crate::ffi::{check, sized};
use halation_sys as sys;
use std::ptr::{from_ref, null};
use std::time::Duration;

/// A rectangle of pixels, from an image's first row and column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

/// The colour space of an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum ColorSpace {
    #[default]
    Sdr = sys::HALATION_COLOR_SPACE_SDR,
    Hdr10 = sys::HALATION_COLOR_SPACE_HDR10,
    ScRgb = sys::HALATION_COLOR_SPACE_SCRGB,
}

/// How [`Frame::fit_viewport`] scales the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum Fit {
    /// As large as possible, keeping the aspect ratio.
    #[default]
    Aspect = sys::HALATION_FIT_ASPECT,
    /// The height is an integer multiple of the picture's, and the width keeps the aspect ratio.
    WholeRows = sys::HALATION_FIT_WHOLE_ROWS,
    /// Both sides are integer multiples, chosen to come closest to the aspect ratio.
    WholeMultiples = sys::HALATION_FIT_WHOLE_MULTIPLES,
}

/// Describes one frame. Its sizes are those of your images, and every field has a default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// The game's frame number, which shaders read as `FrameCount`.
    pub count: u64,
    /// The part of the output to draw to, if not all of it.
    pub viewport: Option<Rect>,
    /// Also clear the pixels outside the viewport.
    pub clear_output: bool,
    /// The part of the input that holds the picture, if not all of it.
    pub input_crop: Option<Rect>,
    /// The layer of an array texture that holds the picture.
    pub input_layer: Option<u32>,
    /// The input stores the picture's bottom row first.
    pub input_flipped: bool,
    /// The input's alpha holds no meaning.
    pub input_is_opaque: bool,
    /// An upscaled picture is first reduced to this width and height.
    pub native_size: Option<(u32, u32)>,
    /// Quarter turns, counter-clockwise.
    pub rotation: u32,
    /// Put the picture's top in the output's last row.
    pub flip: bool,
    /// The game is running backwards.
    pub rewinding: bool,
    /// Redraw the previous frame, without advancing history and feedback.
    pub paused: bool,
    /// The input holds the same picture as in the previous frame, so some passes may be skipped.
    pub repeats_input: bool,
    /// Discard the history and feedback of earlier frames.
    pub clear_history: bool,
    /// Which draw of the game's frame this is, counted from 1, and how many there are.
    pub subframe: Option<(u32, u32)>,
    /// The time since the last frame, if not 1/60 of a second.
    pub time_delta: Option<Duration>,
    /// The game's frame rate, if not 60.
    pub original_fps: Option<f32>,
    /// The game's aspect ratio, if not the picture's width over its height.
    pub original_aspect: Option<f32>,
    /// If the preset writes another colour space than this, the picture is converted.
    pub color_space: ColorSpace,
    /// The brightness of SDR white in an HDR output, if not 200 nits.
    pub brightness_nits: Option<f32>,
}

impl Frame {
    /// Returns a centred viewport, for images of these widths and heights. It depends on the frame's
    /// crop, native size, aspect ratio and rotation.
    pub fn fit_viewport(&self, input: (u32, u32), output: (u32, u32), fit: Fit) -> Result<Rect> {
        let mut fitted = sys::halation_rect { x: 0, y: 0, width: 0, height: 0 };
        // SAFETY: the frame's pointers are valid during the call.
        self.with_raw(input, output, |raw| unsafe {
            check(sys::halation_fit_viewport(&raw, fit as u32, &mut fitted))
        })?;
        let sys::halation_rect { x, y, width, height } = fitted;
        Ok(Rect { x, y, width, height })
    }

    pub(crate) fn with_raw<T>(
        &self,
        input: (u32, u32),
        output: (u32, u32),
        call: impl FnOnce(sys::halation_frame) -> T,
    ) -> T {
        let rects = [self.viewport, self.input_crop].map(|rect| {
            rect.map(|Rect { x, y, width, height }| sys::halation_rect { x, y, width, height })
        });
        let [viewport, input_crop] =
            rects.each_ref().map(|rect| rect.as_ref().map_or(null(), from_ref));
        let (native_width, native_height) = self.native_size.unwrap_or_default();
        let (current_subframe, total_subframes) = self.subframe.unwrap_or_default();
        call(sys::halation_frame {
            input_width: input.0,
            input_height: input.1,
            output_width: output.0,
            output_height: output.1,
            frame_count: self.count,
            viewport,
            clear_output: self.clear_output,
            input_crop,
            input_is_array: self.input_layer.is_some(),
            input_layer: self.input_layer.unwrap_or_default(),
            input_flipped: self.input_flipped,
            input_is_opaque: self.input_is_opaque,
            native_width,
            native_height,
            rotation: self.rotation,
            flip: self.flip,
            rewinding: self.rewinding,
            paused: self.paused,
            repeats_input: self.repeats_input,
            clear_history: self.clear_history,
            current_subframe,
            total_subframes,
            frame_time_delta: self
                .time_delta
                .map_or(0, |time| time.as_micros().try_into().unwrap_or(u32::MAX)),
            original_fps: self.original_fps.unwrap_or_default(),
            original_aspect: self.original_aspect.unwrap_or_default(),
            color_space: self.color_space as u32,
            brightness_nits: self.brightness_nits.unwrap_or_default(),
            ..sized!(halation_frame)
        })
    }
}
