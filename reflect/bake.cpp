#include "reflect/bake.hpp"

#include <algorithm>
#include <spirv-tools/optimizer.hpp>

#include "core/errors.hpp"
#include "reflect/spirv/dead_code.hpp"

namespace halation {

using namespace spirv;

bool replace_with_constants(Editor& module, const StageReflection& reflection,
                            const BakedValues& values) {
  std::map<std::pair<Id, Word>, float> members;
  for (const auto* block : {&reflection.uniforms, &reflection.push_constants}) {
    if (!*block) continue;
    for (const ReflectedMember& each : (*block)->members) {
      const auto value = values.find(each.member.name);
      if (value != values.end()) members[{(*block)->variable, each.index}] = value->second;
    }
  }
  std::map<Id, float> pointers;
  for (Instruction& instruction : module.code) {
    if (instruction.is_access_chain() && instruction.operands.size() == 2) {
      const Instruction* index = module.global(instruction[1]);
      if (index == nullptr || index->op != Op::OpConstant) continue;
      const auto member = members.find({instruction[0], (*index)[0]});
      if (member != members.end()) pointers[instruction.result] = member->second;
    } else if (instruction.op == Op::OpLoad && pointers.contains(instruction[0])) {
      instruction = {Op::OpCopyObject,
                     instruction.type,
                     instruction.result,
                     {id(module.float_constant(pointers[instruction[0]]))}};
    }
  }
  return !pointers.empty();
}

Result<Words> fold_constants(Editor& module) {
  remove_dead_code(module);
  const Words words = module.write();

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  std::string complaint;
  optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { complaint = message; });
  optimizer.RegisterPass(spvtools::CreateLocalSingleBlockLoadStoreElimPass())
      .RegisterPass(spvtools::CreateLocalSingleStoreElimPass())
      .RegisterPass(spvtools::CreateSimplificationPass())
      .RegisterPass(spvtools::CreateDeadBranchElimPass())
      .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words folded;
  if (!optimizer.Run(words.data(), words.size(), &folded, options)) {
    return error("unsupported", "SPIRV-Tools cannot bake this shader ({}); load it unbaked",
                 complaint);
  }
  return folded;
}

}  // namespace halation
