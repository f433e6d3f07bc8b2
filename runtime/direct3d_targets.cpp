// Says which target to compile for on a Direct3D device.
#include "runtime/d3d11/backend.hpp"
#include "runtime/d3d12/backend.hpp"
#include "targets/languages.hpp"

namespace halation {
namespace {

Result<AnyTarget> best_of(const Result<std::vector<AnyTarget>>& runnable, const Preset* preset) {
  RETURN_IF_FAILED(runnable);
  return preset != nullptr ? targets::best_target(*runnable, preset->packed_targets)
                           : runnable->front();
}

}  // namespace

Result<AnyTarget> d3d11_target(const D3D11Device& device, const Preset* preset) {
  return best_of(runtime::d3d11::runnable_targets(device), preset);
}

Result<AnyTarget> d3d12_target(const D3D12Device& device, const Preset* preset) {
  return best_of(runtime::d3d12::runnable_targets(device), preset);
}

}  // namespace halation
