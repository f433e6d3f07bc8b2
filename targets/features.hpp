// What each target's versions lack, and no rewrite makes up for.
#pragma once

#include "halation/program.hpp"

namespace halation {

/// SPIRV-Cross writes some of it without a word, or asks for an extension, which would only move
/// the failure to the user's machine. The error is `about` the word that the author wrote.
Result<> check_features(std::string_view code, AnyTarget target);

/// What an error of SPIRV-Cross's own may be `about`.
std::string words_missing_from(AnyTarget target);

}  // namespace halation
