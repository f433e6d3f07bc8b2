#pragma once

#include "loader/services.hpp"
#include "runtime/backend.hpp"

namespace halation::runtime::d3d12 {

/// Returns a backend that records into the host's command lists.
Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const D3D12Device& device);

/// Returns every target that the device takes. The first is the one to compile sources for.
Result<std::vector<AnyTarget>> runnable_targets(const D3D12Device& device);

/// Returns the DXGI_FORMAT that a frame draws in, or 0 if the targets do not say.
std::uint32_t output_format_of(const D3D12Targets& targets);

}  // namespace halation::runtime::d3d12
