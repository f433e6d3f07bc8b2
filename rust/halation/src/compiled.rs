use crate::ffi::{CStrings, Owned, items, sized, slice, string};
use crate::{MenuEntry, Result, menu};
use halation_sys as sys;

/// How to compile a preset.
#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    /// Turn the parameters' current values into constants, for faster frames.
    pub bake: bool,
    /// With `bake`, the parameters that stay adjustable.
    pub live_parameters: Vec<String>,
}

impl CompileOptions {
    pub(crate) fn with_raw<T>(
        &self,
        call: impl FnOnce(&sys::halation_compile_options) -> Result<T>,
    ) -> Result<T> {
        let live = CStrings::new(&self.live_parameters)?;
        call(
            &sized!(halation_compile_options, bake: self.bake, live_parameters: live.pointers.as_ptr(), live_parameter_count: live.pointers.len()),
        )
    }
}

/// A member of a uniform block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// The name that the shader's author wrote.
    pub name: String,
    /// In bytes, from the start of the block.
    pub offset: u32,
}

/// A block of uniforms, which has the same layout in both stages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    /// Where to bind it.
    pub slot: u32,
    /// In bytes.
    pub size: u32,
    /// The members that the program uses.
    pub members: Vec<Uniform>,
}

/// A texture that a stage samples.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureBinding {
    /// The name that the shader's author wrote.
    pub name: String,
    /// The texture's built-in name, such as `Source` or `PassOutput2`.
    pub source: String,
    /// Where to bind the texture.
    pub slot: u32,
    /// Where to bind its sampler.
    pub sampler_slot: u32,
}

/// One stage's code, and what must be bound for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Stage {
    /// Text, bytecode, or SPIR-V words as bytes.
    pub code: Vec<u8>,
    pub entry_point: String,
    pub uniforms: Option<Buffer>,
    /// Only SPIR-V has push constants. For any other target, this is a second buffer.
    pub push_constants: Option<Buffer>,
    pub textures: Vec<TextureBinding>,
}

/// One shader, compiled for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Program {
    pub vertex: Stage,
    pub fragment: Stage,
}

unsafe fn buffer(from: *const sys::halation_buffer_binding) -> Option<Buffer> {
    // SAFETY: the caller's program owns the block and its members.
    unsafe {
        let from = from.as_ref()?;
        let members = slice(from.members, from.member_count)
            .iter()
            .map(|each| Uniform { name: string(each.name), offset: each.offset });
        Some(Buffer { slot: from.slot, size: from.size, members: members.collect() })
    }
}

unsafe fn stage(from: &sys::halation_stage) -> Stage {
    // SAFETY: the caller's program owns all that the stage points to.
    unsafe {
        let textures = slice(from.textures, from.texture_count).iter().map(|each| TextureBinding {
            name: string(each.name),
            source: string(each.source),
            slot: each.slot,
            sampler_slot: each.sampler_slot,
        });
        Stage {
            code: slice(from.code.cast(), from.code_size).to_vec(),
            entry_point: string(from.entry_point),
            uniforms: buffer(from.uniforms),
            push_constants: buffer(from.push_constants),
            textures: textures.collect(),
        }
    }
}

/// A preset that is compiled for one target.
pub struct Compiled(pub(crate) Owned<sys::halation_compiled>);

impl Compiled {
    /// Returns the target with its version, such as `glsl:450`.
    pub fn target(&self) -> String {
        // SAFETY: the handle owns the string.
        unsafe { string(sys::halation_compiled_target(self.0.0)) }
    }

    /// Returns the program of each pass, and then the one that only copies.
    pub fn programs(&self) -> Vec<Program> {
        // SAFETY: the handle owns its programs.
        unsafe {
            items(|index| sys::halation_compiled_program(self.0.0, index))
                .map(|each| Program {
                    vertex: stage(&*each.vertex),
                    fragment: stage(&*each.fragment),
                })
                .collect()
        }
    }

    /// Returns an entry for each parameter.
    pub fn menu(&self) -> Result<Vec<MenuEntry>> {
        // SAFETY: the handle is valid.
        Ok(menu::entries(&unsafe {
            Owned::from(|out| sys::halation_compiled_menu(self.0.0, out))
        }?))
    }
}
