#include "spirv/editor.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "core/errors.hpp"
#include "spirv/parser.hpp"
#include "spirv/reader.hpp"

namespace halation::spirv {
namespace {

bool is_name(const Instruction& note) {
  return note.op == Op::OpName || note.op == Op::OpMemberName;
}

class Writer {
 public:
  explicit Writer(const Editor& module) : module_(module), numbers_(module.bound()) {}

  Words write(Word version, Word generator) {
    Words head{spv::MagicNumber, version, generator, 0, 0};
    Words code;
    for (const Instruction& instruction : module_.header) append(head, instruction);
    for (const Instruction& instruction : module_.code) append(code, instruction);
    Words names;
    Words decorations;
    for (std::size_t i = 0; i < order_.size(); ++i) {  // `append` may add to `order_`.
      const auto notes = module_.notes.find(order_[i]);
      if (notes == module_.notes.end()) continue;
      for (const Instruction& note : notes->second)
        append(is_name(note) ? names : decorations, note);
    }
    head[3] = static_cast<Word>(order_.size()) + 1;
    for (const Words* part : {&names, &decorations, &declarations_, &code}) {
      head.insert(head.end(), part->begin(), part->end());
    }
    return head;
  }

 private:
  // Gives an id its new number. If it is a declaration, also writes it, after all that it depends
  // on.
  void number(Id id) {
    if (id == 0 || numbers_.at(id) != 0) return;
    order_.push_back(id);
    numbers_[id] = static_cast<Id>(order_.size());
    if (const Instruction* declaration = module_.global(id)) append(declarations_, *declaration);
  }

  void append(Words& words, const Instruction& instruction) {
    number(instruction.type);
    number(instruction.result);
    for (const Operand& operand : instruction.operands) {
      if (operand.is_id) number(operand.value);
    }
    const std::size_t start = words.size();
    words.push_back(word(instruction.op));
    if (instruction.type != 0) words.push_back(numbers_[instruction.type]);
    if (instruction.result != 0) words.push_back(numbers_[instruction.result]);
    for (const Operand& operand : instruction.operands) {
      words.push_back(operand.is_id ? numbers_[operand.value] : operand.value);
    }
    words[start] |= static_cast<Word>(words.size() - start) << spv::WordCountShift;
  }

  const Editor& module_;
  std::vector<Id> numbers_;
  std::vector<Id> order_;
  Words declarations_;
};

}  // namespace

bool Instruction::is_interpolation() const {
  return op == Op::OpExtInst && (*this)[1] >= GLSLstd450InterpolateAtCentroid &&
         (*this)[1] <= GLSLstd450InterpolateAtOffset;
}

std::optional<std::span<const Operand>> Instruction::decoration(Decoration kind) const {
  const std::size_t at = op == Op::OpMemberDecorate ? 2 : 1;
  if ((op != Op::OpDecorate && op != Op::OpMemberDecorate) || (*this)[at] != word(kind))
    return std::nullopt;
  return std::span(operands).subspan(at + 1);
}

std::string Instruction::text(std::size_t index) const {
  std::string text;
  for (std::size_t byte = index * 4;; ++byte) {
    const auto c = static_cast<char>((*this)[byte / 4] >> (byte % 4 * 8));
    if (c == 0) return text;
    text += c;
  }
}

void Instruction::set_text(std::size_t index, std::string_view text) {
  operands.resize(index);
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i % 4 == 0) operands.emplace_back();
    if (i < text.size())
      operands.back().value |= Word{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
  }
}

Result<Editor> Editor::parse(std::span<const Word> words) {
  constexpr Id kLargestBound = 1 << 26;  // No shader within the limits comes near it.
  const Diagnostic unreadable =
      error(Code::Unsupported, "the shader compiles to SPIR-V that Halation cannot read");
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber || words[3] > kLargestBound)
    return unreadable;
  Editor editor;
  InstructionParser parser(/*bound=*/words[3]);
  ModuleReader reader(/*bound=*/words[3]);
  editor.code.reserve(words.size() / 4);
  for (auto rest = words.subspan(kHeaderWords); !rest.empty();) {
    const std::size_t count = rest[0] >> spv::WordCountShift;
    auto parsed =
        count > 0 && count <= rest.size() ? parser.parse(rest.first(count)) : std::nullopt;
    if (!parsed) return unreadable;
    editor.add_parsed(*std::move(parsed));
    reader.read(rest.first(count));
    rest = rest.subspan(count);
  }
  editor.version_ = words[1];
  editor.generator_ = words[2];
  editor.bound_ = words[3];
  if (!editor.defines_every_id())
    return error(Code::Unsupported,
                 "the shader compiles to SPIR-V that uses an id which it does not define");
  ASSIGN_OR_RETURN(Module declared, reader.finish());
  editor.declared_ = std::make_shared<const Module>(std::move(declared));
  return editor;
}

