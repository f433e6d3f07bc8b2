#include "targets/wgsl/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/text.hpp"

namespace halation::targets::wgsl {

Symbols::Symbols(const Editor& edited) : module(edited), types(edited.result_types()) {
  // The names that a host binds by come first, so that no other name can affect them.
  for (const bool is_variable : {true, false}) {
    for (const auto& [id, global] : module.globals()) {
      if (global.op == (is_variable ? Op::OpVariable : Op::OpTypeStruct))
        names_[id] = claim(id, taken_);
    }
  }
  for (const Instruction& each : module.code) {
    if (each.op == Op::OpFunction)
      names_[each.result] =
          each.result == module.main_function() ? "hal_main" : claim(each.result, taken_);
  }
  for (const auto& [id, global] : module.globals()) declare(global);
}

std::string Symbols::claim(Id id, std::set<std::string>& taken) const {
  std::string name = module.name(id);
  if (name.empty() || taken_.contains(name) || taken.contains(name))
    name += (name.ends_with('_') ? "" : "_") + std::to_string(id);
  taken.insert(name);
  return name;
}

std::string Symbols::member(Id structure, Word index) const {
  const std::string_view name = module.declared().name(structure, index);
  return name.empty() ? "m" + std::to_string(index) : std::string(name);
}

std::optional<Word> Symbols::member_decoration(Id structure, Word index, Decoration kind) const {
  return module.declared().decoration(structure, kind, index);
}

std::string Symbols::type(Id type) const {
  const Instruction& declared = module.declaration(type);
  switch (declared.op) {
    case Op::OpTypeBool: return "bool";
    case Op::OpTypeFloat: return "f32";
    case Op::OpTypeInt: return declared[1] != 0 ? "i32" : "u32";
    case Op::OpTypeVector: return shaped_like(type, this->type(declared[0]));
    case Op::OpTypeMatrix:
      return fmt::format("mat{}x{}f", declared[1], module.width_of(declared[0]));
    case Op::OpTypeArray:
      return fmt::format("array<{}, {}>", this->type(declared[0]),
                         module.declaration(declared[1])[0]);
    case Op::OpTypeStruct: return name(type);
    case Op::OpTypeSampledImage: return this->type(declared[0]);
    case Op::OpTypeImage: return "texture_2d<" + this->type(declared[0]) + ">";
    case Op::OpTypePointer:
      return is_texture(type) ? this->type(declared[1])
                              : "ptr<function, " + this->type(declared[1]) + ">";
    default: throw Inexpressible("one of the shader's types");
  }
}

std::string Symbols::shaped_like(Id type, const std::string& scalar) const {
  const Word width = module.width_of(type);
  if (width == 1) return scalar;
  return fmt::format("vec{}{}", width, scalar == "bool" ? "<bool>" : scalar.substr(0, 1));
}

std::string Symbols::scalar_of(Id type) const {
  return this->type(module.width_of(type) > 1 ? module.part_type(type, 0) : type);
}

bool Symbols::is_texture(Id type) const {
  const Instruction& declared = module.declaration(type);
  if (declared.op == Op::OpTypePointer) return is_texture(declared[1]);
  return declared.op == Op::OpTypeImage || declared.op == Op::OpTypeSampledImage;
}

std::vector<double> Symbols::numbers(Id id) const {
  const Instruction* constant = module.global(id);
  if (constant == nullptr) return {};
  if (constant->op == Op::OpConstantNull)
    return std::vector<double>(module.width_of(constant->type));
  if (constant->op == Op::OpConstant) {
    const std::string scalar = type(constant->type);
    const Word bits = (*constant)[0];
    return {scalar == "f32"   ? double{std::bit_cast<float>(bits)}
            : scalar == "i32" ? 1.0 * std::bit_cast<int>(bits)
                              : 1.0 * bits};
  }
  std::vector<double> all;
  if (constant->op != Op::OpConstantComposite || module.width_of(constant->type) == 1) return all;
  for (const Operand part : constant->operands) {
    const std::vector<double> one = numbers(part.value);
    if (one.empty()) return {};
    all.push_back(one.front());
  }
  return all;
}

std::string Symbols::helper(const char* stem, const std::string& type, std::string definition) {
  std::string name = fmt::format("hal_{}_{}", stem, type);
  std::erase_if(name, [](char c) { return c == '<' || c == '>' || c == ',' || c == ' '; });
  replace_all(definition, "$T", type);
  helpers_.emplace(name, std::move(definition));
  return name;
}

std::string Symbols::declarations() const {
  std::string text = structs_ + variables_;
  for (const auto& [name, definition] : helpers_)
    text += fmt::format("\nfn {}{}\n", name, definition);
  return text;
}

void Symbols::declare(const Instruction& global) {
  if (globals_.contains(global.result)) return;
  switch (global.op) {
    case Op::OpTypeStruct: return declare_struct(global);
    case Op::OpVariable: return declare_variable(global);
    case Op::OpSpecConstant:
    case Op::OpConstant: globals_[global.result] = scalar_constant(global); return;
    case Op::OpConstantComposite: globals_[global.result] = composite_constant(global); return;
    case Op::OpConstantTrue: globals_[global.result] = {"true", false, true}; return;
    case Op::OpConstantFalse: globals_[global.result] = {"false", false, true}; return;
    case Op::OpUndef:
    case Op::OpConstantNull:
      globals_[global.result] = {type(global.type) + "()", false, true};
      return;
    default:
      if (global.type != 0) throw Inexpressible("one of the shader's constant expressions");
  }
}

// The linker has packed each block by std140's rules, which for its types are also WGSL's.
void Symbols::declare_struct(const Instruction& structure) {
  structs_ += "struct " + name(structure.result) + " {\n";
  for (Word i = 0; i < structure.operands.size(); ++i)
    structs_ += fmt::format("  {}: {},\n", member(structure.result, i), type(structure[i]));
  structs_ += "}\n\n";
}

void Symbols::declare_variable(const Instruction& variable) {
  const std::string& called = name(variable.result);
  const std::string typed = called + ": " + type(module.pointee(variable.type)) + ";\n";
  const Word slot = module.decoration(variable.result, Decoration::Binding).value_or(0);
  globals_[variable.result] = {called};
  if (is_texture(variable.type)) {
    variables_ +=
        fmt::format("@group(1) @binding({0}) var {1}@group(2) @binding({0}) var {2}: sampler;\n",
                    slot, typed, sampler_of(called));
  } else if (variable[0] == word(StorageClass::Uniform)) {
    variables_ += fmt::format("@group(0) @binding({}) var<uniform> {}", slot, typed);
  } else {
    variables_ += "var<private> " + typed;
  }
}

Expression Symbols::scalar_constant(const Instruction& constant) {
  const std::string scalar = type(constant.type);
  const Word bits = constant[0];
  const bool is_negative = scalar != "u32" && bits >> 31 != 0;
  if (scalar == "u32") return {fmt::format("{}u", bits), false, true};
  if (scalar == "i32")
    return {bits == 1U << 31 ? "i32(-2147483648)" : fmt::format("{}i", std::bit_cast<int>(bits)),
            is_negative, true};
  const auto value = std::bit_cast<float>(bits);
  if (!std::isfinite(value))
    return {fmt::format(
        "{}({:#x}u)",
        helper("from_bits", scalar, "(bits: u32) -> $T { return bitcast<$T>(bits); }"), bits)};
  // The shortest spelling of the largest float is a little larger than it, which Dawn refuses.
  return {std::abs(value) > 3e38F ? fmt::format("{}f", double{value}) : fmt::format("{}f", value),
          is_negative, true};
}

Expression Symbols::composite_constant(const Instruction& constant) {
  const bool is_vector = module.width_of(constant.type) > 1;
  const bool is_splat = is_vector && std::ranges::count(constant.operands, constant.operands[0]) ==
                                         std::ssize(constant.operands);
  std::string parts;
  bool is_constant = true;
  for (const Operand part :
       std::span(constant.operands).first(is_splat ? 1 : constant.operands.size())) {
    declare(module.declaration(part.value));
    append_item(parts, global(part.value).text);
    is_constant &= global(part.value).is_constant;
  }
  const std::string text = type(constant.type) + "(" + parts + ")";
  if (is_vector || !is_constant) return {text, false, is_constant};
  const std::string called = claim(constant.result, taken_);
  variables_ += "const " + called + " = " + text + ";\n";
  return {called, false, true};
}

}  // namespace halation::targets::wgsl
