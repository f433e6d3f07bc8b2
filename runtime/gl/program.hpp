#pragma once

#include "cache/cache.hpp"
#include "runtime/gl/api.hpp"

namespace halation::gl {

/// A linked program, with its blocks and samplers bound to the slots of its binding map.
class Program {
 public:
  /// Leaves the program in use. With a `cache`, the driver's binary is taken from it or put in it.
  static Result<std::shared_ptr<const Program>> build(const Api& api,
                                                      const CompiledProgram<AnyTarget>& code,
                                                      Cache* cache);

  explicit Program(const Api& api) : name_(api.CreateProgram()), destroy_(api.DeleteProgram) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { destroy_(name_); }

  GLuint name() const { return name_; }

 private:
  GLuint name_;
  PFNGLDELETEPROGRAMPROC destroy_;
};

/// Whether the driver hands out program binaries.
bool has_program_binaries(const Api& api);

}  // namespace halation::gl
