// The Dear ImGui window over the game.
#pragma once

#include <SDL.h>

#include "parameters.hpp"
#include "preset_list.hpp"

class Menu {
 public:
  /// `presets` are paths of presets, shaders or folders. The window's GL context must be current.
  Menu(SDL_Window* window, const halation::Context& context, halation::Player& player,
       const std::vector<std::string>& presets);
  Menu(const Menu&) = delete;
  ~Menu();

  static void handle(const SDL_Event& event);
  /// Returns true while text is being typed.
  static bool has_keyboard();
  void toggle();
  /// Call it once a frame, even while the menu is closed.
  void draw();

  PresetList& presets() { return presets_; }
  halation::Fit fit() const { return static_cast<halation::Fit>(fit_); }

 private:
  void draw_window(const halation::PlayerStatus& status);

  halation::Player& player_;
  PresetList presets_;
  Parameters parameters_;
  std::uint64_t revision_ = 0;
  int fit_ = 0;
  bool is_open_ = false;
};
