#include "tests/support/spirv_tools.hpp"

#include <cstdint>
#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace halation::test {
namespace {

std::vector<std::uint32_t> words_of(std::string_view bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  return words;
}

struct Tools {
  explicit Tools(spv_target_env environment) : tools(environment) {
    tools.SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&,
                                    const char* message) { complaints += message; });
  }

  spvtools::SpirvTools tools;
  std::string complaints;
};

}  // namespace

std::string assemble(const std::string& text) {
  Tools assembler(SPV_ENV_UNIVERSAL_1_5);
  std::vector<std::uint32_t> words;
  if (!assembler.tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    throw std::runtime_error(assembler.complaints);
  return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

std::string disassemble(std::string_view bytes) {
  std::string text;
  Tools(SPV_ENV_UNIVERSAL_1_5).tools.Disassemble(words_of(bytes), &text);
  return text;
}

std::string validation_errors(std::string_view bytes) {
  Tools validator(SPV_ENV_VULKAN_1_0);
  return validator.tools.Validate(words_of(bytes)) ? "" : "invalid: " + validator.complaints;
}

}  // namespace halation::test
