// Stands in for the backend in a build without Direct3D 11.
#include "runtime/d3d11/backend.hpp"

namespace halation::runtime::d3d11 {

NewBackend create_backend(const D3D11Device& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no Direct3D 11 backend");
}

}  // namespace halation::runtime::d3d11
