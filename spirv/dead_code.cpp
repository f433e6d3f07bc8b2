#include "spirv/dead_code.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace halation::spirv {
namespace {

constexpr std::uint32_t kNowhere = ~std::uint32_t{0};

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

class Marker {
 public:
  explicit Marker(const Editor& module)
      : code_(module.code),
        definitions_(module.bound(), kNowhere),
        owners_(module.bound()),
        last_stores_(module.bound(), kNowhere),
        earlier_stores_(code_.size(), kNowhere),
        used_(module.bound()),
        live_(code_.size()) {
    for (const auto& [result, global] : module.globals()) {
      if (global.op == Op::OpVariable && global[0] == word(StorageClass::Private))
        owners_[result] = result;
    }
    const Id standard_library = module.standard_library();
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      const Instruction& instruction = code_[at];
      definitions_[instruction.result] = at;
      if (instruction.op == Op::OpVariable) owners_[instruction.result] = instruction.result;
      if (instruction.is_access_chain()) owners_[instruction.result] = owners_[instruction[0]];
      if (instruction.op == Op::OpStore && owners_[instruction[0]] != 0 &&
          !is_volatile(instruction)) {
        earlier_stores_[at] = std::exchange(last_stores_[owners_[instruction[0]]], at);
      } else if (!only_computes(instruction, standard_library)) {
        keep(at);
      }
    }
    while (!unvisited_.empty()) {
      const Instruction& instruction = code_[unvisited_.back()];
      unvisited_.pop_back();
      for (const Operand& operand : instruction.operands) {
        if (operand.is_id) use(operand.value);
      }
    }
  }

  bool is_live(std::size_t at) const { return live_[at]; }
  std::vector<bool> take_used() { return std::move(used_); }

 private:
  void keep(std::uint32_t at) {
    if (at == kNowhere || live_[at]) return;
    live_[at] = true;
    unvisited_.push_back(at);
  }

  void use(Id id) {
    if (used_[id]) return;
    used_[id] = true;
    keep(definitions_[id]);
    for (std::uint32_t at = last_stores_[id]; at != kNowhere; at = earlier_stores_[at]) keep(at);
  }

  const std::vector<Instruction>& code_;
  std::vector<std::uint32_t> definitions_;
  std::vector<Id> owners_;  // For a pointer, the private or local variable that it points into.
  // With `earlier_stores_`, this forms a linked list of each variable's stores.
  std::vector<std::uint32_t> last_stores_;
  std::vector<std::uint32_t> earlier_stores_;
  std::vector<bool> used_;
  std::vector<bool> live_;
  std::vector<std::uint32_t> unvisited_;
};

}  // namespace

std::vector<bool> remove_dead_code(Editor& module) {
  Marker marker(module);
  std::vector<Instruction> kept;
  kept.reserve(module.code.size());
  for (std::size_t at = 0; at < module.code.size(); ++at) {
    if (marker.is_live(at)) kept.push_back(std::move(module.code[at]));
  }
  module.code = std::move(kept);
  return marker.take_used();
}

}  // namespace halation::spirv
