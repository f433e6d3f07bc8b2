#pragma once

#include <bitset>

#include "core/limits.hpp"
#include "reflect/builtins.hpp"
#include "runtime/gl/api.hpp"

namespace halation::runtime::gl {

/// Disables all state that could affect a plain draw or an upload. Its destructor restores that
/// state and every binding that a chain touches.
class StateGuard {
 public:
  /// Fails if the current state could not be restored. Call it before making a guard.
  static Result<> check_restorable(const Api& api);

  /// `units` has a bit for each texture unit that will be used. Unit 0 always is.
  StateGuard(const Api& api, std::uint32_t units);
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;
  ~StateGuard();

 private:
  struct BufferRange {
    GLint buffer = 0;
    GLint64 start = 0;
    GLint64 size = 0;
  };

  void read();
  Rect rect(GLenum state) const;
  bool has_usual_clipping() const {
    return clip_origin_ == GL_LOWER_LEFT && clip_depth_ == GL_NEGATIVE_ONE_TO_ONE;
  }
  GLuint name(GLenum binding) const { return static_cast<GLuint>(api_.integer(binding)); }

  const Api& api_;
  std::uint32_t units_;
  std::bitset<32> switches_;
  std::array<GLint, 4> unpacking_{};
  GLuint program_ = name(GL_CURRENT_PROGRAM);
  GLuint vertex_array_ = name(GL_VERTEX_ARRAY_BINDING);
  GLuint framebuffer_ = name(GL_DRAW_FRAMEBUFFER_BINDING);
  GLuint read_framebuffer_ = name(GL_READ_FRAMEBUFFER_BINDING);
  GLuint array_buffer_ = name(GL_ARRAY_BUFFER_BINDING);
  GLuint uniform_buffer_ = name(GL_UNIFORM_BUFFER_BINDING);
  GLuint unpack_buffer_ = name(GL_PIXEL_UNPACK_BUFFER_BINDING);
  GLenum active_texture_ = name(GL_ACTIVE_TEXTURE);
  std::array<GLuint, limits::kBindings> textures_{};
  std::array<GLuint, limits::kBindings> samplers_{};
  std::array<BufferRange, 2> uniform_ranges_{};
  Rect viewport_ = rect(GL_VIEWPORT);
  Rect scissor_ = rect(GL_SCISSOR_BOX);
  std::array<GLint, 4> color_mask_{};
  std::array<GLint, 2> polygon_mode_{GL_FILL, GL_FILL};
  GLenum clip_origin_ = GL_LOWER_LEFT;
  GLenum clip_depth_ = GL_NEGATIVE_ONE_TO_ONE;
  bool is_capturing_ = false;  // Transform feedback is active and not paused.
};

}  // namespace halation::runtime::gl
