#include "runtime/gl/input_check.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace halation::runtime::gl {

// Returns nothing if the texture has another target. Only binding it can tell in every profile, and
// that would stall a driver that queues calls. So a name whose shape is as before is taken on
// trust.
std::optional<InputCheck::Shape> InputCheck::shape_of(GLuint texture, GLenum target) {
  // `object` is a texture's name or a target, whichever the two functions take.
  const auto measure = [&](auto get, auto get_of_level, GLuint object) {
    GLint level = 0;
    get(object, GL_TEXTURE_BASE_LEVEL, &level);
    const auto side = [&](GLenum name) {
      GLint value = 0;
      get_of_level(object, level, name, &value);
      return static_cast<std::uint32_t>(value);
    };
    constexpr std::array<GLint, 4> kNoSwizzle{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    std::array<GLint, 4> swizzle = kNoSwizzle;
    for (GLenum i = 0; i < 4 && target != GL_TEXTURE_2D && api_.is_at_least(33, 30); ++i)
      get(object, GL_TEXTURE_SWIZZLE_R + i, &swizzle[i]);
    return Shape{target, Size{side(GL_TEXTURE_WIDTH), side(GL_TEXTURE_HEIGHT)},
                 side(GL_TEXTURE_DEPTH), level == 0 && swizzle == kNoSwizzle};
  };
  if (api_.has_direct_access()) {
    const Shape now = measure(api_.GetTextureParameteriv, api_.GetTextureLevelParameteriv, texture);
    if (std::ranges::count(known_, std::pair(texture, now)) > 0) return now;
  }

  const GLenum binding =
      target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_2D_ARRAY;
  const auto earlier = static_cast<GLuint>(api_.integer(binding));
  api_.BindTexture(target, texture);
  if (static_cast<GLuint>(api_.integer(binding)) != texture) {
    // Binding to the wrong target raised a GL error. We caused it, so we clear it.
    api_.GetError();
    return std::nullopt;
  }
  const Shape shape = api_.is_at_least(0, 31)
                          ? measure(api_.GetTexParameteriv, api_.GetTexLevelParameteriv, target)
                          : Shape{target, std::nullopt, 0, true};
  api_.BindTexture(target, earlier);
  std::ranges::rotate(known_, known_.begin() + 1);
  known_.back() = {texture, shape};
  return shape;
}

Result<bool> InputCheck::run(const GlTargets& targets, const Frame& frame) {
  const GLuint texture = targets.input_texture;
  if (api_.IsTexture(texture) == GL_FALSE)
    return error(Code::BadArgument, "the input, {}, is no OpenGL texture", texture);
  const auto shape = shape_of(texture, frame.input_layer ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D);
  if (!shape) {
    return error(Code::BadArgument,
                 "the input must be a GL_TEXTURE_2D, or a GL_TEXTURE_2D_ARRAY if the frame has an "
                 "input_layer");
  }
  if (!shape->size) return targets.stretches_input;
  if (frame.input_layer && *frame.input_layer >= shape->layers) {
    return error(Code::BadArgument, "the input has no layer {}, since it has only {}",
                 *frame.input_layer, shape->layers);
  }
  if (frame.input_layer && !shape->samples_as_stored)
    return error(Code::Unsupported, "an array input must have no swizzle, and a base level of 0");
  const Size told = frame.input_size;
  const bool can_stretch = targets.stretches_input && !frame.input_crop && !frame.input_layer;
  if (*shape->size == told || can_stretch) return *shape->size != told;
  return error(Code::BadArgument,
               "the input texture is {}x{}, but the frame says {}x{}; give the texture's size, and "
               "the picture's place in it as input_crop or its native size, or set stretches_input",
               shape->size->width, shape->size->height, told.width, told.height);
}

}  // namespace halation::runtime::gl
