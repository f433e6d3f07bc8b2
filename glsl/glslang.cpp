#include "glsl/glslang.hpp"

#include <array>
#include <climits>
#include <mutex>
#include <set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "glsl/glslang_headers.hpp"
#include "spirv/reader.hpp"

namespace halation::glsl {
namespace {

constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
constexpr int kDefaultVersion = 100;
constexpr std::string_view kUsualVersion = "#version 450";
constexpr std::string_view kQuickVersion = "#version 440";

// glslang keeps pointers to the strings that it is given.
class Shader {
 public:
  Shader(std::string_view text, Stage stage)
      : shader_(stage == Stage::Vertex ? EShLangVertex : EShLangFragment),
        texts_{text.data(), kPostamble.data()},
        lengths_{static_cast<int>(text.size()), static_cast<int>(kPostamble.size())} {
    shader_.setStringsWithLengths(texts_.data(), lengths_.data(), 2);
    shader_.setPreamble(kPreamble);
    shader_.setEnvInput(glslang::EShSourceGlsl, shader_.getStage(), glslang::EShClientVulkan,
                        kDefaultVersion);
    shader_.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader_.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  }

  glslang::TShader* get() { return &shader_; }
  glslang::TShader* operator->() { return &shader_; }
  bool parse(EShMessages rules = kRules) {
    return shader_.parse(GetDefaultResources(), kDefaultVersion, false, rules);
  }

 private:
  // Our preprocessor has already expanded VULKAN, unless the author undefined it. It has also
  // checked the literals, so the text is wrapped in an #if, where glslang accepts more of them.
  static constexpr const char* kPreamble = "#undef VULKAN\n#if 1\n";
  static constexpr std::string_view kPostamble = "\n#endif\n";

  glslang::TShader shader_;
  std::array<const char*, 2> texts_;
  std::array<int, 2> lengths_;
};

// glslang builds the built-ins of each GLSL version on first use, under a lock that it does not
// release if memory runs out. So they are built only here, after a check that there is enough
// memory.
class BuiltinTables {
 public:
  // This is never destroyed, since a worker may still ask while the process exits.
  static BuiltinTables& instance() {
    static auto* tables = new BuiltinTables;
    return *tables;
  }

  Result<> build(std::string_view version_line) {
    const std::lock_guard lock(mutex_);
    if (is_broken_) {
      return error(
          Code::OutOfMemory,
          "memory ran out while glslang was starting, and this process cannot use it again");
    }
    if (version_lines_.contains(version_line)) return {};
    const std::string text = fmt::format("{}\nvoid main() {{}}", version_line);
    ::operator delete(::operator new(kRoomToStart));
    is_broken_ = true;
    if (!std::exchange(is_started_, true)) glslang::InitializeProcess();
    Shader(text, Stage::Vertex).parse();
    is_broken_ = false;
    version_lines_.emplace(version_line);
    return {};
  }

  void free() {
    const std::lock_guard lock(mutex_);
    if (is_broken_ || !std::exchange(is_started_, false)) return;
    glslang::FinalizeProcess();
    version_lines_.clear();
  }

 private:
  // The tables take less than half of this.
  static constexpr std::size_t kRoomToStart = 48 * limits::kMebibyte;

