// Drivers that are smaller, stricter or stranger than Mesa's.
#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "runtime/gl/api.hpp"
#include "tests/support/faulty_vulkan.hpp"
#include "tests/support/small_devices.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

const Frame kFrame{.input_size = {2, 2}, .output_size = {4, 4}};

Result<Chain> prepared(const TestStage& stage, const Shader& shader, const auto& device) {
  const AnyTarget target = stage.host() == Host::Gles ? Glsl{300, true} : stage.gpu->target();
  const Context context = stage.cached_context();
  ASSIGN_OR_RETURN(
      Chain chain,
      Chain::create(context, share(must(context.load(stage.write_preset({shader}), target))),
                    device));
  RETURN_IF_FAILED(chain.prepare_all());
  return chain;
}

// `uv` is not read, so the list takes all of the locations.
Shader with_varyings(int count) {
  return {.main = fmt::format("FragColor = list[int(gl_FragCoord.x) + {}] / 255.0;", count - 4),
          .declarations = fmt::format("layout(location = 1) in vec4 list[{}];", count),
          .vertex_declarations = fmt::format("layout(location = 1) out vec4 list[{}];", count),
          .vertex_main = "for (int i = 0; i < list.length(); ++i) list[i] = vec4(i);"};
}

TEST_CASE("Each count of varyings draws, or is refused in the limit's name", "[chains]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  const headless::Handles& handles = stage.gpu->handles();
  int refusals = 0;
  for (const int count : {15, 30, 31, 32, 33, 60}) {
    INFO(count);
    stage.gpu->wait();
    auto chain = stage.host() == Host::Vulkan
                     ? prepared(stage, with_varyings(count), handles.vulkan)
                     : prepared(stage, with_varyings(count), handles.gl);
    if (!chain) {
      CHECK(count > 15);
      CHECK(chain.error().code == "limit");
      CHECK(contains(chain.error().message, "varying components"));
      ++refusals;
      continue;
    }
    stage.chain = *std::move(chain);
    stage.draw(gradient({1, 1}));
    CHECK(pixel(stage.picture(), 3, 0)[0] == count - 1);
  }
  CHECK(refusals > 0);
}

TEST_CASE("The smallest Vulkan device refuses what it lacks, by name", "[chains]") {
  const TestStage stage(Host::Vulkan);
  const VulkanDevice device = smallest_vulkan(stage.gpu->handles().vulkan);
  const std::pair<Shader, const char*> cases[] = {
      {with_varyings(16),
       "needs 68 varying components, and the device's maxVertexOutputComponents is 64"},
      {{.main = "FragColor.x = float(double(uv.x) * 1.5lf);"}, "shaderFloat64"},
      {{.main = "FragColor = textureGatherOffset(Source, uv, ivec2(uv));"},
       "shaderImageGatherExtended"},
      {{.main = "sparseTexelFetchARB(Source, ivec2(0), 0, FragColor);",
        .header = "#extension GL_ARB_sparse_texture2 : require"},
       "shaderResourceResidency"},
      {{.main = "FragColor.x = float(float16_t(uv.x) * 3.0hf);",
        .header = "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require"},
       "Float16"}};
  for (const auto& [shader, name] : cases) {
    const Diagnostic error = refusal(prepared(stage, shader, device));
    INFO(to_string(error));
    CHECK(contains(error.message, name));
    CHECK(error.location.file == stage.path("0.slang"));
  }
  CHECK(prepared(stage, with_varyings(15), device));
}

TEST_CASE("The smallest ES context refuses what it lacks, by name", "[chains]") {
  const TestStage stage(Host::Gles);
  const GlDevice device = smallest_gles(stage.gpu->handles().gl);
  CHECK(contains(refusal(prepared(stage, with_varyings(16), device)).message,
                 "GL_MAX_FRAGMENT_INPUT_COMPONENTS is 60"));
  CHECK(prepared(stage, with_varyings(15), device));
}

TEST_CASE("A Vulkan driver that gives no pipeline has refused the shader", "[chains]") {
  const TestStage stage(Host::Vulkan);
  FaultyVulkan faults(stage.gpu->handles().vulkan);
  faults.pipelines_to_refuse = INT_MAX;
  CHECK(refusal(prepared(stage, {}, faults.device)).code == "driver-refused");
  CHECK(faults.objects == 0);
}

