#include "glsl/front_end.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "glsl/glslang.hpp"
#include "glsl/preprocessor.hpp"
#include "glsl/size_limits.hpp"
#include "glsl/slimmer.hpp"
#include "core/bytes.hpp"

namespace halation {
namespace {

std::optional<PreparedShader> slimmed(const ShaderSource& source,
                                      const std::array<glsl::PreprocessedStage, 2>& stages) {
  PreparedShader prepared{&source, {}, true};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    auto text = glsl::slim(stages[i].tokens);
    if (!text || glsl::check_size_limits(glsl::lex(*text).tokens)) return std::nullopt;
    prepared.texts[i] = *std::move(text);
  }
  return prepared;
}

}  // namespace

Result<PreparedShader> FrontEnd::prepare(const ShaderSource& source, bool slim) {
  const glsl::LexedShader lexed = tokens_.lex(source);
  ASSIGN_OR_RETURN(const auto stages, glsl::preprocess(source, lexed, glsl::compiler_macro));
  if (auto prepared = slim ? slimmed(source, stages) : std::nullopt) return *std::move(prepared);
  // A label is no code, so only a check of the whole source minds what glslang makes of it.
  for (const glsl::LexedText* part : lexed) {
    if (const auto& malformed = part->malformed_in_parameter; malformed && !slim)
      return glsl::at_token(source, lexed, malformed->token,
                            error("glsl-error", "{}", malformed->cause));
  }
  PreparedShader prepared{&source};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if (const auto failure = glsl::check_size_limits(stages[i].tokens))
      return glsl::at_token(source, lexed, failure->token, failure->diagnostic);
    prepared.texts[i] = glsl::print(stages[i], prepared.origins[i]);
  }
  return prepared;
}

// Adds what glslang cannot know: the author's line, and what they will have meant.
Diagnostic FrontEnd::explain(const PreparedShader& shader, Stage stage, Diagnostic failure) {
  const ShaderSource& source = *shader.source;
  std::string& message = failure.message;
  if (message.find("undeclared identifier") != std::string::npos ||
      message.find("no such field") != std::string::npos ||
      message.find("no matching overloaded function") != std::string::npos) {
    message += suggestion(message.substr(1, message.find('\'', 1) - 1), glsl::identifiers(source));
  } else if (message == "memory exhausted") {  // As its parser says of a full stack.
    failure.code = "limit";
    message = "statements nest deeper than the limit of glslang's parser";
  }
  const std::vector<glsl::Token>& origins = shader.origins[index_of(stage)];
  const auto line = std::min(static_cast<std::size_t>(failure.location.line), origins.size());
  return glsl::at_token(source, tokens_.lex(source), line > 0 ? origins[line - 1] : glsl::Token{},
                        std::move(failure));
}

const Result<spirv::Words>& FrontEnd::compile(const std::string& text, Stage stage) {
  return stages_.get(digest_of(Digest::of(text), stage == Stage::Vertex),
                     [&] { return glsl::compile(text, stage); });
}

Result<std::array<spirv::Words, 2>> FrontEnd::compile(PreparedShader& shader) {
  std::array<spirv::Words, 2> modules;
  for (const Stage stage : kStages) {
    const auto& compiled = compile(shader.texts[index_of(stage)], stage);
    if (!compiled && !shader.is_slimmed) return explain(shader, stage, compiled.error());
    if (!compiled) {
      // Only the whole source has the author's lines.
      ASSIGN_OR_RETURN(shader, prepare(*shader.source, false));
      return compile(shader);
    }
    modules[index_of(stage)] = *compiled;
  }
  return modules;
}

Diagnostic locate(const ShaderSource& source, Diagnostic diagnostic) {
  const std::string name = std::exchange(diagnostic.source_line, {});
  return glsl::error_at_name(source, name, std::move(diagnostic));
}

}  // namespace halation
