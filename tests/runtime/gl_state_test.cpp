// The less common state of a GL host, and drivers that refuse to say it.
#include <map>

#include "runtime/gl/api.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

using runtime::gl::Api;
using runtime::gl::Object;

const Frame kFrame{.input_size = {4, 4}, .output_size = {4, 4}};

// The mock drivers below pass their calls on to this.
Api real_gl;

struct GlStage : TestStage {
  explicit GlStage(Host host) : TestStage(host) {
    real_gl = must(Api::load(gpu->handles().gl));
    must(gpu->set_input(gradient({4, 4}, 128)));
  }

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(gpu->handles().gl.get_proc_address(name));
  }

  void use_driver(const std::map<std::string, void*>& replacements) {
    const GlDevice device{[&](const char* name) {
      return replacements.contains(name) ? replacements.at(name) : find<void*>(name);
    }};
    chain =
        must(Chain::create(uncached_context(), share(must(load({{}}, "", gpu->target()))), device));
  }

  // Reading the picture fails if a GL error was left behind.
  bool draws_the_input() {
    must(gpu->draw(chain.value(), kFrame));
    return picture() == gradient({4, 4}, 128);
  }
};

TEST_CASE("An sRGB output texture encodes on OpenGL as it does on ES", "[chains][gl32]") {
  GlStage stage(GENERATE(Host::Gl, Host::Gles));
  stage.use({{}});
  must(stage.gpu->submit([&](headless::Targets targets) {
    real_gl.BindTexture(GL_TEXTURE_2D, targets.gl.output_texture);
    real_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       nullptr);
    if (GENERATE(false, true)) targets.gl.output_texture = 0;
    return stage.chain.value().draw(kFrame, targets.gl);
  }));
  // sRGB encodes 10 as 56, and 128 as 188.
  CHECK(is_near(pixel(stage.picture(), 0, 0), {56, 56, 188, 255}));
}

TEST_CASE("The host's clip control does not turn the picture over", "[chains]") {
  GlStage stage(GENERATE(Host::Gl, Host::Gles));
  SKIP_IF(real_gl.ClipControl == nullptr, "the driver has no clip control");
  real_gl.ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
  stage.use({{}});
  CHECK(stage.draws_the_input());
  CHECK(real_gl.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT);
  CHECK(real_gl.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE);
}

TEST_CASE("An ES host that has turned sRGB writes off does not darken an sRGB pass", "[chains]") {
  GlStage stage(Host::Gles);
  SKIP_IF(!real_gl.has_extension("GL_EXT_sRGB_write_control"), "sRGB writes cannot be turned off");
  real_gl.Disable(GL_FRAMEBUFFER_SRGB);
  const Image picture = stage.render({{}, {}}, "scale_type0 = source\nsrgb_framebuffer0 = true",
                                     gradient({4, 4}, 128));
  CHECK(is_near(pixel(picture, 0, 0), {10, 10, 128, 255}));
  CHECK(real_gl.IsEnabled(GL_FRAMEBUFFER_SRGB) == GL_FALSE);
}

TEST_CASE("The blending and masks of the host's other draw buffers stay", "[chains]") {
  GlStage stage(Host::Gl);
  real_gl.Enable(GL_BLEND);
  real_gl.Disablei(GL_BLEND, 2);
  stage.find<PFNGLBLENDFUNCPROC>("glBlendFunc")(GL_ZERO, GL_ZERO);
  real_gl.ColorMaski(1, GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
  stage.use({{}});
  CHECK(stage.draws_the_input());
  for (const GLuint buffer : {0U, 1U, 2U}) {
    CHECK(stage.find<PFNGLISENABLEDIPROC>("glIsEnabledi")(GL_BLEND, buffer) ==
          (buffer == 2 ? GL_FALSE : GL_TRUE));
  }
  std::array<GLint, 4> mask{};
  real_gl.GetIntegeri_v(GL_COLOR_WRITEMASK, 1, mask.data());
  CHECK(mask == std::array{0, 1, 0, 1});
}

TEST_CASE("The host's transform feedback is paused for a frame", "[chains]") {
  GlStage stage(Host::Gl);
  SKIP_IF(!real_gl.is_at_least(40, 30), "the driver cannot pause transform feedback");
  const GLuint program = real_gl.CreateProgram();
  const GLuint shader = real_gl.CreateShader(GL_VERTEX_SHADER);
  const char* text = "#version 150\nvoid main() { gl_Position = vec4(0); }";
  const char* captured = "gl_Position";
  real_gl.ShaderSource(shader, 1, &text, nullptr);
  real_gl.CompileShader(shader);
  real_gl.AttachShader(program, shader);
  stage.find<PFNGLTRANSFORMFEEDBACKVARYINGSPROC>("glTransformFeedbackVaryings")(
      program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  real_gl.LinkProgram(program);
  real_gl.UseProgram(program);
  const Object buffer(real_gl.GenBuffers, real_gl.DeleteBuffers);
  real_gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  real_gl.BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 256, nullptr, GL_STREAM_READ);
  stage.find<PFNGLBEGINTRANSFORMFEEDBACKPROC>("glBeginTransformFeedback")(GL_POINTS);
  stage.use({{}});
  CHECK(stage.draws_the_input());
  CHECK(real_gl.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) == GL_TRUE);
  CHECK(real_gl.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == GL_FALSE);
  stage.find<PFNGLENDTRANSFORMFEEDBACKPROC>("glEndTransformFeedback")();
}

// The mock of a compatibility context keeps this switch, which a core context lacks.
constexpr GLenum kAlphaTest = 0x0BC0;
bool tests_alpha = false;
int draws_with_alpha_test = 0;

