#include "spirv/liveness.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace halation::spirv {
namespace {

bool is_volatile(const Instruction& access) {
  const std::size_t flags = access.op == Op::OpStore ? 2 : 1;
  return flags < access.operands.size() &&
         MemoryAccess::from_bits_truncate(access[flags]).contains(MemoryAccess::Volatile);
}

// Returns whether an instruction has no side effects. An unknown one is assumed to have some.
bool only_computes(const Instruction& instruction, Id standard_library) {
  const auto within = [&](Op first, Op last) {
    return instruction.op >= first && instruction.op <= last;
  };
  switch (instruction.op) {
    case Op::OpExtInst:
      return instruction[0] == standard_library && instruction[1] != GLSLstd450Modf &&
             instruction[1] != GLSLstd450Frexp;
    case Op::OpLoad: return !is_volatile(instruction);
    case Op::OpUndef:
    case Op::OpVariable:
    case Op::OpPhi: return true;
    default:
      return instruction.is_access_chain() ||
             within(Op::OpVectorExtractDynamic, Op::OpImageDrefGather) ||
             within(Op::OpImage, Op::OpFwidthCoarse);
  }
}

bool is_control_flow(Op op) {
  return (op >= Op::OpFunction && op <= Op::OpFunctionCall) ||
         (op >= Op::OpLoopMerge && op <= Op::OpUnreachable && op != Op::OpKill);
}

// For each id, a list of positions in the code.
class Positions {
 public:
  explicit Positions(Id bound) : last_(bound, kNowhere) {}

  void add(Id id, Index at) {
    links_.emplace_back(at, std::exchange(last_[id], static_cast<Index>(links_.size())));
  }
  void for_each(Id id, const auto& visit) const {
    for (Index link = last_[id]; link != kNowhere; link = links_[link].second)
      visit(links_[link].first);
  }

 private:
  std::vector<Index> last_;
  std::vector<std::pair<Index, Index>> links_;
};

class Marker {
 public:
  explicit Marker(const Editor& module)
      : module_(module),
        code_(module.code),
        graph_(module),
        blocks_(code_.size(), kNowhere),
        definitions_(module.bound(), kNowhere),
        owners_(module.bound()),
        writes_(module.bound()),
        jumps_(module.bound()),
        calls_(module.bound()),
        returns_(module.bound()),
        functions_of_parameters_(module.bound()),
        has_effect_(module.bound()),
        found_{std::vector<bool>(code_.size()), std::vector<bool>(module.bound())} {}

