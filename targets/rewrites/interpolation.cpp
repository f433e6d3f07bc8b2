#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

// Returns the variable that is `builtin` or has it as its first member, or 0 if there is none.
Id find_builtin(const Editor& module, spv::BuiltIn builtin) {
  const auto is_marked = [&](Id target) {
    return module.decoration(target, Decoration::BuiltIn) == word(builtin);
  };
  for (const auto& [result, global] : module.globals()) {
    if (global.op == Op::OpVariable &&
        (is_marked(result) || is_marked(module.pointee(global.type))))
      return result;
  }
  return 0;
}

Op scaling_op(const Editor& module, Id type) {
  return module.width_of(type) > 1 ? Op::OpVectorTimesScalar : Op::OpFMul;
}

Operand load_float(Builder& builder, StorageClass storage_class, std::vector<Operand> chain) {
  const Id type = builder.module.float_type();
  const Operand pointer = builder.emit(
      Op::OpAccessChain, builder.module.pointer_type(storage_class, type), std::move(chain));
  return builder.emit(Op::OpLoad, type, {pointer});
}

void scale_outputs(Editor& module, const std::set<Id>& varyings) {
  const Id per_vertex = find_builtin(module, spv::BuiltIn::Position);
  if (per_vertex == 0) return;
  insert_before_returns(module, [&](Builder& builder) {
    const Operand w =
        load_float(builder, StorageClass::Output,
                   {id(per_vertex), id(module.int_constant(0)), id(module.int_constant(3))});
    for (const Id varying : varyings) {
      const Id type = module.pointee(module.declaration(varying).type);
      const Operand value = builder.emit(Op::OpLoad, type, {id(varying)});
      builder.store(id(varying), builder.emit(scaling_op(module, type), type, {value, w}));
    }
  });
}

Id fragment_coordinate(Editor& module) {
  if (const Id declared = find_builtin(module, spv::BuiltIn::FragCoord)) return declared;
  const Id type =
      module.pointer_type(StorageClass::Input, module.vector_type(module.float_type(), 4));
  const Id variable = module.add_global({Op::OpVariable, type, 0, {literal(StorageClass::Input)}});
  module.decorate(variable, Decoration::BuiltIn, word(spv::BuiltIn::FragCoord));
  module.update_interface();
  return variable;
}

void scale_inputs(Editor& module, std::set<Id> pointers) {
  const Id coordinate = fragment_coordinate(module);
  rewrite(module, [&](Instruction& instruction, Builder& builder) {
    if (instruction.is_access_chain() && pointers.contains(instruction[0]))
      pointers.insert(instruction.result);
    if ((instruction.op == Op::OpLoad && pointers.contains(instruction[0])) ||
        (instruction.is_interpolation() && pointers.contains(instruction[2]))) {
      const Operand value = builder.emit(instruction.op, instruction.type, instruction.operands);
      const Operand w =
          load_float(builder, StorageClass::Input, {id(coordinate), id(module.int_constant(3))});
      instruction = {
          scaling_op(module, instruction.type), instruction.type, instruction.result, {value, w}};
    }
  });
}

}  // namespace

void cancel_perspective(Editor& module) {
  std::set<Id> varyings = module.remove_decoration(Decoration::NoPerspective);
  // Only variables count. The type of a block that linking took apart may have had the decoration
  // too.
  std::erase_if(varyings, [&](Id each) { return module.declaration(each).op != Op::OpVariable; });
  if (varyings.empty()) return;
  if (module.entry_point()[0] == word(spv::ExecutionModel::Vertex)) {
    scale_outputs(module, varyings);
  } else {
    scale_inputs(module, varyings);
  }
}

void snap_interpolation_offsets(Editor& module) {
  rewrite(module, [&](Instruction& call, Builder& builder) {
    if (!call.is_interpolation() || call[1] != GLSLstd450InterpolateAtOffset) return;
    const Id pair = module.vector_type(module.float_type(), 2);
    const auto constant = [&](float value) {
      return id(module.splat(pair, module.float_constant(value)));
    };
    Operand offset = builder.emit(Op::OpFMul, pair, {call.operands[3], constant(16)});
    offset =
        builder.call(GLSLstd450FClamp, pair,
                     {builder.call(GLSLstd450Floor, pair, {offset}), constant(-8), constant(7)});
    call.operands[3] =
        builder.emit(Op::OpConvertFToS, module.vector_type(module.int_type(), 2), {offset});
  });
}

}  // namespace halation::targets::rewrites
