#pragma once

#include "cli/headless/gpu.hpp"

namespace halation::test {

/// Calls `draw` with an array as the input. `picture` is in `layer`, and the others are white.
Result<> submit_with_array(headless::Gpu& gpu, const Image& picture, std::uint32_t layer,
                           const std::function<Result<>(const headless::Targets&)>& draw);

}  // namespace halation::test
