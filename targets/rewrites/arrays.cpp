#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

class ArrayWrapper {
 public:
  explicit ArrayWrapper(Editor& module) : module_(module), types_(module.result_types()) {}

  /// Wraps the elements of each array whose element type is chosen.
  void run(const std::function<bool(const Instruction&)>& is_chosen) {
    std::vector<Id> constants;
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpTypeArray && is_chosen(module_.declaration(global[0])))
        wrappers_[result] = 0;
      if (global.op == Op::OpConstantComposite) constants.push_back(result);
    }
    if (wrappers_.empty()) return;
    for (auto& [outer, wrapper] : wrappers_) {
      wrapper = module_.declare({Op::OpTypeStruct, 0, 0, {id(module_.part_type(outer, 0))}});
      module_.set_name(wrapper, "items", 0);
    }

    for (const Id constant : constants) {
      wrap_parts(module_.declaration(constant), [&](Id wrapper, Operand part) {
        return module_.add_global({Op::OpConstantComposite, wrapper, 0, {part}});
      });
    }
    rewrite(module_, [&](Instruction& instruction, Builder& builder) {
      if (instruction.op == Op::OpCompositeConstruct) {
        wrap_parts(instruction, [&](Id wrapper, Operand part) {
          return builder.emit(Op::OpCompositeConstruct, wrapper, {part}).value;
        });
      }
      if (instruction.is_access_chain())
        step_through_wrappers(instruction, 1, module_.pointee(types_[instruction[0]]),
                              id(module_.int_constant(0)));
      if (instruction.op == Op::OpCompositeExtract)
        step_through_wrappers(instruction, 1, types_[instruction[0]], literal(0));
      if (instruction.op == Op::OpCompositeInsert)
        step_through_wrappers(instruction, 2, instruction.type, literal(0));
    });
    // The types change last, since the steps above follow the old ones.
    for (const auto& [outer, wrapper] : wrappers_)
      module_.declaration(outer).operands[0] = id(wrapper);
  }

 private:
  template <class Wrap>
  void wrap_parts(Instruction& composite, Wrap wrap) {
    const auto found = wrappers_.find(composite.type);
    if (found == wrappers_.end()) return;
    for (Operand& part : composite.operands) part = id(wrap(found->second, part));
  }

  void step_through_wrappers(Instruction& instruction, std::size_t first_index, Id type,
                             Operand zero) {
    std::vector<Operand>& operands = instruction.operands;
    for (std::size_t i = first_index; i < operands.size(); ++i) {
      const Word index = operands[i].is_id ? module_.constant_value(operands[i].value).value_or(0)
                                           : operands[i].value;
      if (wrappers_.contains(type))
        operands.insert(operands.begin() + static_cast<std::ptrdiff_t>(++i), zero);
      type = module_.part_type(type, index);
    }
  }

  Editor& module_;
  std::vector<Id> types_;
  std::map<Id, Id> wrappers_;  // For each chosen array, the struct that its elements go into.
};

}  // namespace

void wrap_inner_arrays(Editor& module) {
  ArrayWrapper(module).run(
      [](const Instruction& element) { return element.op == Op::OpTypeArray; });
}

void wrap_bools_in_arrays(Editor& module) {
  ArrayWrapper(module).run(
      [&](const Instruction& element) { return module.is_boolean(element.result); });
}

}  // namespace halation::targets::rewrites
