#include "spirv/run_time_values.hpp"

#include <algorithm>

#include "spirv/code_index.hpp"

namespace halation::spirv {
namespace {

// A backward slice. It takes a load to depend on every store to the same variable.
class Slicer {
 public:
  Slicer(const Editor& module, const Findings& findings)
      : module_(module),
        code_(module.code),
        findings_(findings),
        index_(module),
        uses_(module.bound(), {kNowhere, 0}),
        found_{std::vector<bool>(module.bound()), {}} {
    for (Index at = 0; at < code_.size(); ++at) {
      for (const Operand operand : code_[at].operands) {
        if (!operand.is_id) continue;
        Uses& uses = uses_[index_.owners[operand.value]];
        uses = {std::min(uses.first, at), at};
      }
    }
  }

  RunTimeValues run(const std::set<Word>& outputs) {
    for (Id id = 0; id < findings_.is_hazard.size(); ++id) {
      if (findings_.is_hazard[id]) keep(id);
    }
    for (const auto& [result, global] : module_.globals()) {
      const std::optional<Word> location = location_of(result, StorageClass::Output);
      if (location && outputs.contains(*location)) keep(result);
    }
    while (!unvisited_.empty()) {
      const Id id = unvisited_.back();
      unvisited_.pop_back();
      visit(id);
    }
    return std::move(found_);
  }

 private:
  // The positions between which a variable is used.
  struct Uses {
    Index first;
    Index last;
  };
  static constexpr Uses kEverywhere{0, kNowhere};

  std::optional<Word> location_of(Id variable, StorageClass storage_class) const {
    const Instruction* global = module_.global(variable);
    if (global == nullptr || global->op != Op::OpVariable || (*global)[0] != word(storage_class))
      return std::nullopt;
    return module_.decoration(variable, Decoration::Location);
  }

  bool is_variable(Id id) const {
    const Index at = index_.definitions[id];
    const Instruction* declared = at != kNowhere ? &code_[at] : module_.global(id);
    return declared != nullptr && declared->op == Op::OpVariable;
  }

  void keep(Id id) {
    if (found_.contains[id] || !(findings_.may_fold[id] || is_variable(id))) return;
    found_.contains[id] = true;
    unvisited_.push_back(id);
  }

  void visit(Id id) {
    if (const auto location = location_of(id, StorageClass::Input)) found_.inputs.insert(*location);
    if (is_variable(id)) return keep_writes(id);
    const Instruction& each = code_[index_.definitions[id]];
    if (each.op == Op::OpFunctionParameter) {
      keep_writes(id);
      index_.calls.for_each(index_.functions_of_parameters[id],
                            [&](Index call) { keep(index_.argument_of(call, id)); });
    } else if (each.op == Op::OpFunctionCall) {
      keep_result(each[0]);
    } else {
      for (const Operand operand : each.operands) {
        if (operand.is_id) keep(operand.value);
      }
    }
  }

  void keep_result(Id function) {
    if (found_.contains[function]) return;
    found_.contains[function] = true;
    index_.returns.for_each(function, [&](Index exit) { keep(code_[exit][0]); });
    keep_early_returns(function);
  }

  void keep_writes(Id variable) {
    // Only an output is read once `main` has returned.
    if (location_of(variable, StorageClass::Output)) keep_early_returns(main_);
    index_.writes.for_each(variable, [&](Index at) {
      keep_written_value(code_[at], variable);
      if (index_.definitions[variable] == kNowhere) return keep_global_write(at);
      if (is_variable(variable)) return keep_conditions(at, uses_[variable]);
      // The caller reads a parameter after all of this function.
      keep_conditions(at, kEverywhere);
      keep_early_returns(index_.block_at(at).function);
    });
  }

  void keep_written_value(const Instruction& write, Id variable) {
    if (write.op == Op::OpStore) {
      keep(write[0]);
      return keep(write[1]);
    }
    for (std::size_t i = 1; i < write.operands.size(); ++i) {
      const Id parameter = index_.parameter_of(write, i);
      if (index_.owners[write[i]] == variable && index_.writes.has_any(parameter)) keep(parameter);
    }
  }

  // Keeps all that decides whether the write runs, in its function and in the callers.
  void keep_global_write(Index at) {
    keep_conditions(at, kEverywhere);
    const Id function = index_.block_at(at).function;
    if (function == main_ || !kept_calls_.insert(function).second) return;
    keep_early_returns(function);
    index_.calls.for_each(function, [&](Index call) { keep_global_write(call); });
  }

  void keep_early_returns(Id function) {
    if (!kept_returns_.insert(function).second) return;
    index_.returns.for_each(function, [&](Index exit) { keep_conditions(exit, kEverywhere); });
  }

  // Keeps the conditions around an instruction, up to the construct that holds all of a variable's
  // uses. That construct decides whether there is a value, but not what the value is.
  void keep_conditions(Index at, Uses uses) {
    const FlowGraph& graph = index_.graph;
    for (Index header = index_.block_at(at).enclosing; header != kNowhere;) {
      const Block& block = graph.blocks[header];
      const Index end = graph.blocks[graph.block_of(block.merge)].label;
      if (block.label < uses.first && uses.last < end) return;
      keep_construct(block, end);
      header = block.enclosing;
    }
  }

  // Keeps a construct's own test, and the conditions of each `break` and `continue` that leaves it.
  void keep_construct(const Block& header, Index end) {
    if (!kept_constructs_.insert(header.merge).second) return;
    keep_test(code_[header.terminator]);
    for (const Id exit : {header.merge, header.continue_target}) {
      index_.jumps.for_each(exit, [&](Index jump) {
        keep_test(code_[jump]);
        keep_conditions(jump, {header.terminator, end - 1});
      });
    }
  }

  void keep_test(const Instruction& branch) {
    if (branch.op == Op::OpBranchConditional || branch.op == Op::OpSwitch) keep(branch[0]);
  }

  const Editor& module_;
  const std::vector<Instruction>& code_;
  const Findings& findings_;
  const Id main_ = module_.main_function();
  CodeIndex index_;
  std::vector<Uses> uses_;        // This is indexed by id.
  std::set<Id> kept_constructs_;  // This holds merge labels, and the two below hold functions.
  std::set<Id> kept_returns_;
  std::set<Id> kept_calls_;
  RunTimeValues found_;
  std::vector<Id> unvisited_;
};

}  // namespace

RunTimeValues find_run_time_values(const Editor& module, const Findings& findings,
                                   const std::set<Word>& outputs) {
  return Slicer(module, findings).run(outputs);
}

}  // namespace halation::spirv
