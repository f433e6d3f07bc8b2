#pragma once

#include "tests/support/sandbox.hpp"

namespace halation::test {

struct RandomChain {
  std::vector<Shader> passes;
  std::string keys;
  Size input;
  Size output;
};

/// Returns a valid chain whose passes tap their neighbours, each other, the history and the
/// feedback in the ways that real presets do. No pass amplifies a rounding error of an earlier one,
/// so each pass moves a pixel by about one step at most.
RandomChain random_chain(std::uint32_t seed);

/// Returns an opaque picture of noise, in which some neighbours are equal.
Image random_picture(Size size, std::uint32_t seed);

}  // namespace halation::test
