#include "reflect/bake.hpp"

#include "reflect/builtins.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;

Id size_constant(Editor& module, Size size) {
  Instruction vector{Op::OpConstantComposite, module.vector_type(module.float_type(), 4)};
  for (const float each : size_uniform(size))
    vector.operands.push_back(id(module.float_constant(each)));
  return module.declare(std::move(vector));
}

}  // namespace

void replace_with_constants(Editor& module, const StageReflection& reflection,
                            const BakedValues& values, const BakedSizes& sizes) {
  std::map<std::pair<Id, Word>, Id> members;
  for (const auto* block : {&reflection.uniforms, &reflection.push_constants}) {
    if (!*block) continue;
    for (const ReflectedMember& each : (*block)->members) {
      const std::pair key{(*block)->variable, each.index};
      if (const auto value = values.find(each.member.name); value != values.end())
        members[key] = module.float_constant(value->second);
      if (const auto size = sizes.find(each.member.name);
          size != sizes.end() && each.member.type == UniformType::Vec4)
        members[key] = size_constant(module, size->second);
    }
  }
  // For a pointer to a member or to one of its components, this holds the instruction to load it.
  std::map<Id, Instruction> loads;
  for (Instruction& instruction : module.code) {
    if (instruction.is_access_chain() && instruction.operands.size() >= 2) {
      const auto member = members.find(
          {instruction[0], module.constant_value(instruction[1]).value_or(Module::kWhole)});
      if (member == members.end()) continue;
      Instruction& load =
          loads[instruction.result] = {Op::OpCopyObject, 0, 0, {id(member->second)}};
      if (instruction.operands.size() == 2) continue;
      load.op = Op::OpVectorExtractDynamic;
      load.operands.push_back(instruction.operands[2]);
    } else if (instruction.op == Op::OpLoad && loads.contains(instruction[0])) {
      const Instruction& load = loads[instruction[0]];
      instruction = {load.op, instruction.type, instruction.result, load.operands};
    }
  }
}

}  // namespace halation::reflect
