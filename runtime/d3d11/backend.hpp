#pragma once

#include "loader/services.hpp"
#include "runtime/backend.hpp"

namespace halation::runtime::d3d11 {

/// Returns a backend that draws on the host's device contexts.
Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const D3D11Device& device);

/// Returns every target that the device takes. The first is the one to compile sources for.
Result<std::vector<AnyTarget>> runnable_targets(const D3D11Device& device);

}  // namespace halation::runtime::d3d11
