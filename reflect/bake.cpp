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

KnownUniforms known_uniforms(Editor& module, const StageReflection& reflection,
                             const BakedValues& values, const BakedSizes& sizes) {
  constexpr Id kAnySize = 0;
  std::map<std::pair<Id, Word>, Id> members;
  for (const auto* block : {&reflection.uniforms, &reflection.push_constants}) {
    if (!*block) continue;
    for (const ReflectedMember& each : (*block)->members) {
      const std::pair key{(*block)->variable, each.index};
      if (const auto value = values.find(each.member.name); value != values.end())
        members[key] = module.float_constant(value->second);
      if (each.member.type != UniformType::Vec4) continue;
      const auto size = sizes.find(each.member.name);
      members[key] = size != sizes.end() ? size_constant(module, size->second) : kAnySize;
    }
  }

  KnownUniforms known;
  std::map<Id, std::pair<const Instruction*, Id>> pointers;
  for (const Instruction& each : module.code) {
    if (each.is_access_chain() && each.operands.size() >= 2) {
      const auto member =
          members.find({each[0], module.constant_value(each[1]).value_or(Module::kWhole)});
      if (member != members.end()) pointers[each.result] = {&each, member->second};
    }
    if (each.op != Op::OpLoad || !pointers.contains(each[0])) continue;
    const auto [chain, constant] = pointers[each[0]];
    if (constant == kAnySize) {
      known.sizes.insert(each.result);
    } else if (chain->operands.size() == 2) {
      known.baked[each.result] = {Op::OpCopyObject, each.type, each.result, {id(constant)}};
    } else {
      known.baked[each.result] = {
          Op::OpVectorExtractDynamic, each.type, each.result, {id(constant), chain->operands[2]}};
    }
  }
  return known;
}

}  // namespace halation::reflect
