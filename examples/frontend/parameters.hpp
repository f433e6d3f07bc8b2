// The shown preset's sliders, in their groups.
#pragma once

#include <array>
#include <halation/player.hpp>

class Parameters {
 public:
  explicit Parameters(halation::Player& player) : player_(player) {}

  /// Call it when the player's revision changes.
  void refresh() { entries_ = player_.menu(); }

  /// Draws what resets and saves all of the values.
  void draw_buttons();
  void draw_groups();

 private:
  void draw_entry(const halation::MenuEntry& entry);

  halation::Player& player_;
  std::vector<halation::MenuEntry> entries_;
  std::array<char, 1024> save_path_{"saved.slangp"};
  std::string message_;  // This says how the last saving or setting went.
  bool has_changed_ = false;
};
