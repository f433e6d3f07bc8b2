/* A whole emulator's frontend on SDL_Renderer, with no GPU code of its own.
 *
 *   halation-sdl-renderer [--core LIBRETRO_CORE] GAME_OR_IMAGE PRESETS
 *
 * PRESETS is a folder or a pack. The window's title shows the preset and the chosen slider.
 *
 *   Page Up, Page Down   Choose a preset         F5    Save the settings, for the next launch
 *   [ and ]              Choose a slider         F12   Take a screenshot
 *   - and =              Move it                 P     Pause
 *   Backspace            Reset the sliders       Tab   Fast-forward, while it is held */
#include <SDL.h>
#include <halation.h>

#include "../frontend/game.h"

static const char kSettings[] = "saved.slangp";

static SDL_Window* window;
static SDL_Renderer* renderer;
static SDL_Texture* texture;
static halation_player* player;
static halation_preset_list* presets;
static size_t preset;
static size_t slider;
static bool is_paused;

static bool succeeds(halation_error* error) {
  if (error != NULL) SDL_Log("%s", halation_error_diagnostic(error)->text);
  halation_error_free(error);
  return error == NULL;
}

static void choose_preset(int step) {
  const size_t count = halation_preset_list_count(presets);
  if (count == 0) return;
  preset = (preset + count + (size_t)step) % count;
  slider = 0;
  succeeds(halation_player_load(player, halation_preset_list_at(presets, preset)->path, NULL));
}

/* Goes to the next slider in the direction `step`, and moves it by `notches`. */
static void use_slider(int step, int notches) {
  halation_menu* menu = NULL;
  halation_text* path = NULL;
  succeeds(halation_player_menu(player, &menu));
  const size_t count = halation_menu_count(menu);
  const halation_menu_entry* entry = NULL;
  for (size_t tries = 0; tries < count && entry == NULL; ++tries) {
    slider = (slider + count + (size_t)(tries > 0 && step == 0 ? 1 : step)) % count;
    entry = halation_menu_at(menu, slider);
    if (entry->kind == HALATION_PARAMETER_HEADING || !entry->is_used) entry = NULL;
  }
  float value = entry != NULL ? entry->value : 0;
  if (entry != NULL && notches != 0) {
    value = SDL_clamp(value + (float)notches * entry->step, entry->minimum, entry->maximum);
    succeeds(halation_player_set_parameter(player, entry->name, value));
  }
  if (succeeds(halation_player_base(player, &path))) {
    char title[512];
    SDL_snprintf(title, sizeof title, entry != NULL ? "%s - %s: %g" : "%s", path->data,
                 entry != NULL ? entry->label : "", value);
    SDL_SetWindowTitle(window, title);
  }
  halation_text_free(path);
  halation_menu_free(menu);
}

static void press(SDL_Keycode key) {
  if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN) choose_preset(key == SDLK_PAGEUP ? -1 : 1);
  if (key == SDLK_BACKSPACE) succeeds(halation_player_reset_parameters(player));
  if (key == SDLK_F5) succeeds(halation_player_save(player, kSettings, HALATION_SAVE_SIMPLE));
  if (key == SDLK_F12) succeeds(halation_player_screenshot(player, "screenshot.png", NULL, NULL));
  if (key == SDLK_p) is_paused = !is_paused;
  use_slider((key == SDLK_RIGHTBRACKET) - (key == SDLK_LEFTBRACKET),
             (key == SDLK_EQUALS) - (key == SDLK_MINUS));
}

/* The revision changes when another preset is shown, or when one fails. */
static void follow_player(void) {
  static uint64_t revision;
  halation_player_state state = {.size = sizeof state};
  if (!succeeds(halation_player_status(player, &state)) || state.revision == revision) return;
  revision = state.revision;
  succeeds(halation_player_error(player));
  use_slider(0, 0);
}

static void fit_texture(int width, int height) {
  int old_width = 0;
  int old_height = 0;
  if (texture != NULL) SDL_QueryTexture(texture, NULL, NULL, &old_width, &old_height);
  if (width == old_width && height == old_height) return;
  if (texture != NULL) SDL_DestroyTexture(texture);
  texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, width,
                              height);
}

