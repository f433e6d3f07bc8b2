#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

class ComponentWriter {
 public:
  explicit ComponentWriter(Editor& module) : module_(module), types_(module.result_types()) {}

  void visit(Instruction& instruction, Builder& builder) {
    if (instruction.is_access_chain()) {
      std::vector<Operand>& chain = chains_[instruction.result];
      chain = chains_.contains(instruction[0]) ? chains_[instruction[0]]
                                               : std::vector{instruction.operands[0]};
      chain.insert(chain.end(), instruction.operands.begin() + 1, instruction.operands.end());
    }
    if (instruction.op == Op::OpLoad && chains_.contains(instruction[0]))
      select_column(instruction, builder);
    if (instruction.op != Op::OpStore || !chains_.contains(instruction[0])) return;

    const std::vector<Operand>& chain = chains_[instruction[0]];
    const auto store =
        store_whole_value(builder, chain, types_[chain[0].value], instruction.operands[1]);
    if (store) instruction = *store;
  }

 private:
  // Replaces a load from a variable's matrix, if a run-time index picks the column.
  void select_column(Instruction& load, Builder& builder) {
    const std::span<const Operand> chain = chains_[load[0]];
    const Instruction& base = module_.declaration(types_[chain[0].value]);
    const auto storage_class = static_cast<StorageClass>(base[0]);
    if (storage_class != StorageClass::Function && storage_class != StorageClass::Private) return;
    Id type = base[1];
    std::size_t at = 1;
    for (; at < chain.size() && module_.declaration(type).op != Op::OpTypeMatrix; ++at)
      type = module_.part_type(type, module_.constant_value(chain[at].value).value_or(0));
    if (at == chain.size() || module_.constant_value(chain[at].value)) return;

    const Operand matrix = builder.emit(
        Op::OpLoad, type, {pointer_to_part(builder, chain.first(at), storage_class, type)});
    const Id column_type = module_.part_type(type, 0);
    const Id index_type = types_[chain[at].value];
    const Op at_least =
        module_.declaration(index_type)[1] != 0 ? Op::OpSGreaterThanEqual : Op::OpUGreaterThanEqual;
    Operand chosen = builder.emit(Op::OpCompositeExtract, column_type, {matrix, literal(0)});
    for (Word i = 1; i < module_.declaration(type)[1]; ++i) {
      const Operand is_reached = builder.emit(
          at_least, module_.bool_type(), {chain[at], id(module_.scalar_constant(index_type, i))});
      const Operand column =
          builder.emit(Op::OpCompositeExtract, column_type, {matrix, literal(i)});
      chosen = builder.emit(Op::OpSelect, column_type, {is_reached, column, chosen});
    }
    load = at + 1 == chain.size()
               ? Instruction{Op::OpCopyObject, load.type, load.result, {chosen}}
               : Instruction{
                     Op::OpVectorExtractDynamic, load.type, load.result, {chosen, chain.back()}};
  }

  Operand pointer_to_part(Builder& builder, std::span<const Operand> chain,
                          StorageClass storage_class, Id type) {
    if (chain.size() == 1) return chain[0];
    return builder.emit(Op::OpAccessChain, module_.pointer_type(storage_class, type),
                        {chain.begin(), chain.end()});
  }

  // If FXC would reject a store through `chain` for its run-time index, returns a store of the
  // whole enclosing value to use instead.
  std::optional<Instruction> store_whole_value(Builder& builder, std::span<const Operand> chain,
                                               Id base_type, Operand value) {
    const Instruction& base = module_.declaration(base_type);
    Id type = base[1];
    bool is_in_struct = false;
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const Op kind = module_.declaration(type).op;
      const std::optional<Word> known = module_.constant_value(chain[i].value);
      is_in_struct |= kind == Op::OpTypeStruct;
      if (known || (kind == Op::OpTypeArray && !is_in_struct)) {
        type = module_.part_type(type, known.value_or(0));
        continue;
      }
      const Operand pointer =
          pointer_to_part(builder, chain.first(i), static_cast<StorageClass>(base[0]), type);
      const Operand old = builder.emit(Op::OpLoad, type, {pointer});
      const Operand changed = kind == Op::OpTypeArray
                                  ? with_element(builder, old, type, chain.subspan(i), value)
                                  : with_part(builder, old, type, chain.subspan(i), value);
      return Instruction{Op::OpStore, 0, 0, {pointer, changed}};
    }
    return std::nullopt;
  }

  // Returns a copy of the array `old`, with `value` stored at `indices`.
  Operand with_element(Builder& builder, Operand old, Id type, std::span<const Operand> indices,
                       Operand value) {
    std::vector<Operand> chain{builder.local_variable(type)};
    chain.insert(chain.end(), indices.begin(), indices.end());
    builder.store(chain[0], old);
    const auto pointer_to = [&](Id pointee) {
      return module_.pointer_type(StorageClass::Function, pointee);
    };
    if (const auto store = store_whole_value(builder, chain, pointer_to(type), value)) {
      builder.code.push_back(*store);
    } else {
      builder.store(builder.emit(Op::OpAccessChain, pointer_to(types_[value.value]), chain), value);
    }
    return builder.emit(Op::OpLoad, type, {chain[0]});
  }

  // Returns a copy of the vector or matrix `old`, with `value` stored at `indices`.
  Operand with_part(Builder& builder, Operand old, Id type, std::span<const Operand> indices,
                    Operand value) {
    if (indices.empty()) return value;
    const Id part_type = module_.part_type(type, 0);
    std::vector<Operand> parts;
    for (Word i = 0; i < module_.declaration(type)[1]; ++i) {
      const Operand position = id(module_.scalar_constant(types_[indices[0].value], i));
      const Operand part = builder.emit(Op::OpCompositeExtract, part_type, {old, literal(i)});
      parts.push_back(
          builder.emit(Op::OpSelect, part_type,
                       {builder.emit(Op::OpIEqual, module_.bool_type(), {indices[0], position}),
                        with_part(builder, part, part_type, indices.subspan(1), value), part}));
    }
    return builder.emit(Op::OpCompositeConstruct, type, parts);
  }

  Editor& module_;
  std::vector<Id> types_;
  std::map<Id, std::vector<Operand>> chains_;  // Each is a variable and all of its indices.
};

}  // namespace

void select_indexed_components(Editor& module) {
  ComponentWriter writer(module);
  rewrite(module,
          [&](Instruction& instruction, Builder& builder) { writer.visit(instruction, builder); });
}

void write_results_to_variables(Editor& module) {
  const Id library = module.standard_library();
  const std::vector<Id> types = module.result_types();
  rewrite(module, [&](Instruction& call, Builder& builder) {
    if (call.op != Op::OpExtInst || call[0] != library ||
        (call[1] != GLSLstd450Modf && call[1] != GLSLstd450Frexp))
      return;
    const Operand pointer = call.operands[3];
    const Id type = module.pointee(types[pointer.value]);
    const Operand variable = call.operands[3] = builder.local_variable(type);
    builder.code.push_back(call);
    call = {Op::OpStore, 0, 0, {pointer, builder.emit(Op::OpLoad, type, {variable})}};
  });
}

}  // namespace halation::targets::rewrites
