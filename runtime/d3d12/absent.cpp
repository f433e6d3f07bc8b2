// Stands in for the backend in a build without Direct3D 12.
#include "runtime/d3d12/backend.hpp"

namespace halation::runtime::d3d12 {

NewBackend create_backend(const D3D12Device& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no Direct3D 12 backend");
}

}  // namespace halation::runtime::d3d12
