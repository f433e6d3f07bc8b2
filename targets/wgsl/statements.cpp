#include "targets/wgsl/statements.hpp"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace halation::targets::wgsl {
namespace {

// Longer expressions are hard to read, and Dawn's parser has a limit.
constexpr int kDeepestExpression = 8;

bool calls(const Instruction& instruction, GLSLstd450 function) {
  return instruction.op == Op::OpExtInst && instruction[1] == word(function);
}

bool ends_stretch(const Instruction& each) {
  return each.op == Op::OpLabel || each.op == Op::OpStore || each.op == Op::OpFunctionCall ||
         calls(each, GLSLstd450Modf) || calls(each, GLSLstd450Frexp);
}

}  // namespace

Statements::Statements(Symbols& symbols, std::span<const Instruction> function,
                       const std::set<Id>& hoisted)
    : symbols_(symbols), hoisted_(hoisted) {
  count_uses(function);
  for (const Instruction& each : function) {
    if (each.op == Op::OpFunctionParameter || each.op == Op::OpVariable ||
        hoisted.contains(each.result))
      declare(each);
  }
}

void Statements::count_uses(std::span<const Instruction> function) {
  int stretch = 0;
  for (const Instruction& each : function.subspan(1)) {
    for (const Operand operand : each.operands) {
      const auto used = operand.is_id ? locals_.find(operand.value) : locals_.end();
      if (used == locals_.end()) continue;
      ++used->second.uses;
      used->second.is_used_later |= used->second.stretch != stretch;
    }
    // A swizzle names its vector twice.
    if (each.op == Op::OpVectorShuffle && each[0] == each[1] && locals_.contains(each[0]))
      --locals_[each[0]].uses;
    stretch += ends_stretch(each) ? 1 : 0;
    if (each.type != 0) locals_[each.result] = {.definition = &each, .stretch = stretch};
  }
}

void Statements::declare(const Instruction& instruction) {
  const bool is_hoisted = hoisted_.contains(instruction.result);
  const std::string name = is_hoisted ? "_" + std::to_string(instruction.result)
                                      : symbols_.claim(instruction.result, taken_);
  Expression& expression = locals_[instruction.result].expression = {name};
  if (instruction.op != Op::OpFunctionParameter) {
    const bool is_variable = instruction.op == Op::OpVariable;
    const std::string first =
        is_variable && instruction.operands.size() > 1 ? " = " + value(instruction[1]).text : "";
    variables.push_back(fmt::format(
        "var {}: {}{};", name,
        symbols_.type(is_variable ? symbols_.module.pointee(instruction.type) : instruction.type),
        first));
    return;
  }
  append_item(parameters, name + ": " + symbols_.type(instruction.type));
  if (symbols_.is_texture(instruction.type)) {
    append_item(parameters, sampler_of(name) + ": sampler");
  } else if (!is_value(instruction.type)) {
    expression = {"*" + name, true};
  }
}

bool Statements::is_value(Id type) const {
  return symbols_.module.declaration(type).op != Op::OpTypePointer && !symbols_.is_texture(type);
}

// A pointer is only text, so its indices are what must outlive their scope.
void Statements::hoist(Id id) {
  const auto found = locals_.find(id);
  if (found == locals_.end()) return;
  const Instruction& definition = *found->second.definition;
  if (definition.op == Op::OpFunctionParameter || definition.op == Op::OpVariable) return;
  if (is_value(definition.type)) return static_cast<void>(escaped.insert(id));
  for (const Operand operand : definition.operands) {
    if (operand.is_id) hoist(operand.value);
  }
}

Expression Statements::value(Id id) {
  const auto found = locals_.find(id);
  if (found == locals_.end()) return symbols_.global(id);
  const Local& local = found->second;
  // A block that never runs may use a value from a block that was never written.
  if (!is_open_[local.scope] || local.expression.text.empty()) hoist(id);
  deepest_operand_ = std::max(deepest_operand_, local.expression.depth);
  return local.expression.text.empty() ? Expression{"_"} : local.expression;
}

Expression Statements::named(Id id) {
  if (const auto found = locals_.find(id); found != locals_.end() && found->second.is_compound)
    give_name(found->second);
  return value(id);
}

void Statements::give_name(Local& local, const char* keyword) {
  const Id id = local.definition->result;
  const bool is_hoisted = hoisted_.contains(id);
  const std::string name = "_" + std::to_string(id);
  lines_->push_back(fmt::format("{}{} = {};", is_hoisted ? "" : keyword + std::string(" "), name,
                                local.expression.text));
  // wgpu evaluates a `let` of a constant while compiling too.
  local.expression = {name, false, local.expression.is_constant && !is_hoisted};
  local.is_compound = false;
  local.scope = is_hoisted ? 0 : scopes_.back();
}

