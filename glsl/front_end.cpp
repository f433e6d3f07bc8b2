#include "glsl/front_end.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "glsl/all_errors.hpp"
#include "glsl/glslang.hpp"
#include "glsl/preprocessor.hpp"
#include "glsl/size_limits.hpp"
#include "glsl/slimmer.hpp"

namespace halation::glsl {
namespace {

std::optional<PreparedShader> slimmed(const presets::ShaderSource& source,
                                      const std::array<PreprocessedStage, 2>& stages) {
  PreparedShader prepared{&source, {}, true};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    auto text = slim(stages[i].tokens);
    if (!text || check_size_limits(lex(*text).tokens)) return std::nullopt;
    prepared.texts[i] = *std::move(text);
  }
  return prepared;
}

// Returns the name that an error of glslang's says is unknown, or an empty string.
std::string unknown_name(const Diagnostic& failure) {
  const std::string& message = failure.message;
  for (const char* cause :
       {"undeclared identifier", "no such field", "no matching overloaded function"}) {
    if (message.find(cause) != std::string::npos)
      return message.substr(1, message.find('\'', 1) - 1);
  }
  return {};
}

}  // namespace

Result<PreparedShader> FrontEnd::prepare(const presets::ShaderSource& source, bool slim) {
  const LexedShader lexed = tokens_.lex(source);
  ASSIGN_OR_RETURN(const auto stages, preprocess(source, lexed, compiler_macro));
  if (auto prepared = slim ? slimmed(source, stages) : std::nullopt) return *std::move(prepared);
  // A parameter's label is not code, so a malformed token in it is an error only when the whole
  // source is checked.
  for (const LexedText* part : lexed) {
    if (const auto& malformed = part->malformed_in_parameter; malformed && !slim)
      return at_token(source, lexed, malformed->token,
                      error(Code::GlslError, "{}", malformed->cause));
  }
  PreparedShader prepared{&source};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if (const auto failure = check_size_limits(stages[i].tokens))
      return at_token(source, lexed, failure->token, failure->diagnostic);
    prepared.texts[i] = print(stages[i], prepared.origins[i]);
  }
  return prepared;
}

// Adds to an error what glslang cannot know: the line in the author's file, and a guess at what was
// meant.
Diagnostic FrontEnd::explain(const PreparedShader& shader, Stage stage, Diagnostic failure,
                             const Diagnostics& others) {
  std::string& message = failure.message;
  if (const std::string name = unknown_name(failure); !name.empty()) {
    std::vector<std::string> known = identifiers(*shader.source);
    for (const Diagnostic& other : others) std::erase(known, unknown_name(other));
    message += suggestion(name, known);
  } else if (message == "memory exhausted") {  // glslang's parser stack is full.
    failure.code = name_of(Code::Limit);
    message = "statements nest deeper than the limit of glslang's parser";
  }
  return locate(shader, stage, std::move(failure));
}

Diagnostic FrontEnd::locate(const PreparedShader& shader, Stage stage, Diagnostic diagnostic) {
  const std::vector<Token>& origins = shader.origins[index_of(stage)];
  const auto line = std::min(static_cast<std::size_t>(diagnostic.location.line), origins.size());
  Diagnostic placed = at_token(*shader.source, tokens_.lex(*shader.source),
                               line > 0 ? origins[line - 1] : Token{}, std::move(diagnostic));
  placed.column = 0;  // glslang reports only the line.
  return placed;
}

Diagnostics FrontEnd::errors(const PreparedShader& shader) {
  Diagnostics found;
  for (const Stage stage : kStages) {
    const Diagnostics all = all_errors(shader.texts[index_of(stage)], stage);
    for (const Diagnostic& each : all) found.push_back(explain(shader, stage, each, all));
  }
  return found;
}

const Result<spirv::Words>& FrontEnd::compile(const PreparedShader& shader, Stage stage) {
  const std::string& text = shader.texts[index_of(stage)];
  return stages_.get(digest_of(Digest::of(text), stage == Stage::Vertex, shader.is_slimmed), [&] {
    return shader.is_slimmed ? compile_slimmed(text, stage) : glsl::compile(text, stage);
  });
}

Result<std::array<spirv::Words, 2>> FrontEnd::compile(PreparedShader& shader) {
  std::array<spirv::Words, 2> modules;
  for (const Stage stage : kStages) {
    const auto& compiled = compile(shader, stage);
    if (!compiled && !shader.is_slimmed) return explain(shader, stage, compiled.error());
    if (!compiled) {
      // Retry with the whole source, since only that maps errors to the author's lines.
      ASSIGN_OR_RETURN(shader, prepare(*shader.source, false));
      return compile(shader);
    }
    modules[index_of(stage)] = *compiled;
  }
  return modules;
}

}  // namespace halation::glsl