TEST_CASE("A pipeline cache that the driver refuses is replaced", "[chains]") {
  const TestStage stage(Host::Vulkan);
  FaultyVulkan faults(stage.gpu->handles().vulkan);
  must(prepared(stage, {}, faults.device));
  const std::size_t first = faults.cache_bytes.exchange(0);
  faults.refuses_cache_data = true;
  must(prepared(stage, {}, faults.device));
  CHECK(faults.cache_bytes.exchange(0) == first);
  faults.refuses_cache_data = false;
  must(prepared(stage, {}, faults.device));
  CHECK(faults.cache_bytes == 2 * first);
}

// Returns a device whose functions are those of `replacements`, or else the real ones.
GlDevice replacing(const GlDevice& real, std::map<std::string, void*> replacements) {
  return {[real, replacements = std::move(replacements)](const char* name) {
    return replacements.contains(name) ? replacements.at(name) : real.get_proc_address(name);
  }};
}

runtime::gl::Api real_gl;

TEST_CASE("A GL driver's reason is passed on, whatever its words", "[chains]") {
  const TestStage stage(Host::Gles);
  real_gl = must(runtime::gl::Api::load(stage.gpu->handles().gl));
  const PFNGLLINKPROGRAMPROC link = [](GLuint /*program*/) {};
  const PFNGLGETPROGRAMINFOLOGPROC log = [](GLuint, GLsizei size, GLsizei*, GLchar* text) {
    std::strncpy(text, "Could not pack varying\nhal_varying00\n", static_cast<std::size_t>(size));
  };
  const Diagnostic error = refusal(prepared(
      stage, {},
      replacing(stage.gpu->handles().gl, {{"glLinkProgram", reinterpret_cast<void*>(link)},
                                          {"glGetProgramInfoLog", reinterpret_cast<void*>(log)}})));
  CHECK(error.code == "driver-refused");
  CHECK(contains(error.message, "Could not pack varying hal_varying00"));
}

TEST_CASE("A GL output that cannot be drawn to is an error, and leaves none behind", "[chains]") {
  TestStage stage(GENERATE(Host::Gl, Host::Gles));
  const runtime::gl::Api api = must(runtime::gl::Api::load(stage.gpu->handles().gl));
  stage.render({{}}, "", gradient({2, 2}));
  const runtime::gl::Object empty(api.GenTextures, api.DeleteTextures);
  const runtime::gl::Object cube(api.GenTextures, api.DeleteTextures);
  const runtime::gl::Object incomplete(api.GenFramebuffers, api.DeleteFramebuffers);
  api.BindTexture(GL_TEXTURE_2D, empty);
  api.BindTexture(GL_TEXTURE_CUBE_MAP, cube);
  api.BindFramebuffer(GL_DRAW_FRAMEBUFFER, incomplete);
  for (const GlTargets& output : {GlTargets{.output_texture = empty},
                                  {.output_texture = cube},
                                  {.output_texture = 9999},
                                  {.output_framebuffer = incomplete},
                                  {.output_framebuffer = 9999}}) {
    const Result<> drawn = stage.gpu->submit([&](const headless::Targets& targets) {
      return stage.chain->draw(
          kFrame, {targets.gl.input_texture, output.output_framebuffer, output.output_texture});
    });
    CHECK(refusal(drawn).code == "bad-argument");
    CHECK(api.GetError() == GL_NO_ERROR);
    CHECK(api.integer(GL_DRAW_FRAMEBUFFER_BINDING) == static_cast<GLint>(incomplete));
  }
  api.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  stage.forgive("incomplete");
  stage.forgive("glFramebufferTexture2D");
  stage.draw(gradient({4, 4}));
  CHECK(stage.picture() == gradient({4, 4}));
}