Editor Editor::for_stage(spv::ExecutionModel model) {
  constexpr Word kFirstVersion = 0x10000;
  Editor editor;
  editor.version_ = kFirstVersion;
  editor.bound_ = 1;
  const Id main = editor.new_id();
  const Id nothing = editor.declare({Op::OpTypeVoid});
  const Id signature = editor.declare({Op::OpTypeFunction, 0, 0, {id(nothing)}});
  editor.header = {{Op::OpExtInstImport, 0, editor.new_id()},
                   {Op::OpMemoryModel,
                    0,
                    0,
                    {literal(spv::AddressingModel::Logical), literal(spv::MemoryModel::GLSL450)}},
                   {Op::OpEntryPoint, 0, 0, {literal(model), id(main)}}};
  editor.header.front().set_text(0, "GLSL.std.450");
  editor.header.back().set_text(2, "main");
  if (model == spv::ExecutionModel::Fragment) {
    editor.header.push_back(
        {Op::OpExecutionMode, 0, 0, {id(main), literal(spv::ExecutionMode::OriginUpperLeft)}});
  }
  editor.require(spv::Capability::Shader);
  editor.set_name(main, "main");
  editor.code = {{Op::OpFunction, nothing, main, {literal(0), id(signature)}},
                 {Op::OpLabel, 0, editor.new_id()},
                 {Op::OpReturn},
                 {Op::OpFunctionEnd}};
  return editor;
}

void Editor::require(spv::Capability capability) {
  const Instruction declaration{Op::OpCapability, 0, 0, {literal(capability)}};
  if (std::ranges::count(header, declaration) == 0) header.insert(header.begin(), declaration);
}

bool Editor::defines_every_id() const {
  const auto holds_for_all = [&](const auto& holds) {
    return std::ranges::all_of(header, holds) && std::ranges::all_of(code, holds) &&
           std::ranges::all_of(globals_, [&](const auto& entry) { return holds(entry.second); });
  };
  std::vector<bool> is_defined(bound_);
  const auto define = [&](const Instruction& each) {
    return each.result < bound_ && (is_defined[each.result] = true);
  };
  const auto uses_known_ids = [&](const Instruction& each) {
    return (each.type == 0 || (each.type < bound_ && is_defined[each.type])) &&
           std::ranges::all_of(each.operands, [&](Operand operand) {
             return !operand.is_id || (operand.value < bound_ && is_defined[operand.value]);
           });
  };
  return holds_for_all(define) && holds_for_all(uses_known_ids);
}

void Editor::add_parsed(Instruction instruction) {
  switch (instruction.op) {
    case Op::OpSourceExtension:
    case Op::OpModuleProcessed: return;
    case Op::OpName:
    case Op::OpMemberName:
    case Op::OpDecorate:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
    case Op::OpMemberDecorate:
    case Op::OpMemberDecorateString:
      notes[instruction[0]].push_back(std::move(instruction));
      return;
    default: break;
  }
  if (!code.empty() || instruction.op == Op::OpFunction) {
    code.push_back(std::move(instruction));
  } else if (instruction.result == 0 || instruction.op == Op::OpExtInstImport ||
             instruction.op == Op::OpString) {
    header.push_back(std::move(instruction));
  } else {
    // Arrays, structs and composite constants are not shared, since equal ones may be declared
    // twice.
    const bool is_unique = instruction.type == 0 ? instruction.op != Op::OpTypeArray &&
                                                       instruction.op != Op::OpTypeStruct
                                                 : instruction.op == Op::OpConstant;
    if (is_unique)
      shared_.emplace(Instruction{instruction.op, instruction.type, 0, instruction.operands},
                      instruction.result);
    globals_.emplace(instruction.result, std::move(instruction));
  }
}

Words Editor::write() const { return Writer(*this).write(version_, generator_); }

Instruction* Editor::global(Id id) {
  const auto found = globals_.find(id);
  return found == globals_.end() ? nullptr : &found->second;
}

const Instruction* Editor::global(Id id) const {
  const auto found = globals_.find(id);
  return found == globals_.end() ? nullptr : &found->second;
}

Id Editor::add_global(Instruction instruction) {
  const Id result = instruction.result = new_id();
  globals_.emplace(result, std::move(instruction));
  return result;
}

Id Editor::declare(Instruction instruction) {
  const auto [entry, is_new] = shared_.try_emplace(instruction);
  if (is_new) entry->second = add_global(std::move(instruction));
  return entry->second;
}

Id Editor::vector_type(Id scalar, Word count) {
  return count == 1 ? scalar : declare({Op::OpTypeVector, 0, 0, {id(scalar), literal(count)}});
}

Id Editor::pointer_type(StorageClass storage_class, Id pointee) {
  return declare({Op::OpTypePointer, 0, 0, {literal(storage_class), id(pointee)}});
}

