#include "reflect/lints/code_lints.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "glsl/front_end.hpp"
#include "glsl/glslang.hpp"
#include "reflect/lints/unset_variables.hpp"
#include "reflect/varying_layout.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;

struct CompiledStage {
  LinedStage code;
  Accesses accesses;
  glsl::LexedText text;
  Diagnostics found{};  // These have the lines of `text`.

  bool has(bool is_write, Id variable, const Path& part = {}) const {
    const auto list = accesses.find(variable);
    return list != accesses.end() && std::ranges::any_of(list->second, [&](const Access& each) {
             return each.is_write == is_write && each.touches(part);
           });
  }
  bool writes(Id variable, const Path& part = {}) const { return has(true, variable, part); }
  bool reads(Id variable, const Path& part) const { return has(false, variable, part); }

  // Puts a warning where `name` first stands outside any function, which is its declaration.
  void warn_at(std::string_view name, Diagnostic warning) {
    int depth = 0;
    for (const glsl::Token& token : text.tokens) {
      depth += token.opens() ? 1 : token.closes() ? -1 : 0;
      if (depth > 0 || !token.is(name)) continue;
      warning.location.line = 1 + text.count_breaks(text.text.data(), token.start);
      break;
    }
    found.push_back(std::move(warning));
  }
};

Result<CompiledStage> compile_stage(const glsl::PreparedShader& shader, Stage stage) {
  const std::string& text = shader.texts[index_of(stage)];
  ASSIGN_OR_RETURN(const Words words, glsl::compile(text, stage, /*with_lines=*/true));
  ASSIGN_OR_RETURN(LinedStage code, LinedStage::parse(words));
  Accesses accesses = list_accesses(code);
  return CompiledStage{std::move(code), std::move(accesses), glsl::lex(text)};
}

void check_position(CompiledStage& vertex) {
  const Module& module = vertex.code.module.declared();
  const auto sets_position = [&](const Variable& variable) {
    const Type& type = module.types()[variable.type];
    const Word position = word(spv::BuiltIn::Position);
    if (module.decoration(variable.id, Decoration::BuiltIn) == position)
      return vertex.writes(variable.id);
    return type.is_structure() &&
           module.decoration(type.identity, Decoration::BuiltIn, 0) == position &&
           vertex.writes(variable.id, {0});
  };
  if (std::ranges::any_of(module.variables(), sets_position)) return;
  vertex.warn_at(
      "main", warning(Code::UnwrittenPosition,
                      "the vertex stage never writes gl_Position, so the pass may draw nothing"));
}

void check_output(CompiledStage& fragment) {
  const Module& module = fragment.code.module.declared();
  for (const Variable& variable : module.variables()) {
    if (variable.storage_class != StorageClass::Output || fragment.writes(variable.id) ||
        !module.decoration(variable.id, Decoration::Location))
      continue;
    const std::string_view name = module.name(variable.id);
    fragment.warn_at(
        name,
        warning(Code::UnwrittenOutput,
                "the fragment stage never writes '{}', so the pass's picture is undefined", name));
  }
}

// An input for which the vertex stage has no output at all gets a warning when it is linked.
void check_varyings(CompiledStage& vertex, const CompiledStage& fragment) {
  const auto outputs = list_varyings(vertex.code.module.declared(), StorageClass::Output);
  const auto inputs = list_varyings(fragment.code.module.declared(), StorageClass::Input);
  if (!outputs || !inputs) return;
  std::vector<VaryingPart> read = *inputs;
  std::erase_if(read,
                [&](const VaryingPart& part) { return !fragment.reads(part.variable, part.path); });
  std::set<Id> warned;
  for (const VaryingPart& output : *outputs) {
    const auto is_fed_by_it = [&](const VaryingPart& input) {
      return is_written(input, {&output, 1});
    };
    if (vertex.writes(output.variable, output.path) || std::ranges::none_of(read, is_fed_by_it) ||
        !warned.insert(output.variable).second)
      continue;
    const std::string name = vertex.code.module.name(output.variable);
    vertex.warn_at(
        name,
        warning(
            Code::UnwrittenVarying,
            "the fragment stage reads location {}, but the vertex stage never writes {}'{}' there",
            output.first_component / 4, output.path.empty() ? "" : "that part of ", name));
  }
}

// At the end of such a function, glslang returns an undefined value.
void check_returns(CompiledStage& stage) {
  const Editor& module = stage.code.module;
  std::set<Id> undefined;
  for (const Instruction& each : module.code) {
    if (each.op == Op::OpUndef) undefined.insert(each.result);
  }
  for (Index index = 0; index < stage.code.graph.blocks.size(); ++index) {
    const Block& block = stage.code.graph.blocks[index];
    const Instruction& end = module.code[block.terminator];
    if (!stage.code.is_reachable[index] || end.op != Op::OpReturnValue ||
        !undefined.contains(end[0]))
      continue;
    const std::string name = module.name(block.function);
    Diagnostic& found = stage.found.emplace_back(
        warning(Code::MissingReturn, "'{}' can reach its end without returning a value",
                name.substr(0, name.find('('))));
    found.location.line =
        stage.code.lines[stage.code.graph.blocks[stage.code.graph.block_of(block.function)].label];
  }
}

}  // namespace

Diagnostics lint_code(const presets::ShaderSource& source) {
  glsl::FrontEnd front_end;
  const auto shader = front_end.prepare(source, /*slim=*/false);
  if (!shader) return {};
  auto vertex = compile_stage(*shader, Stage::Vertex);
  auto fragment = compile_stage(*shader, Stage::Fragment);
  if (!vertex || !fragment) return front_end.errors(*shader);

  check_position(*vertex);
  check_varyings(*vertex, *fragment);
  check_output(*fragment);
  Diagnostics located;
  for (const Stage stage : kStages) {
    CompiledStage& compiled = stage == Stage::Vertex ? *vertex : *fragment;
    check_returns(compiled);
    Diagnostics unset = unset_variables(compiled.code, compiled.accesses);
    unset.resize(std::min(unset.size(), limits::kRepeatedWarnings));
    for (const Diagnostics* list : {&compiled.found, &unset}) {
      for (const Diagnostic& each : *list)
        located.push_back(front_end.locate(*shader, stage, each));
    }
  }
  return located;
}

}  // namespace halation::reflect