TEST_CASE("A compatibility context's alpha test is off while a chain draws", "[chains]") {
  GlStage stage(Host::Gl);
  constexpr GLenum kPolygonStipple = 0x0B42;
  const PFNGLGETINTEGERVPROC get = [](GLenum name, GLint* out) {
    real_gl.GetIntegerv(name, out);
    if (name == GL_CONTEXT_PROFILE_MASK) *out = GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
  };
  const PFNGLISENABLEDPROC is_enabled = [](GLenum name) -> GLboolean {
    if (name == kAlphaTest) return tests_alpha ? GL_TRUE : GL_FALSE;
    return name == kPolygonStipple ? GL_FALSE : real_gl.IsEnabled(name);
  };
  const PFNGLENABLEPROC enable = [](GLenum name) {
    if (name == kAlphaTest) tests_alpha = true;
    if (name != kAlphaTest) real_gl.Enable(name);
  };
  const PFNGLDISABLEPROC disable = [](GLenum name) {
    if (name == kAlphaTest) tests_alpha = false;
    if (name != kAlphaTest && name != kPolygonStipple) real_gl.Disable(name);
  };
  const PFNGLDRAWARRAYSPROC draw = [](GLenum mode, GLint first, GLsizei count) {
    draws_with_alpha_test += tests_alpha ? 1 : 0;
    real_gl.DrawArrays(mode, first, count);
  };
  tests_alpha = true;
  stage.use_driver({{"glGetIntegerv", reinterpret_cast<void*>(get)},
                    {"glIsEnabled", reinterpret_cast<void*>(is_enabled)},
                    {"glEnable", reinterpret_cast<void*>(enable)},
                    {"glDisable", reinterpret_cast<void*>(disable)},
                    {"glDrawArrays", reinterpret_cast<void*>(draw)}});
  CHECK(stage.draws_the_input());
  CHECK(draws_with_alpha_test == 0);
  CHECK(tests_alpha);
}

TEST_CASE("A driver may refuse to say its polygon mode and its samplers by unit", "[chains]") {
  GlStage stage(Host::Gl);
  // No query has the name 0, so the real driver raises GL_INVALID_ENUM.
  const PFNGLGETINTEGERVPROC get = [](GLenum name, GLint* out) {
    real_gl.GetIntegerv(name == GL_POLYGON_MODE ? 0 : name, out);
  };
  const PFNGLGETINTEGERI_VPROC get_indexed = [](GLenum name, GLuint index, GLint* out) {
    real_gl.GetIntegeri_v(name == GL_SAMPLER_BINDING ? 0 : name, index, out);
  };
  const Object sampler(real_gl.GenSamplers, real_gl.DeleteSamplers);
  real_gl.BindSampler(0, sampler);
  stage.use_driver({{"glGetIntegerv", reinterpret_cast<void*>(get)},
                    {"glGetIntegeri_v", reinterpret_cast<void*>(get_indexed)}});
  stage.forgive("GL_INVALID_ENUM");
  CHECK(stage.draws_the_input());
  CHECK(real_gl.integer(GL_SAMPLER_BINDING) == static_cast<GLint>(sampler));
}

int framebuffer_checks = 0;

TEST_CASE("On WebGL, only a new output is checked for completeness", "[chains]") {
  GlStage stage(Host::Gles);
  const PFNGLGETSTRINGPROC get_string = [](GLenum name) {
    return name == GL_RENDERER ? reinterpret_cast<const GLubyte*>("WebGL 2")
                               : real_gl.GetString(name);
  };
  const PFNGLCHECKFRAMEBUFFERSTATUSPROC check = [](GLenum target) {
    ++framebuffer_checks;
    return real_gl.CheckFramebufferStatus(target);
  };
  stage.use_driver({{"glGetString", reinterpret_cast<void*>(get_string)},
                    {"glCheckFramebufferStatus", reinterpret_cast<void*>(check)}});
  CHECK(stage.draws_the_input());
  framebuffer_checks = 0;
  stage.set_output({4, 4});
  CHECK(stage.draws_the_input());
  CHECK(framebuffer_checks == 0);
  stage.set_output({8, 8});
  stage.draw(gradient({4, 4}));
  CHECK(framebuffer_checks == 1);
}

TEST_CASE("ES without float targets refuses a float pass, and names the extension", "[chains]") {
  GlStage stage(Host::Gles);
  const PFNGLGETSTRINGPROC get_string = [](GLenum name) {
    return name == GL_VERSION ? reinterpret_cast<const GLubyte*>("OpenGL ES 3.0")
                              : real_gl.GetString(name);
  };
  const PFNGLGETSTRINGIPROC get_extension = [](GLenum /*name*/, GLuint /*index*/) {
    return reinterpret_cast<const GLubyte*>("GL_OES_nothing");
  };
  const GlDevice device{[&](const char* text) {
    const std::string_view name = text;
    if (name == "glGetString") return reinterpret_cast<void*>(get_string);
    return name == "glGetStringi" ? reinterpret_cast<void*>(get_extension)
                                  : stage.find<void*>(text);
  }};
  const Compiled compiled = must(
      stage.load({{}, {}}, "scale_type0 = source\nfloat_framebuffer0 = true", Glsl{300, true}));
  Chain chain = must(Chain::create(uncached_context(), share(compiled), device));
  const Diagnostic failure = refusal(stage.gpu->draw(chain, kFrame));
  CHECK(failure.code == "unsupported");
  CHECK(failure.pass == 0);
  CHECK(contains(failure.message, "EXT_color_buffer_float"));
}

}  // namespace
}  // namespace halation::test
