#include "targets/wgsl/expressions.hpp"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "targets/wgsl/spellings.hpp"

namespace halation::targets::wgsl {
namespace {

class Speller {
 public:
  Speller(const Instruction& instruction, Symbols& symbols, Values& values)
      : op_(instruction.op),
        type_(instruction.type),
        symbols_(symbols),
        result_(symbols.type(type_)) {
    const bool is_library_call = op_ == Op::OpExtInst;
    if (is_library_call && instruction[0] != symbols.module.standard_library())
      throw Inexpressible("an extension's function");
    if (is_library_call) function_ = instruction[1];
    for (const Operand operand : std::span(instruction.operands).subspan(is_library_call ? 2 : 0)) {
      ids_.push_back(operand.value);
      arguments_.push_back(values.value(operand.value));
    }
  }

  Expression spell() {
    const bool is_constant = std::ranges::all_of(arguments_, &Expression::is_constant);
    if (op_ == Op::OpCompositeConstruct) return {call(result_), false, is_constant};
    if (is_constant) hide(0);
    hide_refused_constants();
    if (const Spelling* spelling =
            function_ != 0 ? find_library_spelling(function_) : find_spelling(op_))
      return by_table(*spelling);
    return function_ != 0 ? Expression{library_call()} : special();
  }

 private:
  Id type_of(std::size_t argument) const { return symbols_.types[ids_[argument]]; }

  std::string call(const std::string& function) const {
    std::string list;
    for (const Expression& each : arguments_) append_item(list, each.text);
    return function + "(" + list + ")";
  }

  std::string call_helper(const char* stem, std::string definition) {
    return call(symbols_.helper(stem, symbols_.type(type_of(0)), std::move(definition)));
  }

  void hide(std::size_t argument) {
    arguments_[argument] = at_run_time(arguments_[argument], type_of(argument), symbols_);
  }

  // Some constant operands are an error by themselves, whatever the others are.
  void hide_refused_constants() {
    const auto hide_unless = [&](std::size_t argument, auto is_safe) {
      const std::vector<double> numbers = symbols_.numbers(ids_[argument]);
      if (numbers.empty() || !std::ranges::all_of(numbers, is_safe)) hide(argument);
    };
    switch (op_) {
      case Op::OpFDiv:
      case Op::OpSDiv:
      case Op::OpUDiv:
      case Op::OpSRem:
      case Op::OpUMod: return hide_unless(1, [](double divisor) { return divisor != 0; });
      case Op::OpShiftLeftLogical:
      case Op::OpShiftRightLogical:
      case Op::OpShiftRightArithmetic:
        return hide_unless(1, [](double bits) { return bits >= 0 && bits < 32; });
      case Op::OpBitFieldInsert:
      case Op::OpBitFieldSExtract:
      case Op::OpBitFieldUExtract: return hide(ids_.size() - 1);
      default: break;
    }
    switch (function_) {
      case GLSLstd450Ldexp: return hide(1);
      case GLSLstd450SmoothStep: return hide_unless_ascending(0);
      case GLSLstd450FClamp:
      case GLSLstd450NClamp:
      case GLSLstd450SClamp:
      case GLSLstd450UClamp: return hide_unless_ascending(1);
      default: break;
    }
  }

  void hide_unless_ascending(std::size_t low) {
    const std::vector<double> lows = symbols_.numbers(ids_[low]);
    if (arguments_[low + 1].is_constant &&
        (lows.empty() || !std::ranges::equal(lows, symbols_.numbers(ids_[low + 1]), std::less())))
      hide(low);
  }

  void reinterpret(std::size_t argument, const std::string& scalar) {
    if (symbols_.scalar_of(type_of(argument)) == scalar) return;
    arguments_[argument] = {"bitcast<" + symbols_.shaped_like(type_of(argument), scalar) + ">(" +
                            arguments_[argument].text + ")"};
  }

