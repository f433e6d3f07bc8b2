// Stands in for the backend in a build without Metal.
#include "runtime/metal/api.hpp"
#include "runtime/metal/backend.hpp"

namespace halation::runtime::metal {

Result<Api> Api::load() {
  return error(Code::Unsupported, "this build of Halation has no Metal backend");
}

NewBackend create_backend(const MetalDevice& /*device*/) { return Api::load().error(); }

}  // namespace halation::runtime::metal
