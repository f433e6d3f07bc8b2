#include "tests/support/judges.hpp"

#include <cstdlib>
#include <list>

#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "glsl/glslang_headers.hpp"
#include "loader/pack/migration/migration.hpp"
#include "runtime/gl/program.hpp"
#include "tests/metal/msl_as_cpp.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

constexpr int kTimeoutStatus = 128 + 24;  // This is how bash reports SIGXCPU.
constexpr auto kHlslRules =
    static_cast<EShMessages>(EShMsgReadHlsl | EShMsgSpvRules | EShMsgVulkanRules);

const std::string& code_of(const AnyProgram& program, Stage stage) {
  return (stage == Stage::Vertex ? program.vertex : program.fragment).code;
}

void start_glslang() {
  static const bool is_started = glslang::InitializeProcess();
  if (!is_started) throw std::runtime_error("glslang does not start");
}

// Stages that are parsed and linked together.
class GlslangProgram {
 public:
  explicit GlslangProgram(bool is_hlsl) : rules_(is_hlsl ? kHlslRules : EShMsgDefault) {
    start_glslang();
  }

  std::string add(const std::string& code, Stage stage) {
    glslang::TShader& shader =
        shaders_.emplace_back(stage == Stage::Vertex ? EShLangVertex : EShLangFragment);
    shader.setStrings(&texts_.emplace_back(code.c_str()), 1);
    if (rules_ == kHlslRules) {
      shader.setEntryPoint("main");
      shader.setAutoMapLocations(true);
      shader.setEnvInput(glslang::EShSourceHlsl, shader.getStage(), glslang::EShClientVulkan, 100);
      shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
      shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    }
    if (!shader.parse(GetDefaultResources(), 100, false, rules_))
      return first_error(shader.getInfoLog());
    program_.addShader(&shader);
    return {};
  }

  std::string link() { return program_.link(rules_) ? "" : first_error(program_.getInfoLog()); }

  std::string spirv() {
    std::vector<unsigned> words;
    program_.mapIO();
    glslang::SpvOptions options;
    options.disableOptimizer = false;  // HLSL's functions take textures in ways that need inlining.
    glslang::GlslangToSpv(*program_.getIntermediate(shaders_.front().getStage()), words, &options);
    return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
  }

 private:
  EShMessages rules_;
  std::list<const char*> texts_;
  std::list<glslang::TShader> shaders_;
  glslang::TProgram program_;
};

std::string run_vkd3d(const Sandbox& box, const std::string& code, Stage stage,
                      std::string_view output, int seconds) {
  box.write("in.hlsl", code);
  const CommandResult result = box.run(
      fmt::format("ulimit -c 0; ulimit -S -t {}; "
                  "\"$HALATION_VKD3D\" -x hlsl -b {} -p {}_5_0 -e main -o out in.hlsl; exit $?",
                  seconds, output, stage == Stage::Vertex ? "vs" : "ps"));
  return result.status == 0                ? ""
         : result.status == kTimeoutStatus ? std::string(kTimedOut)
                                           : first_error(result.err);
}

}  // namespace

std::string first_error(std::string_view log) {
  for (const std::string_view line : split(log, '\n')) {
    if (contains(fold_case(line), "error") || contains(line, ": E"))
      return std::string(line.substr(0, 300));
  }
  return "failed: " + std::string(log.substr(0, 300));
}

Result<std::string> glslang_preprocess(const std::string& text) {
  start_glslang();
  glslang::TShader shader(EShLangFragment);
  const char* start = text.c_str();
  shader.setStrings(&start, 1);
  shader.setPreamble(
      "#extension GL_GOOGLE_cpp_style_line_directive : require\n"
      "#define _HAS_ORIGINALASPECT_UNIFORMS\n#define _HAS_FRAMETIME_UNIFORMS\n"
      "#define _HAS_SENSOR_UNIFORMS\n#define _HAS_SWAPCOUNT_UNIFORM\n");
  glslang::TShader::ForbidIncluder includer;
  std::string output;
  if (shader.preprocess(GetDefaultResources(), 100, ENoProfile, false, false,
                        static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules), &output,
                        includer))
    return output;
  return error(Code::GlslError, "{}", first_error(shader.getInfoLog()));
}

