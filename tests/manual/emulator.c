/* Plays the manual's integration: it switches twice, moves a slider and saves, and prints each
 * colour that comes to the screen. */
#include "emulator.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

static const Choice kChoices[] = {{.preset = "first.slang"},
                                  {.preset = "second.slang"},
                                  {.slider = "RED", .value = 30},
                                  {.save_as = "saved.slangp"}};
static size_t chosen;
static GLubyte shown[4];

uint32_t game_texture(void) {
  static GLubyte pixels[256 * 224 * 3];
  for (size_t i = 0; i < sizeof pixels; ++i) pixels[i] = 100;
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 256, 224, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
  return texture;
}

/* Each choice waits until the one before it has changed the picture. */
bool run_game_and_menu(Choice* choice) {
  *choice = (Choice){0};
  if (chosen == sizeof kChoices / sizeof *kChoices) return false;
  const GLubyte before = shown[0];
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, shown);
  if (shown[0] == before) return true;
  printf("%d ", shown[0]);
  *choice = kChoices[chosen++];
  return true;
}

void report(halation_error* error) {
  if (error == NULL) return;
  fputs(halation_error_diagnostic(error)->text, stderr);
  _Exit(1);
}

static void* find_function(void* user, const char* name) {
  (void)user;
  return (void*)eglGetProcAddress(name);
}

int main(void) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  eglInitialize(display, NULL, NULL);
  eglBindAPI(EGL_OPENGL_API);
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,   EGL_ALPHA_SIZE,  8,
                           EGL_NONE};
  EGLConfig config = NULL;
  EGLint count = 0;
  eglChooseConfig(display, wanted, &config, 1, &count);
  EGLSurface screen = eglCreatePbufferSurface(
      display, config, (const EGLint[]){EGL_WIDTH, 1024, EGL_HEIGHT, 896, EGL_NONE});
  if (!eglMakeCurrent(display, screen, screen, eglCreateContext(display, config, NULL, NULL)))
    return 3;
  glClear(GL_COLOR_BUFFER_BIT);
  play(
      &(halation_gl_device){.size = sizeof(halation_gl_device), .get_proc_address = find_function});
  return 0;
}
