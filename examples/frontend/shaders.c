#include "shaders.h"

#include <SDL.h>
#include <stdio.h>

static const uint32_t kMillisecondsBetweenLooks = 500;

static void* find_gl_function(void* user, const char* name) {
  (void)user;
  return SDL_GL_GetProcAddress(name);
}

static const halation_gl_device kDevice = {sizeof kDevice, find_gl_function, NULL};

bool shaders_check(Shaders* shaders, halation_error* error) {
  if (error == NULL) return true;
  const char* text = halation_error_diagnostic(error)->text;
  if (shaders->last_error == NULL || SDL_strcmp(text, shaders->last_error) != 0)
    fputs(text, stderr);
  SDL_free(shaders->last_error);
  shaders->last_error = SDL_strdup(text);
  halation_error_free(error);
  return false;
}

bool shaders_open(Shaders* shaders) {
  return shaders_check(shaders, halation_context_create(NULL, &shaders->context)) &&
         shaders_check(shaders, halation_gl_target(&kDevice, NULL, &shaders->target));
}

void shaders_close(Shaders* shaders) {
  halation_job_free(shaders->job);
  halation_chain_free(shaders->next);
  halation_chain_free(shaders->chain);
  halation_compiled_free(shaders->watched);
  halation_context_free(shaders->context);
  SDL_free(shaders->last_error);
}

static void start_loading(Shaders* shaders) {
  halation_compile_options options = {.size = sizeof options, .decode_textures = true};
  /* A system may ship a cache for a lower GLSL than the context's highest. */
  shaders_check(shaders, halation_gl_runnable_targets(&kDevice, &options.alternative_targets,
                                                      &options.alternative_target_count));
  halation_chain_free(shaders->next);
  halation_compiled_free(shaders->watched);
  shaders->next = NULL;
  shaders->watched = NULL;
  shaders_check(shaders, halation_load_start(shaders->context, shaders->path, shaders->target, NULL,
                                             &options, &shaders->job));
}

void shaders_switch(Shaders* shaders, const char* path) {
  shaders->path = path;
  shaders->is_wanted = true;
  /* Freeing a job would wait for it, so a running one is only told to stop. */
  halation_job_cancel(shaders->job);
}

static void finish_loading(Shaders* shaders) {
  if (!shaders->is_wanted &&
      shaders_check(shaders, halation_job_finish(shaders->job, &shaders->watched))) {
    shaders_check(shaders, halation_chain_create_gl(shaders->context, shaders->watched, &kDevice,
                                                    NULL, &shaders->next));
  }
  halation_job_free(shaders->job);
  shaders->job = NULL;
}

static void prepare_next(Shaders* shaders) {
  bool is_ready = false;
  const bool is_sound = shaders_check(shaders, halation_chain_prepare(shaders->next, &is_ready));
  if (is_sound && !is_ready) return;
  halation_chain_free(is_sound ? shaders->chain : shaders->next);
  if (is_sound) {
    shaders->chain = shaders->next;
    SDL_free(shaders->last_error);
    shaders->last_error = NULL;
    printf("Showing %s\n", shaders->path);
    fflush(stdout);
  }
  shaders->next = NULL;
}

/* A preset that failed has no list of files, so it is simply tried again. */
static void look_for_edits(Shaders* shaders) {
  shaders->next_look = SDL_GetTicks() + kMillisecondsBetweenLooks;
  shaders->is_wanted = shaders->watched == NULL;
  if (shaders->watched != NULL) {
    shaders_check(shaders, halation_preset_has_changed(halation_compiled_preset(shaders->watched),
                                                       &shaders->is_wanted));
  }
}

void shaders_update(Shaders* shaders) {
  if (shaders->job != NULL) {
    if (halation_job_is_done(shaders->job)) finish_loading(shaders);
  } else if (shaders->is_wanted) {
    shaders->is_wanted = false;
    start_loading(shaders);
  } else if (shaders->next != NULL) {
    prepare_next(shaders);
  } else if (SDL_TICKS_PASSED(SDL_GetTicks(), shaders->next_look)) {
    look_for_edits(shaders);
  }
}
