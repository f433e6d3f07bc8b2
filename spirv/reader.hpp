// The one reader of SPIR-V's declarations. Module::read and Editor::parse both feed it.
#pragma once

#include "halation/spirv.hpp"
#include "spirv/headers.hpp"

namespace halation::spirv {

/// The header holds the magic number, the version, the generator, the bound on ids and a reserved
/// word.
inline constexpr std::size_t kHeaderWords = 5;

/// Builds a Module one instruction at a time. After an error, it reads missing operands as zero,
/// and reads no further instruction.
class ModuleReader {
 public:
  /// Every id of the module must be below `bound`.
  explicit ModuleReader(Id bound) : bound_(bound) {}

  /// Reads the instruction at the front of `words`. Returns its length, or 0 on an error.
  std::size_t read(std::span<const Word> words);

  /// Returns the module, or the first error.
  Result<Module> finish();

 private:
  void fail(std::string fault);
  Word next();
  Id next_id();
  std::string next_string();
  StorageClass next_storage_class();
  TypeToken next_type(bool (Type::*required)() const = nullptr);
  std::optional<Word> constant(Id id) const;
  void read_instruction(spv::Op op);
  void read_memory_model();
  void read_variable();
  void read_memory_operation(bool is_store);
  void read_sample();
  void read_type(TypeKind kind);

  Module module_;
  std::span<const Word> operands_;
  std::string error_;
  Id bound_;
  std::size_t position_ = kHeaderWords;
  std::unordered_map<Id, TypeToken> tokens_;
  std::unordered_map<Id, Word> constants_;
  std::vector<std::pair<Id, Id>> loads_;  // The result and the pointer of each load.
  std::vector<Id> functions_;
  std::vector<Id> needed_functions_;
  bool has_memory_model_ = false;
  bool in_function_ = false;
  bool is_library_ = false;
};

}  // namespace halation::spirv
