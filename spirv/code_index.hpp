// Where each id of a module's code is defined, written, called or jumped to. The index is valid
// until an instruction is added or removed.
#pragma once

#include <utility>

#include "spirv/flow_graph.hpp"

namespace halation::spirv {

/// For each id, a list of positions in the code.
class Positions {
 public:
  explicit Positions(Id bound) : last_(bound, kNowhere) {}

  void add(Id id, Index at) {
    links_.emplace_back(at, std::exchange(last_[id], static_cast<Index>(links_.size())));
  }
  bool has_any(Id id) const { return last_[id] != kNowhere; }
  void for_each(Id id, const auto& visit) const {
    for (Index link = last_[id]; link != kNowhere; link = links_[link].second)
      visit(links_[link].first);
  }

 private:
  std::vector<Index> last_;
  std::vector<std::pair<Index, Index>> links_;
};

struct CodeIndex {
  explicit CodeIndex(const Editor& module);

  /// Returns the block that holds the instruction at this position.
  const Block& block_at(Index at) const { return graph.blocks.at(blocks[at]); }
  /// Returns the parameter that receives one of a call's operands.
  Id parameter_of(const Instruction& call, std::size_t operand) const {
    return code.at(definitions[call[0]] + operand).result;
  }
  /// Returns what the call at this position passes for a parameter.
  Id argument_of(Index call, Id parameter) const {
    return code[call][definitions[parameter] - definitions[code[call][0]]];
  }

  const std::vector<Instruction>& code;
  FlowGraph graph;
  std::vector<Index> blocks;       ///< This is indexed by position, and the members below it by id.
  std::vector<Index> definitions;  ///< A global's is `kNowhere`.
  /// The writable variable or parameter that a pointer points into, or 0.
  std::vector<Id> owners;
  std::vector<Id> functions_of_parameters;
  Positions writes;  ///< An owner's stores, and the calls that are given a pointer into it.
  Positions jumps;   ///< The branches to a label.
  Positions calls;
  Positions returns;
};

}  // namespace halation::spirv
