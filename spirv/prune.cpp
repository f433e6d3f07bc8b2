#include "spirv/prune.hpp"

#include <bit>
#include <cmath>

#include "spirv/branches.hpp"
#include "spirv/dead_code.hpp"
#include "spirv/indices.hpp"
#include "spirv/run_time_values.hpp"

namespace halation::spirv {
namespace {

// Returns 0 unless all of the value is known, and every language can spell it.
Id declare_constant(Editor& module, const KnownValues& known, Id type, Value value) {
  if (const std::optional<Word> bits = known.bits(value)) {
    const Op kind = module.declaration(type).op;
    if (kind == Op::OpTypeBool)
      return module.declare({*bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, type});
    if (kind == Op::OpTypeFloat && !std::isfinite(std::bit_cast<float>(*bits))) return 0;
    return module.scalar_constant(type, *bits);
  }
  if (known.size(value) == 0) return 0;
  Instruction vector{Op::OpConstantComposite, type};
  for (Word i = 0; i < module.width_of(type); ++i) {
    const Id part =
        declare_constant(module, known, module.part_type(type, i), known.part(value, i));
    if (part == 0) return 0;
    vector.operands.push_back(id(part));
  }
  return module.declare(std::move(vector));
}

void fold_selection(const Editor& module, Instruction& select) {
  const Instruction* condition = module.global(select[0]);
  if (condition == nullptr ||
      (condition->op != Op::OpConstantTrue && condition->op != Op::OpConstantFalse))
    return;
  select.operands = {select.operands[condition->op == Op::OpConstantTrue ? 1 : 2]};
  select.op = Op::OpCopyObject;
}

void replace_with_constants(const StageToPrune& stage, const KnownValues& known,
                            const Findings& findings, const RunTimeValues& kept) {
  Editor& module = stage.module;
  std::vector<Id> constants(module.bound());
  for (Instruction& each : module.code) {
    const std::optional<Value> result =
        kept.contains[each.result] ? std::nullopt : findings.results[each.result];
    const auto baked = stage.uniforms.baked.find(each.result);
    if (result && baked != stage.uniforms.baked.end()) each = baked->second;
    for (Operand& operand : each.operands) {
      if (operand.is_id && constants[operand.value] != 0) operand.value = constants[operand.value];
    }
    if (result) constants[each.result] = declare_constant(module, known, each.type, *result);
    if (each.op == Op::OpSelect) fold_selection(module, each);
  }
}

void finish(const StageToPrune& stage, const KnownValues& known, const Findings& findings,
            const RunTimeValues& kept) {
  replace_with_constants(stage, known, findings, kept);
  remove_dead_branches(stage.module);
  remove_dead_control_flow(stage.module);
  clamp_constant_indices(stage.module);
}

}  // namespace

void prune(const StageToPrune& vertex, const StageToPrune& fragment,
           const std::function<bool()>& is_cancelled) {
  KnownValues known;
  const auto run = [&](const StageToPrune& stage, const Varyings* inputs) {
    remove_dead_branches(stage.module);
    return interpret(stage.module, stage.uniforms, inputs, known, is_cancelled);
  };
  const Findings in_vertex = run(vertex, nullptr);
  const Findings in_fragment = run(fragment, &in_vertex.outputs);
  if (is_cancelled()) return;

  const RunTimeValues kept = find_run_time_values(fragment.module, in_fragment, {});
  finish(fragment, known, in_fragment, kept);
  finish(vertex, known, in_vertex, find_run_time_values(vertex.module, in_vertex, kept.inputs));
}

}  // namespace halation::spirv
