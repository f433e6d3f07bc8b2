#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

class BoolMembers {
 public:
  explicit BoolMembers(Editor& module) : module_(module) {}

  void run() {
    std::vector<Id> constants;
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpConstantComposite) constants.push_back(result);
      if (global.op != Op::OpTypeStruct) continue;
      for (const Operand& member : global.operands) {
        if (module_.is_boolean(member.value)) structs_.insert(result);
      }
    }
    if (structs_.empty()) return;
    types_ = module_.result_types();
    for (const Id constant : constants) {
      Instruction& composite = module_.declaration(constant);
      for (Word i = 0; i < composite.operands.size(); ++i) {
        if (is_bool_member(composite.type, i))
          composite.operands[i] = id(integer_constant(composite[i]));
      }
    }
    rewrite(module_,
            [&](Instruction& instruction, Builder& builder) { convert(instruction, builder); });
    // This comes last, since the steps above follow the old types.
    for (const Id type : structs_) {
      for (Operand& member : module_.declaration(type).operands) {
        if (module_.is_boolean(member.value)) member = id(integer_type(member.value));
      }
    }
  }

 private:
  bool is_bool_member(Id type, Word index) const {
    return structs_.contains(type) && module_.is_boolean(module_.part_type(type, index));
  }

  // Returns whether the indices lead to a struct's bool, or to a component of its vector of bools.
  bool reaches_bool_member(Id type, std::span<const Operand> indices) const {
    for (const Operand& each : indices) {
      const Word index = each.is_id ? module_.constant_value(each.value).value_or(0) : each.value;
      if (is_bool_member(type, index)) return true;
      type = module_.part_type(type, index);
    }
    return false;
  }

  Id integer_type(Id bool_type) {
    return module_.vector_type(module_.int_type(false), module_.width_of(bool_type));
  }
  Id all(Id bool_type, Word value) {
    return module_.splat(integer_type(bool_type),
                         module_.scalar_constant(module_.int_type(false), value));
  }

  Id integer_constant(Id constant) {
    Instruction value = module_.declaration(constant);
    if (value.op != Op::OpConstantComposite)
      return all(value.type, value.op == Op::OpConstantTrue ? 1 : 0);
    for (Operand& component : value.operands) component = id(integer_constant(component.value));
    return module_.declare({value.op, integer_type(value.type), 0, value.operands});
  }

  Operand to_integer(Builder& builder, Operand value) {
    const Id type = types_[value.value];
    return builder.emit(Op::OpSelect, integer_type(type),
                        {value, id(all(type, 1)), id(all(type, 0))});
  }

  void read_as_bool(Instruction& read, Builder& builder) {
    const Operand integer = builder.emit(read.op, integer_type(read.type), read.operands);
    read = {Op::OpINotEqual, read.type, read.result, {integer, id(all(read.type, 0))}};
  }

  void convert(Instruction& instruction, Builder& builder) {
    const std::span<Operand> operands = instruction.operands;
    if (instruction.is_access_chain() &&
        (pointers_.contains(instruction[0]) ||
         reaches_bool_member(module_.pointee(types_[instruction[0]]), operands.subspan(1)))) {
      pointers_.insert(instruction.result);
      const Instruction& pointer = module_.declaration(instruction.type);
      instruction.type =
          module_.pointer_type(static_cast<StorageClass>(pointer[0]), integer_type(pointer[1]));
    } else if ((instruction.op == Op::OpLoad && pointers_.contains(instruction[0])) ||
               (instruction.op == Op::OpCompositeExtract &&
                reaches_bool_member(types_[instruction[0]], operands.subspan(1)))) {
      read_as_bool(instruction, builder);
    } else if (instruction.op == Op::OpStore && pointers_.contains(instruction[0])) {
      operands[1] = to_integer(builder, operands[1]);
    } else if (instruction.op == Op::OpCompositeInsert &&
               reaches_bool_member(instruction.type, operands.subspan(2))) {
      operands[0] = to_integer(builder, operands[0]);
    } else if (instruction.op == Op::OpCompositeConstruct) {
      for (Word i = 0; i < operands.size(); ++i) {
        if (is_bool_member(instruction.type, i)) operands[i] = to_integer(builder, operands[i]);
      }
    }
  }

  Editor& module_;
  std::vector<Id> types_;
  std::set<Id> structs_;   // The struct types that have bool members.
  std::set<Id> pointers_;  // The access chains that point to those members.
};

}  // namespace

void bool_members_to_integers(Editor& module) {
  wrap_bools_in_arrays(module);
  BoolMembers(module).run();
}

}  // namespace halation::targets::rewrites
