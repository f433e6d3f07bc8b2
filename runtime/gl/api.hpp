// The host's OpenGL or OpenGL ES context: its functions, and what it can do.
#pragma once

#define GL_GLEXT_PROTOTYPES  // Only the prototypes' types are used. Nothing links to them.
#include <GL/glcorearb.h>

#include <utility>

#include "halation/chain.hpp"

// clang-format off
#define HALATION_GL_FUNCTIONS(X) \
  X(ActiveTexture) X(AttachShader) X(BeginQuery) X(BindAttribLocation) X(BindBuffer) \
  X(BindBufferBase) X(BindBufferRange) X(BindFramebuffer) X(BindSampler) X(BindTexture) \
  X(BindVertexArray) X(BufferData) X(CheckFramebufferStatus) X(ClearBufferfv) X(ClearBufferiv) \
  X(ClearBufferuiv) X(ColorMask) X(CompileShader) X(CreateProgram) X(CreateShader) \
  X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) X(DeleteQueries) X(DeleteSamplers) \
  X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) X(Disable) X(DrawArrays) X(Enable) \
  X(EnableVertexAttribArray) X(EndQuery) X(FramebufferTexture2D) X(GenBuffers) \
  X(GenFramebuffers) X(GenQueries) X(GenSamplers) X(GenTextures) X(GenVertexArrays) \
  X(GenerateMipmap) X(GetInteger64i_v) X(GetIntegeri_v) X(GetIntegerv) X(GetProgramInfoLog) \
  X(GetProgramiv) X(GetQueryObjectuiv) X(GetShaderInfoLog) X(GetString) X(GetStringi) \
  X(GetUniformBlockIndex) X(GetUniformLocation) X(IsEnabled) X(LinkProgram) X(PixelStorei) \
  X(SamplerParameteri) X(Scissor) X(ShaderSource) X(TexImage2D) X(TexParameteri) X(Uniform1i) \
  X(UniformBlockBinding) X(UseProgram) X(VertexAttribPointer) X(Viewport) X(GetError) \
  X(GetShaderiv) X(IsFramebuffer) X(IsTexture) X(Flush) X(BlitFramebuffer) \
  X(FramebufferTextureLayer) X(GetTexParameteriv)
// clang-format on

// clang-format off
#define HALATION_GL_OPTIONAL_FUNCTIONS(X) \
  X(GetProgramBinary) X(ProgramBinary) X(ProgramParameteri) X(PolygonMode) \
  X(CheckNamedFramebufferStatus) X(GetTextureLevelParameteriv) X(GetTextureParameteriv) \
  X(GetTexLevelParameteriv) X(ClipControl) X(PauseTransformFeedback) X(ResumeTransformFeedback) \
  X(Enablei) X(Disablei) X(ColorMaski) X(QueryCounter) X(GetQueryObjectui64v) X(GetQueryiv) \
  X(ReadPixels)
// clang-format on

namespace halation::runtime::gl {

struct Api {
  static Result<Api> load(const GlDevice& host);

  GLint integer(GLenum name) const;
  bool has_extension(std::string_view name) const;
  /// Returns whether the context has at least the version given for its kind. 41 means 4.1.
  bool is_at_least(int desktop_version, int es_version) const {
    return version >= (is_es ? es_version : desktop_version);
  }
  /// Returns whether objects can be queried without binding them, as in OpenGL 4.5.
  bool has_direct_access() const { return !is_es && version >= 45; }
  /// Returns the highest GLSL that the context takes.
  AnyTarget highest_target() const;
  bool takes(AnyTarget target) const;
  DeviceTraits traits() const;

  // Where each draw buffer has its own blending and mask, these two set only the first buffer's,
  // since no chain saves the others'.
  void set_switch(GLenum name, bool is_on) const;
  void set_color_mask(bool red, bool green, bool blue, bool alpha) const;

  void set_viewport(Rect rect) const;
  void set_scissor(Rect rect) const;

  bool is_es = false;
  int version = 0;
  bool compiles_in_parallel = false;
  bool has_border_clamp = true;
  bool is_webgl = false;
  bool has_timers = false;  ///< QueryCounter is null unless the context has timestamps too.
  bool has_query_buffers = false;
  bool is_compatibility_profile = false;
  bool has_srgb_switch = false;       ///< Without GL_FRAMEBUFFER_SRGB, sRGB images always encode.
  bool has_indexed_bindings = false;  ///< A texture unit can be read without making it active.

  // An optional function that sets state is null unless the context has that state, and can say it.
#define HALATION_DECLARE(name) decltype(&gl##name) name = nullptr;
  HALATION_GL_FUNCTIONS(HALATION_DECLARE)
  HALATION_GL_OPTIONAL_FUNCTIONS(HALATION_DECLARE)
  // These three are null unless the host has turned on debugging.
  HALATION_DECLARE(ObjectLabel)
  HALATION_DECLARE(PushDebugGroup)
  HALATION_DECLARE(PopDebugGroup)
#undef HALATION_DECLARE
};

/// Owns one name from a glGen... function. `destroy` is a member of an Api that outlives it, so
/// emptying that Api abandons the name.
class Object {
 public:
  Object() = default;
  Object(PFNGLGENTEXTURESPROC generate, const PFNGLDELETETEXTURESPROC& destroy)
      : destroy_(&destroy) {
    generate(1, &name_);
  }
  Object(PFNGLGENTEXTURESPROC, PFNGLDELETETEXTURESPROC&&) = delete;
  Object(Object&& other) noexcept { *this = std::move(other); }
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Object() {
    if (name_ != 0 && *destroy_ != nullptr) (*destroy_)(1, &name_);
  }

  operator GLuint() const { return name_; }
  void hand_to(const PFNGLDELETETEXTURESPROC& destroy) { destroy_ = &destroy; }

 private:
  GLuint name_ = 0;
  const PFNGLDELETETEXTURESPROC* destroy_ = nullptr;
};

struct PixelFormat {
  GLint internal;
  GLenum layout;
  GLenum type;
};

PixelFormat to_gl(Format format);

}  // namespace halation::runtime::gl
