#pragma once

#include "halation/chain.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime::gl {

/// Returns a backend that draws on the OpenGL or OpenGL ES context that is current.
NewBackend create_backend(const GlDevice& device);

}  // namespace halation::runtime::gl
