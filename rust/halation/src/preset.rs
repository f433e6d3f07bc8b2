use crate::ffi::{CStrings, Owned, c_string, check, items, or_null, sized, string};
use crate::{Context, Error, Result};
use halation_sys as sys;
use std::path::{Path, PathBuf};

/// How to open a preset.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// The name and the value of each wildcard in paths, such as `CORE` for `$CORE$`.
    pub wildcards: Vec<(String, String)>,
    /// The name of a preset in a pack that holds several.
    pub entry: Option<String>,
}

impl OpenOptions {
    pub(crate) fn with_raw<T>(
        &self,
        call: impl FnOnce(&sys::halation_open_options) -> Result<T>,
    ) -> Result<T> {
        let texts = CStrings::new(self.wildcards.iter().flat_map(|(name, value)| [name, value]))?;
        let wildcards: Vec<_> = texts
            .pointers
            .chunks(2)
            .map(|pair| sys::halation_wildcard { name: pair[0], value: pair[1] })
            .collect();
        let entry = self.entry.as_ref().map(c_string).transpose()?;
        call(
            &sized!(halation_open_options, wildcards: wildcards.as_ptr(), wildcard_count: wildcards.len(), entry: or_null(&entry)),
        )
    }
}

/// What a saved preset holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum SaveForm {
    /// A `#reference` and the settings that differ, if those can express the preset.
    #[default]
    Simple = sys::HALATION_SAVE_SIMPLE,
    /// Every pass.
    Full = sys::HALATION_SAVE_FULL,
}

/// A `#pragma parameter`, with its value in a preset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Parameter {
    pub name: String,
    pub label: String,
    pub value: f32,
    /// The shader's default.
    pub initial: f32,
    pub minimum: f32,
    pub maximum: f32,
    pub step: f32,
}

/// An opened preset, which is not compiled.
pub struct Preset {
    pub(crate) handle: Owned<sys::halation_preset>,
    pub(crate) context: Context,
}

impl Preset {
    /// Returns the shader of each pass, in order.
    pub fn shaders(&self) -> Vec<PathBuf> {
        // SAFETY: the preset owns its passes.
        unsafe {
            items(|index| sys::halation_preset_pass(self.handle.0, index))
                .map(|pass| string(pass.path).into())
                .collect()
        }
    }

    /// Returns the parameters, in the order of their first declaration.
    pub fn parameters(&self) -> Vec<Parameter> {
        // SAFETY: the preset owns its parameters.
        unsafe {
            items(|index| sys::halation_preset_parameter(self.handle.0, index))
                .map(
                    |&sys::halation_parameter {
                         name,
                         label,
                         value,
                         initial,
                         minimum,
                         maximum,
                         step,
                     }| Parameter {
                        name: string(name),
                        label: string(label),
                        value,
                        initial,
                        minimum,
                        maximum,
                        step,
                    },
                )
                .collect()
        }
    }

    /// Returns the warnings from opening the preset.
    pub fn warnings(&self) -> Vec<Error> {
        // SAFETY: the preset owns its warnings.
        unsafe {
            items(|index| sys::halation_preset_warning(self.handle.0, index))
                .map(|each| Error::copied(each))
                .collect()
        }
    }

    /// Returns the targets that the preset's pack holds code for, if it is from a pack.
    pub fn packed_targets(&self) -> Result<Vec<String>> {
        // SAFETY: the handle is valid.
        Ok(unsafe { Owned::from(|out| sys::halation_preset_packed_targets(self.handle.0, out)) }?
            .to_vec())
    }

    /// Sets a value for later compiling and saving.
    pub fn set_parameter(&mut self, name: &str, value: f32) -> Result<()> {
        // SAFETY: nothing else is using the preset.
        unsafe {
            check(sys::halation_preset_set_parameter(
                self.handle.0,
                c_string(name)?.as_ptr(),
                value,
            ))
        }
    }

    /// Returns a preset that runs this one's passes, and then those of `next`.
    pub fn followed_by(&self, next: &Preset) -> Result<Preset> {
        // SAFETY: the handles are valid.
        let handle = unsafe {
            Owned::from(|out| {
                sys::halation_preset_combine(self.context.raw(), self.handle.0, next.handle.0, out)
            })
        }?;
        Ok(Preset { handle, context: self.context.clone() })
    }

    /// Saves a `.slangp` atomically. In an existing file, only the necessary lines change.
    pub fn save(&self, path: impl AsRef<Path>, form: SaveForm) -> Result<()> {
        let path = c_string(path.as_ref())?;
        // SAFETY: the arguments outlive the call.
        unsafe {
            check(sys::halation_preset_save(
                self.context.raw(),
                self.handle.0,
                path.as_ptr(),
                form as u32,
            ))
        }
    }
}
