#version 450
// This exercises includes, the preprocessor, the slimmer, baking, its hazards and the linking of varyings.
#include "common.inc"
#pragma include_optional "absent.inc"
#pragma name First
#pragma format R16G16B16A16_SFLOAT
#define TWICE(x, y) ((x) + GA ## y)
#if defined(_HAS_FRAMETIME_UNIFORMS) && __VERSION__ >= 450
#define TAPS 3
#else
#define TAPS 2
#endif

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 2) noperspective out vec2 taps[TAPS];
layout(location = 7) out float unread;
layout(location = 20) out mat2 turn;
layout(location = 25) flat out int odd;
void main() {
  gl_Position = MVP * Position;
  for (int i = 0; i < TAPS; ++i) taps[i] = TexCoord + float(i) * params.SourceSize.zw;
  unread = OutputSize.x;
  turn = mat2(0, 1, -1, 0);
  odd = int(params.FrameCount & 1u);
}

#pragma stage fragment
layout(location = 2) noperspective in vec2 taps[TAPS];
layout(location = 20) in mat2 turn;
layout(location = 25) flat in int odd;
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source;
layout(binding = 5) uniform sampler2D OriginalHistory1;
layout(binding = 6) uniform sampler2D FirstFeedback;
float total = GAIN * 2.0;
float unreached() { return total++; }
void main() {
  vec4 sum = texture(Source, taps[0]) * TWICE(float(__LINE__), IN);
  if (params.MODE > 2.5) sum += texture(OriginalHistory1, taps[1]);
  if (params.MODE > 0.5) sum += texture(FirstFeedback, taps[TAPS - 1] + turn[odd]);
  float unset;
  if (params.MODE > 2.5) unset = taps[0].x;
  FragColor = sum * total + unset + pow(taps[0].y - 0.5, GAIN * 2.0);
}