static bool draw_shaded(const Picture* picture, uint64_t frame_count) {
  /* On a HiDPI screen this is larger than the window, and a mask needs the screen's own pixels. */
  int width = 0;
  int height = 0;
  SDL_GetRendererOutputSize(renderer, &width, &height);
  fit_texture(width, height);
  halation_rect viewport;
  const halation_frame frame = {.size = sizeof frame,
                                .input_width = picture->width,
                                .input_height = picture->height,
                                .output_width = (uint32_t)width,
                                .output_height = (uint32_t)height,
                                .viewport = &viewport,
                                .frame_count = frame_count,
                                .original_fps = picture->fps,
                                .original_aspect = picture->aspect,
                                .paused = is_paused};
  halation_frame unplaced = frame;
  unplaced.viewport = NULL;
  succeeds(halation_fit_viewport(&unplaced, HALATION_FIT_ASPECT, &viewport));

  halation_pixel_targets pixels = {.size = sizeof pixels,
                                   .input = picture->pixels,
                                   .input_pitch = picture->pitch,
                                   .input_format = picture->format};
  int pitch = 0;
  if (SDL_LockTexture(texture, NULL, &pixels.output, &pitch) != 0) return false;
  pixels.output_pitch = (size_t)pitch;
  const bool is_drawn = succeeds(halation_player_draw_pixels(player, &frame, &pixels));
  SDL_UnlockTexture(texture);
  return is_drawn && SDL_RenderCopy(renderer, texture, NULL, NULL) == 0;
}

static void draw_plainly(const Picture* picture) {
  const int width = (int)picture->width;
  const int height = (int)picture->height;
  void* pixels = NULL;
  int pitch = 0;
  fit_texture(width, height);
  if (texture == NULL || SDL_LockTexture(texture, NULL, &pixels, &pitch) != 0) return;
  game_convert(picture, SDL_PIXELFORMAT_RGB888, pixels, pitch);
  SDL_UnlockTexture(texture);
  SDL_RenderCopy(renderer, texture, NULL, NULL);
}

static void play(bool has_device) {
  const Picture* picture = game_run_frame(true);
  double due = (double)SDL_GetTicks64();
  for (uint64_t frame_count = 0;;) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_QUIT ||
          (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
        return;
      if (event.type == SDL_KEYDOWN) press(event.key.keysym.sym);
    }
    /* Fast-forward runs more frames of the game, and shades only the last. */
    const int speed = SDL_GetKeyboardState(NULL)[SDL_SCANCODE_TAB] ? 8 : 1;
    for (int i = 0; i < speed && !is_paused; ++i) picture = game_run_frame(true);
    frame_count += !is_paused;

    SDL_RenderClear(renderer);
    has_device = has_device && draw_shaded(picture, frame_count);
    if (!has_device) draw_plainly(picture);
    SDL_RenderPresent(renderer);
    follow_player();

    const double now = (double)SDL_GetTicks64();
    due = SDL_max(due + 1000 / picture->fps, now);
    SDL_Delay((Uint32)(due - now));
  }
}

int main(int count, char** words) {
  const bool has_core = count == 5 && SDL_strcmp(words[1], "--core") == 0;
  if (count != 3 && !has_core) {
    SDL_Log("Usage: %s [--core LIBRETRO_CORE] GAME_OR_IMAGE PRESETS", words[0]);
    return 2;
  }
  const Uint32 flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(1024, 768, flags, &window, &renderer) != 0) {
    SDL_Log("No window: %s", SDL_GetError());
    return 1;
  }
  halation_context* context = NULL;
  if (!game_open(has_core ? words[2] : NULL, words[count - 2]) ||
      !succeeds(halation_context_create(NULL, &context)) ||
      !succeeds(halation_player_create(context, NULL, &player)) ||
      !succeeds(halation_list_presets(context, words[count - 1], NULL, &presets)))
    return 1;

  SDL_RWops* settings = SDL_RWFromFile(kSettings, "r");
  if (settings != NULL && SDL_RWclose(settings) == 0) {
    succeeds(halation_player_load(player, kSettings, NULL));
  } else {
    choose_preset(0);
  }
  play(succeeds(halation_player_attach_offscreen(player, NULL)));

  halation_preset_list_free(presets);
  halation_player_free(player);
  halation_context_free(context);
  game_close();
  SDL_Quit();
  return 0;
}
