// The instructions that are one operator or one call in WGSL.
#pragma once

#include <string>

#include "spirv/editor.hpp"

namespace halation::targets::wgsl {

/// The type that integer operands must be given.
enum class Operands : std::uint8_t { AsTheyAre, Alike, Signed, Unsigned };

struct Spelling {
  const char* text;  ///< An operator, or a function's name.
  Operands operands = Operands::AsTheyAre;
  std::uint8_t first_count =
      9;  ///< From this operand on, each is a count of bits, and so unsigned.
  const char* helper = nullptr;  ///< The function's definition, if WGSL lacks it.
};

/// These return null for an instruction that needs more.
const Spelling* find_spelling(spirv::Op op);
const Spelling* find_library_spelling(spirv::Word function);

/// Returns the definition of a helper, for a square matrix of this size.
const char* inverse_of_matrix(spirv::Word columns);

}  // namespace halation::targets::wgsl
