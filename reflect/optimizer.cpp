#include "reflect/optimizer.hpp"

#include <spirv-tools/optimizer.hpp>

#include "core/errors.hpp"

namespace halation::reflect {

Result<spirv::Words> freeze_specialization_constants(const spirv::Words& words) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  std::string complaint;
  optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { complaint = message; });
  optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
  optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  spirv::Words frozen;
  if (optimizer.Run(words.data(), words.size(), &frozen, options)) return frozen;
  return error(Code::Unsupported, "{}", complaint);
}

std::string optimizer_version() {
  return fmt::format("SPIRV-Tools {}", spvSoftwareVersionString());
}

}  // namespace halation::reflect
