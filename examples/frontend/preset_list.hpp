// A searchable list of presets.
#pragma once

#include <imgui.h>

#include <future>
#include <halation/player.hpp>
#include <optional>

class PresetList {
 public:
  /// Folders among `paths` are listed in the background. The first path that is a file is loaded.
  PresetList(const halation::Context& context, halation::Player& player,
             const std::vector<std::string>& paths);

  /// Takes in the folders' presets once they are listed.
  void update();
  /// Loads the preset that is `count` rows from the chosen one.
  void step(int count);
  void draw(const std::string& shown_path);

 private:
  void choose(std::size_t row);
  void draw_row(std::size_t row, bool is_shown);

  halation::Player& player_;
  std::vector<halation::PresetSummary> presets_;
  std::future<std::vector<halation::PresetSummary>> listing_;
  std::optional<std::size_t> chosen_;
  ImGuiTextFilter filter_;
};
