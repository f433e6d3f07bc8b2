/* What the manual's integration takes from the emulator that it is written into. */
#pragma once

#include <halation.h>

typedef struct {
  const char* preset;
  const char* slider;
  float value;
  const char* save_as;
} Choice;

/* The manual has this one. */
void play(const halation_gl_device* device);

uint32_t game_texture(void);
/* Returns false when the player quits. */
bool run_game_and_menu(Choice* choice);
/* Shows and frees an error, if there is one. */
void report(halation_error* error);
