#include "runtime/optimizer/pass_trace.hpp"

#include <algorithm>
#include <cstring>

#include "core/errors.hpp"
#include "reflect/builtins.hpp"
#include "reflect/sampling.hpp"
#include "runtime/graph/skipping.hpp"
#include "runtime/optimizer/tracer.hpp"
#include "runtime/optimizer/vector_math.hpp"

namespace halation::runtime::optimizer {
namespace {

using spirv::Decoration;
using spirv::Editor;
using spirv::Id;
using spirv::StorageClass;
using spirv::word;

constexpr Word kMatrixScalars = 16;

Diagnostic obstacle(std::string_view cause) { return error(Code::Unsupported, "{}", cause); }

Result<Editor> parse(const std::string& code) {
  spirv::Words words(code.size() / sizeof(Word));
  std::memcpy(words.data(), code.data(), words.size() * sizeof(Word));
  ASSIGN_OR_RETURN(Editor module, Editor::parse(words));
  if (!module.remove_decoration(static_cast<Decoration>(spv::Decoration::NoContraction)).empty())
    return obstacle("it has precise arithmetic");
  return module;
}

class PassTracer {
 public:
  PassTracer(Formula& formula, const RenderGraph& graph, const Node& node,
             std::span<const Texture> textures, std::span<const float> values, Budget& budget)
      : formula_(formula),
        graph_(graph),
        node_(node),
        program_(graph.programs[node.program]),
        bindings_(program_.program->bindings()),
        textures_(textures),
        values_(values),
        budget_(budget) {}

  Result<PassTrace> run() {
    RETURN_IF_FAILED(run_stage(program_.program->vertex, /*is_vertex=*/true));
    if (position_ != usual_position()) return obstacle("it moves its vertices");
    RETURN_IF_FAILED(run_stage(program_.program->fragment, /*is_vertex=*/false));
    Terms color = outputs_[0];
    color.resize(result_.color.size(), formula_.literal(0));
    for (Word i = 0; i < color.size(); ++i) {
      if (formula_[color[i]].type != Scalar::Float) return obstacle("it writes integers");
      // A discarded pixel keeps the colour that its image was cleared to.
      const TermId cleared = formula_.literal(i == kAlpha && node_.clears_opaque ? 1 : 0);
      const TermId channel = result_.color.at(i) =
          formula_.select(discards_, cleared, color[i], /*is_branch=*/true);
      if (formula_[channel].depends_on(Term::kUnknown))
        return obstacle("it needs a value that the optimiser cannot follow");
    }
    if (is_too_long(formula_, result_.color)) return obstacle("it is too long");
    return result_;
  }

 private:
  Result<> run_stage(const CompiledAst<AnyTarget>& stage, bool is_vertex) {
    ASSIGN_OR_RETURN(const Editor module, parse(stage.code));
    budget_.spend(stage.code.size());
    Executor executor(formula_, module, textures_);
    std::vector<Id> outputs;
    for (const auto& [variable, global] : module.globals()) {
      if (global.op != Op::OpVariable) continue;
      executor.allocate(global);
      const auto storage_class = static_cast<StorageClass>(global[0]);
      if (storage_class == StorageClass::Output) outputs.push_back(variable);
      if (storage_class == StorageClass::Output || storage_class == StorageClass::Private) continue;
      Terms supplied = storage_class != StorageClass::Input ? resource(module, global)
                       : is_vertex                          ? attribute(module, variable)
                                                            : fragment_input(module, variable);
      const std::span<TermId> scalars = executor.scalars_of(variable);
      supplied.resize(scalars.size(), Formula::kUnknown);
      std::ranges::copy(supplied, scalars.begin());
    }
    ASSIGN_OR_RETURN(discards_, trace(formula_, module, executor, budget_));
    outputs_.clear();
    for (const Id variable : outputs) {
      const std::span<const TermId> scalars = executor.scalars_of(variable);
      const std::optional<Word> location = module.decoration(variable, Decoration::Location);
      if (!location && !is_vertex) return obstacle("it writes a depth");
      (location ? outputs_[*location] : position_).assign(scalars.begin(), scalars.end());
    }
    // The position is the first member of glslang's block of built-ins.
    position_.resize(4);
    result_.measured = executor.measured;
    return {};
  }

  Terms quad_position() {
    return {formula_.position(0), formula_.position(1), formula_.position(2), formula_.position(3)};
  }

