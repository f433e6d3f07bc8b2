#pragma once

#include "pipelines.hpp"

namespace imitation {

struct Viewport {
  double x, y, width, height, near, far;
};

struct Scissor {
  UInt x, y, width, height;
};

struct BoundBuffer {
  Ref<Buffer> buffer;
  UInt offset = 0;
};

struct StageBindings {
  std::array<BoundBuffer, kBufferSlots> buffers;
  std::array<Ref<Texture>, kTextureSlots> textures;
  std::array<Ref<Sampler>, kSamplerSlots> samplers;
};

/// The state of a render encoder.
struct DrawState {
  Ref<Texture> target;
  UInt level = 0;
  Ref<Pipeline> pipeline;
  Viewport viewport{};
  Scissor scissor{};
  StageBindings vertex;
  StageBindings fragment;
};

/// Draws a strip of triangles.
void draw_strip(const DrawState& state, UInt first, UInt count);

}  // namespace imitation
