#pragma once

#include "cli/bench/report.hpp"
#include "runtime/device/headless.hpp"

namespace halation::cli {

struct Workload {
  Size input{};
  Size output{};
  double frames_per_second = 60;
};

/// Draws `frame` with a chain that has `auto_bake`, until its values and sizes are baked.
Result<> play_until_baked(headless::Gpu& gpu, Chain& chain, Frame frame);

/// Times a preset's first picture as a player would get it, and then its steady frames.
Result<PresetTimes> time_preset(headless::Gpu& gpu, const Context& context, const std::string& path,
                                const OpenOptions& options, const Workload& workload);

}  // namespace halation::cli
