#pragma once

#include "runtime/device/headless.hpp"

namespace halation::test {

using Draw = std::function<Result<>(const headless::Targets&)>;

/// Calls `draw` with an array as the input. `picture` is in `layer`, and the others are white.
Result<> submit_with_array(headless::Gpu& gpu, const Image& picture, std::uint32_t layer,
                           const Draw& draw);

struct Array {
  Size size;
  std::uint32_t layers;
  std::vector<std::uint8_t> pixels;
};

/// Returns an array in which `picture` is `layer`, and the others are white.
Array array_around(const Image& picture, std::uint32_t layer);

/// Only Windows has these.
Result<> submit_on_d3d11(headless::Gpu& gpu, const Array& array, const Draw& draw);
Result<> submit_on_d3d12(headless::Gpu& gpu, const Array& array, const Draw& draw);

}  // namespace halation::test
