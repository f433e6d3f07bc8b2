/* What the manual's integrations need from the emulator around them. */
#pragma once

#include <halation.h>

typedef struct {
  const char* preset;
  const char* slider;
  float value;
  const char* save_as;
} Choice;

/* Each integration defines this function. */
void play(void);

void* get_gl_function(const char* name);
const halation_gl_device* gl_device(void);
uint32_t game_texture(void);
/* These return false when the user quits. */
bool run_frame(void);
bool run_game_and_menu(Choice* choice);
/* Shows and frees an error, if there is one. */
void report(halation_error* error);
