#include "runtime/gl/state_guard.hpp"

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::runtime::gl {
namespace {

// The core profile's header lacks these.
constexpr GLenum kAlphaTest = 0x0BC0;
constexpr GLenum kPolygonStipple = 0x0B42;

// Calls `use` with the name and the number of each switch that could affect a draw.
void for_each_switch(const Api& api, const auto& use) {
  std::size_t number = 0;
  const auto use_if = [&](bool exists, std::initializer_list<GLenum> names) {
    if (!exists) return;
    for (const GLenum name : names) use(name, number++);
  };
  use_if(true, {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_RASTERIZER_DISCARD,
                GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST, GL_STENCIL_TEST});
  use_if(api.has_srgb_switch, {GL_FRAMEBUFFER_SRGB});
  use_if(api.is_at_least(32, 31), {GL_SAMPLE_MASK});
  use_if(!api.is_es, {GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_ONE,
                      GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
                      GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7});
  use_if(api.is_compatibility_profile, {kAlphaTest, kPolygonStipple});
}

constexpr std::pair<GLenum, GLint> kPlainUnpacking[] = {{GL_UNPACK_ALIGNMENT, 4},
                                                        {GL_UNPACK_ROW_LENGTH, 0},
                                                        {GL_UNPACK_SKIP_PIXELS, 0},
                                                        {GL_UNPACK_SKIP_ROWS, 0}};

}  // namespace

Result<> StateGuard::check_restorable(const Api& api) {
  const auto program = static_cast<GLuint>(api.integer(GL_CURRENT_PROGRAM));
  GLint is_flagged = GL_FALSE;
  if (program != 0) api.GetProgramiv(program, GL_DELETE_STATUS, &is_flagged);
  if (is_flagged == GL_FALSE) return {};
  return error(Code::BadArgument,
               "the current OpenGL program is flagged for deletion, so it could not be put back; "
               "call glUseProgram(0) first");
}

// A driver that queues calls for another thread must drain the queue to answer a query. So all
// state is read before any is changed, except that without indexed bindings a texture unit must be
// made active to be read.
StateGuard::StateGuard(const Api& api, std::uint32_t units) : api_(api), units_(units | 1) {
  read();
  if (is_capturing_) api.PauseTransformFeedback();
  for_each_switch(api, [&](GLenum each, std::size_t i) {
    if (switches_[i]) api.set_switch(each, false);
  });
  if (!has_usual_clipping()) api.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  for (const auto& [setting, plain] : kPlainUnpacking) api.PixelStorei(setting, plain);
  if (polygon_mode_[0] != GL_FILL) api.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  api.ActiveTexture(GL_TEXTURE0);  // Texture uploads use this unit.
  api.set_color_mask(true, true, true, true);
  api.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

Rect StateGuard::rect(GLenum state) const {
  std::array<GLint, 4> box{};
  api_.GetIntegerv(state, box.data());
  return {box[0], box[1], {static_cast<std::uint32_t>(box[2]), static_cast<std::uint32_t>(box[3])}};
}

void StateGuard::read() {
  const Api& api = api_;
  for_each_switch(api,
                  [&](GLenum each, std::size_t i) { switches_.set(i, api.IsEnabled(each) != 0); });
  for (std::size_t i = 0; const auto& setting : kPlainUnpacking)
    unpacking_[i++] = api.integer(setting.first);
  for (GLuint index = 0; index < uniform_ranges_.size(); ++index) {
    api.GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, index, &uniform_ranges_[index].buffer);
    api.GetInteger64i_v(GL_UNIFORM_BUFFER_START, index, &uniform_ranges_[index].start);
    api.GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, index, &uniform_ranges_[index].size);
  }
  api.GetIntegerv(GL_COLOR_WRITEMASK, color_mask_.data());
  if (api.PolygonMode != nullptr) api.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
  if (api.ClipControl != nullptr) {
    clip_origin_ = name(GL_CLIP_ORIGIN);
    clip_depth_ = name(GL_CLIP_DEPTH_MODE);
  }
  is_capturing_ = api.PauseTransformFeedback != nullptr &&
                  api.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
                  api.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
  for (GLuint unit = 0; unit < limits::kBindings; ++unit) {
    if ((units_ >> unit & 1) == 0) continue;
    if (api.has_indexed_bindings) {
      api.GetIntegeri_v(GL_TEXTURE_BINDING_2D, unit, reinterpret_cast<GLint*>(&textures_[unit]));
      api.GetIntegeri_v(GL_SAMPLER_BINDING, unit, reinterpret_cast<GLint*>(&samplers_[unit]));
      continue;
    }
    api.ActiveTexture(GL_TEXTURE0 + unit);
    textures_[unit] = name(GL_TEXTURE_BINDING_2D);
    samplers_[unit] = name(GL_SAMPLER_BINDING);
  }
}

StateGuard::~StateGuard() {
  for_each_switch(api_, [&](GLenum each, std::size_t i) { api_.set_switch(each, switches_[i]); });
  for (std::size_t i = 0; const auto& setting : kPlainUnpacking)
    api_.PixelStorei(setting.first, unpacking_[i++]);
  for (GLuint unit = 0; unit < limits::kBindings; ++unit) {
    if ((units_ >> unit & 1) == 0) continue;
    api_.ActiveTexture(GL_TEXTURE0 + unit);
    api_.BindTexture(GL_TEXTURE_2D, textures_[unit]);
    api_.BindSampler(unit, samplers_[unit]);
  }
  for (GLuint index = 0; index < uniform_ranges_.size(); ++index) {
    const auto [buffer, start, size] = uniform_ranges_[index];
    if (buffer == 0 || size == 0) {
      api_.BindBufferBase(GL_UNIFORM_BUFFER, index, static_cast<GLuint>(buffer));
    } else {
      api_.BindBufferRange(GL_UNIFORM_BUFFER, index, static_cast<GLuint>(buffer), start, size);
    }
  }
  api_.ActiveTexture(active_texture_);
  api_.UseProgram(program_);
  api_.BindVertexArray(vertex_array_);
  api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  api_.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
  api_.BindBuffer(GL_ARRAY_BUFFER, array_buffer_);
  api_.BindBuffer(GL_UNIFORM_BUFFER, uniform_buffer_);
  api_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
  api_.set_viewport(viewport_);
  api_.set_scissor(scissor_);
  api_.set_color_mask(color_mask_[0] != 0, color_mask_[1] != 0, color_mask_[2] != 0,
                      color_mask_[3] != 0);
  if (polygon_mode_[0] != GL_FILL)
    api_.PolygonMode(GL_FRONT_AND_BACK, static_cast<GLenum>(polygon_mode_[0]));
  if (!has_usual_clipping()) api_.ClipControl(clip_origin_, clip_depth_);
  // Resuming needs the host's program to be current again.
  if (is_capturing_) api_.ResumeTransformFeedback();
}

}  // namespace halation::runtime::gl
