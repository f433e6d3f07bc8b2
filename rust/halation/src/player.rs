use crate::ffi::{Owned, c_string, check, sized};
use crate::{Context, Error, MenuEntry, OpenOptions, Preset, Result, SaveForm, menu};
use halation_sys as sys;
use std::{ops::Deref, path::Path, sync::Arc};

/// The settings of a [`Player`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayerOptions {
    /// Filter linearly in passes that specify no filter.
    pub smooth: bool,
    /// Do not bake values and sizes into the shaders, and do not optimise.
    pub no_baking: bool,
    /// Do not reload a preset when its files change.
    pub no_reload: bool,
}

/// What a player is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Increases whenever another preset is shown or the error changes. Get the menu again then.
    pub revision: u64,
    /// Goes from 0 to 1 while a preset loads.
    pub progress: Option<f32>,
    /// Why the latest preset did not load or draw.
    pub error: Option<Error>,
}

struct Shared {
    // The player may call its device's callbacks until it is freed, so it is dropped first.
    handle: Owned<sys::halation_player>,
    context: Context,
    #[cfg(feature = "wgpu")]
    callbacks: crate::wgpu::Callbacks,
}

/// The part of a player that any thread may use, even while another thread draws.
#[derive(Clone)]
pub struct Controls(Arc<Shared>);

/// Loads presets in the background, and draws with the last one that worked. Until it has one, it
/// draws the game's picture unshaded.
pub struct Player {
    controls: Controls,
    #[cfg(feature = "wgpu")]
    pub(crate) renderer: Option<crate::wgpu::Renderer>,
}

impl Deref for Player {
    type Target = Controls;

    fn deref(&self) -> &Controls {
        &self.controls
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.detach();
    }
}

// SAFETY, for each call below: `&mut self` shows that nothing else is making a call which needs the
// player for itself, since `Controls` has no such calls.
impl Player {
    /// Creates a player with the default settings, no device and no preset.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_options(context, &PlayerOptions::default())
    }

    /// Creates a player with no device and no preset.
    pub fn with_options(context: &Context, options: &PlayerOptions) -> Result<Self> {
        let chain = sized!(halation_chain_options, smooth: options.smooth);
        let raw = sized!(halation_player_options, chain: &chain, no_baking: options.no_baking, no_reload: options.no_reload);
        let shared = Shared {
            // SAFETY: the library copies the options.
            handle: unsafe {
                Owned::from(|out| sys::halation_player_create(context.raw(), &raw, out))
            }?,
            context: context.clone(),
            #[cfg(feature = "wgpu")]
            callbacks: Default::default(),
        };
        Ok(Self {
            controls: Controls(Arc::new(shared)),
            #[cfg(feature = "wgpu")]
            renderer: None,
        })
    }

    /// Returns controls for another thread.
    pub fn controls(&self) -> Controls {
        self.controls.clone()
    }

    /// Advances loading by a small step, as each draw does.
    pub fn update(&mut self) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_update(self.raw())) }
    }

    /// Blocks until the load has ended, and returns its error.
    pub fn wait(&mut self) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_wait(self.raw())) }.map_err(|error| self.explain(error))
    }

    /// Lets go of the device. The preset and its values come back on the next one.
    pub fn detach(&mut self) {
        // SAFETY: see above.
        unsafe { sys::halation_player_detach(self.raw()) };
        #[cfg(feature = "wgpu")]
        {
            self.renderer = None;
            self.callbacks().connect(None);
        }
    }
}

// SAFETY, for each call below: the header lets any thread pass a player as `const`, at any time.
impl Controls {
    pub(crate) fn raw(&self) -> *mut sys::halation_player {
        self.0.handle.0
    }

    #[cfg(feature = "wgpu")]
    pub(crate) fn callbacks(&self) -> &crate::wgpu::Callbacks {
        &self.0.callbacks
    }

    fn explain(&self, error: Error) -> Error {
        #[cfg(feature = "wgpu")]
        return self.callbacks().explain(error);
        #[cfg(not(feature = "wgpu"))]
        error
    }

    /// Starts to load a preset, a single shader or a pack. An error in its files comes later, in
    /// the [`Status`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<()> {
        self.load_with(path, &OpenOptions::default())
    }

    /// Like [`load`](Self::load), with wildcards or a pack's entry.
    pub fn load_with(&self, path: impl AsRef<Path>, options: &OpenOptions) -> Result<()> {
        let path = c_string(path.as_ref())?;
        // SAFETY: see above.
        options.with_raw(|raw| unsafe {
            check(sys::halation_player_load(self.raw(), path.as_ptr(), raw))
        })
    }

    /// Starts to load a copy of a preset, which is not reloaded when its files change.
    pub fn load_preset(&self, preset: &Preset) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_load_preset(self.raw(), preset.handle.0)) }
    }

    /// Cancels the load, and keeps the preset that is shown.
    pub fn cancel(&self) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_cancel(self.raw())) }
    }

    /// Goes back to the unshaded picture.
    pub fn unload(&self) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_unload(self.raw())) }
    }

    /// Returns what the player is doing.
    pub fn status(&self) -> Status {
        let mut state = sized!(halation_player_state);
        // SAFETY: see above.
        let outcome = unsafe {
            check(sys::halation_player_status(self.raw(), &mut state))
                .and_then(|()| check(sys::halation_player_error(self.raw())))
        };
        Status {
            revision: state.revision,
            progress: state.is_loading.then_some(state.progress),
            error: outcome.err().map(|error| self.explain(error)),
        }
    }

    /// Sets a parameter's value, for drawing and saving.
    pub fn set_parameter(&self, name: &str, value: f32) -> Result<()> {
        // SAFETY: see above.
        unsafe {
            check(sys::halation_player_set_parameter(self.raw(), c_string(name)?.as_ptr(), value))
        }
    }

    /// Returns a parameter's current value.
    pub fn parameter(&self, name: &str) -> Result<f32> {
        let mut value = 0.0;
        // SAFETY: see above.
        unsafe {
            check(sys::halation_player_parameter(self.raw(), c_string(name)?.as_ptr(), &mut value))
        }?;
        Ok(value)
    }

    /// Restores the values of the shown preset, or of the one that it refers to.
    pub fn reset_parameters(&self) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_reset_parameters(self.raw())) }
    }

    /// Returns an entry for each parameter of the shown preset.
    pub fn menu(&self) -> Result<Vec<MenuEntry>> {
        // SAFETY: see above.
        Ok(menu::entries(&unsafe {
            Owned::from(|out| sys::halation_player_menu(self.raw(), out))
        }?))
    }

    /// Set this while sliders are on the screen, so that moving one does not stall a frame.
    pub fn set_menu_open(&self, is_open: bool) -> Result<()> {
        // SAFETY: see above.
        unsafe { check(sys::halation_player_set_menu_open(self.raw(), is_open)) }
    }

    /// Returns a copy of the shown preset, with the current values.
    pub fn preset(&self) -> Result<Preset> {
        // SAFETY: see above.
        let handle = unsafe { Owned::from(|out| sys::halation_player_preset(self.raw(), out)) }?;
        Ok(Preset { handle, context: self.0.context.clone() })
    }

    /// Saves the shown preset with the current values, as [`Preset::save`] does.
    pub fn save(&self, path: impl AsRef<Path>, form: SaveForm) -> Result<()> {
        // SAFETY: see above.
        unsafe {
            check(sys::halation_player_save(
                self.raw(),
                c_string(path.as_ref())?.as_ptr(),
                form as u32,
            ))
        }
    }
}
