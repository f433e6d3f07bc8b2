// A false alarm costs more than a miss, so a read is trusted whenever some order of the branches
// could explain it.
#include "reflect/lints/unset_variables.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;

// The time grows with the square of a variable's accesses, and mistakes show among the first.
constexpr std::size_t kMostAccesses = 1000;

class VariableCheck {
 public:
  VariableCheck(const LinedStage& stage, std::span<const Access> accesses, bool is_global)
      : stage_(stage), blocks_(stage.graph.blocks), accesses_(accesses), is_global_(is_global) {}

  std::optional<Diagnostic> run(const std::string& name) const {
    for (std::size_t i = 0; i < std::min(accesses_.size(), kMostAccesses); ++i) {
      const Access& read = accesses_[i];
      if (read.is_write || read.is_selected) continue;
      const Writes earlier = writes_to(read, accesses_.first(i));
      if (earlier.empty() ? may_be_set_on_an_earlier_turn(read, accesses_.subspan(i))
                          : is_global_ || !are_all_optional(earlier, read))
        continue;
      Diagnostic found =
          earlier.empty()
              ? warning(
                    Code::UnsetVariable,
                    "'{}' is read before it is set; it is zero here, but may not be in RetroArch",
                    name)
              : warning(Code::UnsetVariable,
                        "'{}' is set only in an 'if' with no 'else', so it may be read here before "
                        "it is set",
                        name);
      found.location.line = read.line;
      return found;
    }
    return std::nullopt;
  }

 private:
  using Writes = std::vector<const Access*>;

  static Writes writes_to(const Access& read, std::span<const Access> accesses) {
    Writes writes;
    for (const Access& each : accesses) {
      if (each.is_write && each.overlaps(read)) writes.push_back(&each);
    }
    return writes;
  }

  // Returns the headers of the loops, ifs and switches around a block, outermost first.
  std::vector<Index> constructs_around(Index block) const {
    std::vector<Index> headers;
    while ((block = blocks_[block].enclosing) != kNowhere) headers.insert(headers.begin(), block);
    return headers;
  }

  bool is_loop(Index header) const { return blocks_[header].is_loop_header(); }

  // A loop may skip the read on its first turn, and so may the first call of a function.
  bool may_be_set_on_an_earlier_turn(const Access& read, std::span<const Access> later) const {
    const std::vector<Index> around = constructs_around(read.block);
    const bool is_in_main = blocks_[read.block].function == stage_.module.main_function();
    return std::ranges::any_of(writes_to(read, later), [&](const Access* write) {
      if (write->block == read.block) return false;
      if (is_global_ && !around.empty() && !is_in_main) return true;
      const auto unshared = std::ranges::mismatch(around, constructs_around(write->block)).in1;
      const bool shares_loop =
          std::any_of(around.begin(), unshared, [&](Index each) { return is_loop(each); });
      return shares_loop && (unshared != around.end() || !is_loop(around.back()));
    });
  }

  // Returns whether the writes all lie in one `if` that has no `else`, and that the read follows.
  bool are_all_optional(const Writes& writes, const Access& read) const {
    const std::vector<Index> around_read = constructs_around(read.block);
    std::set<Index> headers;
    for (const Access* write : writes) {
      const std::vector<Index> around = constructs_around(write->block);
      const auto [of_read, of_write] = std::ranges::mismatch(around_read, around);
      if (of_read != around_read.end() || of_write == around.end() ||
          std::ranges::any_of(around, [&](Index each) { return is_loop(each); }))
        return false;
      headers.insert(*of_write);
    }
    return headers.size() == 1 && may_be_skipped(blocks_[*headers.begin()], read.block);
  }

  // Returns whether a run could well pass over this `if`, and still get to the block `reader`.
  bool may_be_skipped(const Block& header, Index reader) const {
    const std::vector<Instruction>& code = stage_.module.code;
    const Instruction& branch = code[header.terminator];
    if (branch.op != Op::OpBranchConditional || branch[2] != header.merge ||
        constant_condition(stage_.module, branch))
      return false;
    // A test such as `kind == 1` is often for the only kind that there is.
    for (Index at = header.label; at < header.terminator; ++at) {
      if (code[at].result == branch[0] &&
          (code[at].op == Op::OpIEqual || code[at].op == Op::OpFOrdEqual))
        return false;
    }
    // An early return may be for just those runs.
    for (Index block = stage_.graph.block_of(header.merge); block < reader; ++block) {
      const Op end = code[blocks_[block].terminator].op;
      if (end == Op::OpReturn || end == Op::OpReturnValue || end == Op::OpKill) return false;
    }
    return true;
  }

  const LinedStage& stage_;
  const std::vector<Block>& blocks_;
  std::span<const Access> accesses_;
  bool is_global_;
};

bool starts_unset(const Instruction& global) {
  return global.operands.size() == 1 &&
         (global[0] == word(StorageClass::Private) || global[0] == word(StorageClass::Output));
}

}  // namespace

Diagnostics unset_variables(const LinedStage& stage, const Accesses& accesses) {
  Diagnostics found;
  for (const auto& [variable, list] : accesses) {
    const Instruction* global = stage.module.global(variable);
    const std::string name = stage.module.name(variable);
    // glslang gives these names to gl_PerVertex and to the temporaries of calls.
    if (name.empty() || name == "param" || (global != nullptr && !starts_unset(*global))) continue;
    if (auto unset = VariableCheck(stage, list, global != nullptr).run(name))
      found.push_back(*std::move(unset));
  }
  std::ranges::stable_sort(found, {}, [](const Diagnostic& each) { return each.location.line; });
  return found;
}

}  // namespace halation::reflect
