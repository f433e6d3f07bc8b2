#pragma once

#include "tests/support/sandbox.hpp"

namespace halation::test {

struct RandomProgram {
  Shader shader;
  Image picture;  ///< What it must draw, worked out without any shader compiler.
};

/// Returns a valid shader of loops, switches, arrays, structs, overloads and `out` parameters. Each
/// pixel is a hash of its integer results.
RandomProgram random_program(std::uint32_t seed, Size size);

}  // namespace halation::test
