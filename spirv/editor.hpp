// An editable SPIR-V module. Linking, baking and the targets' rewrites all work on it.
#pragma once

#include <map>
#include <set>

#include "halation/spirv.hpp"
#include "spirv/headers.hpp"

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
  /// Returns whether it calls a GLSL interpolateAt function, whose operand 2 points to an input.
  bool is_interpolation() const;
  /// If it decorates an id or a member with `kind`, returns the operands that follow the kind.
  std::optional<std::span<const Operand>> decoration(Decoration kind) const;
  /// Returns the string that starts at operand `index`.
  std::string text(std::size_t index) const;
  /// Replaces the operands from `index` on with a string.
  void set_text(std::size_t index, std::string_view text);
};

class Editor {
 public:
  /// Fails for a module that uses an id which it does not define, so that passes may safely index
  /// by id.
  static Result<Editor> parse(std::span<const Word> words);

  /// Returns a module whose `main` is empty. It has no `declared` view.
  static Editor for_stage(spv::ExecutionModel model);

  /// Writes the module with only the declarations that are used, renumbered in order of first use,
  /// so that modules which differ only in unused declarations come out the same.
  Words write() const;

  /// Returns the typed view of the module as it was parsed. Edits do not show in it.
  const Module& declared() const { return *declared_; }

  Id new_id() { return bound_++; }
  Id bound() const { return bound_; }

  /// Returns the type, constant or global variable `id`, or null for any other id. The pointer is
  /// valid for the editor's life.
  Instruction* global(Id id);
  const Instruction* global(Id id) const;
  /// Like `global`, for an id that must be a global. Any other id throws, which is reported as an
  /// `internal-error`.
  Instruction& declaration(Id id) { return globals_.at(id); }
  const Instruction& declaration(Id id) const { return globals_.at(id); }
  const std::map<Id, Instruction>& globals() const { return globals_; }
  /// Adds a declaration that is distinct from all others.
  Id add_global(Instruction instruction);
  /// Returns the type or constant that equals `instruction`, and adds it if there is none.
  Id declare(Instruction instruction);

  Id float_type() { return declare({Op::OpTypeFloat, 0, 0, {literal(32)}}); }
  Id int_type(bool is_signed = true) {
    return declare({Op::OpTypeInt, 0, 0, {literal(32), literal(is_signed)}});
  }
  Id bool_type() { return declare({Op::OpTypeBool}); }
  Id vector_type(Id scalar, Word count);
  Id pointer_type(StorageClass storage_class, Id pointee);
  Id pointee(Id pointer_type) const { return declaration(pointer_type)[1]; }
  /// `type` must be a 32-bit scalar type, and `bits` is the value's bit pattern.
  Id scalar_constant(Id type, Word bits) {
    return declare({Op::OpConstant, type, 0, {literal(bits)}});
  }
  Id int_constant(int value) { return scalar_constant(int_type(), word(value)); }
  Id float_constant(float value);
  Id null_constant(Id type) { return declare({Op::OpConstantNull, type}); }

  /// Returns whether a type is `bool`, or a vector of them.
  bool is_boolean(Id type) const;
  /// Returns the number of components of a vector type, or 1 for any other type.
  Word width_of(Id type) const;
  /// Returns a constant of a scalar or vector type whose components all equal the constant
  /// `scalar`.
  Id splat(Id type, Id scalar);

  /// Returns the type of an element or member of a composite type. `index` matters only for a
  /// struct.
  Id part_type(Id composite, Word index) const;
  /// Returns the value of an integer constant, or nothing if the id is not a scalar constant.
  std::optional<Word> constant_value(Id constant) const;

  std::string name(Id target) const;
  void set_name(Id target, std::string_view name, Word member = Module::kWhole);
  void decorate(Id target, Decoration kind, std::optional<Word> value = {},
                Word member = Module::kWhole);
  /// Returns the decoration's first operand, 0 if it takes none, or nothing if it is absent.
  std::optional<Word> decoration(Id target, Decoration kind) const;
  void remove_decorations(Id target);
  /// Removes one kind of decoration from every id and member, and returns the ids that had it.
  std::set<Id> remove_decoration(Decoration kind);

  /// Declares a capability, unless the module has it.
  void require(spv::Capability capability);
  /// Returns the id of the GLSL.std.450 import, which glslang gives every module, or 0 without one.
  Id standard_library() const;
  Instruction& entry_point();
  Id main_function() const;
  /// Sets the entry point's interface to the remaining Input and Output variables, sorted by name.
  void update_interface();
  /// Returns the first instruction of `main` after its variables.
  std::vector<Instruction>::iterator main_body();
  /// Returns the type of each id in `code` and in the globals, indexed by id.
  std::vector<Id> result_types() const;

  std::vector<Instruction> header;               ///< From OpCapability to OpSource.
  std::map<Id, std::vector<Instruction>> notes;  ///< The names and decorations of each id.
  std::vector<Instruction> code;                 ///< All functions.

 private:
  void add_parsed(Instruction instruction);
  bool defines_every_id() const;

  std::shared_ptr<const Module> declared_;
  std::map<Id, Instruction> globals_;
  std::map<Instruction, Id> shared_;  // For `declare`; each key has 0 as its result.
  Word version_ = 0;
  Word generator_ = 0;
  Id bound_ = 0;
};

}  // namespace halation::spirv
