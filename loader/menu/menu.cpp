#include "loader/menu/menu.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "loader/menu/labels.hpp"
#include "loader/parameters.hpp"

namespace halation {
namespace loader {
namespace {

// Authors give a heading a range that is too small to see, since RetroArch needs one.
constexpr float kTokenRange = 0.011F;

bool is_whole(float value) { return std::trunc(value) == value; }

// A preset may leave a real parameter unread, so a heading must also look like one.
bool is_heading(const Parameter& parameter, const Label& label) {
  const float range = parameter.maximum - parameter.minimum;
  const bool has_two_values = range <= parameter.step;
  const bool is_title = range <= kTokenRange || trim(parameter.label).ends_with(':');
  return range <= 0 || (has_two_values && is_title) || label.text.empty() || label.is_framed ||
         label.is_remark;
}

ParameterKind kind_of(const Parameter& parameter, const Label& label, bool is_used) {
  if (!is_used && is_heading(parameter, label)) return ParameterKind::Heading;
  if (parameter.step < 1 || !is_whole(parameter.step) || !is_whole(parameter.minimum) ||
      !is_whole(parameter.value))
    return ParameterKind::Number;
  return parameter.minimum == 0 && parameter.maximum == 1 ? ParameterKind::Switch
                                                          : ParameterKind::Integer;
}

void assign_groups(std::span<MenuEntry> menu, std::span<const Label> labels) {
  const auto is_heading_at = [&](std::size_t i) { return menu[i].kind == ParameterKind::Heading; };
  std::string group;
  bool is_group_framed = false;
  for (std::size_t i = 0; i < menu.size(); ++i) {
    const Label& label = labels[i];
    const bool is_note = !group.empty() && !label.text.empty() && !label.is_framed &&
                         (label.is_indented || label.is_remark || is_group_framed);
    const bool is_inner_gap = !group.empty() && label.text.empty() && i + 1 < menu.size() &&
                              labels[i + 1].is_indented && !is_heading_at(i + 1);
    if (!is_heading_at(i) || is_note || is_inner_gap) {
      menu[i].group = group;
      continue;
    }
    group = menu[i].name;
    is_group_framed = label.is_framed;
    // Some authors leave a gap, and let a switch stand over the settings that it turns on.
    if (label.text.empty() && i + 2 < menu.size() && !is_heading_at(i + 1) &&
        !labels[i + 1].is_indented && labels[i + 2].is_indented && !labels[i + 2].text.empty())
      menu[i].label = menu[i + 1].label;
  }
}

}  // namespace

std::vector<MenuEntry> build_menu(std::span<const Parameter> parameters,
                                  const std::vector<bool>& is_used) {
  std::vector<MenuEntry> menu;
  std::vector<Label> labels;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const Label& label = labels.emplace_back(read_label(parameter.label));
    const ParameterKind kind = kind_of(parameter, label, is_used[i]);
    const bool needs_name = label.text.empty() && kind != ParameterKind::Heading;
    menu.push_back({.name = parameter.name,
                    .label = needs_name ? parameter.name : label.text,
                    .kind = kind,
                    .value = parameter.value,
                    .reset_value = parameter.initial,
                    .minimum = parameter.minimum,
                    .maximum = parameter.maximum,
                    .step = parameter.step,
                    .is_used = is_used[i],
                    .is_changed = parameter.value != parameter.initial});
  }
  assign_groups(menu, labels);
  return menu;
}

}  // namespace loader

std::vector<MenuEntry> menu_of(const CompiledPreset<AnyTarget>& compiled) {
  return loader::build_menu(compiled.preset.parameters, loader::used_parameters(compiled));
}

}  // namespace halation
