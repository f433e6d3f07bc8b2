#include "spirv/specialization.hpp"

#include <algorithm>

#include "spirv/evaluator.hpp"
#include "spirv/reader.hpp"

namespace halation::spirv {
namespace {

bool is_specialization(Op op) { return op >= Op::OpSpecConstantTrue && op <= Op::OpSpecConstantOp; }

class Freezer {
 public:
  explicit Freezer(const Editor& module) : module_(module), values_(module, known_) {}

  // A module declares each constant after its operands, so one pass in that order is enough.
  Words run(std::span<const Word> words) && {
    words_.assign(words.begin(), words.begin() + kHeaderWords);
    for (auto rest = words.subspan(kHeaderWords); !rest.empty();) {
      const auto instruction = rest.first(rest[0] >> spv::WordCountShift);
      rest = rest.subspan(instruction.size());
      const auto op = static_cast<Op>(instruction[0] & spv::OpCodeMask);
      if (is_specialization(op)) {
        freeze(module_.declaration(instruction[2]));
      } else if (op != Op::OpDecorate || instruction[2] != word(Decoration::SpecId)) {
        words_.insert(words_.end(), instruction.begin(), instruction.end());
      }
    }
    return std::move(words_);
  }

 private:
  void freeze(Instruction constant) {
    const Value value = values_[constant.result] = evaluate(constant);
    if (write_known(constant.type, constant.result, value)) return;
    const auto is_unfolded = [&](Operand part) { return unfolded_.contains(part.value); };
    if (constant.op == Op::OpSpecConstant) {
      constant.op = Op::OpConstant;
    } else if (constant.op == Op::OpSpecConstantComposite &&
               std::ranges::none_of(constant.operands, is_unfolded)) {
      constant.op = Op::OpConstantComposite;
    } else {
      unfolded_.insert(constant.result);
    }
    write(constant);
  }

  Value evaluate(Instruction constant) {
    switch (constant.op) {
      case Op::OpSpecConstantTrue: return known_.scalar(1);
      case Op::OpSpecConstantFalse: return known_.scalar(0);
      case Op::OpSpecConstant:
        return values_.width_of(constant.type) == 1 ? known_.scalar(constant[0]) : Value::Unknown;
      case Op::OpSpecConstantComposite: constant.op = Op::OpCompositeConstruct; break;
      default:
        constant.op = static_cast<Op>(constant[0]);
        constant.operands.erase(constant.operands.begin());
    }
    return values_.evaluate(constant);
  }

  // Writes a scalar or a vector as a plain constant. Returns false if any of it is unknown.
  bool write_known(Id type, Id result, Value value) {
    const Word width = values_.width_of(type);
    std::vector<Word> components;
    for (Word i = 0; i < width; ++i) {
      if (const auto bits = known_.bits(width == 1 ? value : known_.part(value, i)))
        components.push_back(*bits);
    }
    if (width == 0 || components.size() < width) return false;
    if (width == 1) {
      write_scalar(type, result, components[0]);
      return true;
    }
    Instruction vector{Op::OpConstantComposite, type, result};
    for (const Word bits : components) {
      const Id component = words_[kBoundWord]++;
      write_scalar(module_.part_type(type, 0), component, bits);
      vector.operands.push_back(id(component));
    }
    write(vector);
    return true;
  }

  void write_scalar(Id type, Id result, Word bits) {
    if (module_.is_boolean(type)) {
      write({bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, type, result});
    } else {
      write({Op::OpConstant, type, result, {literal(bits)}});
    }
  }

  void write(const Instruction& constant) {
    const auto count = static_cast<Word>(3 + constant.operands.size());
    words_.insert(words_.end(), {count << spv::WordCountShift | word(constant.op), constant.type,
                                 constant.result});
    for (const Operand operand : constant.operands) words_.push_back(operand.value);
  }

  static constexpr std::size_t kBoundWord = 3;

  const Editor& module_;
  KnownValues known_;
  Evaluator values_;
  std::set<Id> unfolded_;
  Words words_;
};

}  // namespace

bool has_specialization_constants(const Editor& module) {
  return std::ranges::any_of(
      module.globals(), [](const auto& global) { return is_specialization(global.second.op); });
}

Words freeze_specialization_constants(const Editor& module, std::span<const Word> words) {
  return Freezer(module).run(words);
}

}  // namespace halation::spirv
