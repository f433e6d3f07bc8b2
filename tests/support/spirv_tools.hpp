// SPIRV-Tools as an independent maker and judge of modules.
#pragma once

#include <string>
#include <string_view>

namespace halation::test {

/// The bytes of a module, from assembly in which ids keep their numbers.
std::string assemble(const std::string& text);
std::string disassemble(std::string_view bytes);

/// What the validator has against a module for Vulkan 1.0; empty if nothing.
std::string validation_errors(std::string_view bytes);

}  // namespace halation::test
