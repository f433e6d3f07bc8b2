// Stands in for the backend in a build without OpenGL.
#include "runtime/gl/backend.hpp"

namespace halation::runtime::gl {

NewBackend create_backend(const GlDevice& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no OpenGL backend");
}

}  // namespace halation::runtime::gl
