// Spells the instructions that compute a value.
#pragma once

#include "targets/wgsl/symbols.hpp"

namespace halation::targets::wgsl {

/// Gives the function's values to the expressions that use them.
class Values {
 public:
  virtual Expression value(Id id) = 0;
  /// Returns a name or a literal, which may be repeated.
  virtual Expression named(Id id) = 0;

 protected:
  ~Values() = default;
};

Expression expression_for(const Instruction& instruction, Symbols& symbols, Values& values);

/// Returns the text of an instruction that samples, fetches, gathers or measures, or nothing for
/// any other.
std::optional<std::string> texture_call(const Instruction& instruction, Symbols& symbols,
                                        Values& values);

/// Appends an index to `base`, and moves `type` on to that part's type. The index is an id or a
/// literal.
void select_part(Expression& base, Id& type, Operand index, Symbols& symbols, Values& values);

/// Returns the same value in a form that WGSL does not evaluate while compiling.
Expression at_run_time(Expression value, Id type, Symbols& symbols);

}  // namespace halation::targets::wgsl
