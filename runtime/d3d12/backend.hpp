#pragma once

#include "halation/chain.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime::d3d12 {

/// Returns a backend that records into the host's command lists.
NewBackend create_backend(const D3D12Device& device);

}  // namespace halation::runtime::d3d12
