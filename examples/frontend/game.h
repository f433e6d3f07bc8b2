/* The picture's source: a libretro core, or an image. Cores take no context, so there is one. */
#pragma once

#include <halation.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint32_t width;
  uint32_t height;
  uint8_t* pixels;
  size_t pitch;
  halation_pixel_format format;
  float aspect;
  float fps;
} Picture;

/* With no `core`, `content` is an image. Says why if it fails. */
bool game_open(const char* core, const char* content);
/* Unless `reads_keys`, the pad has no button pressed. */
const Picture* game_run_frame(bool reads_keys);
/* Converts a picture to one of SDL's formats. */
void game_convert(const Picture* from, uint32_t layout, void* pixels, int pitch);
void game_close(void);

#ifdef __cplusplus
}
#endif
