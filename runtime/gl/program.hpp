#pragma once

#include "runtime/gl/api.hpp"
#include "runtime/shared/driver_cache.hpp"

namespace halation::runtime::gl {

/// A linked program, with its blocks and samplers bound to the slots of its binding map.
class Program {
 public:
  /// Builds a program, and leaves it current. With a `cache`, the driver's binary is taken from it
  /// or put in it.
  static Result<std::shared_ptr<const Program>> build(const Api& api,
                                                      const CompiledProgram<AnyTarget>& code,
                                                      const DriverCache* cache);

  explicit Program(const Api& api) : name_(api.CreateProgram()), destroy_(api.DeleteProgram) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { destroy_(name_); }

  GLuint name() const { return name_; }

 private:
  GLuint name_;
  PFNGLDELETEPROGRAMPROC destroy_;
};

/// Returns the cache for this driver's program binaries, or nothing if the driver provides none.
std::optional<DriverCache> open_binary_cache(const Api& api, const loader::Services& services);

}  // namespace halation::runtime::gl
