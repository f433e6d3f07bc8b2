#pragma once

#include "runtime/gl/api.hpp"
#include "runtime/gl/borders.hpp"
#include "runtime/shared/driver_cache.hpp"

namespace halation::runtime::gl {

/// A program, with its blocks and samplers bound to the slots of its binding map. It is built in
/// two steps, between which a driver may compile on threads of its own.
class Program {
 public:
  /// With a `cache`, the driver's binary is taken from it.
  Program(const Api& api, std::shared_ptr<const CompiledProgram<AnyTarget>> code,
          const Borders& borders, const DriverCache* cache)
      : api_(api), code_(std::move(code)), borders_(borders), cache_(cache) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Hands the code to the driver, unless that was done. With `is_cached`, its binary is stored.
  void start(bool is_cached);
  /// Returns whether `finish` would have to wait for the driver's threads.
  bool is_compiling() const;
  /// Completes a started program, and may make it current. A failure is remembered, or each frame
  /// would compile it again.
  const Result<>& finish();

  bool is_started() const { return name_ != 0 || !outcome_; }
  GLuint name() const { return name_; }

  /// It has drawn with each of these lists of images: the inputs, and then the output.
  std::vector<std::vector<PlannedImage>> warm_images;

 private:
  const Api& api_;
  std::shared_ptr<const CompiledProgram<AnyTarget>> code_;
  Borders borders_;
  const DriverCache* cache_;
  GLuint name_ = 0;
  std::array<GLuint, 2> shaders_{};
  std::optional<Digest> key_to_store_;
  bool is_finished_ = false;
  Result<> outcome_;
};

/// Returns the cache for this driver's program binaries, or nothing if the driver provides none.
std::optional<DriverCache> open_binary_cache(const Api& api, const loader::Services& services);

}  // namespace halation::runtime::gl
