#include <algorithm>

#include "targets/rewrites/rewrites.hpp"

namespace halation::rewrites {
namespace {

using namespace spirv;

// The variable that is `builtin`, or that has it as its first member; 0 if there is none.
Id find_builtin(const Editor& module, spv::BuiltIn builtin) {
  const auto is_marked = [&](Id target) {
    const auto notes = module.notes.find(target);
    if (notes == module.notes.end()) return false;
    return std::ranges::any_of(notes->second, [&](const Instruction& note) {
      const auto which = note.decoration(spv::Decoration::BuiltIn);
      return which && which->front().value == word(builtin);
    });
  };
  for (const auto& [result, global] : module.globals()) {
    if (global.op == Op::OpVariable &&
        (is_marked(result) || is_marked(module.pointee(global.type))))
      return result;
  }
  return 0;
}

Instruction scaled(const Editor& module, Id type, Id result, Id value, Id factor) {
  const bool is_vector = module.global(type)->op == Op::OpTypeVector;
  return {is_vector ? Op::OpVectorTimesScalar : Op::OpFMul, type, result, {id(value), id(factor)}};
}

Id load_float(Editor& module, std::vector<Instruction>& code, StorageClass storage_class,
              std::vector<Operand> chain) {
  const Id pointer =
      module.emit(code, Op::OpAccessChain, module.pointer_type(storage_class, module.float_type()),
                  std::move(chain));
  return module.emit(code, Op::OpLoad, module.float_type(), {id(pointer)});
}

void scale_outputs(Editor& module, const std::set<Id>& varyings) {
  const Id per_vertex = find_builtin(module, spv::BuiltIn::Position);
  if (per_vertex == 0) return;
  const auto [body, end] = module.main_body();
  for (std::size_t at = end; at-- > body;) {
    if (module.code[at].op != Op::OpReturn) continue;
    std::vector<Instruction> code;
    const Id w =
        load_float(module, code, StorageClass::Output,
                   {id(per_vertex), id(module.int_constant(0)), id(module.int_constant(3))});
    for (const Id varying : varyings) {
      const Id type = module.pointee(module.global(varying)->type);
      const Id value = module.emit(code, Op::OpLoad, type, {id(varying)});
      const Id product = code.emplace_back(scaled(module, type, module.new_id(), value, w)).result;
      code.push_back({Op::OpStore, 0, 0, {id(varying), id(product)}});
    }
    module.code.insert(module.code.begin() + static_cast<std::ptrdiff_t>(at), code.begin(),
                       code.end());
  }
}

Id fragment_coordinate(Editor& module) {
  if (const Id declared = find_builtin(module, spv::BuiltIn::FragCoord)) return declared;
  const Id type =
      module.pointer_type(StorageClass::Input, module.vector_type(module.float_type(), 4));
  const Id variable = module.add_global({Op::OpVariable, type, 0, {literal(StorageClass::Input)}});
  module.decorate(variable, spv::Decoration::BuiltIn, word(spv::BuiltIn::FragCoord));
  module.update_interface();
  return variable;
}

void scale_inputs(Editor& module, std::set<Id> pointers) {
  const Id coordinate = fragment_coordinate(module);
  std::vector<Instruction> code;
  for (Instruction& instruction : module.code) {
    if (instruction.is_access_chain() && pointers.contains(instruction[0]))
      pointers.insert(instruction.result);
    if ((instruction.op == Op::OpLoad && pointers.contains(instruction[0])) ||
        (instruction.is_interpolation() && pointers.contains(instruction[2]))) {
      const Id value = module.emit(code, instruction.op, instruction.type, instruction.operands);
      const Id w = load_float(module, code, StorageClass::Input,
                              {id(coordinate), id(module.int_constant(3))});
      instruction = scaled(module, instruction.type, instruction.result, value, w);
    }
    code.push_back(std::move(instruction));
  }
  module.code = std::move(code);
}

}  // namespace

void cancel_perspective(Editor& module) {
  std::set<Id> varyings = module.remove_decoration(spv::Decoration::NoPerspective);
  // The type of a block that linking took apart may have had it too.
  std::erase_if(varyings, [&](Id each) { return module.global(each)->op != Op::OpVariable; });
  if (varyings.empty()) return;
  if (module.entry_point()[0] == word(spv::ExecutionModel::Vertex)) {
    scale_outputs(module, varyings);
  } else {
    scale_inputs(module, varyings);
  }
}

}  // namespace halation::rewrites
