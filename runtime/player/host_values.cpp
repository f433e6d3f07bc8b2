#include "runtime/player/host_values.hpp"

#include <algorithm>

namespace halation::runtime {

void HostValues::set(std::string_view name, float value) {
  Choice& choice = choices_[std::string(name)];
  choice.value = value;
  choice.saved_to.reset();
}

std::optional<float> HostValues::find(std::string_view name) const {
  const auto found = choices_.find(name);
  return found == choices_.end() ? std::nullopt : found->second.value;
}

void HostValues::reset(const Preset* opened) {
  // A value that was saved since the preset was opened would come back with the next reload.
  std::erase_if(choices_, [&](const auto& each) {
    return each.second.saved_at == loader::SaveClock::time_point::min() ||
           (opened != nullptr && each.second.saved_at < opened->origin->opened_at);
  });
  for (auto& each : choices_) each.second = {.saved_at = each.second.saved_at};
  is_reset_due_ = true;
}

Preset HostValues::applied_to(const Preset& opened, std::span<const float> reset_values,
                              std::map<std::string, Diagnostic>* refusals) {
  if (std::exchange(is_reset_due_, false)) {
    for (std::size_t i = 0; i < reset_values.size(); ++i) {
      if (opened.parameters[i].value != reset_values[i])
        choices_.try_emplace(opened.parameters[i].name);
    }
  }
  Preset preset = opened;
  for (auto& [name, choice] : choices_) {
    const auto found = std::ranges::find(opened.parameters, name, &Parameter::name);
    const bool is_known = found != opened.parameters.end();
    if (!is_known && (refusals == nullptr || !choice.value)) continue;
    const float value =
        choice.value ? *choice.value
                     : reset_values[static_cast<std::size_t>(found - opened.parameters.begin())];
    const bool is_newer = choice.saved_at < opened.origin->opened_at;
    // The file shows whether the host has stored the text that it was given.
    if (choice.saved_to == loader::SaveTo::Text && is_newer && is_known && found->value == value)
      choice.saved_to = loader::SaveTo::Disk;
    if (choice.saved_to == loader::SaveTo::Disk && is_newer) continue;
    const Result<> set = preset.set_parameter(name, value);
    if (!set && refusals != nullptr) refusals->emplace(name, set.error());
  }
  return preset;
}

void HostValues::mark_saved(const HostValues& saved, std::span<const std::string> names,
                            loader::SaveTo where) {
  const auto now = loader::SaveClock::now();
  for (const std::string& name : names) {
    const auto ours = choices_.find(name);
    const auto theirs = saved.choices_.find(name);
    if (ours == choices_.end() || theirs == saved.choices_.end()) continue;
    Choice& choice = ours->second;
    // A choice that has already given way to the file had no part in this save.
    if (choice.saved_to == loader::SaveTo::Disk) continue;
    choice.saved_at = now;
    // Another thread may have set the parameter during the save.
    if (choice.value == theirs->second.value) choice.saved_to = where;
  }
}

}  // namespace halation::runtime
