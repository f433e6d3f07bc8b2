// Stands in for this folder in a build without Direct3D 12.
#include "core/errors.hpp"
#include "runtime/d3d12/backend.hpp"

namespace halation::runtime::d3d12 {

Result<std::vector<AnyTarget>> runnable_targets(const D3D12Device& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no Direct3D 12 backend");
}

Result<std::unique_ptr<Backend>> create_backend(const loader::Services& /*services*/,
                                                const D3D12Device& device) {
  return runnable_targets(device).error();
}

std::uint32_t output_format_of(const D3D12Targets& targets) { return targets.output_format; }

}  // namespace halation::runtime::d3d12
