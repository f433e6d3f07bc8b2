#include "runtime/gl/painter.hpp"

#include <bit>

#include "core/errors.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime::gl {
namespace {

// kWrapModes is indexed by Wrap. kMinFilters is indexed by MipFilter, then by nearest or linear.
constexpr GLint kWrapModes[] = {GL_CLAMP_TO_BORDER, GL_CLAMP_TO_EDGE, GL_REPEAT,
                                GL_MIRRORED_REPEAT};
constexpr GLint kMinFilters[3][2] = {{GL_NEAREST, GL_LINEAR},
                                     {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
                                     {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};

}  // namespace

Painter::Painter(const Api& api) : api_(api) {
  api_.BindVertexArray(vertex_array_);
  api_.BindBuffer(GL_ARRAY_BUFFER, quads_);
  api_.BufferData(GL_ARRAY_BUFFER, sizeof kQuadVertices, kQuadVertices.data(), GL_STATIC_DRAW);
  for (const GLuint location : {0U, 1U}) {
    api_.EnableVertexAttribArray(location);
    api_.VertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 16,
                             std::bit_cast<const void*>(std::uintptr_t{location} * 8));
  }
}

GpuImage Painter::make_unchecked_image(const PlannedImage& wanted, const void* pixels) const {
  GpuImage made{{api_.GenTextures, api_.DeleteTextures},
                {api_.GenFramebuffers, api_.DeleteFramebuffers},
                wanted};
  const PixelFormat format = to_gl(wanted.format);
  api_.BindTexture(GL_TEXTURE_2D, made.texture);
  api_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(wanted.levels) - 1);
  api_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  api_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  api_.TexImage2D(GL_TEXTURE_2D, 0, format.internal, static_cast<GLsizei>(wanted.size.width),
                  static_cast<GLsizei>(wanted.size.height), 0, format.layout, format.type, pixels);
  make_mipmaps(made);
  attach(made.framebuffer, made.texture);
  return made;
}

Result<GpuImage> Painter::make_image(const PlannedImage& wanted, const void* pixels) const {
  GpuImage made = make_unchecked_image(wanted, pixels);
  // This also detects a failed allocation, without glGetError, which could consume the host's
  // errors.
  if (api_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    return error(Code::GpuError, "OpenGL cannot make an image of {}x{}", wanted.size.width,
                 wanted.size.height);
  }
  return made;
}

void Painter::attach(GLuint framebuffer, GLuint texture) const {
  api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  api_.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

void Painter::begin(const FramePlan& plan) const {
  api_.BindVertexArray(vertex_array_);
  api_.BindBuffer(GL_UNIFORM_BUFFER, uniforms_);
  // The buffer gets new storage each frame, so that the driver need not wait for the previous
  // frame.
  api_.BufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(plan.uniform_bytes.size()),
                  plan.uniform_bytes.data(), GL_STREAM_DRAW);
}

void Painter::clear(GLuint framebuffer, Format format, const Rect* scissor, bool is_opaque) const {
  api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  api_.set_switch(GL_SCISSOR_TEST, scissor != nullptr);
  if (scissor != nullptr) api_.set_scissor(*scissor);
  // The switch affects only sRGB images. Desktop drivers make windows sRGB without being asked,
  // so a window encodes only if the host says so.
  if (api_.has_srgb_switch) {
    api_.set_switch(GL_FRAMEBUFFER_SRGB,
                    framebuffer != 0 || api_.is_es || format == Format::R8G8B8A8_SRGB);
  }
  const std::array<GLfloat, 4> black{0, 0, 0, is_opaque ? 1.0F : 0.0F};
  switch (format == Format::Unspecified ? SampleType::Float : sample_type_of(format)) {
    case SampleType::Float: return api_.ClearBufferfv(GL_COLOR, 0, black.data());
    case SampleType::Int: return api_.ClearBufferiv(GL_COLOR, 0, std::array<GLint, 4>{}.data());
    case SampleType::Uint: return api_.ClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
  }
}

void Painter::make_mipmaps(const GpuImage& image) const {
  if (image.description.levels == 1) return;
  api_.BindTexture(GL_TEXTURE_2D, image.texture);
  api_.GenerateMipmap(GL_TEXTURE_2D);
}

