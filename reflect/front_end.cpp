#include "reflect/front_end.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "reflect/glsl/compiler.hpp"
#include "reflect/glsl/preprocessor.hpp"
#include "reflect/glsl/slimmer.hpp"

namespace halation {
namespace {

PreparedShader whole(const ShaderSource& source) {
  return {&source, {source.text(Stage::Vertex), source.text(Stage::Fragment)}};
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
  ASSIGN_OR_RETURN(const auto stages,
                   glsl::preprocess(source, tokens_.lex(source), compiler_macros));
  PreparedShader prepared{&source, {}, true};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    auto text = slim && stages[i].tokens ? glsl::slim(*stages[i].tokens) : std::nullopt;
    if (!text) return whole(source);
    prepared.texts[i] = *std::move(text);
  }
  return prepared;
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
    // Only the whole source has the author's lines.
    if (!compiled)
      return shader.is_slimmed ? link(whole(source), baked)
                               : explain(source, stage, compiled.error());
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