  Liveness run(ControlFlow control_flow) {
    index_blocks();
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpVariable && global[0] == word(StorageClass::Private))
        owners_[result] = result;
    }
    std::vector<Index> effects;
    const Id standard_library = module_.standard_library();
    for (Index at = 0; at < code_.size(); ++at) {
      const Op op = code_[at].op;
      if (!index_instruction(at) && !only_computes(code_[at], standard_library) &&
          !is_control_flow(op))
        effects.push_back(at);
      if (control_flow == ControlFlow::Keep && is_control_flow(op)) keep(at);
    }
    for (const Index at : effects) keep_effect(at);
    use(module_.main_function());
    while (!unvisited_.empty()) {
      const Index at = unvisited_.back();
      unvisited_.pop_back();
      visit(at);
    }
    return std::move(found_);
  }

 private:
  void index_blocks() {
    for (Index index = 0; const Block& block : graph_.blocks) {
      for (Index at = block.label; at <= block.terminator; ++at) blocks_[at] = index;
      const Instruction& terminator = code_[block.terminator];
      for_each_successor(terminator, [&](Id label) { jumps_.add(label, block.terminator); });
      if (terminator.op == Op::OpReturn || terminator.op == Op::OpReturnValue)
        returns_.add(block.function, block.terminator);
      ++index;
    }
  }

  // Returns true for a store that matters only if its variable is used.
  bool index_instruction(Index at) {
    const Instruction& each = code_[at];
    definitions_[each.result] = at;
    if (each.op == Op::OpFunction) function_ = each.result;
    if (each.op == Op::OpFunctionParameter) functions_of_parameters_[each.result] = function_;
    if (each.op == Op::OpVariable || (each.op == Op::OpFunctionParameter && is_local(each.type)))
      owners_[each.result] = each.result;
    if (each.is_access_chain()) owners_[each.result] = owners_[each[0]];
    if (each.op == Op::OpFunctionCall) {
      calls_.add(each[0], at);
      // The callee may write to any variable that it is given.
      for (const Operand argument : each.operands) {
        if (owners_[argument.value] != 0) writes_.add(owners_[argument.value], at);
      }
    }
    if (each.op != Op::OpStore || owners_[each[0]] == 0 || is_volatile(each)) return false;
    writes_.add(owners_[each[0]], at);
    return true;
  }

  bool is_local(Id type) const {
    const Instruction& declared = module_.declaration(type);
    return declared.op == Op::OpTypePointer && (declared[0] == word(StorageClass::Function) ||
                                                declared[0] == word(StorageClass::Private));
  }

  Id parameter_of(const Instruction& call, std::size_t operand) const {
    return code_.at(definitions_[call[0]] + operand).result;
  }

  void keep(Index at) {
    if (at == kNowhere || found_.is_live[at]) return;
    found_.is_live[at] = true;
    unvisited_.push_back(at);
  }

  // What an instruction does outside its function, each call of that function does too.
  void keep_effect(Index at) {
    keep(at);
    const Id function = graph_.blocks.at(blocks_[at]).function;
    if (has_effect_[function]) return;
    has_effect_[function] = true;
    calls_.for_each(function, [&](Index call) { keep_effect(call); });
  }

  void use(Id id) {
    if (found_.is_used[id]) return;
    found_.is_used[id] = true;
    keep(definitions_[id]);
    if (definitions_[id] == kNowhere) writes_.for_each(id, [&](Index at) { keep_write(at, id); });
  }

  void keep_write(Index at, Id variable) {
    if (definitions_[variable] == kNowhere) keep_effect(at);
    keep(at);
    const Instruction& call = code_[at];
    for (std::size_t i = 1; call.op == Op::OpFunctionCall && i < call.operands.size(); ++i) {
      if (owners_[call[i]] == variable) use(parameter_of(call, i));
    }
  }

  void visit(Index at) {
    const Instruction& each = code_[at];
    for (std::size_t i = 0; i < each.operands.size(); ++i) {
      const bool is_argument = each.op == Op::OpFunctionCall && i > 0;
      if (each.operands[i].is_id && (!is_argument || found_.is_used[parameter_of(each, i)]))
        use(each[i]);
    }
    writes_.for_each(each.result, [&](Index write) { keep_write(write, each.result); });
    returns_.for_each(each.result, [&](Index exit) { keep(exit); });
    if (each.op == Op::OpFunctionParameter) visit_parameter(at);
    // A label's block may belong to a construct that nothing needs.
    if (blocks_[at] != kNowhere && each.op != Op::OpLabel) keep_branches_to(at);
  }

  void visit_parameter(Index at) {
    found_.is_used[code_[at].result] = true;
    const Id function = functions_of_parameters_[code_[at].result];
    calls_.for_each(function, [&](Index call) {
      if (found_.is_live[call]) use(code_[call][at - definitions_[function]]);
    });
  }

  // Keeps the branches that decide whether, and how often, an instruction runs.
  void keep_branches_to(Index at) {
    const Instruction& each = code_[at];
    const Block& block = graph_.blocks[blocks_[at]];
    if (block.enclosing != kNowhere) keep(graph_.blocks[block.enclosing].terminator);
    if (block.is_loop_header()) keep(block.terminator);
    if (at == block.terminator && block.merge != 0) {
      keep(at - 1);
      for (const Id exit : {block.merge, block.continue_target})
        jumps_.for_each(exit, [&](Index jump) { keep(jump); });
    }
    if (each.op == Op::OpPhi)
      jumps_.for_each(code_[block.label].result, [&](Index jump) { keep(jump); });
  }

  const Editor& module_;
  const std::vector<Instruction>& code_;
  FlowGraph graph_;
  std::vector<Index> blocks_;  // This is indexed by position, and the members below it by id.
  std::vector<Index> definitions_;
  std::vector<Id> owners_;  // A pointer's owner is the variable or parameter that it points into.
  Positions writes_;
  Positions jumps_;
  Positions calls_;
  Positions returns_;
  std::vector<Id> functions_of_parameters_;
  std::vector<bool> has_effect_;
  Id function_ = 0;
  Liveness found_;
  std::vector<Index> unvisited_;
};

}  // namespace

Liveness find_live_code(const Editor& module, ControlFlow control_flow) {
  return Marker(module).run(control_flow);
}

}  // namespace halation::spirv