targets::Borders borders_in_every_slot() {
  targets::Borders borders;
  for (std::uint32_t slot = 0; slot < limits::kBindings; ++slot)
    borders[slot] = {.is_linear = slot % 2 == 1};
  return borders;
}

std::string mesa_verdict(const GlDevice& device, const AnyProgram& program) {
  const runtime::gl::Api api = must(runtime::gl::Api::load(device));
  // ES code must also link once an old pack's migration has given it borders, here in every slot.
  std::vector<AnyProgram> variants{program};
  if (program.fragment.code.starts_with("#version 300 es")) {
    variants.emplace_back(program).fragment.code =
        loader::migration::glsl_with_borders(program.fragment, borders_in_every_slot());
  }
  for (const AnyProgram& variant : variants) {
    runtime::gl::Program linked(api, {variant, nullptr, {}});
    const Result<>& built = linked.finish();
    api.UseProgram(0);
    if (!built) return built.error().message;
  }
  return "";
}

std::string glslang_verdict(const AnyProgram& program, Language language) {
  GlslangProgram judged(language == Language::Hlsl);
  for (const Stage stage : kStages) {
    if (std::string complaint = judged.add(code_of(program, stage), stage); !complaint.empty())
      return complaint;
  }
  return language == Language::Hlsl ? "" : judged.link();
}

bool has_vkd3d() { return std::getenv("HALATION_VKD3D") != nullptr; }

std::string vkd3d_verdict(const AnyProgram& program, int seconds) {
  const Sandbox box;
  const std::string complaint =
      run_vkd3d(box, program.vertex.code, Stage::Vertex, "dxbc-tpf", seconds);
  return !complaint.empty()
             ? complaint
             : run_vkd3d(box, program.fragment.code, Stage::Fragment, "dxbc-tpf", seconds);
}

std::string clang_verdict(const AnyProgram& program) {
  // The warnings that are off are about style.
  const std::string clang = fmt::format(
      "{} -Wall -Wconditional-uninitialized -Wno-unused -Wno-self-assign "
      "-Wno-tautological-compare -Wno-missing-braces",
      kClangForMsl);
  static const Sandbox headers;
  static const int precompiled =
      headers
          .run(fmt::format("echo '#include \"{}\"' | {} -x c++-header - -o metal.pch",
                           source_path("tests/metal/library/metal_stdlib"), clang))
          .status;
  if (precompiled != 0)
    throw std::runtime_error("clang cannot read our Metal header: " + headers.read(".err"));
  const Sandbox box;
  box.write("both.cpp",
            fmt::format("namespace vertex_stage {{\n{}}}\nnamespace fragment_stage {{\n{}}}\n",
                        msl_as_cpp(program.vertex.code), msl_as_cpp(program.fragment.code)));
  const CommandResult result =
      box.run(fmt::format("{0} -fsyntax-only -include-pch ../{1}/metal.pch both.cpp", clang,
                          path::name(headers.path())));
  if (result.status != 0) return first_error(result.err);
  // No flag turns off the warning about a switch on a constant, which only repeats the author's
  // code.
  for (const std::string_view line : split(result.err, '\n')) {
    if (contains(line, "warning:") && !contains(line, "no case matching constant"))
      return std::string(line);
  }
  return "";
}

Result<std::string> compile_hlsl(const std::string& code, Stage stage) {
  if (has_vkd3d()) {
    const Sandbox box;
    const std::string complaint = run_vkd3d(box, code, stage, "spirv-binary", 20);
    return complaint.empty() ? Result(box.read("out")) : error(Code::GlslError, "{}", complaint);
  }
  GlslangProgram program(true);
  std::string complaint = program.add(code, stage);
  if (complaint.empty()) complaint = program.link();
  return complaint.empty() ? Result(program.spirv()) : error(Code::GlslError, "{}", complaint);
}

}  // namespace halation::test
