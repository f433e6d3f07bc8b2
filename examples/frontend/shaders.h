/* Keeps one chain drawing while the next is compiled and prepared. */
#pragma once

#include <halation.h>

typedef struct {
  halation_context* context;
  const char* target;
  const char* path;
  halation_chain* chain; /* What draws now; NULL until a preset has loaded. */

  halation_job* job;
  halation_chain* next;
  halation_compiled* watched; /* The last that compiled of `path`, for its list of files. */
  bool is_wanted;             /* `path` is yet to be loaded. */
  char* last_error;
  uint32_t next_look; /* In SDL's ticks. */
} Shaders;

/* For the current GL context. Says why if it fails. */
bool shaders_open(Shaders* shaders);
void shaders_close(Shaders* shaders);

/* Returns at once. */
void shaders_switch(Shaders* shaders, const char* path);

/* Call it once a frame. It moves a switch on, and starts one when a file has been edited. */
void shaders_update(Shaders* shaders);

/* Prints and frees an error, unless it is the same as the last. Returns whether there was none. */
bool shaders_check(Shaders* shaders, halation_error* error);
