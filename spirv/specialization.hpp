#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

bool has_specialization_constants(const Editor& module);

/// Returns `words` with each specialisation constant replaced by its default, and with the
/// expressions of such constants folded. An expression whose result is undefined, or is not made of
/// bools or 32-bit numbers, is left to the driver. `module` must have been parsed from `words`.
///
/// It edits the words because Editor::write drops unused declarations, which reflection needs.
Words freeze_specialization_constants(const Editor& module, std::span<const Word> words);

}  // namespace halation::spirv
