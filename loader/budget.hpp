#pragma once

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::loader {

/// Returns the error for a preset whose `part` would take more than the context's `load_budget`.
inline Diagnostic over_budget(std::string_view part, std::uint64_t budget) {
  return error(Code::Limit,
               "the preset's {} would take more than the budget of {} MiB; the context's "
               "load_budget (--load-budget) raises it",
               part, budget / limits::kMebibyte);
}

}  // namespace halation::loader
