#include "reflect/lints/accesses.hpp"

#include <algorithm>

namespace halation::reflect {
namespace {

using namespace spirv;

class Lister {
 public:
  explicit Lister(const LinedStage& stage) : stage_(stage), module_(stage.module) {
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpVariable) pointers_[result] = {result, {}};
    }
    for (const Instruction& each : module_.code) {
      for (const Operand operand : each.operands) {
        if (operand.is_id) users_[operand.value].push_back(&each);
      }
    }
  }

  Accesses list() {
    visit_function(module_.main_function());
    return std::move(accesses_);
  }

 private:
  struct Pointer {
    Id variable = 0;
    Path path;
  };

  void visit_function(Id function) {
    if (!visited_.insert(function).second) return;
    const std::vector<Block>& blocks = stage_.graph.blocks;
    for (Index block = stage_.graph.block_of(function);
         block < blocks.size() && blocks[block].function == function; ++block) {
      if (!stage_.is_reachable[block]) continue;
      for (Index at = blocks[block].label; at < blocks[block].terminator; ++at)
        visit(module_.code[at], {.parts = {}, .block = block, .line = stage_.lines[at]});
    }
  }

  void visit(const Instruction& instruction, const Access& here) {
    if (instruction.op == Op::OpVariable) {
      pointers_[instruction.result] = {instruction.result, {}};
      if (instruction.operands.size() > 1) add_write(instruction.result, here);
    } else if (instruction.is_access_chain()) {
      follow_chain(instruction);
    } else if (instruction.op == Op::OpLoad || instruction.is_interpolation()) {
      add_read(instruction, here);
    } else {
      // Whatever else takes a pointer, such as a call, may write through it.
      for (const Operand operand : instruction.operands) {
        if (operand.is_id) add_write(operand.value, here);
      }
      if (instruction.op == Op::OpFunctionCall) visit_function(instruction[0]);
    }
  }

  void follow_chain(const Instruction& chain) {
    if (!pointers_.contains(chain[0])) return;
    Pointer pointer = pointers_[chain[0]];
    for (const Operand index : std::span(chain.operands).subspan(1)) {
      const auto constant = module_.constant_value(index.value);
      pointer.path.push_back(constant ? static_cast<int>(*constant) : kAnyIndex);
    }
    pointers_[chain.result] = std::move(pointer);
  }

  void add_write(Id target, Access access) {
    const auto pointer = pointers_.find(target);
    if (pointer == pointers_.end()) return;
    access.is_write = true;
    access.parts = {pointer->second.path};
    accesses_[pointer->second.variable].push_back(std::move(access));
  }

  void add_read(const Instruction& load, Access access) {
    const auto pointer = pointers_.find(load[load.is_interpolation() ? 2 : 0]);
    const std::vector<const Instruction*>& users = users_[load.result];
    if (pointer == pointers_.end() || users.empty() || is_inout_copy(*users.front())) return;
    const Instruction& user = *users.front();
    const Path& whole = pointer->second.path;
    access.is_selected = user.op == Op::OpSelect;
    access.parts = {whole};
    // glslang loads a whole vector for a swizzle.
    if (user.op == Op::OpVectorShuffle && user[0] == user[1]) {
      access.parts.clear();
      for (const Operand lane : std::span(user.operands).subspan(2))
        access.parts.emplace_back(whole).push_back(static_cast<int>(lane.value));
    }
    accesses_[pointer->second.variable].push_back(std::move(access));
  }

  // glslang passes an `inout` argument in a temporary that it reads back, and the function may
  // only write to it.
  bool is_inout_copy(const Instruction& user) {
    return user.op == Op::OpStore && module_.name(user[0]) == "param" &&
           std::ranges::count(users_[user[0]], Op::OpLoad, &Instruction::op) > 0;
  }

  const LinedStage& stage_;
  const Editor& module_;
  std::map<Id, Pointer> pointers_;
  std::map<Id, std::vector<const Instruction*>> users_;
  std::set<Id> visited_;
  Accesses accesses_;
};

}  // namespace

bool Access::touches(const Path& part) const {
  const auto may_be_equal = [](int a, int b) { return a == b || a == kAnyIndex || b == kAnyIndex; };
  return std::ranges::any_of(parts, [&](const Path& own) {
    const auto [ours, theirs] = std::ranges::mismatch(own, part, may_be_equal);
    return ours == own.end() || theirs == part.end();
  });
}

bool Access::overlaps(const Access& other) const {
  return std::ranges::any_of(other.parts, [&](const Path& part) { return touches(part); });
}

Accesses list_accesses(const LinedStage& stage) { return Lister(stage).list(); }

}  // namespace halation::reflect
