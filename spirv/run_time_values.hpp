// Chooses the values that baking leaves for the GPU to compute from uniforms.
#pragma once

#include "spirv/interpreter.hpp"

namespace halation::spirv {

struct RunTimeValues {
  std::vector<bool> contains;  ///< It is indexed by id.
  std::set<Word> inputs;       ///< The locations that the stage before must not make constant.
};

/// Returns each hazard, the outputs at these locations, and all that could let a driver fold one of
/// them: the values that they are computed from, and the conditions that choose among those values.
RunTimeValues find_run_time_values(const Editor& module, const Findings& findings,
                                   const std::set<Word>& outputs);

}  // namespace halation::spirv
