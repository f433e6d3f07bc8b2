#include "spirv/editor.hpp"

#include <cstring>

#include "tests/support/sandbox.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test {
namespace {

Result<spirv::Editor> module_negating(std::string_view operand) {
  const std::string bytes = assemble(fmt::format(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main"
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %one = OpConstant %float 1
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %start = OpLabel
    %negated = OpFNegate %float {}
    OpReturn
    OpFunctionEnd)",
                                                 operand));
  spirv::Words words(bytes.size() / sizeof(spirv::Word));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return spirv::Editor::parse(words);
}

TEST_CASE("No pass is given a module that uses an id which it does not define", "[spirv]") {
  CHECK(module_negating("%one"));
  // The assembler writes a number after '!' as it is.
  for (const char* operand : {"%nowhere", "!90000000", "!0"}) CHECK_FALSE(module_negating(operand));
}

}  // namespace
}  // namespace halation::test
