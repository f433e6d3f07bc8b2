// An OpenGL context with no visible window. egl.cpp makes it, or wgl.cpp on Windows.
#pragma once

#include <memory>

#include "runtime/device/headless.hpp"

namespace halation::headless {

class GlContext {
 public:
  /// Makes a context of at least OpenGL 3.2 or ES 3.0, and makes it current on this thread.
  static Result<std::unique_ptr<GlContext>> open(bool is_es, bool debug, std::uint32_t device);
  virtual ~GlContext() = default;

  virtual void* find_function(const char* name) const = 0;
};

}  // namespace halation::headless