Result<> Painter::copy_layer(GLuint texture, std::uint32_t layer, Rect part,
                             const GpuImage& image) const {
  const auto attach_layer = [&](GLuint name) {
    api_.FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, 0,
                                 static_cast<GLint>(layer));
  };
  // This turns GL_FRAMEBUFFER_SRGB on, so the blit decodes an sRGB texture as sampling would.
  clear(image.framebuffer, image.description.format);
  api_.BindFramebuffer(GL_READ_FRAMEBUFFER, layer_reader_);
  attach_layer(texture);
  const GLenum status = api_.CheckFramebufferStatus(GL_READ_FRAMEBUFFER);
  const auto width = static_cast<GLint>(part.size.width);
  const auto height = static_cast<GLint>(part.size.height);
  if (status == GL_FRAMEBUFFER_COMPLETE) {
    api_.BlitFramebuffer(part.x, part.y, part.x + width, part.y + height, 0, 0, width, height,
                         GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  // An attachment would keep the host's texture alive after the host deletes it.
  attach_layer(0);
  api_.BindFramebuffer(GL_READ_FRAMEBUFFER, image.framebuffer);
  if (status == GL_FRAMEBUFFER_COMPLETE) return {};
  return error(Code::BadArgument,
               "OpenGL cannot read layer {} of the input (framebuffer status {:#x})", layer,
               status);
}

// Frames seldom read, so the StateGuard does not save the state for packing.
Result<Image> Painter::read(const GpuImage& image) const {
  if (api_.ReadPixels == nullptr) return error(Code::Unsupported, "OpenGL has no glReadPixels");
  const Size size = image.description.size;
  Image pixels{size, std::vector<std::uint8_t>(std::size_t{4} * size.width * size.height)};
  std::pair<GLenum, GLint> packing[] = {{GL_PACK_ALIGNMENT, 4},
                                        {GL_PACK_ROW_LENGTH, 0},
                                        {GL_PACK_SKIP_PIXELS, 0},
                                        {GL_PACK_SKIP_ROWS, 0}};
  const auto swap_packing = [&] {
    for (auto& [name, value] : packing)
      api_.PixelStorei(name, std::exchange(value, api_.integer(name)));
  };
  const auto buffer = static_cast<GLuint>(api_.integer(GL_PIXEL_PACK_BUFFER_BINDING));
  swap_packing();
  api_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  api_.BindFramebuffer(GL_FRAMEBUFFER, image.framebuffer);
  api_.ReadPixels(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height),
                  GL_RGBA, GL_UNSIGNED_BYTE, pixels.pixels.data());
  api_.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  swap_packing();
  return pixels;
}

void Painter::bind_input(const TextureInput& input, GLuint texture) {
  api_.ActiveTexture(GL_TEXTURE0 + input.slot);
  api_.BindTexture(GL_TEXTURE_2D, texture);
  api_.BindSampler(input.slot, sampler_for(input.sampler));
}

void Painter::draw(const Step& step, GLuint program) const {
  api_.UseProgram(program);
  for (const UniformRange& range : {step.uniforms, step.push_constants}) {
    if (range.size > 0)
      api_.BindBufferRange(GL_UNIFORM_BUFFER, range.slot, uniforms_, range.offset, range.size);
  }
  api_.set_viewport(step.viewport);
  if (step.masks_alpha) api_.set_color_mask(true, true, true, false);
  api_.DrawArrays(GL_TRIANGLE_STRIP, step.quad == Quad::Unit ? 0 : 4, 4);
  if (step.masks_alpha) api_.set_color_mask(true, true, true, true);
}

GLuint Painter::sampler_for(Sampler wanted) {
  Object& sampler = samplers_[number_of(wanted)];
  if (sampler != 0) return sampler;
  sampler = Object(api_.GenSamplers, api_.DeleteSamplers);
  api_.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, wanted.linear ? GL_LINEAR : GL_NEAREST);
  api_.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                         kMinFilters[static_cast<std::size_t>(wanted.mip)][wanted.linear ? 1 : 0]);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    api_.SamplerParameteri(sampler, axis, kWrapModes[static_cast<std::size_t>(wanted.wrap)]);
  return sampler;
}

}  // namespace halation::runtime::gl