  // SPIR-V lets an integer's sign differ between operands, and WGSL does not.
  Expression by_table(const Spelling& spelling) {
    const bool gives_integers =
        spelling.operands != Operands::AsTheyAre && !symbols_.module.is_boolean(type_);
    const std::string scalar = spelling.operands == Operands::Signed     ? "i32"
                               : spelling.operands == Operands::Unsigned ? "u32"
                               : spelling.operands == Operands::Alike
                                   ? symbols_.scalar_of(type_of(0))
                                   : "";
    for (std::size_t i = 0; i < ids_.size() && !scalar.empty(); ++i)
      reinterpret(i, i >= spelling.first_count ? "u32" : scalar);
    Expression spelled = written_as(spelling);
    if (!gives_integers || symbols_.scalar_of(type_) == scalar) return spelled;
    return {"bitcast<" + result_ + ">(" + spelled.text + ")"};
  }

  Expression written_as(const Spelling& spelling) {
    const std::string text = spelling.text;
    if (spelling.helper != nullptr)
      return {call(symbols_.helper(spelling.text, result_, spelling.helper))};
    if (text.front() >= 'a' && text.front() <= 'z') return {call(text)};
    if (arguments_.size() == 1) return {text + arguments_[0].enclosed(), true};
    const Expression both{arguments_[0].enclosed() + " " + text + " " + arguments_[1].enclosed(),
                          true};
    // In a list, "a < b, c > d" would be read as a template.
    return text.front() == '<' || text.front() == '>' ? Expression{both.enclosed()} : both;
  }

  Expression special() {
    switch (op_) {
      case Op::OpConvertFToS:
      case Op::OpConvertFToU: return {call(result_)};
      case Op::OpConvertSToF: reinterpret(0, "i32"); return {call(result_)};
      case Op::OpConvertUToF: reinterpret(0, "u32"); return {call(result_)};
      case Op::OpBitcast: reinterpret(0, symbols_.scalar_of(type_)); return arguments_[0];
      case Op::OpSelect: std::swap(arguments_[0], arguments_[2]); return {call("select")};
      case Op::OpIsNan: return {test_bits(">")};
      case Op::OpIsInf: return {test_bits("==")};
      case Op::OpOuterProduct: return {outer_product()};
      default:
        throw Inexpressible(fmt::format("the instruction that SPIR-V numbers {}", word(op_)));
    }
  }

  // WGSL may assume that floats are finite, so only their bits can tell.
  std::string test_bits(const char* comparison) const {
    return fmt::format("((bitcast<{0}>({1}) & {0}(0x7fffffff)) {2} {0}(0x7f800000))",
                       symbols_.shaped_like(type_, "u32"), arguments_[0].text, comparison);
  }

  std::string outer_product() {
    std::string columns;
    for (Word i = 0; i < symbols_.module.width_of(type_of(1)); ++i)
      append_item(columns, fmt::format("a * b[{}]", i));
    return call(symbols_.helper(
        "outer_product", result_,
        fmt::format("(a: {}, b: {}) -> $T {{ return $T({}); }}", symbols_.type(type_of(0)),
                    symbols_.type(type_of(1)), columns)));
  }

  // WGSL has some geometric functions only for vectors.
  std::string geometric(const char* function, std::size_t vectors) {
    if (symbols_.module.width_of(type_) > 1) return call(function);
    for (Expression& each : std::span(arguments_).first(vectors))
      each.text = "vec2f(" + each.text + ", 0f)";
    return call(function) + ".x";
  }

  std::string split(const char* function, const char* second) {
    return call(symbols_.helper(
        function, result_,
        fmt::format("(x: {}) -> $T {{ let parts = {}(x); return $T(parts.fract, parts.{}); }}",
                    symbols_.type(type_of(0)), function, second)));
  }

  std::string library_call() {
    switch (function_) {
      case GLSLstd450Normalize: return geometric("normalize", 1);
      case GLSLstd450Reflect: return geometric("reflect", 2);
      case GLSLstd450Refract: return geometric("refract", 2);
      case GLSLstd450FaceForward: return geometric("faceForward", 3);
      case GLSLstd450ModfStruct: return split("modf", "whole");
      case GLSLstd450FrexpStruct: return split("frexp", "exp");
      case GLSLstd450MatrixInverse:
        return call_helper("inverse", inverse_of_matrix(symbols_.module.declaration(type_)[1]));
      default:
        throw Inexpressible(fmt::format("the function that GLSL.std.450 numbers {}", function_));
    }
  }

