//! Carries out a player's frame plans with wgpu. The rules of presets are all in the plans.

mod buffers;
mod formats;
mod images;
mod pipelines;
mod plan;
mod renderer;

pub use renderer::Renderer;

use crate::ffi::{check, without_panic};
use crate::{Error, Frame, Player, Result};
use halation_sys as sys;
use pipelines::{Pipelines, locked};
use plan::Plan;
use std::ffi::c_void;
use std::sync::{Arc, Mutex};

/// What a player's callbacks reach. It outlives each attachment.
#[derive(Default)]
pub struct Callbacks(Mutex<Option<Arc<Pipelines>>>);

impl Callbacks {
    pub fn connect(&self, pipelines: Option<Arc<Pipelines>>) {
        *locked(&self.0) = pipelines;
    }

    /// The library knows only that `prepare` failed, so this adds wgpu's words.
    pub fn explain(&self, error: Error) -> Error {
        let pipelines = locked(&self.0).clone();
        match pipelines.and_then(|each| each.last_refusal()) {
            Some(cause) if error.code == "driver-refused" => error.because(&cause),
            _ => error,
        }
    }

    unsafe fn pipelines(user: *mut c_void) -> Option<Arc<Pipelines>> {
        // SAFETY: `user` is the `Callbacks` of the player that calls.
        locked(&unsafe { &*user.cast::<Self>() }.0).clone()
    }
}

unsafe extern "C" fn prepare(user: *mut c_void, rehearsal: *const sys::halation_plan) -> bool {
    // SAFETY: the plan is valid during the call.
    without_panic(|| unsafe {
        Callbacks::pipelines(user)
            .is_some_and(|pipelines| pipelines.prepare(Plan::new(&*rehearsal)).is_ok())
    })
}

unsafe extern "C" fn forget(user: *mut c_void, code: u64) {
    // SAFETY: the library passes the `user` that it was given.
    without_panic(|| unsafe { Callbacks::pipelines(user) }.map(|pipelines| pipelines.forget(code)));
}

impl Player {
    /// Attaches your device, which needs no optional feature and only WebGPU's default limits.
    /// Pipelines for outputs of `output_format` are built on other threads.
    pub fn attach_wgpu(
        &mut self,
        device: &wgpu::Device,
        output_format: wgpu::TextureFormat,
    ) -> Result<()> {
        if self.renderer.is_some() {
            return Err(Error::bad_argument("the player already has a device; detach it first"));
        }
        let renderer = Renderer::new(device, output_format);
        self.callbacks().connect(Some(renderer.pipelines.clone()));
        let traits = sys::halation_device_traits {
            prepare: Some(prepare),
            forget: Some(forget),
            user: std::ptr::from_ref(self.callbacks()).cast_mut().cast(),
            ..renderer.traits()
        };
        // SAFETY: the callbacks live as long as the player.
        unsafe { check(sys::halation_player_attach_custom(self.raw(), &traits, c"wgsl".as_ptr())) }
            .inspect_err(|_| self.callbacks().connect(None))?;
        self.renderer = Some(renderer);
        Ok(())
    }

    /// Records one frame. `input` needs `TEXTURE_BINDING`, and `output` needs `RENDER_ATTACHMENT`.
    /// The input must not have an sRGB format. An sRGB output encodes on write, so give it a plain
    /// format too, for the picture that RetroArch shows.
    ///
    /// Submit every encoder that you have drawn into, in order, since later frames rely on it.
    pub fn draw_wgpu(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        input: &wgpu::Texture,
        output: &wgpu::Texture,
    ) -> Result<()> {
        let player = self.raw();
        let renderer = self
            .renderer
            .as_mut()
            .ok_or_else(|| Error::bad_argument("the player has no wgpu device"))?;
        let layer = frame.input_layer.unwrap_or(0);
        renderer.check_targets(input, layer, output)?;
        let mut plan = std::ptr::null();
        frame.with_raw(
            (input.width(), input.height()),
            (output.width(), output.height()),
            |raw| {
                let raw =
                    sys::halation_frame { input_format: formats::number_of(input.format()), ..raw };
                // SAFETY: nothing else is making a call that needs the player for itself.
                unsafe { check(sys::halation_player_plan(player, &raw, &mut plan)) }
            },
        )?;
        // SAFETY: the plan is valid until the next such call.
        unsafe { renderer.record(&*plan, encoder, input, layer, output) }
    }
}
