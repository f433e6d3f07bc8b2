#pragma once

#include "runtime/device/backend.hpp"
#include "runtime/gl/api.hpp"

namespace halation::runtime::gl {

/// A program, with its blocks and samplers bound to the slots of its binding map. It is built in
/// two steps, between which a driver may compile on threads of its own.
class Program {
 public:
  /// Hands the code to the driver, or the driver's binary if the request has one.
  Program(const Api& api, const PipelineRequest& request);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Returns whether `finish` would have to wait for the driver's threads.
  bool is_compiling() const;
  /// Completes the program, and may make it current. A failure is remembered, or each frame
  /// would compile it again.
  const Result<>& finish();

  GLuint name() const { return name_; }

  /// It has drawn with each of these lists of images: the inputs, and then the output.
  std::vector<std::vector<PlannedImage>> warm_images;

 private:
  const Api& api_;
  BindingMap bindings_;
  GLuint name_ = 0;
  std::array<GLuint, 2> shaders_{};
  std::function<void(std::string)> store_binary_;
  bool is_finished_ = false;
  Result<> outcome_;
};

/// Returns the bytes that tell this driver's program binaries from another's, or none if the driver
/// gives no binaries.
std::string binary_identity(const Api& api);

}  // namespace halation::runtime::gl
