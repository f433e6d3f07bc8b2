#include "menu.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <iostream>

// Dear ImGui 1.89 renamed this header.
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace {

constexpr float kWidth = 460;

void draw_status(const halation::PlayerStatus& status) {
  ImGui::TextWrapped("%s", status.path.empty() ? "No preset" : status.path.c_str());
  ImGui::ProgressBar(status.is_loading ? status.progress : 0, {-1, 3}, "");
  if (!status.error) return;
  ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 120, 110, 255));
  ImGui::TextWrapped("%s", to_string(*status.error).c_str());
  ImGui::PopStyleColor();
}

}  // namespace

Menu::Menu(SDL_Window* window, const halation::Context& context, halation::Player& player,
           const std::vector<std::string>& presets)
    : player_(player), presets_(context, player, presets), parameters_(player) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplSDL2_InitForOpenGL(window, SDL_GL_GetCurrentContext());
  ImGui_ImplOpenGL3_Init("#version 150");
}

Menu::~Menu() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void Menu::handle(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

bool Menu::has_keyboard() { return ImGui::GetIO().WantTextInput; }

void Menu::toggle() { is_open_ = !is_open_; }

void Menu::draw() {
  presets_.update();
  const halation::PlayerStatus status = player_.status();
  if (std::exchange(revision_, status.revision) != status.revision) {
    parameters_.refresh();
    if (status.error) std::cerr << to_string(*status.error);
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
  if (is_open_) {
    draw_window(status);
  } else {
    player_.set_menu_open(false);
  }
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Menu::draw_window(const halation::PlayerStatus& status) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({kWidth, ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("Halation", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::BeginTabBar("pages");
  if (ImGui::BeginTabItem("Presets")) {
    ImGui::Combo("Size", &fit_, "Fill the window\0Whole rows\0Whole multiples\0");
    draw_status(status);
    presets_.draw(status.path);
    ImGui::EndTabItem();
  }
  // Browsing presets moves no slider, so the player is told only of this page.
  const bool shows_sliders = ImGui::BeginTabItem("Parameters");
  player_.set_menu_open(shows_sliders);
  if (shows_sliders) {
    parameters_.draw_buttons();
    draw_status(status);
    parameters_.draw_groups();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
  ImGui::End();
}