void Statements::open_scope() {
  scopes_.push_back(is_open_.size());
  is_open_.push_back(true);
}

void Statements::close_scope() {
  is_open_[scopes_.back()] = false;
  scopes_.pop_back();
}

// Returns whether a pointer always leads to the same value.
bool Statements::is_read_only(Id pointer) const {
  const Editor& module = symbols_.module;
  if (const Instruction* variable = module.global(pointer))
    return (*variable)[0] == word(StorageClass::Uniform) ||
           (*variable)[0] == word(StorageClass::Input);
  const Instruction& chain = *locals_.at(pointer).definition;
  return chain.is_access_chain() && is_read_only(chain[0]) &&
         std::all_of(chain.operands.begin() + 1, chain.operands.end(),
                     [&](Operand index) { return module.global(index.value) != nullptr; });
}

// A value that is used once, before any write to memory, is spelt out where it is used.
void Statements::define(const Instruction& instruction, Expression expression) {
  Local& local = locals_[instruction.result];
  expression.depth = deepest_operand_ + 1;
  local.expression = std::move(expression);
  const bool is_hoisted = hoisted_.contains(instruction.result);
  if (!is_hoisted && instruction.op == Op::OpLoad && is_read_only(instruction[0])) return;
  local.scope = scopes_.back();
  if (!is_value(instruction.type)) return;
  local.is_compound = true;
  if (is_hoisted || local.uses != 1 || local.is_used_later ||
      local.expression.depth > kDeepestExpression)
    give_name(local);
}

void Statements::write(std::span<const Instruction> instructions, Lines& lines) {
  lines_ = &lines;
  for (const Instruction& each : instructions) {
    deepest_operand_ = 0;
    write(each);
  }
}

void Statements::write(const Instruction& instruction) {
  if (calls(instruction, GLSLstd450Modf)) return write_split(instruction, "modf", "whole");
  if (calls(instruction, GLSLstd450Frexp)) return write_split(instruction, "frexp", "exp");
  switch (instruction.op) {
    case Op::OpNop:
    case Op::OpLine:
    case Op::OpNoLine:
    case Op::OpVariable:
    case Op::OpLoopMerge:
    case Op::OpSelectionMerge: return;
    case Op::OpDemoteToHelperInvocation: return lines_->push_back("discard;");
    case Op::OpStore:
      return lines_->push_back(value(instruction[0]).text + " = " + value(instruction[1]).text +
                               ";");
    case Op::OpFunctionCall: return write_call(instruction);
    case Op::OpCompositeInsert:
    case Op::OpVectorInsertDynamic: return write_insertion(instruction);
    default: break;
  }
  if (instruction.type == 0)
    throw Inexpressible(
        fmt::format("the instruction that SPIR-V numbers {}", word(instruction.op)));
  if (const Local& local = locals_[instruction.result];
      instruction.is_access_chain() && (local.uses > 1 || local.is_used_later)) {
    for (const Operand index : instruction.operands) named(index.value);
  }
  define(instruction, expression_for(instruction, symbols_, *this));
}

void Statements::write_call(const Instruction& call) {
  std::string arguments;
  for (const Operand operand : std::span(call.operands).subspan(1)) {
    const Id type = symbols_.types[operand.value];
    const Expression argument = value(operand.value);
    if (symbols_.is_texture(type)) {
      append_item(arguments, argument.text + ", " + sampler_of(argument.text));
    } else {
      append_item(arguments, is_value(type) ? argument.text : "&" + argument.enclosed());
    }
  }
  const std::string text = symbols_.name(call[0]) + "(" + arguments + ")";
  Local& local = locals_[call.result];
  if (local.uses == 0) return lines_->push_back(text + ";");
  local.expression = {text};
  give_name(local);
}

void Statements::write_insertion(const Instruction& insertion) {
  const bool is_dynamic = insertion.op == Op::OpVectorInsertDynamic;
  Local& local = locals_[insertion.result];
  local.expression = {value(insertion[is_dynamic ? 0 : 1]).text};
  give_name(local, "var");
  Expression part = local.expression;
  Id type = insertion.type;
  for (const Operand index : std::span(insertion.operands).subspan(2))
    select_part(part, type, index, symbols_, *this);
  lines_->push_back(part.text + " = " + value(insertion[is_dynamic ? 1 : 0]).text + ";");
}

// GLSL gives the second result through a pointer, and WGSL returns both.
void Statements::write_split(const Instruction& call, const char* function, const char* second) {
  const std::string parts = fmt::format("_{}_parts", call.result);
  lines_->push_back(fmt::format("let {} = {}({});", parts, function,
                                at_run_time(value(call[2]), call.type, symbols_).text));
  lines_->push_back(fmt::format("{} = {}.{};", value(call[3]).text, parts, second));
  define(call, {parts + ".fract"});
}

}  // namespace halation::targets::wgsl
