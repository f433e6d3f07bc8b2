// A small frontend: it runs a libretro core, or shows an image, through a Halation player.
#include <SDL.h>

#include <halation/player.hpp>
#include <iostream>

#define GL_GLEXT_PROTOTYPES  // Only their types are used.
#include <GL/glcorearb.h>

#include "game.h"
#include "menu.hpp"

#define GL(name) (reinterpret_cast<decltype(&gl##name)>(SDL_GL_GetProcAddress("gl" #name)))

namespace {

constexpr std::string_view kUsage =
    "usage: halation-frontend IMAGE PRESET|FOLDER...\n"
    "       halation-frontend --core CORE.so GAME PRESET|FOLDER...\n"
    "F1 opens the menu, N and P go to the next and the previous preset, Space pauses, and Esc\n"
    "quits. An edited shader reloads. The pad is the arrows, Z, X, A, S, Enter and right Shift.\n";

class Frontend {
 public:
  Frontend(SDL_Window* window, const std::vector<std::string>& presets)
      : window_(window), menu_(window, context_, player_, presets) {
    GL(GenTextures)(1, &texture_);
  }

  halation::Result<> run() {
    if (auto attached = player_.attach(halation::GlDevice{SDL_GL_GetProcAddress}); !attached)
      return attached;
    for (double due = SDL_GetTicks(); handle_events();) {
      if (!is_paused_ || picture_ == nullptr) run_game();
      if (auto drawn = draw(); !drawn) return drawn;
      menu_.draw();
      SDL_GL_SwapWindow(window_);

      const double now = SDL_GetTicks();
      due = std::max(due + 1000 / picture_->fps, now);
      SDL_Delay(static_cast<Uint32>(due - now));
    }
    return {};
  }

 private:
  // Returns false when it is time to quit.
  bool handle_events() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) return false;
      Menu::handle(event);
      if (event.type != SDL_KEYDOWN || Menu::has_keyboard()) continue;
      switch (event.key.keysym.sym) {
        case SDLK_ESCAPE: return false;
        case SDLK_F1: menu_.toggle(); break;
        case SDLK_n: menu_.presets().step(1); break;
        case SDLK_p: menu_.presets().step(-1); break;
        case SDLK_SPACE: is_paused_ = !is_paused_; break;
        default: break;
      }
    }
    return true;
  }

  void run_game() {
    picture_ = game_run_frame(!Menu::has_keyboard());
    rgba_.resize(std::size_t{picture_->width} * picture_->height);
    game_convert(picture_, SDL_PIXELFORMAT_RGBA32, rgba_.data(),
                 static_cast<int>(4 * picture_->width));
    ++frame_count_;
    GL(BindTexture)(GL_TEXTURE_2D, texture_);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(picture_->width),
                   static_cast<GLsizei>(picture_->height), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   rgba_.data());
  }

  halation::Result<> draw() {
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(window_, &width, &height);
    halation::Frame frame{
        .input_size = {picture_->width, picture_->height},
        .output_size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}};
    frame.frame_count = frame_count_;
    frame.original_fps = picture_->fps;
    frame.original_aspect = picture_->aspect;
    frame.flip = true;
    frame.clear_output = true;
    frame.paused = is_paused_;
    frame.viewport = halation::fit_viewport(frame, menu_.fit());
    return player_.draw(frame, halation::GlTargets{.input_texture = texture_});
  }

  SDL_Window* window_;
  halation::Context context_;
  halation::Player player_{context_};
  Menu menu_;
  GLuint texture_ = 0;
  const Picture* picture_ = nullptr;
  std::vector<std::uint32_t> rgba_;
  std::uint64_t frame_count_ = 0;
  bool is_paused_ = false;
};

SDL_Window* open_window() {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
  SDL_Window* window = SDL_CreateWindow("Halation", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                        1024, 768, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  return window != nullptr && SDL_GL_CreateContext(window) != nullptr ? window : nullptr;
}

}  // namespace

int main(int count, char** words) {
  const bool has_core = count > 1 && std::string_view(words[1]) == "--core";
  const int content = has_core ? 3 : 1;
  if (count < content + 2) {
    std::cerr << kUsage;
    return 2;
  }
  SDL_Window* window = open_window();
  if (window == nullptr) {
    std::cerr << "Cannot open an OpenGL window: " << SDL_GetError() << '\n';
    return 3;
  }
  if (!game_open(has_core ? words[2] : nullptr, words[content])) return 1;
  const halation::Result<> ran = Frontend(window, {words + content + 1, words + count}).run();
  if (!ran) std::cerr << to_string(ran.error());
  game_close();
  SDL_Quit();
  return ran ? 0 : 1;
}
