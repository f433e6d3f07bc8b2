// Computes the value of each built-in uniform.
#pragma once

#include "halation/bindings.hpp"
#include "runtime/graph/transforms.hpp"

namespace halation::runtime {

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

}  // namespace halation::runtime
