/* The emulator around the manual's integrations. It prints the red value of pictures that reach the
 * screen. Its menu switches presets twice, moves a slider and saves. */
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
static const GLubyte kGameColor = 100;
static size_t chosen;
static GLubyte shown[4];

uint32_t game_texture(void) {
  static GLubyte pixels[256 * 224 * 3];
  for (size_t i = 0; i < sizeof pixels; ++i) pixels[i] = kGameColor;
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 256, 224, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
  return texture;
}

/* Quits once the screen shows a picture that a preset has changed. */
bool run_frame(void) {
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, shown);
  if (shown[0] == 0 || shown[0] == kGameColor) return true;
  printf("%d", shown[0]);
  return false;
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

void* get_gl_function(const char* name) { return (void*)eglGetProcAddress(name); }

static void* find_function(void* user, const char* name) {
  (void)user;
  return get_gl_function(name);
}

const halation_gl_device* gl_device(void) {
  static const halation_gl_device device = {.size = sizeof device,
                                            .get_proc_address = find_function};
  return &device;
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
  play();
  return 0;
}
