// Stands in for this folder in a build without Direct3D 11.
#include "core/errors.hpp"
#include "runtime/d3d11/backend.hpp"

namespace halation::runtime::d3d11 {

Result<std::vector<AnyTarget>> runnable_targets(const D3D11Device& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no Direct3D 11 backend");
}

Result<std::unique_ptr<Backend>> create_backend(const loader::Services& /*services*/,
                                                const D3D11Device& device) {
  return runnable_targets(device).error();
}

}  // namespace halation::runtime::d3d11
