/* A small frontend: runs a libretro core, or shows an image, through presets. */
#include <SDL.h>
#include <stdio.h>

#define GL_GLEXT_PROTOTYPES /* For their types alone. */
#include <GL/glcorearb.h>

#include "game.h"
#include "shaders.h"

#define GL(name) ((__typeof__(&gl##name))SDL_GL_GetProcAddress("gl" #name))

static const char kUsage[] =
    "usage: halation-frontend IMAGE PRESET...\n"
    "       halation-frontend --core CORE.so GAME PRESET...\n"
    "N and P go to the next and the previous preset, and Esc quits. An edited shader reloads.\n"
    "The pad is the arrows, Z, X, A, S, Enter and right Shift.\n";

/* The largest rectangle of the game's shape that fits the window. */
static halation_rect fit(const Picture* picture, int width, int height) {
  const float aspect =
      picture->aspect > 0 ? picture->aspect : (float)picture->width / (float)picture->height;
  const int fitted_width = SDL_min(width, (int)((float)height * aspect + 0.5F));
  const int fitted_height = SDL_min(height, (int)((float)width / aspect + 0.5F));
  return (halation_rect){(width - fitted_width) / 2, (height - fitted_height) / 2,
                         (uint32_t)fitted_width, (uint32_t)fitted_height};
}

static void draw(SDL_Window* window, Shaders* shaders, const Picture* picture, GLuint texture,
                 uint64_t count) {
  GL(Clear)(GL_COLOR_BUFFER_BIT);
  if (shaders->chain == NULL || picture->pixels == NULL) return;
  GL(BindTexture)(GL_TEXTURE_2D, texture);
  GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)picture->width, (GLsizei)picture->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);

  int width = 0;
  int height = 0;
  SDL_GL_GetDrawableSize(window, &width, &height);
  const halation_rect viewport = fit(picture, width, height);
  const halation_frame frame = {.size = sizeof frame,
                                .input_width = picture->width,
                                .input_height = picture->height,
                                .output_width = (uint32_t)width,
                                .output_height = (uint32_t)height,
                                .viewport = &viewport,
                                .frame_count = count,
                                .flip = true,
                                .original_fps = picture->fps,
                                .original_aspect = picture->aspect};
  const halation_gl_targets targets = {.size = sizeof targets, .input_texture = texture};
  shaders_check(shaders, halation_chain_draw_gl(shaders->chain, &frame, &targets));
}

static void run(SDL_Window* window, Shaders* shaders, char** presets, int preset_count) {
  GLuint texture = 0;
  GL(GenTextures)(1, &texture);
  int chosen = 0;
  shaders_switch(shaders, presets[chosen]);
  double due = SDL_GetTicks();
  for (uint64_t count = 1;; ++count) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return;
      if (key != SDLK_n && key != SDLK_p) continue;
      chosen = (chosen + (key == SDLK_n ? 1 : preset_count - 1)) % preset_count;
      shaders_switch(shaders, presets[chosen]);
    }
    shaders_update(shaders);
    const Picture* picture = game_run_frame();
    draw(window, shaders, picture, texture, count);
    SDL_GL_SwapWindow(window);

    const double now = SDL_GetTicks();
    due = SDL_max(due + 1000 / picture->fps, now);
    SDL_Delay((Uint32)(due - now));
  }
}

int main(int count, char** words) {
  const bool has_core = count > 1 && SDL_strcmp(words[1], "--core") == 0;
  const int content = has_core ? 3 : 1;
  if (count < content + 2) {
    fputs(kUsage, stderr);
    return 2;
  }
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
  SDL_Window* window = SDL_CreateWindow("Halation", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                        1024, 768, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (window == NULL || SDL_GL_CreateContext(window) == NULL) {
    fprintf(stderr, "Cannot open an OpenGL window: %s\n", SDL_GetError());
    return 3;
  }
  Shaders shaders = {0};
  if (!game_open(has_core ? words[2] : NULL, words[content]) || !shaders_open(&shaders)) return 1;
  run(window, &shaders, words + content + 1, count - content - 1);
  shaders_close(&shaders);
  game_close();
  SDL_Quit();
  return 0;
}
