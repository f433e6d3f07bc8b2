#pragma once

#include "cli/bench/report.hpp"
#include "runtime/device/headless.hpp"

namespace halation::cli {

/// Draws small presets whose pictures are known by arithmetic, each unbaked and fully baked.
std::vector<CaseResult> check_built_in_cases(headless::Gpu& gpu);

}  // namespace halation::cli
