#include "spirv/run_time_values.hpp"

#include <algorithm>
#include <array>

#include "spirv/flow_graph.hpp"

namespace halation::spirv {
namespace {

// A backward slice. It takes a load to depend on every store to the same variable.
class Slicer {
 public:
  Slicer(const Editor& module, const Findings& findings)
      : module_(module),
        code_(module.code),
        findings_(findings),
        graph_(module),
        blocks_(code_.size(), kNowhere),
        uses_(module.bound()),
        found_{std::vector<bool>(module.bound()), {}} {
    for (Index index = 0; const Block& block : graph_.blocks) {
      for (Index at = block.label; at <= block.terminator; ++at) blocks_[at] = index;
      ++index;
    }
    for (Index at = 0; at < code_.size(); ++at) index_instruction(at);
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
  struct Uses {
    Index definition = kNowhere;
    Id owner = 0;  // This is the variable or parameter that a pointer points into.
    Id function = 0;
    Index first = kNowhere;
    Index last = 0;
    std::vector<Index> writes;  // These are a variable's stores and calls, or a function's returns.
    std::vector<Index> calls;
  };

  Id owner_of(Id pointer) const {
    return uses_[pointer].owner != 0 ? uses_[pointer].owner : pointer;
  }

  std::optional<Word> location_of(Id variable, StorageClass storage_class) const {
    const Instruction* global = module_.global(variable);
    if (global == nullptr || global->op != Op::OpVariable || (*global)[0] != word(storage_class))
      return std::nullopt;
    return module_.decoration(variable, Decoration::Location);
  }

  void index_instruction(Index at) {
    const Instruction& each = code_[at];
    if (each.op == Op::OpFunction) function_ = each.result;
    uses_[each.result].definition = at;
    uses_[each.result].function = function_;
    if (each.is_access_chain()) uses_[each.result].owner = owner_of(each[0]);
    if (each.op == Op::OpStore) uses_[owner_of(each[0])].writes.push_back(at);
    if (each.op == Op::OpReturnValue) uses_[function_].writes.push_back(at);
    if (each.op == Op::OpFunctionCall) uses_[each[0]].calls.push_back(at);
    for (std::size_t i = 0; i < each.operands.size(); ++i) {
      if (!each.operands[i].is_id) continue;
      Uses& used = uses_[owner_of(each[i])];
      used.first = std::min(used.first, at);
      used.last = at;
      if (each.op == Op::OpFunctionCall && i > 0) used.writes.push_back(at);
    }
  }

  bool is_variable(Id id) const {
    const Index at = uses_[id].definition;
    const Instruction* declared = at != kNowhere ? &code_[at] : module_.global(id);
    return declared != nullptr && declared->op == Op::OpVariable;
  }

  void keep(Id id) {
    if (found_.contains[id] || !(findings_.may_fold[id] || is_variable(id))) return;
    found_.contains[id] = true;
    unvisited_.push_back(id);
  }

  void visit(Id id) {
    const Uses& uses = uses_[id];
    if (const auto location = location_of(id, StorageClass::Input)) found_.inputs.insert(*location);
    if (is_variable(id)) return keep_writes(id);
    const Instruction& each = code_[uses.definition];
    if (each.op == Op::OpFunctionParameter) {
      keep_writes(id);
      const Uses& function = uses_[uses.function];
      for (const Index call : function.calls)
        keep(code_[call][uses.definition - function.definition]);
    } else if (each.op == Op::OpFunctionCall) {
      keep_returns(each[0]);
    } else {
      for (const Operand operand : each.operands) {
        if (operand.is_id) keep(operand.value);
      }
    }
  }

  void keep_returns(Id function) {
    if (found_.contains[function]) return;
    found_.contains[function] = true;
    for (const Index at : uses_[function].writes) {
      keep(code_[at][0]);
      keep_conditions(at, 0, kNowhere);
    }
  }

  void keep_writes(Id variable) {
    const Uses& uses = uses_[variable];
    // The caller or the next stage reads a parameter or an output, after all of this code.
    const bool is_local = uses.definition != kNowhere && is_variable(variable);
    for (const Index at : uses.writes) {
      const Instruction& write = code_[at];
      for (std::size_t i = 0; i < write.operands.size(); ++i) {
        if (write.op == Op::OpStore && i < 2) keep(write[i]);
        if (write.op != Op::OpFunctionCall || i == 0 || owner_of(write[i]) != variable) continue;
        const Id parameter = code_[uses_[write[0]].definition + i].result;
        if (!uses_[parameter].writes.empty()) keep(parameter);
      }
      keep_conditions(at, is_local ? uses.first : 0, uses.last);
    }
  }

  // Keeps the conditions around an instruction, up to the construct that holds all of a variable's
  // uses. That construct decides whether there is a value, but not what the value is.
  void keep_conditions(Index at, Index first_use, Index last_use) {
    for (Index header = blocks_[at]; (header = graph_.blocks[header].enclosing) != kNowhere;) {
      const Block& block = graph_.blocks[header];
      const Index merge = graph_.block_of(block.merge);
      if (block.label < first_use && last_use < graph_.blocks[merge].label) return;
      // glslang puts a loop's test after its header, or at the end of a `do`.
      const std::array tests{header, header + 1, merge - 1};
      for (const Index test : std::span(tests).first(block.is_loop_header() ? 3 : 1)) {
        const Instruction& branch = code_[graph_.blocks[test].terminator];
        if (branch.op == Op::OpBranchConditional || branch.op == Op::OpSwitch) keep(branch[0]);
      }
    }
  }

  const Editor& module_;
  const std::vector<Instruction>& code_;
  const Findings& findings_;
  FlowGraph graph_;
  std::vector<Index> blocks_;  // This is indexed by position.
  std::vector<Uses> uses_;     // This is indexed by id.
  Id function_ = 0;
  RunTimeValues found_;
  std::vector<Id> unvisited_;
};

}  // namespace

RunTimeValues find_run_time_values(const Editor& module, const Findings& findings,
                                   const std::set<Word>& outputs) {
  return Slicer(module, findings).run(outputs);
}

}  // namespace halation::spirv
