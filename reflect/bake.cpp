#include "reflect/bake.hpp"

#include <algorithm>
#include <array>
#include <spirv-tools/optimizer.hpp>

#include "core/errors.hpp"
#include "spirv/complexity.hpp"
#include "spirv/dead_code.hpp"

namespace halation::reflect {

using namespace spirv;

namespace {

// Parameters reach most branches through globals and arguments, so constants propagate that far
// only after inlining. The optimiser's other passes cost seconds and remove little: see
// docs/performance.md.
constexpr std::array kInlining{"--eliminate-dead-branches", "--merge-return",
                               "--inline-entry-points-exhaustive", "--eliminate-dead-functions",
                               "--private-to-local"};
constexpr std::array kFolding{"--eliminate-local-single-block",
                              "--eliminate-local-single-store",
                              "--simplify-instructions",
                              "--eliminate-dead-branches",
                              "--ssa-rewrite",
                              "--ccp",
                              "--simplify-instructions",
                              "--eliminate-dead-branches",
                              "--merge-blocks",
                              "--eliminate-dead-functions"};

// A stage is not inlined if it would then have more instructions than this, since the optimiser's
// time grows faster than a function's size.
constexpr std::size_t kLargestToInline = 150'000;

Result<Words> optimize(const Words& words, const std::vector<std::string>& passes) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  std::string complaint;
  optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { complaint = message; });
  optimizer.RegisterPassesFromFlags(passes);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words optimized;
  if (optimizer.Run(words.data(), words.size(), &optimized, options)) return optimized;
  return error(Code::Unsupported, "{}", complaint);
}

}  // namespace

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
      const auto member = members.find(
          {instruction[0], module.constant_value(instruction[1]).value_or(Module::kWhole)});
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
  ASSIGN_OR_RETURN(const std::size_t inlined_size, check_complexity(module));
  std::vector<std::string> passes(kFolding.begin(), kFolding.end());
  if (inlined_size <= kLargestToInline)
    passes.insert(passes.begin(), kInlining.begin(), kInlining.end());
  auto folded = optimize(module.write(), passes);
  if (folded) return folded;
  return error(Code::Unsupported, "SPIRV-Tools cannot bake this shader ({}); load it unbaked",
               folded.error().message);
}

bool has_specialization_constants(const Editor& module) {
  return std::ranges::any_of(module.globals(), [](const auto& global) {
    return global.second.op >= Op::OpSpecConstantTrue && global.second.op <= Op::OpSpecConstantOp;
  });
}

Result<Words> freeze_specialization_constants(const Words& words) {
  return optimize(words, {"--freeze-spec-const", "--fold-spec-const-op-composite"});
}

}  // namespace halation::reflect
