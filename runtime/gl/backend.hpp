#pragma once

#include "loader/services.hpp"
#include "runtime/backend.hpp"

namespace halation::runtime::gl {

/// Returns a backend for the OpenGL or OpenGL ES context that is current.
Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const GlDevice& device);

}  // namespace halation::runtime::gl
