#include "targets/rewrites/rewrites.hpp"

namespace halation::rewrites {
namespace {

using namespace spirv;

// The type of the vector whose component `chain` picks by a run-time index, if it does.
std::optional<Id> indexed_vector(const Editor& module, const std::vector<Id>& types,
                                 const Instruction& chain) {
  if (chain.operands.size() < 2 || module.constant_value(chain.operands.back().value))
    return std::nullopt;
  Id type = module.pointee(types[chain[0]]);
  for (std::size_t i = 1; i + 1 < chain.operands.size(); ++i)
    type = module.part_type(type, module.constant_value(chain[i]).value_or(0));
  return module.global(type)->op == Op::OpTypeVector ? std::optional(type) : std::nullopt;
}

void emit_selection(Editor& module, std::vector<Instruction>& code, Instruction chain, Id vector,
                    Id index_type, Operand value) {
  const auto emit = [&](Op op, Id type, std::vector<Operand> operands) {
    return id(module.emit(code, op, type, std::move(operands)));
  };
  const Word count = (*module.global(vector))[1];
  const Id boolean = module.declare({Op::OpTypeBool});
  const Operand index = chain.operands.back();
  chain.operands.pop_back();
  const auto storage_class = static_cast<StorageClass>((*module.global(chain.type))[0]);
  const Operand pointer =
      chain.operands.size() == 1
          ? chain.operands[0]
          : emit(Op::OpAccessChain, module.pointer_type(storage_class, vector), chain.operands);

  std::vector<Operand> is_chosen;
  for (Word i = 0; i < count; ++i)
    is_chosen.push_back(
        emit(Op::OpIEqual, boolean, {index, id(module.scalar_constant(index_type, i))}));
  const Operand selected =
      emit(Op::OpSelect, vector,
           {emit(Op::OpCompositeConstruct, module.vector_type(boolean, count), is_chosen),
            emit(Op::OpCompositeConstruct, vector, std::vector(count, value)),
            emit(Op::OpLoad, vector, {pointer})});
  code.push_back({Op::OpStore, 0, 0, {pointer, selected}});
}

}  // namespace

void select_indexed_components(Editor& module) {
  const std::vector<Id> types = module.result_types();
  std::map<Id, std::pair<Instruction, Id>> chains;
  std::vector<Instruction> code;
  for (Instruction& instruction : module.code) {
    if (const auto vector = instruction.is_access_chain()
                                ? indexed_vector(module, types, instruction)
                                : std::nullopt) {
      chains[instruction.result] = {instruction, *vector};
    }
    if (instruction.op == Op::OpStore && chains.contains(instruction[0])) {
      const auto& [chain, vector] = chains[instruction[0]];
      emit_selection(module, code, chain, vector, types[chain.operands.back().value],
                     instruction.operands[1]);
    } else {
      code.push_back(std::move(instruction));
    }
  }
  module.code = std::move(code);
}

}  // namespace halation::rewrites
