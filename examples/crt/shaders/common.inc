// The uniforms and the vertex stage that every pass shares.

#pragma parameter GRADE "Colour grading" 1.0 0.0 1.0 0.05
#pragma parameter FLICKER "Blend with the last frame" 0.15 0.0 0.5 0.05
#pragma parameter PERSISTENCE "Phosphor persistence" 0.25 0.0 0.9 0.05
#pragma parameter GLOW "Halation" 0.14 0.0 0.6 0.02
#pragma parameter CURVATURE "Curvature" 0.05 0.0 0.2 0.01
#pragma parameter GRILLE "Aperture grille" 0.35 0.0 1.0 0.05

layout(std140, set = 0, binding = 0) uniform UBO {
  mat4 MVP;
} global;

layout(push_constant) uniform Push {
  vec4 SourceSize;
  vec4 OutputSize;
  float GRADE;
  float FLICKER;
  float PERSISTENCE;
  float GLOW;
  float CURVATURE;
  float GRILLE;
} params;

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;

void main() {
  gl_Position = global.MVP * Position;
  uv = TexCoord;
}

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(set = 0, binding = 1) uniform sampler2D Source;
