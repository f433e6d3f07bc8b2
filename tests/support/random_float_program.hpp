#pragma once

#include "tests/support/sandbox.hpp"

namespace halation::test {

/// Returns a valid shader that divides, takes powers, counts loops with floats and reads unset
/// variables, with parameters that are often at zero or at their ends. Many of its values are NaNs
/// or infinities, so only a GPU can say what it draws. Rounding moves a pixel by one step at most,
/// if the input and the output are 4 by 4.
Shader random_float_program(std::uint32_t seed);

}  // namespace halation::test
