#include "reflect/front_end.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "reflect/glsl/bulk.hpp"
#include "reflect/glsl/compiler.hpp"
#include "reflect/glsl/preprocessor.hpp"
#include "reflect/glsl/slimmer.hpp"

namespace halation {
namespace {

std::optional<PreparedShader> slimmed(const ShaderSource& source,
                                      const std::array<glsl::PreprocessedStage, 2>& stages) {
  PreparedShader prepared{&source, {}, true};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    auto text = stages[i].tokens ? glsl::slim(*stages[i].tokens) : std::nullopt;
    if (!text || glsl::check_bulk(glsl::lex(*text).tokens)) return std::nullopt;
    prepared.texts[i] = *std::move(text);
  }
  return prepared;
}

// Adds what glslang cannot know: the author's line, and what they will have meant.
Diagnostic explain(const ShaderSource& source, Stage stage, const Diagnostic& failure) {
  Diagnostic diagnostic = source.blame(stage, failure.location.line, failure);
  std::string& message = diagnostic.message;
  const std::string& line = diagnostic.source_line;
  if (line.starts_with('#') && trim(line.substr(1)).starts_with("include")) {
    message = "'#include \"' must start its line, spelt with exactly one space";
  } else if (message.find("undeclared identifier") != std::string::npos ||
             message.find("no such field") != std::string::npos ||
             message.find("no matching overloaded function") != std::string::npos) {
    message += suggestion(message.substr(1, message.find('\'', 1) - 1), glsl::identifiers(source));
  } else if (message == "memory exhausted") {  // As its parser says of a full stack.
    diagnostic.code = "limit";
    message = "statements nest deeper than the limit of glslang's parser";
  } else if (message.find("unexpected token") != std::string::npos &&
             std::ranges::any_of(line, [](char c) { return (c & 0x80) != 0; })) {
    message =
        "GLSL takes only ASCII outside comments; look for a curly quote, a long dash or a no-break "
        "space";
  }
  return diagnostic;
}

std::set<std::string_view> own_parameters(const ShaderSource& source) {
  std::set<std::string_view> names;
  for (const Segment& segment : source.segments) {
    for (const auto& declaration : segment.section->parameters)
      names.insert(declaration.parameter.name);
  }
  return names;
}

}  // namespace

Result<PreparedShader> FrontEnd::prepare(const ShaderSource& source, bool slim) {
  const glsl::CompilerMacros compiler_macros = [&](Stage stage, std::string_view name) {
    const std::string_view text = source.file->text;
    return glsl::compiler_macro(trim(text.substr(0, text.find('\n'))), stage, name);
  };
  const glsl::LexedShader lexed = tokens_.lex(source);
  ASSIGN_OR_RETURN(const auto stages, glsl::preprocess(source, lexed, compiler_macros));
  if (auto prepared = slim ? slimmed(source, stages) : std::nullopt) return *std::move(prepared);
  for (const glsl::PreprocessedStage& stage : stages) {
    if (const auto refusal = stage.tokens ? glsl::check_bulk(*stage.tokens) : std::nullopt)
      return glsl::blame(source, lexed, refusal->token, refusal->diagnostic);
  }
  return PreparedShader{&source, {source.text(Stage::Vertex), source.text(Stage::Fragment)}};
}

const Result<spirv::Words>& FrontEnd::compile(const std::string& text, Stage stage) {
  return stages_.get(digest_of(Digest::of(text), stage == Stage::Vertex),
                     [&] { return glsl::compile(text, stage); });
}

Result<LinkedShader> FrontEnd::link(const PreparedShader& shader, const BakedValues& baked) {
  const ShaderSource& source = *shader.source;
  std::array<const spirv::Words*, 2> words{};
  for (const Stage stage : kStages) {
    const auto& compiled = compile(shader.texts[index_of(stage)], stage);
    if (!compiled && !shader.is_slimmed) return explain(source, stage, compiled.error());
    if (!compiled) {
      // Only the whole source has the author's lines.
      ASSIGN_OR_RETURN(const PreparedShader whole, prepare(source, false));
      return link(whole, baked);
    }
    words[index_of(stage)] = &*compiled;
  }
  auto linked = catching("unsupported", [&] {
    return halation::link(*words[0], *words[1], own_parameters(source), baked);
  });
  if (!linked) return locate(source, linked.error());
  return linked;
}

Diagnostic locate(const ShaderSource& source, Diagnostic diagnostic) {
  const std::string name = std::exchange(diagnostic.source_line, {});
  return glsl::blame_name(source, name, std::move(diagnostic));
}

}  // namespace halation