Id Editor::float_constant(float value) {
  return scalar_constant(float_type(), std::bit_cast<Word>(value));
}

bool Editor::is_boolean(Id type) const {
  return declaration(width_of(type) > 1 ? part_type(type, 0) : type).op == Op::OpTypeBool;
}

Word Editor::width_of(Id type) const {
  const Instruction& declared = declaration(type);
  return declared.op == Op::OpTypeVector ? declared[1] : 1;
}

Id Editor::splat(Id type, Id scalar) {
  if (width_of(type) == 1) return scalar;
  return declare({Op::OpConstantComposite, type, 0, std::vector(width_of(type), id(scalar))});
}

Id Editor::part_type(Id composite, Word index) const {
  const Instruction& type = declaration(composite);
  return type[type.op == Op::OpTypeStruct ? index : 0];
}

std::optional<Word> Editor::constant_value(Id constant) const {
  const Instruction* found = global(constant);
  return found != nullptr && found->op == Op::OpConstant ? std::optional((*found)[0])
                                                         : std::nullopt;
}

std::string Editor::name(Id target) const {
  const auto found = notes.find(target);
  if (found == notes.end()) return {};
  const auto note = std::ranges::find(found->second, Op::OpName, &Instruction::op);
  return note == found->second.end() ? "" : note->text(1);
}

void Editor::set_name(Id target, std::string_view name, Word member) {
  Instruction note{member == Module::kWhole ? Op::OpName : Op::OpMemberName, 0, 0, {id(target)}};
  if (member != Module::kWhole) note.operands.push_back(literal(member));
  note.set_text(note.operands.size(), name);
  std::vector<Instruction>& list = notes[target];
  const auto old = std::ranges::find_if(list, [&](const Instruction& other) {
    return other.op == note.op && (member == Module::kWhole || other[1] == member);
  });
  (old != list.end() ? *old : list.emplace_back()) = std::move(note);
}

void Editor::decorate(Id target, Decoration kind, std::optional<Word> value, Word member) {
  Instruction note{
      member == Module::kWhole ? Op::OpDecorate : Op::OpMemberDecorate, 0, 0, {id(target)}};
  if (member != Module::kWhole) note.operands.push_back(literal(member));
  note.operands.push_back(literal(kind));
  if (value) note.operands.push_back(literal(*value));
  notes[target].push_back(std::move(note));
}

std::optional<Word> Editor::decoration(Id target, Decoration kind) const {
  const auto found = notes.find(target);
  if (found == notes.end()) return std::nullopt;
  for (const Instruction& note : found->second) {
    if (const auto operands = note.decoration(kind))
      return operands->empty() ? 0 : operands->front().value;
  }
  return std::nullopt;
}

void Editor::remove_decorations(Id target) {
  std::erase_if(notes[target], [](const Instruction& note) { return !is_name(note); });
}

std::set<Id> Editor::remove_decoration(Decoration kind) {
  const auto is_of_kind = [&](const Instruction& note) {
    return note.decoration(kind).has_value();
  };
  std::set<Id> targets;
  for (auto& [target, list] : notes) {
    if (std::erase_if(list, is_of_kind) > 0) targets.insert(target);
  }
  return targets;
}

Id Editor::standard_library() const {
  for (const Instruction& import : header) {
    if (import.op == Op::OpExtInstImport && import.text(0) == "GLSL.std.450") return import.result;
  }
  return 0;
}

Instruction& Editor::entry_point() {
  return *std::ranges::find(header, Op::OpEntryPoint, &Instruction::op);
}

Id Editor::main_function() const {
  return (*std::ranges::find(header, Op::OpEntryPoint, &Instruction::op))[1];
}

void Editor::update_interface() {
  std::vector<std::pair<std::string, Id>> variables;
  for (const auto& [result, global] : globals_) {
    if (global.op != Op::OpVariable) continue;
    if (global[0] == word(StorageClass::Input) || global[0] == word(StorageClass::Output)) {
      variables.emplace_back(name(result), result);
    }
  }
  std::ranges::sort(variables);
  std::vector<Operand>& operands = entry_point().operands;
  operands.erase(
      std::find_if(operands.begin() + 2, operands.end(), [](Operand o) { return o.is_id; }),
      operands.end());
  for (const auto& variable : variables) operands.push_back(id(variable.second));
}

std::vector<Instruction>::iterator Editor::main_body() {
  const auto start = std::ranges::find(code, main_function(), &Instruction::result);
  return std::find_if(start + 2, code.end(),
                      [](const Instruction& each) { return each.op != Op::OpVariable; });
}

std::vector<Id> Editor::result_types() const {
  std::vector<Id> types(bound_);
  for (const auto& [result, global] : globals_) types[result] = global.type;
  for (const Instruction& instruction : code) types[instruction.result] = instruction.type;
  types[0] = 0;
  return types;
}

}  // namespace halation::spirv
