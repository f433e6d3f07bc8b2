use crate::ffi::{CStrings, Owned, c_string, items, or_null, sized, slice, string, without_panic};
use crate::{CompileOptions, Compiled, Error, OpenOptions, Preset, Result};
use halation_sys as sys;
use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::sync::Arc;

/// The settings of a [`Context`].
#[derive(Clone, Debug, Default)]
pub struct ContextOptions {
    /// The most threads that work at once; 0 for one per core.
    pub jobs: u32,
    /// Do not use any cache on disk.
    pub no_cache: bool,
    /// The cache's folder, in place of the platform's default.
    pub cache_folder: Option<PathBuf>,
    /// The folder that `:/` means in a preset.
    pub root: Option<PathBuf>,
    /// If any folders are given, presets, shaders and textures are read only from below them.
    pub confine_to: Vec<PathBuf>,
    /// Called for each warning, on any thread. It must not call Halation.
    pub log: Option<fn(&Error)>,
}

/// A preset, as a list of presets shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PresetSummary {
    /// The path to load, which may go on into a pack.
    pub path: PathBuf,
    /// The path from the listed folder, without extensions.
    pub name: String,
    /// The number of passes, or why the preset does not open.
    pub passes: Result<u32>,
}

/// Holds the cache and the worker threads. One context can serve a whole program.
#[derive(Clone)]
pub struct Context(Arc<Owned<sys::halation_context>>);

unsafe extern "C" fn log(user: *mut c_void, warning: *const sys::halation_diagnostic) {
    // SAFETY: `user` is the function from the options, and `warning` is valid during the call.
    without_panic(|| unsafe {
        std::mem::transmute::<*mut c_void, fn(&Error)>(user)(&Error::copied(&*warning))
    });
}

unsafe extern "C" fn keep_first_error(user: *mut c_void, report: *const sys::halation_report) {
    // SAFETY: `user` is the variable in `Context::pack`, and `report` is valid during the call.
    without_panic(|| unsafe {
        let diagnostics = slice((*report).diagnostics, (*report).diagnostic_count);
        if let Some(&error) =
            diagnostics.iter().find(|&&each| (*each).severity == sys::HALATION_ERROR)
        {
            (*user.cast::<Option<Error>>()).get_or_insert(Error::copied(&*error));
        }
    });
}

impl Context {
    /// Creates a context with the default settings.
    pub fn new() -> Result<Self> {
        Self::with_options(&ContextOptions::default())
    }

    /// Creates a context.
    pub fn with_options(options: &ContextOptions) -> Result<Self> {
        let cache_folder = options.cache_folder.as_ref().map(c_string).transpose()?;
        let root = options.root.as_ref().map(c_string).transpose()?;
        let confine_to = CStrings::new(&options.confine_to)?;
        let raw = sized!(halation_context_options,
            jobs: options.jobs,
            no_cache: options.no_cache,
            cache_folder: or_null(&cache_folder),
            root: or_null(&root),
            confine_to: confine_to.pointers.as_ptr(),
            confine_to_count: confine_to.pointers.len(),
            log: options.log.and(Some(log)),
            log_user: options.log.map_or(null_mut(), |function| function as *mut c_void),
        );
        // SAFETY: the library copies the strings, and a function outlives every handle.
        Ok(Self(Arc::new(unsafe { Owned::from(|out| sys::halation_context_create(&raw, out)) }?)))
    }

    pub(crate) fn raw(&self) -> *const sys::halation_context {
        self.0.0
    }

    /// Reads a preset, a single shader or a pack. It compiles nothing.
    pub fn open(&self, path: impl AsRef<Path>, options: &OpenOptions) -> Result<Preset> {
        let path = c_string(path.as_ref())?;
        // SAFETY: the arguments outlive the call.
        let handle = options.with_raw(|raw| unsafe {
            Owned::from(|out| sys::halation_preset_open(self.raw(), path.as_ptr(), raw, out))
        })?;
        Ok(Preset { handle, context: self.clone() })
    }

    /// Opens a preset from a pack that is in memory, such as one from `include_bytes!`.
    pub fn open_pack(&self, pack: &[u8], options: &OpenOptions) -> Result<Preset> {
        // SAFETY: the library copies the bytes.
        let handle = options.with_raw(|raw| unsafe {
            Owned::from(|out| {
                sys::halation_preset_open_pack(
                    self.raw(),
                    pack.as_ptr().cast(),
                    pack.len(),
                    raw,
                    out,
                )
            })
        })?;
        Ok(Preset { handle, context: self.clone() })
    }

    /// Lists the presets below a folder, or in a pack. It reads every shader.
    pub fn list_presets(&self, folder: impl AsRef<Path>) -> Result<Vec<PresetSummary>> {
        let folder = c_string(folder.as_ref())?;
        // SAFETY: the summaries are copied while their list lives.
        unsafe {
            let list = Owned::from(|out| {
                sys::halation_list_presets(self.raw(), folder.as_ptr(), null(), out)
            })?;
            let summaries =
                items(|index| sys::halation_preset_list_at(list.0, index)).map(|each| {
                    PresetSummary {
                        path: string(each.path).into(),
                        name: string(each.name),
                        passes: each
                            .error
                            .as_ref()
                            .map_or(Ok(each.pass_count), |error| Err(Error::copied(error))),
                    }
                });
            Ok(summaries.collect())
        }
    }

    /// Compiles a preset for a target such as `wgsl`, `spirv`, `glsl:330`, `hlsl` or `msl`.
    pub fn compile(
        &self,
        preset: &Preset,
        target: &str,
        options: &CompileOptions,
    ) -> Result<Compiled> {
        let target = c_string(target)?;
        // SAFETY: the arguments outlive the call.
        options
            .with_raw(|raw| unsafe {
                Owned::from(|out| {
                    sys::halation_compile(self.raw(), preset.handle.0, target.as_ptr(), raw, out)
                })
            })
            .map(Compiled)
    }

    /// Returns a pack of these presets and folders, with code for each target. If a preset is
    /// broken, the error is that preset's.
    pub fn pack(
        &self,
        paths: &[impl AsRef<Path>],
        targets: &[&str],
        options: &CompileOptions,
    ) -> Result<Vec<u8>> {
        let paths = CStrings::new(paths.iter().map(AsRef::as_ref))?;
        let targets = CStrings::new(targets)?;
        let mut cause: Option<Error> = None;
        let pack = options.with_raw(|compile| {
            let batch = sized!(halation_batch,
                paths: paths.pointers.as_ptr(),
                path_count: paths.pointers.len(),
                targets: targets.pointers.as_ptr(),
                target_count: targets.pointers.len(),
                compile: compile,
                report: Some(keep_first_error),
                report_user: (&raw mut cause).cast(),
            );
            // SAFETY: the batch and `cause` outlive the call, which reports on this thread.
            unsafe {
                Owned::from(|out| sys::halation_pack_to_memory(self.raw(), &batch, out, null_mut()))
            }
        });
        pack.map(|pack| pack.bytes()).map_err(|error| cause.unwrap_or(error))
    }
}
