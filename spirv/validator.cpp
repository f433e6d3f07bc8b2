#include "spirv/validator.hpp"

#include <spirv-tools/libspirv.hpp>

namespace halation::spirv {

std::optional<std::string> find_violation(std::span<const Word> words) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
  std::string violation;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        if (violation.empty()) violation = message;
      });
  if (tools.Validate(words.data(), words.size())) return std::nullopt;
  // The later lines disassemble the instruction.
  return violation.substr(0, violation.find('\n'));
}

}  // namespace halation::spirv
