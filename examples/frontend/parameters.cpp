#include "parameters.hpp"

#include <imgui.h>

#include <cmath>
#include <optional>
#include <utility>

namespace {

using halation::MenuEntry;
using Kind = halation::ParameterKind;

constexpr float kSliderWidth = 130;

// Returns the value that the user has just chosen, if there is one.
std::optional<float> draw_control(const MenuEntry& entry) {
  if (entry.kind == Kind::Switch) {
    bool is_on = entry.value != 0;
    if (ImGui::Checkbox("##value", &is_on)) return is_on ? 1.0F : 0.0F;
    return std::nullopt;
  }
  float value = entry.value;
  ImGui::SetNextItemWidth(kSliderWidth);
  if (!ImGui::SliderFloat("##value", &value, entry.minimum, entry.maximum, "%g",
                          ImGuiSliderFlags_NoRoundToFormat))
    return std::nullopt;
  if (entry.step <= 0) return value;
  return entry.minimum + std::round((value - entry.minimum) / entry.step) * entry.step;
}

}  // namespace

void Parameters::draw_buttons() {
  if (ImGui::Button("Reset all")) {
    player_.reset_parameters();
    has_changed_ = true;
  }
  ImGui::SameLine();
  if (ImGui::Button("Save to")) {
    const auto saved = player_.save(save_path_.data());
    message_ = saved ? "Saved." : to_string(saved.error());
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  ImGui::InputText("##path", save_path_.data(), save_path_.size());
  if (!message_.empty()) ImGui::TextWrapped("%s", message_.c_str());
}

void Parameters::draw_groups() {
  ImGui::BeginChild("groups");
  bool is_group_open = true;
  for (const MenuEntry& entry : entries_) {
    ImGui::PushID(entry.name.c_str());
    if (entry.kind == Kind::Heading && entry.group.empty()) {
      // A group without a title has nothing to click, so it stays open.
      is_group_open =
          entry.label.empty() || ImGui::TreeNodeEx("group", ImGuiTreeNodeFlags_CollapsingHeader,
                                                   "%s", entry.label.c_str());
    } else if (is_group_open || entry.group.empty()) {
      draw_entry(entry);
    }
    ImGui::PopID();
  }
  ImGui::EndChild();
  if (std::exchange(has_changed_, false)) refresh();
}

void Parameters::draw_entry(const MenuEntry& entry) {
  if (entry.label.empty() && entry.kind == Kind::Heading) return ImGui::Separator();
  if (entry.kind != Kind::Heading) {
    std::optional<float> value = draw_control(entry);
    ImGui::SameLine(kSliderWidth + ImGui::GetStyle().ItemSpacing.x);
    if (entry.is_changed && ImGui::SmallButton("Reset")) value = entry.reset_value;
    if (entry.is_changed) ImGui::SameLine();
    if (value) {
      const halation::Result<> set = player_.set_parameter(entry.name, *value);
      message_ = set ? "" : to_string(set.error());
      has_changed_ = true;
    }
  }
  const bool is_dim = entry.kind == Kind::Heading || !entry.is_used;
  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetColorU32(is_dim ? ImGuiCol_TextDisabled : ImGuiCol_Text));
  ImGui::TextWrapped("%s", entry.label.c_str());
  ImGui::PopStyleColor();
}