  Op op_;
  Id type_;
  Symbols& symbols_;
  std::string result_;
  Word function_ = 0;
  std::vector<Id> ids_;
  std::vector<Expression> arguments_;
};

Expression shuffle(const Instruction& instruction, const Symbols& symbols, Values& values) {
  const Word split = symbols.module.width_of(symbols.types[instruction[0]]);
  const std::span<const Operand> picks = std::span(instruction.operands).subspan(2);
  const auto source_of = [&](Operand pick) { return instruction[pick.value < split ? 0 : 1]; };
  const auto letter_of = [&](Operand pick) {
    return "xyzw"[(pick.value < split ? pick.value : pick.value - split) % 4];
  };
  if (std::ranges::all_of(picks,
                          [&](Operand pick) { return source_of(pick) == source_of(picks[0]); })) {
    const Expression source = values.value(source_of(picks[0]));
    std::string text = source.enclosed() + ".";
    for (const Operand pick : picks) text += letter_of(pick);
    return {text, false, source.is_constant};
  }
  std::string parts;
  bool is_constant = true;
  for (const Operand pick : picks) {
    const Expression source = values.named(source_of(pick));
    append_item(parts, source.enclosed() + "." + letter_of(pick));
    is_constant &= source.is_constant;
  }
  return {symbols.type(instruction.type) + "(" + parts + ")", false, is_constant};
}

}  // namespace

Expression at_run_time(Expression value, Id type, Symbols& symbols) {
  if (!value.is_constant) return value;
  return {symbols.helper("at_run_time", symbols.type(type), "(x: $T) -> $T { return x; }") + "(" +
          value.text + ")"};
}

void select_part(Expression& base, Id& type, Operand index, Symbols& symbols, Values& values) {
  const Editor& module = symbols.module;
  const Instruction& whole = module.declaration(type);
  const std::optional<Word> known = index.is_id ? module.constant_value(index.value) : index.value;
  type = module.part_type(whole.result, known.value_or(0));
  base = {base.enclosed(), false, base.is_constant};
  if (whole.op == Op::OpTypeStruct) {
    base.text += "." + symbols.member(whole.result, known.value());
    if (symbols.member_decoration(whole.result, known.value(), Decoration::RowMajor))
      base.text = "transpose(" + base.text + ")";
  } else if (known &&
             *known < (whole.op == Op::OpTypeArray ? module.declaration(whole[1])[0] : whole[1])) {
    base.text += whole.op == Op::OpTypeVector ? std::string{'.', "xyzw"[*known]}
                                              : fmt::format("[{}]", *known);
  } else {
    base = {base.text + "[" +
            at_run_time(values.value(index.value), symbols.types[index.value], symbols).text + "]"};
  }
}

Expression expression_for(const Instruction& instruction, Symbols& symbols, Values& values) {
  if (auto call = texture_call(instruction, symbols, values)) return {*std::move(call)};
  switch (instruction.op) {
    case Op::OpUndef: return {symbols.type(instruction.type) + "()", false, true};
    case Op::OpLoad:
    case Op::OpImage:
    case Op::OpCopyObject: return values.value(instruction[0]);
    case Op::OpVectorShuffle: return shuffle(instruction, symbols, values);
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpCompositeExtract:
    case Op::OpVectorExtractDynamic: {
      Expression part = values.value(instruction[0]);
      Id type = symbols.types[instruction[0]];
      if (instruction.is_access_chain()) type = symbols.module.pointee(type);
      for (const Operand index : std::span(instruction.operands).subspan(1))
        select_part(part, type, index, symbols, values);
      return part;
    }
    default: return Speller(instruction, symbols, values).spell();
  }
}

}  // namespace halation::targets::wgsl
