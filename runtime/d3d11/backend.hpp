#pragma once

#include "halation/chain.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime::d3d11 {

/// Returns a backend that draws on the host's device contexts.
NewBackend create_backend(const D3D11Device& device);

}  // namespace halation::runtime::d3d11
