// A SPIR-V module that can be changed: the common ground of linking, baking and the targets'
// rewrites.
#pragma once

#include <map>
#include <set>

#include "spirv/module.hpp"

namespace halation::spirv {

using spv::Op;

struct Operand {
  Word value = 0;
  bool is_id = false;

  auto operator<=>(const Operand&) const = default;
};

inline Operand id(Id value) { return {value, true}; }
template <class T>
Operand literal(T value) {
  return {word(value), false};
}

struct Instruction {
  Op op = Op::OpNop;
  Id type = 0;
  Id result = 0;
  std::vector<Operand> operands{};

  Word operator[](std::size_t index) const { return operands.at(index).value; }
  auto operator<=>(const Instruction&) const = default;

  bool is_access_chain() const {
    return op == Op::OpAccessChain || op == Op::OpInBoundsAccessChain;
  }
  /// Whether it is one of GLSL's interpolateAt functions, whose operand 2 points to an input.
  bool is_interpolation() const;
  /// If it decorates an id or a member with `kind`: the operands that follow the kind.
  std::optional<std::span<const Operand>> decoration(spv::Decoration kind) const;
  /// The string that starts at an operand.
  std::string text(std::size_t index) const;
  /// Replaces the operands from `index` on with a string.
  void set_text(std::size_t index, std::string_view text);
};

class Editor {
 public:
  /// Refuses a module that uses an id which it does not define, so that passes may index by id.
  static Result<Editor> parse(std::span<const Word> words);

  /// Writes only the declarations that are used, in order of first use and numbered afresh, so
  /// that modules which differ in unused declarations come out the same.
  Words write() const;

  Id new_id() { return bound_++; }
  Id bound() const { return bound_; }

  /// A type, constant or global variable; null for any other id. Valid for the editor's life.
  Instruction* global(Id id);
  const Instruction* global(Id id) const;
  /// The same for an id that must be one. Any other throws, and so becomes an `internal-error`.
  Instruction& declaration(Id id) { return globals_.at(id); }
  const Instruction& declaration(Id id) const { return globals_.at(id); }
  const std::map<Id, Instruction>& globals() const { return globals_; }
  /// Adds a declaration that is distinct from all others.
  Id add_global(Instruction instruction);
  /// The type or constant that looks like `instruction`, added if need be.
  Id declare(Instruction instruction);

  Id float_type() { return declare({Op::OpTypeFloat, 0, 0, {literal(32)}}); }
  Id int_type(bool is_signed = true) {
    return declare({Op::OpTypeInt, 0, 0, {literal(32), literal(is_signed)}});
  }
  Id bool_type() { return declare({Op::OpTypeBool}); }
  Id vector_type(Id scalar, Word count);
  Id pointer_type(StorageClass storage_class, Id pointee);
  Id pointee(Id pointer_type) const { return declaration(pointer_type)[1]; }
  /// `type` is a 32-bit scalar, and `bits` the value as it stores it.
  Id scalar_constant(Id type, Word bits) {
    return declare({Op::OpConstant, type, 0, {literal(bits)}});
  }
  Id int_constant(int value) { return scalar_constant(int_type(), word(value)); }
  Id float_constant(float value);
  Id null_constant(Id type) { return declare({Op::OpConstantNull, type}); }

  /// Whether a type is `bool`, or a vector of them.
  bool is_boolean(Id type) const;
  /// The count of a vector type's components; 1 for any other type.
  Word width_of(Id type) const;
  /// A constant of a scalar or a vector type, whose components are all the constant `scalar`.
  Id splat(Id type, Id scalar);

  /// The type of a composite type's part. `index` matters only for a struct.
  Id part_type(Id composite, Word index) const;
  /// The value of an integer constant; nothing for any other id.
  std::optional<Word> constant_value(Id constant) const;

  std::string name(Id target) const;
  void set_name(Id target, std::string_view name, Word member = Module::kWhole);
  void decorate(Id target, spv::Decoration kind, std::optional<Word> value = {},
                Word member = Module::kWhole);
  /// The decoration's first operand, or 0 for one that has none.
  std::optional<Word> decoration(Id target, spv::Decoration kind) const;
  void remove_decorations(Id target);
  /// Takes one kind off every id and member, and returns the ids that had it.
  std::set<Id> remove_decoration(spv::Decoration kind);

  /// The import of GLSL.std.450, which glslang gives every module; 0 without one.
  Id standard_library() const;
  Instruction& entry_point();
  /// Lists the Input and Output variables that are left, by name, in the entry point.
  void update_interface();
  /// The first instruction of `main` after its variables.
  std::vector<Instruction>::iterator main_body();
  /// Each id's type, for ids in `code` and in the globals.
  std::vector<Id> result_types() const;

  std::vector<Instruction> header;               ///< Capabilities to OpSource.
  std::map<Id, std::vector<Instruction>> notes;  ///< The names and decorations of each id.
  std::vector<Instruction> code;                 ///< All functions.

 private:
  void add_parsed(Instruction instruction);
  bool defines_every_id() const;

  std::map<Id, Instruction> globals_;
  std::map<Instruction, Id> shared_;  // Keyed without their results.
  Word version_ = 0;
  Word generator_ = 0;
  Id bound_ = 0;
};

}  // namespace halation::spirv
