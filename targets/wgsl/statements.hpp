// Spells the instructions of one function's blocks, and gives their values names where they need
// them.
#pragma once

#include "targets/wgsl/expressions.hpp"

namespace halation::targets::wgsl {

using Lines = std::vector<std::string>;

class Statements final : public Values {
 public:
  /// `function` runs from its OpFunction to its OpFunctionEnd. Each of `hoisted` becomes a variable
  /// of the function.
  Statements(Symbols& symbols, std::span<const Instruction> function, const std::set<Id>& hoisted);

  Expression value(Id id) override;
  Expression named(Id id) override;

  /// Adds the instructions to `lines`. Until the next call, a value's name is declared there too.
  void write(std::span<const Instruction> instructions, Lines& lines);
  void open_scope();
  void close_scope();

  std::string parameters;
  Lines variables;
  /// The values that were used outside their scope. The function must be written again, with them
  /// hoisted.
  std::set<Id> escaped;

 private:
  struct Local {
    const Instruction* definition = nullptr;
    Expression expression{};
    int uses = 0;
    int stretch = 0;  // Counts the labels and the writes to memory before the definition.
    bool is_used_later =
        false;  // A use lies in another stretch, so the text may read other values there.
    bool is_compound = false;  // The expression has no name yet.
    std::size_t scope = 0;
  };

  void count_uses(std::span<const Instruction> function);
  void declare(const Instruction& instruction);
  void write(const Instruction& instruction);
  void write_call(const Instruction& call);
  void write_insertion(const Instruction& insertion);
  void write_split(const Instruction& call, const char* function, const char* second);
  void define(const Instruction& instruction, Expression expression);
  void give_name(Local& local, const char* keyword = "let");
  bool is_read_only(Id pointer) const;
  bool is_value(Id type) const;
  void hoist(Id id);

  Symbols& symbols_;
  const std::set<Id>& hoisted_;
  std::map<Id, Local> locals_;
  std::set<std::string> taken_;
  std::vector<bool> is_open_{true};  // By scope.
  std::vector<std::size_t> scopes_{0};
  Lines* lines_ = nullptr;
  int deepest_operand_ = 0;
};

}  // namespace halation::targets::wgsl
