// The value of each built-in uniform.
#pragma once

#include "halation/bindings.hpp"
#include "halation/plan.hpp"

namespace halation {

using Matrix = std::array<float, 16>;

/// What the built-ins are made from, for one draw.
struct DrawFacts {
  const Frame& frame;
  Matrix mvp;
  Size output;
  Size viewport;
  std::uint32_t frame_count_mod;
};

void write_builtin(std::uint8_t* out, Builtin builtin, const DrawFacts& facts);

/// Width, height and their reciprocals.
void write_size(std::uint8_t* out, Size size);

/// For a draw into one of the chain's own images.
Matrix inner_mvp(const DeviceTraits& device);
/// For the draw into the host's output, with Quad::Unit.
Matrix final_mvp(const Frame& frame, const DeviceTraits& device);

}  // namespace halation
