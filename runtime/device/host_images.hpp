#pragma once

#include "halation/plan.hpp"

namespace halation::runtime {

/// The size and the count of layers of one of the host's textures, as its view shows it.
struct HostImage {
  Size size;
  std::optional<std::uint32_t> layers{};  ///< It is unset unless the view is of an array.
};

/// Fails if the host's images are not what the frame says that they are.
Result<> check_host_images(const Frame& frame, const HostImage& input, Size output);

}  // namespace halation::runtime
