// What a SPIR-V binary declares, read with every bound checked.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <unordered_map>

#include "halation/result.hpp"
#include "spirv/types.hpp"

namespace halation::spirv {

using Words = std::vector<Word>;

struct Variable {
  Id id = 0;
  StorageClass storage_class = StorageClass::Private;
  TypeToken type{};  ///< Of the value, not of the pointer to it.
};

/// A load or a store, with the operands that its flags call for.
struct MemoryOperation {
  bool is_store = false;
  Id pointer = 0;
  MemoryAccess access{};
  std::optional<Word> alignment{};
  std::optional<Id> available_scope{};
  std::optional<Id> visible_scope{};
};

/// A pointer to a part of `base`, of which only the first step is kept.
struct AccessChain {
  Id result = 0;
  Id base = 0;
  std::optional<Word> first_index{};  ///< Nothing unless it is a constant.
};

class Module {
 public:
  /// Stands for an id itself, where a member's index may be given.
  static constexpr Word kWhole = ~Word{0};

  static Result<Module> read(std::span<const Word> words);
  /// Takes either byte order.
  static Result<Module> read_bytes(std::string_view bytes);

  MemoryModel memory_model() const { return memory_model_; }
  const std::vector<spv::Capability>& capabilities() const { return capabilities_; }
  const TypeTable& types() const { return types_; }
  const std::vector<Variable>& variables() const { return variables_; }
  const std::vector<MemoryOperation>& memory_operations() const { return memory_operations_; }
  const std::vector<AccessChain>& access_chains() const { return access_chains_; }
  /// For each instruction that samples with a filter, the variable or parameter that it loaded.
  const std::vector<Id>& sampled_variables() const { return sampled_variables_; }

  /// The arguments of every call of a function.
  const std::vector<Id>& call_arguments() const { return call_arguments_; }

  /// Empty if there is none.
  std::string_view name(Id id, Word member = kWhole) const;
  /// The decoration's first operand, or 0 for one that has none.
  std::optional<Word> decoration(Id id, spv::Decoration kind, Word member = kWhole) const;

 private:
  friend class ModuleReader;

  MemoryModel memory_model_ = MemoryModel::Simple;
  std::vector<spv::Capability> capabilities_;
  TypeTable types_;
  std::vector<Variable> variables_;
  std::vector<MemoryOperation> memory_operations_;
  std::vector<AccessChain> access_chains_;
  std::vector<Id> sampled_variables_;
  std::vector<Id> call_arguments_;
  std::map<std::pair<Id, Word>, std::string> names_;
  std::map<std::tuple<Id, Word, spv::Decoration>, Word> decorations_;
};

}  // namespace halation::spirv
