#include "spirv/liveness.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/code_index.hpp"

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

class Marker {
 public:
  explicit Marker(const Editor& module)
      : module_(module),
        code_(module.code),
        index_(module),
        has_effect_(module.bound()),
        found_{std::vector<bool>(code_.size()), std::vector<bool>(module.bound())} {}

  Liveness run(ControlFlow control_flow) {
    const Id standard_library = module_.standard_library();
    for (Index at = 0; at < code_.size(); ++at) {
      const Op op = code_[at].op;
      if (!is_private_store(code_[at]) && !only_computes(code_[at], standard_library) &&
          !is_control_flow(op))
        keep_effect(at);
      if (control_flow == ControlFlow::Keep && is_control_flow(op)) keep(at);
    }
    use(module_.main_function());
    while (!unvisited_.empty()) {
      const Index at = unvisited_.back();
      unvisited_.pop_back();
      visit(at);
    }
    return std::move(found_);
  }

 private:
  // Such a store matters only if its variable is used.
  bool is_private_store(const Instruction& store) const {
    if (store.op != Op::OpStore || index_.owners[store[0]] == 0 || is_volatile(store)) return false;
    const Id owner = index_.owners[store[0]];
    return index_.definitions[owner] != kNowhere ||
           module_.declaration(owner)[0] == word(StorageClass::Private);
  }

  void keep(Index at) {
    if (at == kNowhere || found_.is_live[at]) return;
    found_.is_live[at] = true;
    unvisited_.push_back(at);
  }

  // What an instruction does outside its function, each call of that function does too.
  void keep_effect(Index at) {
    keep(at);
    const Id function = index_.block_at(at).function;
    if (has_effect_[function]) return;
    has_effect_[function] = true;
    index_.calls.for_each(function, [&](Index call) { keep_effect(call); });
  }

  void use(Id id) {
    if (found_.is_used[id]) return;
    found_.is_used[id] = true;
    keep(index_.definitions[id]);
    if (index_.definitions[id] == kNowhere)
      index_.writes.for_each(id, [&](Index at) { keep_write(at, id); });
  }

  void keep_write(Index at, Id variable) {
    if (index_.definitions[variable] == kNowhere) keep_effect(at);
    keep(at);
    const Instruction& call = code_[at];
    for (std::size_t i = 1; call.op == Op::OpFunctionCall && i < call.operands.size(); ++i) {
      if (index_.owners[call[i]] == variable) use(index_.parameter_of(call, i));
    }
  }

  void visit(Index at) {
    const Instruction& each = code_[at];
    for (std::size_t i = 0; i < each.operands.size(); ++i) {
      const bool is_argument = each.op == Op::OpFunctionCall && i > 0;
      if (each.operands[i].is_id && (!is_argument || found_.is_used[index_.parameter_of(each, i)]))
        use(each[i]);
    }
    index_.writes.for_each(each.result, [&](Index write) { keep_write(write, each.result); });
    index_.returns.for_each(each.result, [&](Index exit) { keep(exit); });
    if (each.op == Op::OpFunctionParameter) visit_parameter(each.result);
    // A label's block may belong to a construct that nothing needs.
    if (index_.blocks[at] != kNowhere && each.op != Op::OpLabel) keep_branches_to(at);
  }

  void visit_parameter(Id parameter) {
    found_.is_used[parameter] = true;
    index_.calls.for_each(index_.functions_of_parameters[parameter], [&](Index call) {
      if (found_.is_live[call]) use(index_.argument_of(call, parameter));
    });
  }

  // Keeps the branches that decide whether, and how often, an instruction runs.
  void keep_branches_to(Index at) {
    const Instruction& each = code_[at];
    const Block& block = index_.block_at(at);
    if (block.enclosing != kNowhere) keep(index_.graph.blocks[block.enclosing].terminator);
    if (block.is_loop_header()) keep(block.terminator);
    if (at == block.terminator && block.merge != 0) {
      keep(at - 1);
      for (const Id exit : {block.merge, block.continue_target})
        index_.jumps.for_each(exit, [&](Index jump) { keep(jump); });
    }
    if (each.op == Op::OpPhi)
      index_.jumps.for_each(code_[block.label].result, [&](Index jump) { keep(jump); });
  }

  const Editor& module_;
  const std::vector<Instruction>& code_;
  CodeIndex index_;
  std::vector<bool> has_effect_;  // This is indexed by function.
  Liveness found_;
  std::vector<Index> unvisited_;
};

}  // namespace

Liveness find_live_code(const Editor& module, ControlFlow control_flow) {
  return Marker(module).run(control_flow);
}

}  // namespace halation::spirv
