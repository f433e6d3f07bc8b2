// Runs a shader on what is known of its values. Each call is followed with its own arguments, so
// nothing needs to be inlined first.
#pragma once

#include <functional>

#include "spirv/editor.hpp"
#include "spirv/known_values.hpp"

namespace halation::spirv {

/// What is known of a stage's uniforms, by the result of each load.
struct KnownUniforms {
  std::map<Id, Instruction> baked;  ///< The instruction that gives the value as a constant.
  std::set<Id> sizes;               ///< The loads of sizes that are not baked.
};

struct Varying {
  Value value = Value::Unknown;
  /// The type's declaration with each id spelled out, since the stages' ids differ.
  std::vector<Word> type;
};
/// They are keyed by location.
using Varyings = std::map<Word, Varying>;

/// The lists are indexed by id.
struct Findings {
  /// What all of a scalar's or a vector's results had in common. It is empty if the code never ran.
  std::vector<std::optional<Value>> results;
  /// Whether a driver could, at some time, fold the result or a part of it.
  std::vector<bool> may_fold;
  /// Whether the id is an operand that the driver must not see as a constant.
  std::vector<bool> is_hazard;
  Varyings outputs;
};

/// Follows values through variables, arguments and returns, and past branches that cannot be taken.
/// The blocks must be in the order that `remove_dead_branches` leaves. Once `is_cancelled` returns
/// true, it finds no more and so ends sooner. `inputs` is null for a vertex stage.
Findings interpret(const Editor& module, const KnownUniforms& uniforms, const Varyings* inputs,
                   KnownValues& known, const std::function<bool()>& is_cancelled);

}  // namespace halation::spirv
