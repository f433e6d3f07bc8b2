// A preset's parameters, as a settings menu shows them. docs/format.md gives the rules.
#pragma once

#include "halation/preset.hpp"

namespace halation {

enum class ParameterKind {
  Heading,  ///< Only text, with no value to set.
  Switch,   ///< 0 or 1.
  Integer,
  Number,
};

struct MenuEntry {
  std::string name{};
  /// The author's label without its padding and decoration. It is empty for a gap or a divider.
  std::string label{};
  ParameterKind kind = ParameterKind::Number;
  /// The `name` of the heading that this entry is under, if any. A heading with a `group` is a note
  /// within that group. A heading without one starts a new group.
  std::string group{};
  float value = 0;
  /// In a Player's menu, the value that `reset_parameters` restores. Otherwise the shader's
  /// default.
  float reset_value = 0;
  float minimum = 0;
  float maximum = 0;
  float step = 0;
  bool is_used = false;     ///< A pass reads the parameter. False if `bake` fixed its value.
  bool is_changed = false;  ///< `value` differs from `reset_value`.
};

/// Returns an entry for each of the preset's parameters, in order.
HALATION_CXX_API std::vector<MenuEntry> menu_of(const CompiledPreset<AnyTarget>& compiled);

}  // namespace halation
