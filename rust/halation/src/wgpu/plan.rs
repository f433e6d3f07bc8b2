//! Safe views of the pointers in a plan.

use crate::ffi::slice;
use halation_sys as sys;
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub struct Plan<'a>(&'a sys::halation_plan);

#[derive(Clone, Copy)]
pub struct Step<'a>(&'a sys::halation_step);

// SAFETY, for each block below: a plan owns all that it points to.
impl<'a> Plan<'a> {
    /// # Safety
    /// The library must have made the plan for the target `wgsl`, and it must be valid for `'a`.
    pub unsafe fn new(plan: &'a sys::halation_plan) -> Self {
        Self(plan)
    }

    pub fn drops_images(self) -> bool {
        self.0.drops_images
    }

    pub fn image_count(self) -> u32 {
        self.0.image_count as u32
    }

    pub fn image(self, index: u32) -> &'a sys::halation_planned_image {
        // SAFETY: see above.
        unsafe { &*slice(self.0.images, self.0.image_count)[index as usize] }
    }

    /// Returns the pixels of one of the preset's textures, or none for any other image.
    pub fn pixels(self, index: u32) -> &'a [u8] {
        let image = self.image(index);
        let length = if image.pixels.is_null() {
            0
        } else {
            4 * image.width as usize * image.height as usize
        };
        // SAFETY: see above.
        unsafe { slice(image.pixels, length) }
    }

    pub fn uniform_bytes(self) -> &'a [u8] {
        // SAFETY: see above.
        unsafe { slice(self.0.uniform_bytes, self.0.uniform_size) }
    }

    pub fn steps(self) -> impl Iterator<Item = Step<'a>> {
        // SAFETY: see above.
        unsafe { slice(self.0.steps, self.0.step_count).iter().map(|&step| Step(&*step)) }
    }

    pub fn draws(self) -> impl Iterator<Item = Step<'a>> {
        self.steps().filter(Step::is_draw)
    }
}

impl std::ops::Deref for Step<'_> {
    type Target = sys::halation_step;

    fn deref(&self) -> &sys::halation_step {
        self.0
    }
}

impl<'a> Step<'a> {
    pub fn is_draw(&self) -> bool {
        self.kind == sys::HALATION_STEP_DRAW
    }

    pub fn textures(self) -> &'a [sys::halation_texture_input] {
        // SAFETY: see above.
        unsafe { slice(self.inputs, self.input_count) }
    }

    pub fn blocks(self) -> impl Iterator<Item = sys::halation_uniform_range> {
        [self.uniforms, self.push_constants].into_iter().filter(|range| range.size > 0)
    }

    pub fn quad(self) -> &'a [u8] {
        assert!(self.is_draw());
        // SAFETY: see above.
        unsafe { slice(self.vertices.cast(), size_of::<[f32; 16]>()) }
    }

    /// Returns the WGSL of the vertex stage and of the fragment stage.
    pub fn sources(self) -> [Cow<'a, str>; 2] {
        assert!(self.is_draw());
        // SAFETY: see above.
        unsafe {
            let stages = [(*self.code).vertex, (*self.code).fragment];
            stages.map(|stage| {
                String::from_utf8_lossy(slice((*stage).code.cast(), (*stage).code_size))
            })
        }
    }
}
