#include "runtime/gl/state_guard.hpp"

#include <span>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::runtime::gl {
namespace {

// The first `kEsSwitches` of these also exist in ES.
constexpr GLenum kSwitches[] = {
    GL_BLEND,           GL_CULL_FACE,          GL_DEPTH_TEST,
    GL_DITHER,          GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST,       GL_STENCIL_TEST,
    GL_COLOR_LOGIC_OP,  GL_FRAMEBUFFER_SRGB,   GL_POLYGON_SMOOTH,
    GL_CLIP_DISTANCE0,  GL_CLIP_DISTANCE1,     GL_CLIP_DISTANCE2,
    GL_CLIP_DISTANCE3,  GL_CLIP_DISTANCE4,     GL_CLIP_DISTANCE5,
    GL_CLIP_DISTANCE6,  GL_CLIP_DISTANCE7};
constexpr std::size_t kEsSwitches = 9;

constexpr std::pair<GLenum, GLint> kPlainUnpacking[] = {{GL_UNPACK_ALIGNMENT, 4},
                                                        {GL_UNPACK_ROW_LENGTH, 0},
                                                        {GL_UNPACK_SKIP_PIXELS, 0},
                                                        {GL_UNPACK_SKIP_ROWS, 0}};

std::span<const GLenum> switches_of(const Api& api) {
  return {kSwitches, api.is_es ? kEsSwitches : std::size(kSwitches)};
}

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
// state is read before any is changed, except that before OpenGL 4.5 a texture unit must be made
// active to be read.
StateGuard::StateGuard(const Api& api, std::uint32_t units) : api_(api), units_(units | 1) {
  read();
  for (std::size_t i = 0; const GLenum each : switches_of(api)) {
    if (switches_[i++]) api.Disable(each);
  }
  for (const auto& [setting, plain] : kPlainUnpacking) api.PixelStorei(setting, plain);
  if (polygon_mode_[0] != GL_FILL) api.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  api.ActiveTexture(GL_TEXTURE0);  // Texture uploads use this unit.
  api.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  api.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void StateGuard::read() {
  const Api& api = api_;
  for (std::size_t i = 0; const GLenum each : switches_of(api))
    switches_.at(i++) = api.IsEnabled(each) != 0;
  for (std::size_t i = 0; const auto& setting : kPlainUnpacking)
    unpacking_[i++] = api.integer(setting.first);
  for (GLuint index = 0; index < uniform_ranges_.size(); ++index) {
    api.GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, index, &uniform_ranges_[index].buffer);
    api.GetInteger64i_v(GL_UNIFORM_BUFFER_START, index, &uniform_ranges_[index].start);
    api.GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, index, &uniform_ranges_[index].size);
  }
  api.GetIntegerv(GL_VIEWPORT, viewport_.data());
  api.GetIntegerv(GL_SCISSOR_BOX, scissor_.data());
  api.GetIntegerv(GL_COLOR_WRITEMASK, color_mask_.data());
  if (!api.is_es) api.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
  for (GLuint unit = 0; unit < limits::kBindings; ++unit) {
    if ((units_ >> unit & 1) == 0) continue;
    if (api.has_direct_access()) {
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
  for (std::size_t i = 0; const GLenum each : switches_of(api_))
    (switches_[i++] ? api_.Enable : api_.Disable)(each);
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
  api_.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
  api_.Scissor(scissor_[0], scissor_[1], scissor_[2], scissor_[3]);
  api_.ColorMask(color_mask_[0] != 0, color_mask_[1] != 0, color_mask_[2] != 0,
                 color_mask_[3] != 0);
  if (polygon_mode_[0] != GL_FILL)
    api_.PolygonMode(GL_FRONT_AND_BACK, static_cast<GLenum>(polygon_mode_[0]));
}

}  // namespace halation::runtime::gl
