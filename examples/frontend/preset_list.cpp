#include "preset_list.hpp"

#include <chrono>
#include <filesystem>
#include <iostream>
#include <iterator>

namespace {

using halation::PresetSummary;

std::vector<PresetSummary> list_folders(const halation::Context& context,
                                        const std::vector<std::string>& folders) {
  std::vector<PresetSummary> presets;
  for (const std::string& folder : folders) {
    if (const auto listed = halation::list_presets(context, folder)) {
      presets.insert(presets.end(), listed->begin(), listed->end());
    } else {
      std::cerr << to_string(listed.error());
    }
  }
  return presets;
}

std::string describe(const PresetSummary& preset) {
  if (preset.error) return "broken";
  if (preset.pass_count == 0) return "";
  std::string text = std::to_string(preset.pass_count);
  text += preset.pass_count == 1 ? " pass" : " passes";
  if (preset.color_space != halation::ColorSpace::Sdr) text += ", HDR";
  if (preset.uses_subframes) text += ", subframes";
  return text;
}

}  // namespace

PresetList::PresetList(const halation::Context& context, halation::Player& player,
                       const std::vector<std::string>& paths)
    : player_(player) {
  std::vector<std::string> folders;
  for (const std::string& path : paths) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
      folders.push_back(path);
    } else {
      presets_.push_back({.path = path, .name = path});
    }
  }
  if (!presets_.empty()) choose(0);
  listing_ = std::async(std::launch::async, list_folders, context, std::move(folders));
}

void PresetList::update() {
  if (!listing_.valid() || listing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  std::ranges::move(listing_.get(), std::back_inserter(presets_));
}

void PresetList::step(int count) {
  if (!presets_.empty())
    choose(chosen_ ? (*chosen_ + presets_.size() + count) % presets_.size() : 0);
}

void PresetList::choose(std::size_t row) {
  chosen_ = row;
  player_.load(presets_[row].path);
}

void PresetList::draw(const std::string& shown_path) {
  filter_.Draw("Search");
  if (listing_.valid()) ImGui::TextDisabled("Reading the folders...");
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < presets_.size(); ++row) {
    if (filter_.PassFilter(presets_[row].name.c_str())) rows.push_back(row);
  }
  ImGui::BeginChild("rows", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(rows.size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      draw_row(rows[i], presets_[rows[i]].path == shown_path);
  }
  ImGui::EndChild();
}

// A name is drawn as text, since Dear ImGui gives "##" in a label a meaning.
void PresetList::draw_row(std::size_t row, bool is_shown) {
  ImGui::PushID(static_cast<int>(row));
  if (ImGui::Selectable("##row", is_shown)) choose(row);
  ImGui::SameLine();
  const std::filesystem::path name = presets_[row].name;
  ImGui::TextUnformatted(name.filename().string().c_str());
  ImGui::SameLine();
  ImGui::TextDisabled("%s  %s", describe(presets_[row]).c_str(),
                      name.parent_path().string().c_str());
  ImGui::PopID();
}
