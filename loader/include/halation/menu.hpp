// A preset's parameters, as a settings menu shows them. docs/format.md gives the rules.
#pragma once

#include "halation/preset.hpp"

namespace halation {

enum class ParameterKind {
  Heading,  ///< It is only text, and has nothing to set.
  Switch,   ///< It is 0 or 1.
  Integer,
  Number,
};

struct MenuEntry {
  std::string name{};
  /// The author's label without its padding and ornaments. It is empty for a mere gap or rule.
  std::string label{};
  ParameterKind kind = ParameterKind::Number;
  /// The name of the heading that it comes under, if any. A heading that has one is a note in that
  /// group, and any other heading starts a group.
  std::string group{};
  float value = 0;
  /// This is the shader's default. In a Player's menu it is what `reset_parameters` gives.
  float reset_value = 0;
  float minimum = 0;
  float maximum = 0;
  float step = 0;
  bool is_used = false;     ///< A pass reads it. None reads a parameter that is baked by hand.
  bool is_changed = false;  ///< `value` is not `reset_value`.
};

/// Returns an entry for each of the preset's parameters, in their order.
HALATION_CXX_API std::vector<MenuEntry> menu_of(const CompiledPreset<AnyTarget>& compiled);

}  // namespace halation
