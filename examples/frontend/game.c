#include "game.h"

#include <SDL.h>
#include <libretro.h>

#define CORE(name) ((__typeof__(&retro_##name))SDL_LoadFunction(library, "retro_" #name))

static void* library;
static void* content_bytes;
static Picture picture = {.fps = 60};
static enum retro_pixel_format format = RETRO_PIXEL_FORMAT_0RGB1555;
static SDL_AudioDeviceID speaker;
static bool has_keys;

static bool fail(const char* what) {
  SDL_Log("%s: %s", what, SDL_GetError());
  return false;
}

static void set_picture(const void* pixels, halation_pixel_format layout, uint32_t width,
                        uint32_t height, size_t pitch) {
  const size_t row =
      (size_t)width *
      (layout == HALATION_PIXELS_RGB565 || layout == HALATION_PIXELS_0RGB1555 ? 2 : 4);
  uint8_t* copy = SDL_realloc(picture.pixels, row * height);
  if (copy == NULL) return;
  for (size_t y = 0; y < height; ++y)
    SDL_memcpy(copy + y * row, (const uint8_t*)pixels + y * pitch, row);
  picture = (Picture){width, height, copy, row, layout, picture.aspect, picture.fps};
}

static bool answer(unsigned question, void* data) {
  switch (question) {
    case RETRO_ENVIRONMENT_GET_CAN_DUPE: *(bool*)data = true; return true;
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
      format = *(const enum retro_pixel_format*)data;
      return true;
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY: *(const char**)data = "."; return true;
    default: return false;
  }
}

static void take_video(const void* pixels, unsigned width, unsigned height, size_t pitch) {
  const halation_pixel_format layout =
      format == RETRO_PIXEL_FORMAT_XRGB8888 ? HALATION_PIXELS_XRGB8888
      : format == RETRO_PIXEL_FORMAT_RGB565 ? HALATION_PIXELS_RGB565
                                            : HALATION_PIXELS_0RGB1555;
  if (pixels != NULL) set_picture(pixels, layout, width, height, pitch);
}

static size_t take_samples(const int16_t* samples, size_t frames) {
  const Uint32 most_queued = 32768;
  if (speaker != 0 && SDL_GetQueuedAudioSize(speaker) < most_queued)
    SDL_QueueAudio(speaker, samples, (Uint32)frames * 4);
  return frames;
}

static void take_sample(int16_t left, int16_t right) {
  take_samples((const int16_t[]){left, right}, 1);
}

static void poll_input(void) {}

static int16_t read_input(unsigned port, unsigned device, unsigned index, unsigned button) {
  /* B, Y, Select, Start, up, down, left, right, A, X. */
  static const SDL_Scancode keys[] = {SDL_SCANCODE_Z,      SDL_SCANCODE_A,     SDL_SCANCODE_RSHIFT,
                                      SDL_SCANCODE_RETURN, SDL_SCANCODE_UP,    SDL_SCANCODE_DOWN,
                                      SDL_SCANCODE_LEFT,   SDL_SCANCODE_RIGHT, SDL_SCANCODE_X,
                                      SDL_SCANCODE_S};
  if (port != 0 || index != 0 || device != RETRO_DEVICE_JOYPAD || button >= SDL_arraysize(keys))
    return 0;
  return (int16_t)(has_keys && SDL_GetKeyboardState(NULL)[keys[button]]);
}

static bool open_image(size_t size) {
  halation_image* image = NULL;
  halation_error* error = halation_image_decode(content_bytes, size, &image);
  if (error != NULL) {
    SDL_Log("%s", halation_error_diagnostic(error)->message);
    halation_error_free(error);
    return false;
  }
  set_picture(image->pixels, HALATION_PIXELS_RGBA32, image->width, image->height,
              (size_t)image->width * 4);
  halation_image_free(image);
  return true;
}

bool game_open(const char* core, const char* content) {
  size_t size = 0;
  content_bytes = SDL_LoadFile(content, &size);
  if (content_bytes == NULL) return fail(content);
  if (core == NULL) return open_image(size);
  library = SDL_LoadObject(core);
  if (library == NULL || CORE(run) == NULL) return fail(core);

  CORE(set_environment)(answer);
  CORE(set_video_refresh)(take_video);
  CORE(set_audio_sample)(take_sample);
  CORE(set_audio_sample_batch)(take_samples);
  CORE(set_input_poll)(poll_input);
  CORE(set_input_state)(read_input);
  CORE(init)();
  if (!CORE(load_game)(&(struct retro_game_info){content, content_bytes, size, NULL})) {
    SDL_Log("The core cannot run %s", content);
    return false;
  }
  struct retro_system_av_info info;
  CORE(get_system_av_info)(&info);
  picture.aspect = info.geometry.aspect_ratio;
  picture.fps = (float)info.timing.fps;
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
    const SDL_AudioSpec wanted = {.freq = (int)info.timing.sample_rate,
                                  .format = AUDIO_S16SYS,
                                  .channels = 2,
                                  .samples = 1024};
    speaker = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    SDL_PauseAudioDevice(speaker, 0);
  }
  return true;
}

const Picture* game_run_frame(bool reads_keys) {
  has_keys = reads_keys;
  if (library != NULL) CORE(run)();
  return &picture;
}

void game_convert(const Picture* from, uint32_t layout, void* pixels, int pitch) {
  /* These are in the order of halation_pixel_format. */
  static const Uint32 kLayouts[] = {SDL_PIXELFORMAT_RGB888, SDL_PIXELFORMAT_RGB565,
                                    SDL_PIXELFORMAT_RGB555, SDL_PIXELFORMAT_RGBA8888,
                                    SDL_PIXELFORMAT_RGBA32};
  SDL_ConvertPixels((int)from->width, (int)from->height, kLayouts[from->format], from->pixels,
                    (int)from->pitch, layout, pixels, pitch);
}

void game_close(void) {
  if (library != NULL) {
    CORE(unload_game)();
    CORE(deinit)();
  }
  SDL_free(picture.pixels);
  SDL_free(content_bytes);
}