  std::mutex mutex_;
  std::set<std::string, std::less<>> version_lines_;
  bool is_started_ = false;
  bool is_broken_ = false;
};

// Detects an instruction that is too long: the length field has 16 bits, and glslang lets it wrap.
bool has_whole_instructions(const spirv::Words& words) {
  std::size_t at = spirv::kHeaderWords;
  while (at < words.size() && words[at] >> spv::WordCountShift != 0)
    at += words[at] >> spv::WordCountShift;
  return at == words.size();
}

// The log's lines look like "ERROR: 0:12: 'name' : what is wrong".
Diagnostics errors_in(std::string_view log) {
  Diagnostics errors;
  for (Lines lines(log); lines.next();) {
    std::string_view text = lines.text();
    if (!consume(text, "ERROR: ")) continue;
    int line = 0;
    std::string_view located = text;
    if (const auto string = consume_integer(located); string && consume(located, ":")) {
      line = static_cast<int>(consume_integer(located).value_or(0));
      // The error is in the postamble, so the code ended too soon.
      if (*string > 0) line = INT_MAX;
      if (consume(located, ": ")) text = located;
    }
    consume(text, "'' :");
    Diagnostic diagnostic = error(Code::GlslError, "{}", trim(text));
    replace_all(diagnostic.message, "' : ", "': ");
    diagnostic.location.line = line;
    errors.push_back(std::move(diagnostic));
  }
  return errors;
}

Diagnostic first_error(std::string_view log) {
  const Diagnostics errors = errors_in(log);
  return errors.empty() ? error(Code::GlslError, "glslang failed: {}", trim(log)) : errors.front();
}

Result<> build_tables_for(std::string_view text) {
  return BuiltinTables::instance().build(text.substr(0, text.find('\n')));
}

}  // namespace

Result<> start_up_compiler(bool for_slimmed) {
  return catching(
      [&] { return BuiltinTables::instance().build(for_slimmed ? kQuickVersion : kUsualVersion); });
}

std::string compiler_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("glslang {}.{}.{}", version.major, version.minor, version.patch);
}

void shut_down_compiler() { BuiltinTables::instance().free(); }

Result<spirv::Words> compile(const std::string& text, Stage stage, bool with_lines) {
  return catching([&]() -> Result<spirv::Words> {
    RETURN_IF_FAILED(build_tables_for(text));
    Shader shader(text, stage);
    if (!shader.parse()) return first_error(shader->getInfoLog());
    glslang::TProgram program;
    program.addShader(shader.get());
    if (!program.link(kRules)) return first_error(program.getInfoLog());
    spirv::Words words;
    glslang::SpvOptions options;
    options.generateDebugInfo = with_lines;
    glslang::GlslangToSpv(*program.getIntermediate(shader->getStage()), words, &options);
    if (has_whole_instructions(words)) return words;
    return error(
        Code::Limit,
        "a struct, a switch or a constant has more parts than SPIR-V's limit of 65535 words");
  });
}

Diagnostics parse_errors(const std::string& text, Stage stage) {
  if (const Result<> built = build_tables_for(text); !built) return {built.error()};
  Shader shader(text, stage);
  if (shader.parse(static_cast<EShMessages>(kRules | EShMsgCascadingErrors))) return {};
  Diagnostics errors = errors_in(shader->getInfoLog());
  // The log ends with a count of the errors, which has no line.
  std::erase_if(errors, [](const Diagnostic& each) {
    return each.location.line == 0 || each.message == "compilation terminated";
  });
  return errors;
}

// Half of the built-ins that glslang declares for GLSL 450 belong to extensions, and 440 lacks
// them. Whatever else 450 adds is an error in 440. So code that names no extension, and compiles as
// 440, means the same in both.
Result<spirv::Words> compile_slimmed(const std::string& text, Stage stage) {
  if (!text.starts_with(kUsualVersion) || text.find("extension") != std::string::npos)
    return compile(text, stage);
  auto words = compile(std::string(text).replace(0, kQuickVersion.size(), kQuickVersion), stage);
  if (!words) return compile(text, stage);
  for (std::size_t at = spirv::kHeaderWords; at < words->size();
       at += (*words)[at] >> spv::WordCountShift) {
    if (((*words)[at] & spv::OpCodeMask) != static_cast<spirv::Word>(spv::Op::OpSource)) continue;
    (*words)[at + 2] = 450;
    break;
  }
  return words;
}

std::optional<int> compiler_macro(std::string_view version_line, Stage stage,
                                  std::string_view name) {
  if (!BuiltinTables::instance().build(version_line)) throw std::bad_alloc();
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
