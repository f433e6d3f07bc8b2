#pragma once

#include "spirv/flow_graph.hpp"

namespace halation::reflect {

/// A stage as glslang compiled it, with the line that each instruction came from.
struct LinedStage {
  /// `words` is a module with OpLine instructions.
  static Result<LinedStage> parse(const spirv::Words& words);

  spirv::Editor module;
  std::vector<int> lines;  ///< There is one for each instruction of `module.code`.
  spirv::FlowGraph graph;
  /// Says for each block whether its function can get there, given the conditions that are
  /// constant.
  std::vector<bool> is_reachable{};
};

/// Returns the value of a branch's condition, if that is a constant.
std::optional<spirv::Word> constant_condition(const spirv::Editor& module,
                                              const spirv::Instruction& terminator);

}  // namespace halation::reflect
