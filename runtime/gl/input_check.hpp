#pragma once

#include "halation/chain.hpp"
#include "runtime/gl/api.hpp"

namespace halation::runtime::gl {

class InputCheck {
 public:
  explicit InputCheck(const Api& api) : api_(api) {}

  /// Fails if the input is not the kind of texture that the frame describes, or not its size. ES
  /// 3.0 cannot tell a texture's size. Returns whether the input may be stretched.
  Result<bool> run(const GlTargets& targets, const Frame& frame);

 private:
  struct Shape {
    GLenum target;
    std::optional<Size> size;
    std::uint32_t layers;
    bool samples_as_stored;  // It has no swizzle and no base level, which a blit would ignore.

    bool operator==(const Shape&) const = default;
  };

  std::optional<Shape> shape_of(GLuint texture, GLenum target);

  const Api& api_;
  std::array<std::pair<GLuint, Shape>, 4> known_{};  // Hosts take turns with a few textures.
};

}  // namespace halation::runtime::gl
