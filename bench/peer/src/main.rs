//! Takes each preset named on standard input to reflected GLSL 450 with librashader, by the steps
//! of its OpenGL runtime with the cache on, leaving out textures. Prints how many loaded.

use librashader::presets::{
    LoadableResource, PassMeta, PassResource, ShaderFeatures, ShaderPreset,
};
use librashader::reflect::cross::{GlslVersion, SpirvCross};
use librashader::reflect::targets::GLSL;
use librashader::reflect::{CompilePresetTarget, CompileShader, ReflectShader, SpirvCompilation};
use librashader_cache::CachedCompilation;
use rayon::prelude::*;
use std::error::Error;

fn load(path: &str) -> Result<(), Box<dyn Error>> {
    let preset = ShaderPreset::try_parse(path, ShaderFeatures::all())?;
    let features = preset.features;
    let passes = preset
        .passes
        .into_par_iter()
        .map(|pass| {
            PassMeta::load(&pass.path, features).map(|data| PassResource { data, meta: pass.meta })
        })
        .collect::<Result<Vec<_>, _>>()?;
    let (passes, semantics) = GLSL::compile_preset_passes::<
        CachedCompilation<SpirvCompilation>,
        SpirvCross,
        Box<dyn Error>,
    >(passes, preset.textures.iter().map(|texture| &texture.meta))?;
    for (index, (_, mut compiler)) in passes.into_iter().enumerate() {
        std::hint::black_box(compiler.reflect(index, &semantics)?);
        std::hint::black_box(compiler.compile(GlslVersion::Glsl450)?);
    }
    Ok(())
}

fn main() {
    let mut loaded = 0;
    for path in std::io::stdin().lines().map_while(Result::ok) {
        match std::panic::catch_unwind(|| load(&path).map_err(|error| error.to_string())) {
            Ok(Ok(())) => loaded += 1,
            Ok(Err(error)) => eprintln!("{path}: {error}"),
            Err(_) => eprintln!("{path}: panicked"),
        }
    }
    println!("{loaded}");
}
