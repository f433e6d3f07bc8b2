#version 450
// This has a use for each of the targets' rewrites.
#extension GL_EXT_control_flow_attributes : require
#include "common.inc"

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
layout(binding = 2) uniform usampler2D Original;
layout(constant_id = 0) const int kCount = 2;

struct Row { bool flags[2]; int cells[3]; };

int level(int x) { if (x == 0) return 3; else if (x == 1) return 4; }
void fill(out int table[2]) { table = int[](5, 6); }

#define FOUR(x) x x x x
float cursor = 0.0;
float glyph(vec2 shape) { FOUR(FOUR(cursor = fract(cursor * shape.x + uv.x) + shape.y;)) return cursor; }

void main() {
  int one = int(uv.x) + int(params.MODE);
  float weights[2][2] = float[][](float[](1, 2), float[](3, GAIN));
  Row row = Row(bool[](true, one > 1), int[](1, 2, 3));
  row.cells[one] = level(one) / one;
  int table[2];
  fill(table);

  vec4 half_ = textureGather(Source, uv, 1) + vec4(texture(Original, uv));
  half_ += textureGatherOffsets(Source, uv, ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 1), ivec2(1)));
  half_.w *= modf(asinh(uv.y), half_[one]);
  [[unroll]] for (int i = 0; i < one; ++i) {
    switch (i) {
      case 0: continue;
      case 1: half_ += texture(Source, uv * weights[i][one]);
      default: for (int k = 0; k < kCount; ++k) half_.x += dFdx(half_.y) + float(table[k]);
    }
  }
  float text = 0.0;
  FOUR(FOUR(text += glyph(vec2(1, 2)); text += glyph(vec2(3, 4));))
  half_.z += text * intBitsToFloat(1040187392);
  half_.xy += unpackHalf2x16(packUnorm2x16(uv));
  half_ = fma(half_, vec4(GAIN), vec4(row.flags[one] ? row.cells[0] : 0));
  float found[2] = float[](0.0, 1.0);
  for (int i = 0; i < 4 && i < one; ++i) {
    if (half_.x > float(i)) { found[1] = half_.y; break; }
  }
  half_.z += found[one & 1];
  for (int i = 0; i < 4; ++i) FragColor[i] = half_[i];
}