TEST_CASE("A current GL program that is flagged for deletion stays current", "[chains]") {
  TestStage stage(Host::Gl);
  const runtime::gl::Api api = must(runtime::gl::Api::load(stage.gpu->handles().gl));
  stage.render({{}}, "", gradient({2, 2}));
  const GLuint program = api.CreateProgram();
  const GLuint shader = api.CreateShader(GL_VERTEX_SHADER);
  const char* text = "#version 150\nvoid main() { gl_Position = vec4(0); }";
  api.ShaderSource(shader, 1, &text, nullptr);
  api.CompileShader(shader);
  api.AttachShader(program, shader);
  api.DeleteShader(shader);
  api.LinkProgram(program);
  api.UseProgram(program);
  api.DeleteProgram(program);
  CHECK(contains(refusal(stage.gpu->draw(*stage.chain, kFrame)).message, "flagged for deletion"));
  CHECK(api.integer(GL_CURRENT_PROGRAM) == static_cast<GLint>(program));
  CHECK(api.GetError() == GL_NO_ERROR);
  api.UseProgram(0);
  CHECK(stage.gpu->draw(*stage.chain, kFrame));
}

// Holds each draw's program, and whether its texture's width is a power of two.
std::set<std::pair<GLint, bool>> gl_draws;

TEST_CASE("A prepared GL chain has drawn with textures like its first frame's", "[chains]") {
  TestStage stage(Host::Gl);
  real_gl = must(runtime::gl::Api::load(stage.gpu->handles().gl));
  const PFNGLDRAWARRAYSPROC draw = [](GLenum mode, GLint first, GLsizei count) {
    GLint width = 0;
    real_gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    gl_draws.emplace(real_gl.integer(GL_CURRENT_PROGRAM),
                     std::has_single_bit(static_cast<unsigned>(width)));
    real_gl.DrawArrays(mode, first, count);
  };
  gl_draws.clear();
  stage.chain = must(prepared(
      stage, {},
      replacing(stage.gpu->handles().gl, {{"glDrawArrays", reinterpret_cast<void*>(draw)}})));
  const auto warmed = std::exchange(gl_draws, {});
  stage.draw(gradient(GENERATE(Size{256, 224}, Size{320, 240})));
  CHECK_FALSE(gl_draws.empty());
  CHECK(std::ranges::includes(warmed, gl_draws));
}

// Notes 'r' for each call that reads state, and 'w' for each that changes it.
std::string gl_calls;

template <auto Member, char Mark, class Return, class... Arguments>
void* noting(Return (* /*type*/)(Arguments...)) {
  return reinterpret_cast<void*>(+[](Arguments... arguments) {
    gl_calls += Mark;
    return (real_gl.*Member)(arguments...);
  });
}

TEST_CASE("A steady GL frame reads all state before it changes any", "[chains]") {
  TestStage stage(Host::Gl);
  real_gl = must(runtime::gl::Api::load(stage.gpu->handles().gl));
#define NOTE(name, mark) {"gl" #name, noting<&runtime::gl::Api::name, mark>(real_gl.name)}
  const GlDevice device =
      replacing(stage.gpu->handles().gl,
                {NOTE(GetIntegerv, 'r'), NOTE(GetIntegeri_v, 'r'), NOTE(GetInteger64i_v, 'r'),
                 NOTE(IsEnabled, 'r'), NOTE(GetProgramiv, 'r'), NOTE(IsTexture, 'r'),
                 NOTE(CheckFramebufferStatus, 'r'), NOTE(GetTextureLevelParameteriv, 'r'),
                 NOTE(ActiveTexture, 'w'), NOTE(Enable, 'w'), NOTE(Disable, 'w'),
                 NOTE(PixelStorei, 'w'), NOTE(ColorMask, 'w'), NOTE(BindBuffer, 'w'),
                 NOTE(BindFramebuffer, 'w'), NOTE(BindTexture, 'w'), NOTE(UseProgram, 'w')});
#undef NOTE
  stage.chain = must(prepared(stage, {}, device));
  stage.draw(gradient({2, 2}));
  gl_calls.clear();
  stage.draw(gradient({2, 2}));
  CHECK(gl_calls.starts_with('r'));
  CHECK(gl_calls.ends_with('w'));
  CHECK(std::ranges::is_sorted(gl_calls));
}

}  // namespace
}  // namespace halation::test