  Terms usual_position() {
    Terms matrix;
    for (Word i = 0; i < kMatrixScalars; ++i)
      matrix.push_back(formula_.uniform({{}, UniformType::Mat4, i}, /*changes=*/false));
    const Terms position = quad_position();
    return calculate(formula_, Op::OpMatrixTimesVector,
                     std::array{&std::as_const(matrix), &position}, {4, 4, Scalar::Float});
  }

  Terms attribute(const Editor& module, Id variable) {
    const std::optional<Word> location = module.decoration(variable, Decoration::Location);
    if (location == 0) return quad_position();
    if (location != 1) return {};
    return {formula_.coordinate(Term::Kind::TexCoord, 0, node_.size.width),
            formula_.coordinate(Term::Kind::TexCoord, 1, node_.size.height), formula_.known(0),
            formula_.known(1)};
  }

  Terms fragment_input(const Editor& module, Id variable) {
    if (module.decoration(variable, Decoration::BuiltIn) == word(spv::BuiltIn::FragCoord)) {
      // The host may move, turn or flip the last draw.
      const Size size = node_.is_final ? Size{} : node_.size;
      return {formula_.coordinate(Term::Kind::FragCoord, 0, size.width),
              formula_.coordinate(Term::Kind::FragCoord, 1, size.height)};
    }
    const std::optional<Word> location = module.decoration(variable, Decoration::Location);
    if (!location) return {};
    const bool is_flat = module.decoration(variable, Decoration::Flat).has_value();
    Terms varyings = outputs_[*location];
    for (TermId& each : varyings) {
      const bool depends_on_corner = is_flat && formula_[each].depends_on(Term::kX | Term::kY);
      each = depends_on_corner ? Formula::kUnknown : formula_.varying(each);
    }
    return varyings;
  }

  Terms resource(const Editor& module, const spirv::Instruction& variable) {
    if (variable[0] == word(StorageClass::Uniform))
      return members(bindings_.uniforms, program_.inputs.uniforms, node_.uniforms);
    if (variable[0] == word(StorageClass::PushConstant))
      return members(bindings_.push_constants, program_.inputs.push_constants,
                     node_.push_constants);
    const auto input = std::ranges::find(
        node_.inputs, module.decoration(variable.result, Decoration::Binding), &NodeInput::slot);
    if (input == node_.inputs.end()) return {};
    return {formula_.literal(Scalar::Uint, static_cast<Word>(input - node_.inputs.begin()))};
  }

  Terms members(const std::optional<BufferBinding>& binding,
                const std::vector<UniformSource>& sources, const UniformBlock& block) {
    Terms scalars;
    for (std::size_t i = 0; binding && i < binding->members.size(); ++i) {
      const UniformValue& value = block.members[i].value;
      if (const auto* parameter = std::get_if<ParameterRef>(&value)) {
        scalars.push_back(formula_.known(values_[parameter->index]));
      } else if (const std::optional<Size> size = steady_size(value)) {
        for (const float each : reflect::size_uniform(*size))
          scalars.push_back(formula_.known(each));
      } else {
        Uniform uniform{sources[i], binding->members[i].type};
        if (uniform.source.kind == UniformSource::Kind::TextureSize)
          uniform.source.texture = reflect::resolve_source(uniform.source.texture, node_.program);
        for (; uniform.component < reflect::layout_of(uniform.type).size / 4; ++uniform.component)
          scalars.push_back(formula_.uniform(uniform, rate_of(value) != Rate::Never));
      }
    }
    return scalars;
  }

  std::optional<Size> steady_size(const UniformValue& value) const {
    if (const auto* size = std::get_if<Size>(&value)) return *size;
    const auto* builtin = std::get_if<Builtin>(&value);
    if (builtin != nullptr && *builtin == Builtin::OutputSize) return node_.size;
    if (builtin != nullptr && *builtin == Builtin::FinalViewportSize) return graph_.viewport;
    return std::nullopt;
  }

  Formula& formula_;
  const RenderGraph& graph_;
  const Node& node_;
  const CompiledPass<AnyTarget>& program_;
  BindingMap bindings_;
  std::span<const Texture> textures_;
  std::span<const float> values_;
  Budget& budget_;
  std::map<Word, Terms> outputs_;  // The last stage's outputs, by location.
  Terms position_;
  TermId discards_ = 0;
  PassTrace result_;
};

}  // namespace

Result<PassTrace> trace_pass(Formula& formula, const RenderGraph& graph, const Node& node,
                             std::span<const Texture> textures, std::span<const float> values,
                             Budget& budget) {
  return PassTracer(formula, graph, node, textures, values, budget).run();
}

}  // namespace halation::runtime::optimizer
