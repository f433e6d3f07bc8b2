#include "reflect/glsl/compiler.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "reflect/glsl/preprocessor.hpp"

namespace halation::glsl {
namespace {

constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
constexpr int kDefaultVersion = 100;

// glslang counts its users. Ours lasts as long as the library, so that later loads start at once.
struct Process {
  Process() { glslang::InitializeProcess(); }
  ~Process() { glslang::FinalizeProcess(); }
};

EShLanguage language_of(Stage stage) {
  static const Process process;
  return stage == Stage::Vertex ? EShLangVertex : EShLangFragment;
}

// glslang keeps pointers to the strings that it is given.
class Shader {
 public:
  Shader(const std::string& text, Stage stage)
      : shader_(language_of(stage)), text_(text.data()), length_(static_cast<int>(text.size())) {
    shader_.setStringsWithLengths(&text_, &length_, 1);
    shader_.setPreamble(preamble_.c_str());
    shader_.setEnvInput(glslang::EShSourceGlsl, shader_.getStage(), glslang::EShClientVulkan,
                        kDefaultVersion);
    shader_.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader_.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  }

  glslang::TShader* get() { return &shader_; }
  glslang::TShader* operator->() { return &shader_; }

 private:
  glslang::TShader shader_;
  const char* text_;
  int length_;
  std::string preamble_ = std::string("#extension GL_GOOGLE_cpp_style_line_directive : require\n")
                              .append(kRetroArchMacros);
};

// The log's lines look like "ERROR: 0:12: 'name' : what is wrong".
Diagnostic first_error(std::string_view log) {
  for (Lines lines(log); lines.next();) {
    std::string_view text = lines.text();
    if (!consume(text, "ERROR: ")) continue;
    int line = 0;
    std::string_view located = text;
    if (consume_integer(located) && consume(located, ":")) {
      line = static_cast<int>(consume_integer(located).value_or(0));
      if (consume(located, ": ")) text = located;
    }
    consume(text, "'' :");
    Diagnostic diagnostic = error("glsl-error", "{}", trim(text));
    replace_all(diagnostic.message, "' : ", "': ");
    diagnostic.location.line = line;
    return diagnostic;
  }
  return error("glsl-error", "glslang failed: {}", trim(log));
}

}  // namespace

void start_up_compiler() { (void)compile("#version 450\nvoid main() {}\n", Stage::Vertex); }

Result<spirv::Words> compile(const std::string& text, Stage stage) {
  return catching("glsl-error", [&]() -> Result<spirv::Words> {
    Shader shader(text, stage);
    if (!shader->parse(GetDefaultResources(), kDefaultVersion, false, kRules)) {
      return first_error(shader->getInfoLog());
    }
    glslang::TProgram program;
    program.addShader(shader.get());
    if (!program.link(kRules)) return first_error(program.getInfoLog());
    spirv::Words words;
    glslang::GlslangToSpv(*program.getIntermediate(shader->getStage()), words);
    return words;
  });
}

std::optional<int> compiler_macro(std::string_view version_line, Stage stage,
                                  std::string_view name) {
  const std::string text = fmt::format("{}\n= {}\n", version_line, name);
  Shader shader(text, stage);
  glslang::TShader::ForbidIncluder includer;
  std::string output;
  shader->preprocess(GetDefaultResources(), kDefaultVersion, ENoProfile, false, false, kRules,
                     &output, includer);
  std::string_view value = std::string_view(output).substr(output.rfind('=') + 1);
  const auto number = consume_integer(value);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace halation::glsl
