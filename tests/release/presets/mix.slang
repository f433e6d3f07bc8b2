#version 450
#pragma parameter LIFT "Lift" 0 0 255 1
layout(std140, binding = 0) uniform UBO { mat4 MVP; };
layout(push_constant) uniform Push { float LIFT; };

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
layout(binding = 2) uniform sampler2D MixFeedback;
layout(binding = 3) uniform sampler2D Blue;
void main() {
  FragColor = vec4(texture(Source, uv).r + LIFT / 255.0,
                   texture(MixFeedback, uv).g / 2.0 + 64.0 / 255.0, texture(Blue, uv).b, 1.0);
}
