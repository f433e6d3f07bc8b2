use halation::{Context, ContextOptions};
use std::path::PathBuf;

/// Red is the input's, green is the parameter GREEN, and blue is the input's of the frame before.
const SHADER: &str = r#"#version 450
#pragma parameter GREEN "Green" 10 0 255 1
layout(binding = 0) uniform Block { mat4 MVP; float GREEN; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source;
layout(binding = 2) uniform sampler2D OriginalHistory1;
void main() {
  FragColor = vec4(texture(Source, uv).r, GREEN / 255.0, texture(OriginalHistory1, uv).b, 1);
}
"#;

/// A folder that holds `tint.slangp`, and a cache of its own.
pub struct Files {
    folder: tempfile::TempDir,
    pub context: Context,
}

impl Files {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = ContextOptions {
            cache_folder: Some(folder.path().join("cache")),
            ..Default::default()
        };
        let files = Self { folder, context: Context::with_options(&options).unwrap() };
        files.write("tint.slang", SHADER);
        files.write("tint.slangp", "shaders = 1\nshader0 = tint.slang\n");
        files
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }
}
