#version 450
#pragma parameter GAIN "Gain" 1 0 4 1
layout(std140, binding = 0) uniform UBO { mat4 MVP; float GAIN; };

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() {
  gl_Position = MVP * Position;
  uv = TexCoord;
}

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source;
void main() { FragColor = texture(Source, uv) * GAIN; }
