// Computes the value of each built-in uniform.
#pragma once

#include "halation/bindings.hpp"
#include "halation/plan.hpp"

namespace halation::runtime {

using Matrix = std::array<float, 16>;

/// The inputs from which one draw's built-in uniforms are computed.
struct BuiltinInputs {
  const Frame& frame;
  Matrix mvp;
  Size output;
  Size viewport;
  std::uint32_t frame_count_mod;
};

void write_builtin(std::uint8_t* out, Builtin builtin, const BuiltinInputs& facts);

/// Writes the width, the height and their reciprocals as a vec4.
void write_size(std::uint8_t* out, Size size);

/// Returns the MVP for a draw into one of the chain's own images.
Matrix inner_mvp(const DeviceTraits& device);
/// Returns the MVP for the draw into the host's output, which uses Quad::Unit.
Matrix final_mvp(const Frame& frame, const DeviceTraits& device);

}  // namespace halation::runtime
