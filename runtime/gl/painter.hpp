// Carries out single steps of a plan. Call it only while a StateGuard is in place.
#pragma once

#include "runtime/device/samplers.hpp"
#include "runtime/gl/api.hpp"

namespace halation::runtime::gl {

struct GpuImage {
  Object texture;
  Object framebuffer;
  PlannedImage description;

  void hand_to(const Api& api) {
    texture.hand_to(api.DeleteTextures);
    framebuffer.hand_to(api.DeleteFramebuffers);
  }
};

class Painter {
 public:
  explicit Painter(const Api& api);

  /// Makes an image, which holds `pixels` if they are given.
  Result<GpuImage> make_image(const PlannedImage& wanted, const void* pixels = nullptr) const;
  /// Does the same without waiting for the driver to say that it can draw to the image.
  GpuImage make_unchecked_image(const PlannedImage& wanted, const void* pixels = nullptr) const;
  void attach(GLuint framebuffer, GLuint texture) const;

  /// Readies the quads and the uniforms for the draws of `plan`.
  void begin(const FramePlan& plan) const;
  /// Binds a framebuffer, and clears it. With a `scissor`, this and the draws keep inside that.
  void clear(GLuint framebuffer, Format format, const Rect* scissor = nullptr,
             bool is_opaque = false) const;
  void make_mipmaps(const GpuImage& image) const;
  /// Fills `image` with a part of one layer of an array texture.
  Result<> copy_layer(GLuint texture, std::uint32_t layer, Rect part, const GpuImage& image) const;
  /// Waits for the pixels of an 8-bit image.
  Result<Image> read(const GpuImage& image) const;
  void bind_input(const TextureInput& input, GLuint texture);
  void draw(const Step& step, GLuint program) const;

 private:
  GLuint sampler_for(Sampler wanted);

  const Api& api_;
  Object vertex_array_{api_.GenVertexArrays, api_.DeleteVertexArrays};
  Object quads_{api_.GenBuffers, api_.DeleteBuffers};
  Object uniforms_{api_.GenBuffers, api_.DeleteBuffers};
  Object layer_reader_{api_.GenFramebuffers, api_.DeleteFramebuffers};
  std::array<Object, kSamplerCount> samplers_;
};

}  // namespace halation::runtime::gl
