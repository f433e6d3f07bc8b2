/* Halation: loads, compiles and runs RetroArch .slangp shader presets. C99. MIT licence.
 *
 * Most programs need only a player, which loads a preset in the background and draws with it. This
 * example draws a game's texture through a preset into an OpenGL window:
 *
 *     #include <halation.h>
 *     #include "emulator.h"  // Your own get_gl_function, game_texture, run_frame and report.
 *
 *     static void* find_function(void* user, const char* name) { return get_gl_function(name); }
 *
 *     void play(void) {
 *       halation_gl_device device = {.size = sizeof device, .get_proc_address = find_function};
 *       halation_gl_targets images = {.size = sizeof images, .input_texture = game_texture()};
 *       halation_frame frame = {.size = sizeof frame, .input_width = 256, .input_height = 224,
 *                               .output_width = 1024, .output_height = 896, .flip = true};
 *       halation_context* context = NULL;
 *       halation_player* player = NULL;
 *       report(halation_context_create(NULL, &context));  // report shows and frees any error.
 *       report(halation_player_create(context, NULL, &player));
 *       report(halation_player_attach_gl(player, &device));
 *       report(halation_player_load(player, "crt.slangp", NULL));
 *       for (; run_frame(); ++frame.frame_count) {
 *         report(halation_player_draw_gl(player, &frame, &images));
 *         report(halation_player_error(player));
 *       }
 *       halation_player_free(player);
 *       halation_context_free(context);
 *     }
 *
 * The sections of this header, in order:
 *
 *   Players, Errors, Contexts, Formats, Frames, Options   What every program needs.
 *   Pixels                                                Drawing without any GPU code of your own.
 *   Vulkan, OpenGL, Direct3D, Metal                       What each graphics API requires of you.
 *   Custom hosts, Compiled programs                       Drawing with your own GPU layer.
 *   Menus, Presets                                        Listing, inspecting and saving presets.
 *   Compiling, Chains                                     Doing a player's work step by step.
 *   Batches, The cache, Versions                          Checking, precompiling and packing.
 *
 * These rules hold for every function, unless its own comment says otherwise.
 *
 * Errors. A function that can fail returns NULL on success, or an error that you must free. A
 *   failed call has changed nothing, and sets any handle that it would have returned to NULL. A
 *   null or out-of-range argument is the error "bad-argument", except that a function which only
 *   looks something up returns NULL or 0.
 * Ownership. You own a handle that is returned through a `T** out`. Free it with halation_T_free,
 *   which also accepts NULL. Handles may be freed in any order. A returned `const` pointer belongs
 *   to the handle that it came from, and lives as long as that handle. The library keeps no pointer
 *   to your arguments, except Vulkan handles, callbacks and their `user` pointers. It holds its own
 *   reference to a Direct3D or Metal device.
 * Callbacks. A context's callbacks must outlive the context and everything made with it. A job's
 *   callbacks must outlive the job. A player keeps its device's callbacks while it is attached. Any
 *   other callback is used only during the call. Callbacks may run on any thread, and must not call
 *   back into the library.
 * Threads. You may call from any thread. A handle that is passed as `const` may be in use on other
 *   threads at the same time; any other handle must not be.
 * Structs that you fill start with `size`: write `halation_frame frame = {.size = sizeof frame};`.
 *   Zero is every field's default, and a NULL options pointer means all defaults.
 * Structs that the library returns may gain fields at the end in later releases, so never copy them
 *   or index arrays of them, unless they are marked "frozen". Enumerations may gain values.
 * Arrays are a pointer followed by a field that counts the elements.
 * Text is UTF-8, including paths on Windows.
 * Versions. A function's comment ends with the version of Halation that introduced the function.
 */
#ifndef HALATION_H
#define HALATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header. halation_version returns the library's, which may be newer. */
#define HALATION_VERSION_MAJOR 1
#define HALATION_VERSION_MINOR 2
#define HALATION_VERSION_PATCH 0

/* A host may define this macro itself, for example as empty to hide a static Halation inside its
 * own shared library. Windows needs no attribute on an imported function, so this header serves
 * both the shared and the static library. */
#ifndef HALATION_API
#if defined(_WIN32) && defined(HALATION_EXPORTS)
#define HALATION_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define HALATION_API __attribute__((visibility("default")))
#else
#define HALATION_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Opaque handles. */
typedef struct halation_error halation_error;
typedef struct halation_context halation_context;
typedef struct halation_preset halation_preset;
typedef struct halation_compiled halation_compiled;
typedef struct halation_job halation_job;
typedef struct halation_chain halation_chain;
typedef struct halation_player halation_player;
typedef struct halation_menu halation_menu;
typedef struct halation_preset_list halation_preset_list;
typedef struct halation_strings halation_strings;

/* Structs that are used before the section that defines them. */
typedef struct halation_frame halation_frame;
typedef struct halation_player_options halation_player_options;
typedef struct halation_open_options halation_open_options;
typedef struct halation_vulkan_device halation_vulkan_device;
typedef struct halation_vulkan_targets halation_vulkan_targets;
typedef struct halation_gl_device halation_gl_device;
typedef struct halation_gl_targets halation_gl_targets;
typedef struct halation_d3d11_device halation_d3d11_device;
typedef struct halation_d3d11_targets halation_d3d11_targets;
typedef struct halation_d3d12_device halation_d3d12_device;
typedef struct halation_d3d12_targets halation_d3d12_targets;
typedef struct halation_metal_device halation_metal_device;
typedef struct halation_metal_targets halation_metal_targets;
typedef struct halation_offscreen_device halation_offscreen_device;
typedef struct halation_pixel_targets halation_pixel_targets;
typedef struct halation_device_traits halation_device_traits;
typedef struct halation_diagnostic halation_diagnostic;
typedef struct halation_image halation_image;
typedef struct halation_plan halation_plan;
typedef struct halation_program halation_program;
typedef struct halation_text halation_text;

/* ---- Players -------------------------------------------------------------------------------- */

/* A player loads presets in the background, and draws with the last preset that worked. While it
 * has no such preset, it draws the game's picture unshaded.
 *
 * The functions that take a `const` player may be called from any thread at any time, even while
 * another thread draws, and they never wait for a load or a frame. Call the other functions from
 * one thread at a time. On OpenGL, those other functions need the GL context to be current, except
 * for halation_player_abandon. */

/* Creates a player with no device and no preset. Since 1.1. */
HALATION_API halation_error* halation_player_create(const halation_context* context,
                                                    const halation_player_options* options,
                                                    halation_player** out);

/* Detaches the player as halation_player_detach does, cancels its loads and waits for them to stop,
 * and frees the player. Since 1.1. */
HALATION_API void halation_player_free(halation_player* player);

/* These attach a device to a player that has none. Compiling starts once the first device is
 * attached. A preset that was shown on an earlier device is restored with its parameter values. For
 * a custom host, `target` is the shading language of the plans' code, such as "msl". Since 1.1. */
HALATION_API halation_error* halation_player_attach_vulkan(halation_player* player,
                                                           const halation_vulkan_device* device);
HALATION_API halation_error* halation_player_attach_gl(halation_player* player,
                                                       const halation_gl_device* device);
HALATION_API halation_error* halation_player_attach_d3d11(halation_player* player,
                                                          const halation_d3d11_device* device);
HALATION_API halation_error* halation_player_attach_d3d12(halation_player* player,
                                                          const halation_d3d12_device* device);
HALATION_API halation_error* halation_player_attach_custom(halation_player* player,
                                                           const halation_device_traits* device,
                                                           const char* target);

/* Does the same for Metal. Since 1.2. */
HALATION_API halation_error* halation_player_attach_metal(halation_player* player,
                                                          const halation_metal_device* device);
/* Opens a device of the player's own, for a host that has only pixels; see Pixels. `device` may be
 * NULL. If no graphics API works, the error is "gpu-error". Since 1.2. */
HALATION_API halation_error* halation_player_attach_offscreen(
    halation_player* player, const halation_offscreen_device* device);

/* Starts loading a preset, a single shader or a pack, and replaces any load in progress. An error
 * in the files is reported later, by halation_player_error. Since 1.1. */
HALATION_API halation_error* halation_player_load(const halation_player* player, const char* path,
                                                  const halation_open_options* options);

/* Like halation_player_load, but takes a copy of a preset that you have opened. This preset is not
 * reloaded when its files change. Since 1.1. */
HALATION_API halation_error* halation_player_load_preset(const halation_player* player,
                                                         const halation_preset* preset);

/* These draw or record one frame. The section for each API lists what you must provide. If the
 * preset fails to draw, the frame is drawn without it, and halation_player_error returns the cause.
 * These functions therefore fail only for an invalid `frame` or `targets`, or a failing device.
 * Since 1.1. */
HALATION_API halation_error* halation_player_draw_vulkan(halation_player* player,
                                                         const halation_frame* frame,
                                                         const halation_vulkan_targets* targets);
HALATION_API halation_error* halation_player_draw_gl(halation_player* player,
                                                     const halation_frame* frame,
                                                     const halation_gl_targets* targets);
HALATION_API halation_error* halation_player_draw_d3d11(halation_player* player,
                                                        const halation_frame* frame,
                                                        const halation_d3d11_targets* targets);
HALATION_API halation_error* halation_player_draw_d3d12(halation_player* player,
                                                        const halation_frame* frame,
                                                        const halation_d3d12_targets* targets);

/* Does the same for Metal. Since 1.2. */
HALATION_API halation_error* halation_player_draw_metal(halation_player* player,
                                                        const halation_frame* frame,
                                                        const halation_metal_targets* targets);
/* Draws one frame with an offscreen player, and waits for its pixels. It fails as the functions
 * above do. Since 1.2. */
HALATION_API halation_error* halation_player_draw_pixels(halation_player* player,
                                                         const halation_frame* frame,
                                                         const halation_pixel_targets* targets);
/* Advances a custom host's player by one frame, and sets `*out` to the plan that draws the frame.
 * It fails as the draw functions do. The plan is valid until the next call that takes the player
 * without `const`. Since 1.1. */
HALATION_API halation_error* halation_player_plan(halation_player* player,
                                                  const halation_frame* frame,
                                                  const halation_plan** out);

/* Returns the error from the latest load, reload or draw of a preset, or NULL if there is none.
 * Each call returns a new copy, which you must free. The error is cleared when the preset's files
 * are fixed, and when you load, cancel or unload. Since 1.1. */
HALATION_API halation_error* halation_player_error(const halation_player* player);

/* Set `size`, and the library fills in the other fields. */
typedef struct halation_player_state {
  size_t size;
  /* Increases whenever another preset is shown or the error changes. Get the menu again then. */
  uint64_t revision;
  float progress;  /* Goes from 0 to 1 during a load. */
  bool is_loading; /* A load is in progress. */
} halation_player_state;

/* Fills `out` with the player's current state. Since 1.1. */
HALATION_API halation_error* halation_player_status(const halation_player* player,
                                                    halation_player_state* out);

/* These return through `out` the path of the shown preset, and of its base. Both are empty if no
 * preset is shown. The base is the preset that a saved one refers to, and whose values a reset
 * restores. It is the shown preset itself, unless that file holds only a #reference and parameter
 * values. Since 1.2. */
HALATION_API halation_error* halation_player_path(const halation_player* player,
                                                  halation_text** out);
HALATION_API halation_error* halation_player_base(const halation_player* player,
                                                  halation_text** out);

/* Returns how many milliseconds the GPU took for a recent frame, or 0 if that is unknown. Timing
 * begins with the first call, and the first result comes a few frames later. A custom host gets
 * none, nor does a driver without timers. Since 1.2. */
HALATION_API double halation_player_gpu_time(const halation_player* player);

/* Copies the viewport of the next frame, and saves it as a PNG unless `path` is NULL. `done` is
 * then called once, on another thread, with either the upright picture or the error. Both are valid
 * only during that call. If `done` is NULL, an error goes to the context's log. On Vulkan and
 * Direct3D 12 the copy ends `frames_in_flight` draws later, or when you detach. Freeing the player
 * waits for the file and for `done`. Since 1.2. */
HALATION_API halation_error* halation_player_screenshot(
    const halation_player* player, const char* path,
    void (*done)(void* user, const halation_image* picture, const halation_diagnostic* error),
    void* user);

/* Advances loading by a small step. Each draw does this too, so call this function only while you
 * are not drawing frames. Since 1.1. */
HALATION_API halation_error* halation_player_update(halation_player* player);

/* Blocks until no load is in progress, and then returns the same as halation_player_error.
 * Since 1.1. */
HALATION_API halation_error* halation_player_wait(halation_player* player);

/* Cancels the load in progress, and keeps the preset that is shown. Since 1.1. */
HALATION_API halation_error* halation_player_cancel(const halation_player* player);

/* Unloads the preset, so that the player draws the game's picture unshaded. Since 1.1. */
HALATION_API halation_error* halation_player_unload(const halation_player* player);

/* Sets a parameter's value for drawing and saving. During a load, the value also applies to the
 * loading preset, and an unknown name is only a warning. The value survives reloads until it is
 * saved into the preset's own file. It does not survive the next load. Since 1.1. */
HALATION_API halation_error* halation_player_set_parameter(const halation_player* player,
                                                           const char* name, float value);

/* Sets `*out` to a parameter's current value. Since 1.1. */
HALATION_API halation_error* halation_player_parameter(const halation_player* player,
                                                       const char* name, float* out);

/* Resets the parameters to the shown preset's own values. If the preset's file holds only a
 * #reference and parameter values, as a saved preset does, the values of the referenced preset are
 * used instead. Since 1.1. */
HALATION_API halation_error* halation_player_reset_parameters(const halation_player* player);

/* Makes a menu of the shown preset's parameters, with their current values. The menu is empty if no
 * preset is shown. Since 1.1. */
HALATION_API halation_error* halation_player_menu(const halation_player* player,
                                                  halation_menu** out);

/* Tells the player whether the user may be about to change parameters. Set this while sliders are
 * on the screen, so that moving one does not stall a frame. See Options. Since 1.1. */
HALATION_API halation_error* halation_player_set_menu_open(const halation_player* player,
                                                           bool is_open);

/* Copies the shown preset, with the current parameter values. It fails if no preset is shown.
 * Since 1.1. */
HALATION_API halation_error* halation_player_preset(const halation_player* player,
                                                    halation_preset** out);

typedef uint32_t halation_save_form;
enum {
  /* A #reference and the settings that differ; or the full form, if those cannot express the
   * preset. */
  HALATION_SAVE_SIMPLE = 0,
  HALATION_SAVE_FULL = 1 /* Every pass, with no #reference. */
};

/* These save the shown preset with its current parameter values, as halation_preset_save and
 * halation_preset_save_text do. During a load they save the loading preset instead, unless `path`
 * is the shown preset's file. They refuse to overwrite the file of a preset that failed to load.
 * Since 1.1. */
HALATION_API halation_error* halation_player_save(const halation_player* player, const char* path,
                                                  halation_save_form form);
HALATION_API halation_error* halation_player_save_text(const halation_player* player,
                                                       const char* path, halation_save_form form,
                                                       halation_text** out);

/* Frees the player's GPU objects, and detaches its device. On Vulkan and Direct3D 12, the GPU must
 * have finished the player's frames. Use this also for a lost Vulkan or Direct3D device.
 * Since 1.1. */
HALATION_API void halation_player_detach(halation_player* player);

/* Detaches the device without deleting any GPU object. Use this when an OpenGL context is gone. On
 * Vulkan it waits for pipelines that are being built, so call it before vkDestroyDevice. The player
 * stays valid, and can be attached again. Since 1.1. */
HALATION_API void halation_player_abandon(halation_player* player);

/* ---- Errors --------------------------------------------------------------------------------- */

typedef uint32_t halation_severity;
enum { HALATION_WARNING = 0, HALATION_ERROR = 1 };

/* A place in a source file. Frozen. */
typedef struct halation_location {
  const char* file; /* The file's path, or "" if no file is involved. */
  int32_t line;     /* Counts from 1; 0 means the whole file. */
} halation_location;

/* The details of an error or a warning. */
struct halation_diagnostic {
  halation_severity severity; /* Whether this is a warning or an error. */
  int32_t pass;               /* The pass's index, or -1 if no single pass is involved. */
  const char* code;           /* A name that never changes, such as "file-not-found". */
  const char* message;        /* The cause, in words that later releases may change. */
  halation_location location; /* Where the problem is. */
  const char* source_line;    /* The text of the line at `location`, or "". */
  /* The includes or references that led to `location`, nearest first. */
  const halation_location* chain;
  size_t chain_length;
  const char* text; /* All of the above, formatted for printing. */
  /* The cause is the disk, the memory, the GPU or Halation itself, rather than the input. */
  bool is_system_fault;
  /* Counts the characters of the location's line from 1; 0 means unknown. Since 1.2. */
  size_t column;
};

/* Returns the details of an error. They live until you free the error. Since 1.0. */
HALATION_API const halation_diagnostic* halation_error_diagnostic(const halation_error* error);

/* Frees an error and its diagnostic. Since 1.0. */
HALATION_API void halation_error_free(halation_error* error);

/* ---- Contexts ------------------------------------------------------------------------------- */

typedef uint32_t halation_file_kind;
enum {
  HALATION_FILE_MISSING = 0,
  HALATION_FILE_REGULAR = 1,
  HALATION_FILE_FOLDER = 2,
  HALATION_FILE_UNREACHABLE = 3 /* The status is unknown, which gives an "io-error". */
};

/* The `status` callback receives this struct zeroed, and fills it in. */
typedef struct halation_file_status {
  halation_file_kind kind; /* What is at the path. */
  uint64_t size;           /* A regular file's size in bytes. */
  int64_t modified;        /* Any number that changes when the file does; 0 if you have none. */
} halation_file_status;

/* Callbacks that supply presets, shaders and textures, for example from an archive or an app's
 * assets. Paths have `/` between components. Several calls may run at once. */
typedef struct halation_file_system {
  size_t size;
  void* user; /* Passed to each callback. */
  /* Required. Describes what is at `path`. */
  void (*status)(void* user, const char* path, halation_file_status* status);
  /* Required. Fills `buffer` with the `size` bytes that `status` reported. Return false to report
   * an "io-error". */
  bool (*read)(void* user, const char* path, void* buffer, size_t size);
  /* Optional. Calls `add` with each name in a folder. Halation uses this to search folders, and to
   * match paths in any letter case. Return false to report an "io-error". */
  bool (*list)(void* user, const char* folder, void (*add)(void* names, const char* name),
               void* names);
} halation_file_system;

typedef struct halation_context_options {
  size_t size;
  uint32_t jobs; /* The most threads that work at once, up to 1024; 0 for one per core. */
  bool no_cache; /* Do not use any cache on disk. */
  /* The writable cache's folder; NULL for the platform's default. Android has no default. */
  const char* cache_folder;
  uint64_t cache_capacity; /* The writable cache's size limit in bytes; 0 for 1 GiB. */
  /* Read-only caches that are searched after `cache_folder`; NULL for the platform's defaults. */
  const char* const* system_cache_folders;
  size_t system_cache_folder_count;
  const char* root; /* The folder that ":/" means in a preset. */
  const char* home; /* The folder that "~/" means in a preset; NULL for the user's home. */
  /* If any folders are given, presets, shaders and textures are read only from below them. */
  const char* const* confine_to;
  size_t confine_to_count;
  const halation_file_system* files; /* Your file callbacks; NULL to read from the disk. */
  /* Called once for each warning, and never on two threads at once. `warning` is valid only during
   * the call. */
  void (*log)(void* user, const halation_diagnostic* warning);
  void* log_user; /* Passed to `log`. */
  /* Limits the bytes that one preset may take for its sources, for its code and for its textures,
   * each counted separately. 0 means 512 MiB. A preset that needs more fails with the error
   * "limit". */
  uint64_t load_budget;
  const char* dxc_library; /* The path of a dxcompiler.dll, which only the target "dxil" needs. */
} halation_context_options;

/* Creates a context, which holds the cache, the number of worker threads and your callbacks. One
 * context can serve a whole program, on any number of threads. Since 1.0. */
HALATION_API halation_error* halation_context_create(const halation_context_options* options,
                                                     halation_context** out);

/* Frees a context. The presets, jobs and chains that were made with it stay valid. Since 1.0. */
HALATION_API void halation_context_free(halation_context* context);

/* ---- Formats -------------------------------------------------------------------------------- */

typedef uint32_t halation_filter;
enum { HALATION_FILTER_UNSPECIFIED = 0, HALATION_FILTER_NEAREST = 1, HALATION_FILTER_LINEAR = 2 };

typedef uint32_t halation_wrap;
enum {
  HALATION_WRAP_CLAMP_TO_BORDER = 0, /* The border is transparent black. */
  HALATION_WRAP_CLAMP_TO_EDGE = 1,
  HALATION_WRAP_REPEAT = 2,
  HALATION_WRAP_MIRRORED_REPEAT = 3
};

/* Each format has the same meaning as the VkFormat of the same name, but a different number. */
typedef uint32_t halation_format;
enum {
  HALATION_FORMAT_UNSPECIFIED = 0,
  HALATION_FORMAT_R8_UNORM = 1,
  HALATION_FORMAT_R8_UINT = 2,
  HALATION_FORMAT_R8_SINT = 3,
  HALATION_FORMAT_R8G8_UNORM = 4,
  HALATION_FORMAT_R8G8_UINT = 5,
  HALATION_FORMAT_R8G8_SINT = 6,
  HALATION_FORMAT_R8G8B8A8_UNORM = 7,
  HALATION_FORMAT_R8G8B8A8_UINT = 8,
  HALATION_FORMAT_R8G8B8A8_SINT = 9,
  HALATION_FORMAT_R8G8B8A8_SRGB = 10,
  HALATION_FORMAT_A2B10G10R10_UNORM_PACK32 = 11,
  HALATION_FORMAT_A2B10G10R10_UINT_PACK32 = 12,
  HALATION_FORMAT_R16_UINT = 13,
  HALATION_FORMAT_R16_SINT = 14,
  HALATION_FORMAT_R16_SFLOAT = 15,
  HALATION_FORMAT_R16G16_UINT = 16,
  HALATION_FORMAT_R16G16_SINT = 17,
  HALATION_FORMAT_R16G16_SFLOAT = 18,
  HALATION_FORMAT_R16G16B16A16_UINT = 19,
  HALATION_FORMAT_R16G16B16A16_SINT = 20,
  HALATION_FORMAT_R16G16B16A16_SFLOAT = 21,
  HALATION_FORMAT_R32_UINT = 22,
  HALATION_FORMAT_R32_SINT = 23,
  HALATION_FORMAT_R32_SFLOAT = 24,
  HALATION_FORMAT_R32G32_UINT = 25,
  HALATION_FORMAT_R32G32_SINT = 26,
  HALATION_FORMAT_R32G32_SFLOAT = 27,
  HALATION_FORMAT_R32G32B32A32_UINT = 28,
  HALATION_FORMAT_R32G32B32A32_SINT = 29,
  HALATION_FORMAT_R32G32B32A32_SFLOAT = 30
};

typedef uint32_t halation_color_space;
enum {
  HALATION_COLOR_SPACE_SDR = 0,
  HALATION_COLOR_SPACE_HDR10 = 1,
  HALATION_COLOR_SPACE_SCRGB = 2,
  HALATION_COLOR_SPACE_PQ_SCRGB = 3 /* HDR10's encoding in a floating-point output. */
};

/* ---- Frames --------------------------------------------------------------------------------- */

/* The "input" is your image that holds the game's picture, and the "output" is your image that
 * Halation draws to. Coordinates start at the first column and the first row of an image's memory.
 * By default, the top of the picture is in the first row of both images.
 *
 * These transforms apply to the picture, in this order:
 *
 *   1. input_layer      Selects a layer of the input, if `input_is_array` is set.
 *   2. input_crop       Selects a rectangle, in the coordinates of the input's memory.
 *   3. input_flipped    Reverses the order of that rectangle's rows.
 *   4. native_width,    Reduce the picture to its native size. The preset's passes then run on
 *      native_height    the result, which is upright.
 *   5. rotation         Rotates the shaded picture counter-clockwise.
 *   6. flip             Reverses the order of the rotated picture's rows.
 *   7. viewport         Places the result in the output. Neither `rotation` nor `flip` moves the
 *                       viewport.
 *
 * `mvp` replaces steps 5 and 6. A custom host's traits `clip_y_is_up` and `uses_clip_quad` only
 * adapt Halation's matrices and vertices to the host's API. They do not change the orientation, and
 * do not alter `mvp`. */

/* A rectangle of pixels. Frozen. */
typedef struct halation_rect {
  int32_t x;       /* The first column. */
  int32_t y;       /* The first row. */
  uint32_t width;  /* The number of columns. */
  uint32_t height; /* The number of rows. */
} halation_rect;

/* Describes one frame. Only the input and output sizes are required, and any field may change from
 * one frame to the next. If a width or height is 0, or the viewport is empty, nothing is drawn, and
 * that is not an error. */
struct halation_frame {
  size_t size;
  uint32_t input_width;   /* The whole input image's width, even if `input_crop` selects a part. */
  uint32_t input_height;  /* The whole input image's height. */
  uint32_t output_width;  /* The whole output image's width. */
  uint32_t output_height; /* The whole output image's height. */
  /* The part of the output to draw to; NULL for all of it. Other pixels are left unchanged, unless
   * `clear_output` is set. */
  const halation_rect* viewport;
  uint64_t frame_count; /* The game's frame number, which shaders read as FrameCount. */
  /* The format for history and other copies of the input. 0 means 8-bit RGBA, which also suits a
   * BGRA input, and one of 16 bits such as RGB565. */
  halation_format input_format;
  uint32_t rotation;  /* Quarter turns, counter-clockwise. */
  bool flip;          /* Put the picture's top in the last row, as an OpenGL window needs. */
  bool rewinding;     /* The game is running backwards, so FrameDirection is -1. */
  bool clear_history; /* Discard the history and feedback of earlier frames. */

  /* Shaders read these fields as built-in uniforms. */
  uint32_t total_subframes;    /* How many times each game frame is drawn; 0 for 1. */
  uint32_t current_subframe;   /* Which of those draws this is, from 1; 0 for 1. */
  uint32_t swap_count;         /* How many times you have presented, counting subframes. */
  uint32_t frame_time_delta;   /* Microseconds since the last frame; 0 for 1/60 of a second. */
  float original_fps;          /* The game's frame rate; 0 for 60. */
  float original_aspect;       /* The game's aspect ratio; 0 for the picture's width over height. */
  float gyroscope[3];          /* The gyroscope's x, y and z. */
  float accelerometer[3];      /* The accelerometer's x, y and z. */
  float accelerometer_rest[3]; /* The accelerometer's reading in the device's resting position. */

  /* The output's colour space, which shaders read as HDRMode. If the preset writes a different
   * colour space, Halation converts the picture. */
  halation_color_space color_space;
  /* The brightness of SDR white, for that conversion and for BrightnessNits; 0 for 200. */
  float brightness_nits;
  /* Halation passes the remaining HDR settings to shaders, as the uniform that each comment names.
   * The preset decides what their values mean. */
  float peak_nits;           /* PeakNits: the screen's highest brightness; 0 for 1000. */
  float min_nits;            /* MinNits: the screen's lowest brightness. */
  uint32_t subpixel_layout;  /* SubpixelLayout: the order of the screen's subpixels. */
  uint32_t expand_gamut;     /* ExpandGamut: how much to widen the picture's gamut. */
  uint32_t tonemap_operator; /* TonemapOperator: which tone mapping curve to use. */
  bool scanlines;            /* Scanlines: whether to draw scanlines. */
  bool inverse_tonemap;      /* InverseTonemap: whether to expand SDR to the HDR range. */
  bool hdr10;                /* HDR10: whether to encode the picture as HDR10. */
  /* SourceHDR: the input is already in the output's colour space. Halation then does not convert
   * the picture of an SDR preset. */
  bool source_hdr;
  bool passthrough; /* Passthrough: whether to leave the input's colours unchanged. */

  /* If not NULL, this column-major 4x4 matrix maps the unit square to your API's clip space in the
   * last draw. It replaces the transforms `rotation` and `flip`. */
  const float* mvp;
  /* If not NULL, no pass runs, and the output shows what the pass at this index last drew. This
   * needs the chain option `inspect_passes`. */
  const uint32_t* show_pass;

  /* Also clear the pixels outside the viewport to black. A Vulkan output may then start in any
   * layout. In a plan, the last draw's scissor becomes the whole output; if there is nothing to
   * draw, the plan has one step, which clears the output. */
  bool clear_output;
  /* The output is an sRGB image that should encode what is drawn to it. Only a desktop OpenGL
   * window needs this; otherwise the output's format decides. */
  bool srgb_output;
  uint8_t reserved1[6]; /* Padding, which is never read. */

  /* The input holds the same picture as in the previous frame, as it does in subframes. Passes
   * whose result would not change are skipped. See Options. */
  bool repeats_input;
  /* Redraw the previous frame without advancing history and feedback. Pass the same input and
   * `frame_count` again; parameter values and sizes may differ. A chain that has no history and
   * feedback yet builds them from this input. */
  bool paused;

  bool input_flipped;   /* The input stores the picture's bottom row first. */
  bool input_is_array;  /* The input is an array texture. */
  uint32_t input_layer; /* With `input_is_array`, the layer that holds the picture. */
  /* The part of the input that holds the picture; NULL for the whole input. */
  const halation_rect* input_crop;
  /* An upscaled picture is reduced to this width, so that scanlines fall where the console's did.
   * If this is 0 or larger than the picture's width, the width is unchanged. */
  uint32_t native_width;
  uint32_t native_height; /* The same for the height. */

  /* Sampling the input gives blue where red should be, as SDL_Renderer's ARGB8888 and XRGB8888
   * textures do on OpenGL ES. Since 1.2. */
  bool input_swaps_red_blue;
  /* The input's alpha holds no meaning, as in XRGB8888 and 0RGB1555, and is read as 1. Since 1.2.
   */
  bool input_is_opaque;
};

/* How halation_fit_viewport scales the picture. */
typedef uint32_t halation_fit;
enum {
  HALATION_FIT_ASPECT = 0, /* As large as possible, keeping the aspect ratio. */
  /* The height is an integer multiple of the picture's, and the width keeps the aspect ratio. */
  HALATION_FIT_WHOLE_ROWS = 1,
  /* Both sides are integer multiples, chosen to come closest to the aspect ratio. */
  HALATION_FIT_WHOLE_MULTIPLES = 2
};

/* Sets `*out` to a viewport that is centred in the frame's output. The result depends on the
 * picture's size, and on the frame's `original_aspect` and `rotation`. If no integer multiple fits,
 * HALATION_FIT_ASPECT is used. Since 1.1. */
HALATION_API halation_error* halation_fit_viewport(const halation_frame* frame, halation_fit fit,
                                                   halation_rect* out);

/* ---- Options -------------------------------------------------------------------------------- */

/* A player bakes, optimises and skips by default. "Baking" compiles parameter values and sizes into
 * the shaders as constants, and the optimiser then rewrites the whole chain. "Skipping" leaves out
 * passes that cannot change the picture. These options control them:
 *
 *   Option            Set in           Effect
 *   ----------------  ---------------  ------------------------------------------------------------
 *   auto_bake         chain options    Bakes the first values, and later bakes in the background
 *                                      whenever values and sizes have stopped changing. If the
 *                                      driver would stall a frame for those programs, they are used
 *                                      from the next pause, menu or launch, and the first change to
 *                                      a parameter stalls a frame while its passes are rebuilt.
 *                                      Implies skip_passes. A player ignores this option.
 *   no_baking         player options   A player behaves as with auto_bake, unless this is set.
 *   never_wait        chain options    With automatic baking, avoids that stall: frames use the
 *                                      old value until the new programs are built.
 *   set_menu_open     a function       With automatic baking, lets frames wait for the driver, and
 *                                      builds unbaked programs, with which no parameter stalls.
 *   skip_passes       chain options    Skips passes that are never read, that only copy, or whose
 *                                      inputs have not changed.
 *   repeats_input     the frame        Also skips passes that depend only on the unchanged input.
 *                                      The first such frame turns on skip_passes.
 *   inspect_passes    chain options    Turns off all skipping.
 *   bake              compile options  Bakes the values once, when compiling. This is the only way
 *                                      to bake a pack. A baked parameter cannot be changed.
 *   live_parameters   compile options  Exempts some parameters from `bake`.
 */

/* What is written to the output's alpha channel. Many shaders write arbitrary alpha values. */
typedef uint32_t halation_alpha;
enum {
  HALATION_ALPHA_OPAQUE = 0,         /* Every pixel that is drawn or cleared gets an alpha of 1. */
  HALATION_ALPHA_SHADER = 1,         /* The last pass's alpha. Cleared pixels are transparent. */
  HALATION_ALPHA_SHADER_ON_BLACK = 2 /* The last pass's alpha. Cleared pixels are opaque. */
};

/* Options for a chain, or for the chains that a player creates. */
typedef struct halation_chain_options {
  size_t size;
  bool smooth;     /* Filter linearly in passes that specify no filter, and in the final blit. */
  bool no_mipmaps; /* Ignore the preset's mipmap_input keys. */
  /* Keep every pass's output, and measure each pass's GPU time. This costs memory. */
  bool inspect_passes;
  /* Limits the bytes that the chain's own images may take on the device. 0 means 3 GiB. A frame
   * that needs more fails with the error "limit". */
  uint64_t memory_budget;
  /* Skip passes that cannot change the picture, and textures that only those passes sample. */
  bool skip_passes;
  /* Bake automatically; see the table above. Parameters can still be set at any time. The chain
   * keeps using the context's callbacks, even after you free the context. */
  bool auto_bake;
  /* With automatic baking, keep a parameter's old value until the programs for its new value are
   * built, rather than stall a frame. */
  bool never_wait;
  uint8_t reserved1[5];        /* Padding, which is never read. */
  halation_alpha output_alpha; /* What to write to the output's alpha channel. */
  /* Write the last pass's colours unchanged, even if the frame has a different colour space. */
  bool no_color_conversion;
} halation_chain_options;

struct halation_player_options {
  size_t size;
  /* The options for the player's chains, or NULL. `auto_bake` is ignored; use `no_baking`. */
  const halation_chain_options* chain;
  bool no_baking; /* Do not bake automatically. */
  bool no_reload; /* Do not reload a preset when its files change. */
  /* For a host that draws no frames while its menu is open. If not NULL, it is called when
   * halation_player_update has work to do, until the player is freed. It may be called on any
   * thread, and from within the player's functions. It should only wake your event loop, and must
   * not call the player or take a lock that you hold around such calls. Since 1.2. */
  void (*wake)(void* user);
  void* wake_user; /* Passed to `wake`. */
};

/* ---- Pixels --------------------------------------------------------------------------------- */

/* An offscreen player owns a device without a window, and draws from your memory into your memory.
 * It loads the graphics API while the program runs. It never touches your own GL context, if you
 * have one, and that context need not be current for any call. */
struct halation_offscreen_device {
  size_t size;
  /* "vulkan", "gl", "gles", "d3d11", "d3d12" or "metal"; NULL for the first of these that works. If
   * your presets are packs, name an API whose target they hold. */
  const char* backend;
  /* Each draw returns the frame before it, so that the GPU works while your program does. The first
   * frame at an output size is returned twice. */
  bool delays_frame;
};

/* The first four are whole numbers in the machine's byte order, named from the highest bits down,
 * as in libretro and SDL. In an output, the X of XRGB8888 holds alpha, so it suits ARGB8888 too. */
typedef uint32_t halation_pixel_format;
enum {
  HALATION_PIXELS_XRGB8888 = 0,
  HALATION_PIXELS_RGB565 = 1,
  HALATION_PIXELS_0RGB1555 = 2,
  HALATION_PIXELS_RGBA8888 = 3,
  HALATION_PIXELS_RGBA32 = 4 /* Four bytes, with red first. */
};

/* Your memory for one frame, with the frame's sizes. A pitch is the number of bytes from one row to
 * the next; 0 for rows without padding. */
struct halation_pixel_targets {
  size_t size;
  const void* input; /* The game's picture; NULL for that of the frame before, as in libretro. */
  size_t input_pitch;
  halation_pixel_format input_format;
  halation_pixel_format output_format;
  void* output; /* Every pixel is written. Those outside the viewport are black. */
  size_t output_pitch;
};

/* ---- Vulkan --------------------------------------------------------------------------------- */

/* Halation needs Vulkan 1.0, and no extensions. It only records commands, and never uses a queue.
 *
 * Features. A few shaders need an optional feature, such as shaderImageGatherExtended. Halation
 *   refuses a shader whose feature the device lacks, but it cannot see which features you have
 *   enabled. Enable the features that the device supports.
 * Submission. Submit every command buffer in which a draw succeeded, in the order of the draws, on
 *   one graphics queue. Later frames rely on earlier ones for texture uploads, history and
 *   feedback.
 * Frames in flight. When you draw, the frame from `frames_in_flight` draws earlier must have
 *   finished on the GPU. Free a chain or detach a player only after all its frames have finished.
 * Input. Create the image with VK_IMAGE_USAGE_SAMPLED_BIT. It must be in the layout
 *   SHADER_READ_ONLY_OPTIMAL, with your writes visible to fragment shaders, and it stays in that
 *   layout. Halation cannot query an image's size, so the frame's sizes must be correct.
 * Output. Create the image with VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT and one sample. It must be in
 *   the layout COLOR_ATTACHMENT_OPTIMAL, or in any layout if the frame has `clear_output`. It is
 *   left in COLOR_ATTACHMENT_OPTIMAL. An sRGB format encodes on write.
 * After a draw. Your next barrier on the output has the source stage COLOR_ATTACHMENT_OUTPUT. The
 *   bound pipeline, descriptor set 0, vertex buffer 0, viewport and scissor have changed.
 *
 * The handles below are untyped, so that this header does not need Vulkan's. */

struct halation_vulkan_device {
  size_t size;
  void (*get_instance_proc_addr)(void); /* vkGetInstanceProcAddr, cast to this type. */
  void* instance;                       /* The VkInstance. */
  void* physical_device;                /* The VkPhysicalDevice. */
  void* device; /* The VkDevice. It must outlive the chain, or the player's attachment. */
  uint32_t frames_in_flight; /* See "Frames in flight" above; 0 for 3. */
  /* The VkFormat that outputs will have. If this is 0 or wrong, the first frame has to build a
   * pipeline. */
  uint32_t output_format;
};

/* The command buffer, the input and the output for one frame. */
struct halation_vulkan_targets {
  size_t size;
  void* command_buffer;   /* A VkCommandBuffer that is recording, outside any render pass. */
  uint64_t input_image;   /* The input's VkImage. */
  uint64_t output_image;  /* The output's VkImage. */
  uint32_t input_format;  /* The input's VkFormat. */
  uint32_t output_format; /* The output's VkFormat, which is needed even with `output_view`. */
  uint64_t input_view;    /* A VkImageView of the input; 0 to let Halation create one. */
  uint64_t output_view;   /* A VkImageView of the output; 0 to let Halation create one. */
};

/* Creates a chain that draws with Vulkan, from a preset compiled for "spirv". The chain builds its
 * pipelines in the background. Since 1.0. */
HALATION_API halation_error* halation_chain_create_vulkan(const halation_context* context,
                                                          const halation_compiled* compiled,
                                                          const halation_vulkan_device* device,
                                                          const halation_chain_options* options,
                                                          halation_chain** out);

/* Records one frame into the command buffer of `targets`. On an error, nothing has been recorded. A
 * fully prepared chain still works after an error, but may have lost its history and feedback.
 * Since 1.0. */
HALATION_API halation_error* halation_chain_draw_vulkan(halation_chain* chain,
                                                        const halation_frame* frame,
                                                        const halation_vulkan_targets* targets);

/* ---- OpenGL --------------------------------------------------------------------------------- */

/* Halation needs OpenGL 3.2 core with ARB_sampler_objects, or OpenGL ES 3.0, or later. The GL
 * context must be current for every call that takes a halation_gl_device, and for every call that
 * prepares, draws, continues, times or frees a chain on that context.
 *
 * Each call restores the GL state that it changes. OpenGL cannot report whether conditional
 * rendering is active, so end it before you draw. The same applies to transform feedback before
 * OpenGL 4.0 without ARB_transform_feedback2. */

struct halation_gl_device {
  size_t size;
  /* Looks up a GL function, including those of OpenGL 1.1. A player keeps this callback while the
   * device is attached. Any other function uses the callback only during the call. */
  void* (*get_proc_address)(void* user, const char* name);
  void* user; /* Passed to `get_proc_address`. */
};

/* The input and the output for one frame. */
struct halation_gl_targets {
  size_t size;
  /* A GL_TEXTURE_2D, or a GL_TEXTURE_2D_ARRAY if the frame has `input_is_array`. */
  uint32_t input_texture;
  uint32_t output_framebuffer; /* The framebuffer to draw to; 0 for the window. */
  uint32_t output_texture;     /* If not 0, this texture is drawn to instead of the framebuffer. */
  uint32_t reserved1;          /* Padding, which is never read. */
  /* Stretch the whole input texture to the frame's input size. Without this, a texture of a
   * different size is an error. */
  bool stretches_input;
};

/* Sets `*out` to the best target to compile for on the current GL context. `preset` may be NULL. If
 * the preset is from a pack, a target that the pack holds is preferred. The string is static.
 * Since 1.0. */
HALATION_API halation_error* halation_gl_target(const halation_gl_device* device,
                                                const halation_preset* preset, const char** out);

/* Sets `*out` to a static array of every target that the current GL context accepts, highest first,
 * and `*count` to the array's length. Pass the array as `alternative_targets`, so that a cache made
 * for a lower version can be used. Since 1.1. */
HALATION_API halation_error* halation_gl_runnable_targets(const halation_gl_device* device,
                                                          const char* const** out, size_t* count);

/* Creates a chain that draws with the current GL context, and belongs to that context. The preset
 * must be compiled for a target that the context accepts; see halation_gl_target. Since 1.0. */
HALATION_API halation_error* halation_chain_create_gl(const halation_context* context,
                                                      const halation_compiled* compiled,
                                                      const halation_gl_device* device,
                                                      const halation_chain_options* options,
                                                      halation_chain** out);

/* Draws one frame with the chain's GL context, which must be current. A fully prepared chain still
 * works after an error, but may have lost its history and feedback. Since 1.0. */
HALATION_API halation_error* halation_chain_draw_gl(halation_chain* chain,
                                                    const halation_frame* frame,
                                                    const halation_gl_targets* targets);

/* ---- Direct3D ------------------------------------------------------------------------------- */

/* On Direct3D 11 and 12, the frame's sizes must equal the sizes of your images, and an output view
 * with an sRGB format encodes on write. Execute every command list in which a draw succeeded, in
 * the order of the draws, on one queue. The objects below are untyped, so that this header does not
 * need Direct3D's. */

struct halation_d3d11_device {
  size_t size;
  void* device;          /* An ID3D11Device of feature level 10.0 or higher. */
  bool no_state_restore; /* Do not restore the device context's state after drawing. */
};

/* The device context, the input and the output for one frame. */
struct halation_d3d11_targets {
  size_t size;
  void* context; /* An immediate or deferred ID3D11DeviceContext; NULL for the immediate context. */
  void* input;   /* An ID3D11ShaderResourceView of a 2D texture or array, not multisampled. */
  void* output;  /* An ID3D11RenderTargetView of a different texture. */
};

struct halation_d3d12_device {
  size_t size;
  void* device; /* An ID3D12Device. */
  /* When you draw, the frame from this many draws earlier must have finished on the GPU. 0 means
   * 3 draws. */
  uint32_t frames_in_flight;
  /* The DXGI_FORMAT that outputs will have. If this is 0 or wrong, the first frame has to build a
   * pipeline. */
  uint32_t output_format;
};

/* The command list, the input and the output for one frame. */
struct halation_d3d12_targets {
  size_t size;
  /* A direct ID3D12GraphicsCommandList that is recording. A draw sets Halation's own descriptor
   * heaps, so set yours again afterwards. */
  void* command_list;
  void* input;            /* An ID3D12Resource that is, and stays, in PIXEL_SHADER_RESOURCE. */
  void* output;           /* An ID3D12Resource that is, and stays, in RENDER_TARGET. */
  uint32_t input_format;  /* The input view's DXGI_FORMAT; 0 for the resource's own. */
  uint32_t output_format; /* The output view's DXGI_FORMAT; 0 for the resource's own. */
  /* A CPU descriptor for the input, from a heap that is not shader-visible; 0 to let Halation
   * create the view. */
  size_t input_view;
  /* The same for the output. With this and `output_format`, `output` may be NULL. */
  size_t output_view;
};

/* These set `*out` to the target to compile for on a Direct3D device. That is normally HLSL, which
 * the chain compiles to bytecode and caches. `preset` may be NULL. If the preset is from a pack,
 * bytecode that the pack holds is preferred. The string is static. Since 1.1. */
HALATION_API halation_error* halation_d3d11_target(const halation_d3d11_device* device,
                                                   const halation_preset* preset, const char** out);
HALATION_API halation_error* halation_d3d12_target(const halation_d3d12_device* device,
                                                   const halation_preset* preset, const char** out);

/* These create a chain that draws with Direct3D, from a preset compiled to HLSL or to bytecode. The
 * chain builds its programs in the background, and holds a reference to the device. Since 1.1. */
HALATION_API halation_error* halation_chain_create_d3d11(const halation_context* context,
                                                         const halation_compiled* compiled,
                                                         const halation_d3d11_device* device,
                                                         const halation_chain_options* options,
                                                         halation_chain** out);
HALATION_API halation_error* halation_chain_create_d3d12(const halation_context* context,
                                                         const halation_compiled* compiled,
                                                         const halation_d3d12_device* device,
                                                         const halation_chain_options* options,
                                                         halation_chain** out);

/* These draw or record one frame. On an error, nothing has been recorded into a Direct3D 12 command
 * list. A fully prepared chain still works after an error, but may have lost its history and
 * feedback. Since 1.1. */
HALATION_API halation_error* halation_chain_draw_d3d11(halation_chain* chain,
                                                       const halation_frame* frame,
                                                       const halation_d3d11_targets* targets);
HALATION_API halation_error* halation_chain_draw_d3d12(halation_chain* chain,
                                                       const halation_frame* frame,
                                                       const halation_d3d12_targets* targets);

/* ---- Metal ---------------------------------------------------------------------------------- */

/* Halation needs macOS 11, or iOS 14 on an A9 or later. It only encodes commands, and never uses a
 * queue. Commit every command buffer that you have drawn into, in the order of the draws, on one
 * queue. Any number of frames may be in flight, even when you free a chain. The frame's sizes must
 * equal the sizes of your textures. The objects below are untyped; in Objective-C, cast each with
 * (__bridge void*). */
struct halation_metal_device {
  size_t size;
  void* device; /* An id<MTLDevice>. */
  /* The MTLPixelFormat that outputs will have. If this is 0 or wrong, the first frame has to build
   * a pipeline. */
  uint32_t output_format;
};

/* The command buffer, the input and the output for one frame. */
struct halation_metal_targets {
  size_t size;
  void* command_buffer; /* An id<MTLCommandBuffer> that retains references, with no open encoder. */
  void* input;          /* An id<MTLTexture>, 2D or a 2D array, that shaders can read. */
  void* output;         /* A different 2D id<MTLTexture>, which is a render target. */
};

/* Creates a chain that draws with Metal, from a preset compiled for "msl:2.3" or lower. The chain
 * builds its pipelines in the background, and holds a reference to the device. Since 1.2. */
HALATION_API halation_error* halation_chain_create_metal(const halation_context* context,
                                                         const halation_compiled* compiled,
                                                         const halation_metal_device* device,
                                                         const halation_chain_options* options,
                                                         halation_chain** out);
/* Encodes one frame into the command buffer of `targets`. A fully prepared chain still works after
 * an error, but may have lost its history and feedback. Since 1.2. */
HALATION_API halation_error* halation_chain_draw_metal(halation_chain* chain,
                                                       const halation_frame* frame,
                                                       const halation_metal_targets* targets);

/* ---- Custom hosts --------------------------------------------------------------------------- */

/* For any other API, Halation describes each frame as a plan, which you execute on your
 * own GPU layer. Get each plan from halation_player_plan or halation_chain_plan. Execute every
 * plan, in order, because later plans rely on the contents of images that earlier plans drew.
 *
 *   1. If `drops_images` is set, free all the images that you hold.
 *   2. Keep one image for each index of `images`. Recreate an image whenever its role, size, format
 *      or number of levels changes. Otherwise preserve its contents from frame to frame.
 *   3. Copy `uniform_bytes` to a uniform buffer that no unfinished frame is using.
 *   4. Execute `steps` in order. A step may sample an image that an earlier step wrote, so add the
 *      barriers that your API needs.
 *
 * To execute a draw step:
 *
 *   1. Bind `level` of `image` as the only colour attachment. Set `viewport` and `scissor`.
 *   2. Clear the scissor rectangle to black, with an alpha of 1 if `clears_opaque` and otherwise 0.
 *   3. Bind a pipeline for `code`. You can cache pipelines by `code_id`, the image's format and
 *      `masks_alpha`. Turn culling off, because a flip reverses the quad's winding. Turn off
 *      blending and the depth and stencil tests.
 *   4. Bind `uniforms` and `push_constants` to both stages, and `inputs` to the fragment stage.
 *   5. Draw `vertices` as a triangle strip.
 *
 * An image with an sRGB format must encode when it is drawn to, and decode when it is sampled. */

/* Describes your API and device, so that plans can work around what they lack. */
struct halation_device_traits {
  size_t size;
  uint32_t largest_side; /* The largest width or height of an image; 0 for 16384. */
  /* The alignment in bytes of offsets into a uniform buffer, at most 4096; 0 for 256. */
  uint32_t uniform_alignment;
  /* The formats that cannot be drawn to. Bit n stands for the halation_format with the value n. */
  uint64_t unrenderable_formats;
  /* The formats that cannot be filtered linearly, as the same bits. Integer formats need not be
   * listed. */
  uint64_t unfilterable_formats;
  /* Samplers cannot clamp to a border colour. Plans then never use the wrap mode
   * HALATION_WRAP_CLAMP_TO_BORDER, and each step's `code` emulates the border instead. Creating a
   * chain may compile that code. */
  bool no_border_clamp;
  /* The first row is at y = +1 in clip space, as in Direct3D and Metal. Otherwise it is at y = -1,
   * as in Vulkan and OpenGL. */
  bool clip_y_is_up;
  /* Draw intermediate passes with vertices from -1 to 1 rather than from 0 to 1, as RetroArch does
   * on Vulkan. */
  bool uses_clip_quad;
  uint8_t reserved1[5]; /* Padding, which is never read. */
  /* One layer of an array cannot be bound as a 2D image, as in OpenGL and Direct3D 11. A frame with
   * `input_is_array` then has a step that copies the layer. */
  bool no_layer_views;
  /* The API cannot generate mipmaps, as in Direct3D 12. Do not generate any yourself: plans then
   * draw each level of render targets and textures. See `level` in halation_step. */
  bool no_mipmap_generation;
  /* Only a whole image can be cleared, as in Direct3D 11 and Metal. Clear before a draw only if its
   * scissor covers the whole level. For any other draw, the plan first draws a black quad. */
  bool no_scissored_clear;
  uint8_t reserved2[5]; /* Programs built for 1.1 leave these bytes unset. */
  /* You build every pipeline from a step's `code`, and never use a step's `program` as an index
   * into the compiled preset. A chain that bakes is then optimised, and its plans may have
   * programs that the preset lacks, with any uniforms and textures. Since 1.2. */
  bool runs_any_program;
  /* Your driver puts off compiling a pipeline until its first draw, as software drivers do. New
   * programs then come only when a wait is hidden, even with `prepare`. Since 1.2. */
  bool compiles_at_first_draw;
  uint8_t reserved3[6]; /* Padding, which is never read. */

  /* If not NULL, this is called on a worker thread with a plan like those that will follow. Build
   * the pipeline of each of its draws, and execute nothing. No frame gets those programs before you
   * return, so faster programs can be swapped in during play. Return false if your API refuses one.
   * The plan is valid only during the call. Since 1.2. */
  bool (*prepare)(void* user, const halation_plan* rehearsal);
  /* If not NULL, this is called some time after a `code_id` has gone out of use for good.
   * Since 1.2. */
  void (*forget)(void* user, uint64_t code_id);
  void* user; /* Passed to both. They may be called until the chain or the player is freed. */
};

typedef uint32_t halation_image_role;
enum {
  HALATION_IMAGE_UNUSED = 0, /* No image. You may free what you hold for this index. */
  HALATION_IMAGE_INPUT = 1,  /* Your input, or the layer of it that the frame names. */
  HALATION_IMAGE_OUTPUT = 2, /* Your output. */
  /* One of the preset's textures, which is sampled. Upload `pixels` once, and generate mipmaps if
   * `levels` is above 1. With `no_mipmap_generation`, steps draw to those levels instead. */
  HALATION_IMAGE_TEXTURE = 3,
  /* A render target, which is both drawn to and sampled. It needs no initial contents. */
  HALATION_IMAGE_TARGET = 4
};

/* Describes one 2D image of a plan. */
typedef struct halation_planned_image {
  halation_image_role role; /* What the image is for. */
  uint32_t width;           /* The width of level 0. */
  uint32_t height;          /* The height of level 0. */
  halation_format format;   /* The format in which to create a texture or a render target. */
  uint32_t levels;          /* The number of mip levels, at least 1. */
  /* For a texture, level 0 as 8-bit RGBA, top row first and without padding; otherwise NULL. In a
   * chain's plan, the pixels live as long as the chain. */
  const uint8_t* pixels;
} halation_planned_image;

/* How to filter between mip levels. HALATION_MIP_OFF samples only the first level. */
typedef uint32_t halation_mip_filter;
enum { HALATION_MIP_OFF = 0, HALATION_MIP_NEAREST = 1, HALATION_MIP_LINEAR = 2 };

/* An image that a draw samples, with its sampler. Frozen. */
typedef struct halation_texture_input {
  uint32_t image;          /* An index into the plan's `images`. */
  uint32_t slot;           /* Where to bind the image; see halation_texture_binding. */
  uint32_t sampler_slot;   /* Where to bind the sampler; see halation_texture_binding. */
  halation_filter filter;  /* Nearest or linear, for both magnification and minification. */
  halation_mip_filter mip; /* The filter between mip levels. */
  halation_wrap wrap;      /* The wrap mode for both axes. */
} halation_texture_input;

/* The part of a plan's `uniform_bytes` that holds one block. Frozen. */
typedef struct halation_uniform_range {
  uint32_t offset; /* In bytes, and a multiple of `uniform_alignment`. */
  uint32_t size;   /* In bytes; 0 if the program has no such block. */
  uint32_t slot;   /* Where to bind the range; see halation_buffer_binding. */
} halation_uniform_range;

typedef uint32_t halation_step_kind;
enum {
  HALATION_STEP_CLEAR = 0,  /* Clear every level of `image` to black; see `clears_opaque`. */
  HALATION_STEP_DRAW = 1,   /* Clear `scissor` and draw a quad, as described above. */
  HALATION_STEP_MIPMAP = 2, /* Generate each level of `image` from the previous level, linearly. */
  /* Copy the rectangle `viewport` of the input's layer to `image`, which has that size. */
  HALATION_STEP_COPY_LAYER = 3
};

/* One GPU operation. The fields after `image` apply only to a draw, unless the comment on the
 * step's kind names them. */
typedef struct halation_step {
  halation_step_kind kind; /* The operation. */
  uint32_t image;          /* The image that is written, as an index into the plan's `images`. */
  uint32_t program;        /* An index for halation_compiled_program. Draw with `code` instead. */
  halation_rect viewport;  /* The viewport, which may extend beyond the image. */
  halation_rect scissor;   /* The scissor rectangle, which is always within the image. */
  halation_uniform_range uniforms; /* The program's uniform block. */
  /* The program's push constants. For any target but SPIR-V, bind them as a uniform buffer. */
  halation_uniform_range push_constants;
  /* Four vertices of four floats each. The first two floats are the position, for vertex input 0.
   * The other two are the texture coordinate, for vertex input 1. */
  const float* vertices;
  const halation_texture_input* inputs; /* The images to sample. */
  size_t input_count;
  /* The code to draw with. It differs from the code of `program` if the chain bakes automatically
   * or converts colours. Baked code uses a subset of the original's uniforms and textures. */
  const halation_program* code;
  /* Identifies `code`. A chain or a player never reuses an id for different code, so you may delete
   * a pipeline that no recent plan has used. The id is never 0. */
  uint64_t code_id;
  /* The mip level of `image` to draw to. It is 0 unless the device has `no_mipmap_generation`. If
   * it is above 0, the only input is the same image; bind a view of just the previous level. */
  uint32_t level;
  uint32_t reserved1; /* Padding. */
  bool clears_opaque; /* Clear to an alpha of 1 rather than 0, in a clear step or before a draw. */
  bool masks_alpha;   /* The draw writes only red, green and blue. */
} halation_step;

struct halation_plan {
  const halation_planned_image* const* images; /* Every image that steps may refer to. */
  size_t image_count;
  const halation_step* const* steps; /* The steps in order. There may be none. */
  size_t step_count;
  const uint8_t* uniform_bytes; /* The uniforms and push constants of all the steps. */
  size_t uniform_size;          /* The size of `uniform_bytes`, which may change between frames. */
  /* Free every image that you hold before you execute this plan. Only a player sets this, when a
   * different preset starts to draw. */
  bool drops_images;
};

/* Creates a chain for a custom host, from a preset compiled for any target. The chain draws nothing
 * itself. `device` may be NULL for the default traits. Since 1.0. */
HALATION_API halation_error* halation_chain_create_custom(const halation_context* context,
                                                          const halation_compiled* compiled,
                                                          const halation_device_traits* device,
                                                          const halation_chain_options* options,
                                                          halation_chain** out);

/* Advances a custom chain by one frame, and sets `*out` to the plan that draws the frame. The plan
 * belongs to the chain, and is valid until the next call with this chain. Since 1.0. */
HALATION_API halation_error* halation_chain_plan(halation_chain* chain, const halation_frame* frame,
                                                 const halation_plan** out);

/* ---- Compiled programs ---------------------------------------------------------------------- */

/* A program is one shader compiled for one target. Its structs list everything that must be bound.
 * GLSL before 420 and GLSL ES 300 cannot declare slots, and GLSL 150 cannot declare locations. For
 * those versions, look up each `code_name` and assign its slot or location through OpenGL. */

typedef uint32_t halation_uniform_type;
enum {
  HALATION_UNIFORM_FLOAT = 0,
  HALATION_UNIFORM_INT = 1,
  HALATION_UNIFORM_UINT = 2,
  HALATION_UNIFORM_VEC3 = 3,
  HALATION_UNIFORM_VEC4 = 4,
  HALATION_UNIFORM_MAT4 = 5
};

/* The type of value that sampling a texture returns. */
typedef uint32_t halation_sample_type;
enum { HALATION_SAMPLE_FLOAT = 0, HALATION_SAMPLE_INT = 1, HALATION_SAMPLE_UINT = 2 };

/* Whether a uniform holds a built-in, a parameter, or the size of a texture. */
typedef uint32_t halation_source_kind;
enum { HALATION_SOURCE_BUILTIN = 0, HALATION_SOURCE_PARAMETER = 1, HALATION_SOURCE_SIZE_OF = 2 };

/* A member of a uniform block. Frozen. */
typedef struct halation_uniform_member {
  const char* name; /* The name that the shader's author wrote. */
  /* The name of the built-in, the parameter, or the texture whose size the member holds. */
  const char* source;
  halation_source_kind source_kind; /* Which of those three `source` names. */
  halation_uniform_type type;       /* The member's type. Matrices are column-major. */
  uint32_t offset;                  /* In bytes, from the start of the block. */
} halation_uniform_member;

/* A block of uniforms. It holds only the members that the program uses, and has the same layout in
 * both stages. */
typedef struct halation_buffer_binding {
  const char* code_name; /* The block's name in the generated code. */
  /* SPIR-V's binding in set 0, GLSL's binding point, HLSL's `b` register, MSL's buffer index
   * or WGSL's binding in group 0. */
  uint32_t slot;
  uint32_t size;                          /* In bytes. */
  const halation_uniform_member* members; /* The members, in their declared order. */
  size_t member_count;
  /* The block is bound as push constants. Only SPIR-V does that; other targets use a buffer. */
  bool is_push_constants;
} halation_buffer_binding;

/* A texture that a stage samples. Frozen. */
typedef struct halation_texture_binding {
  const char* name;      /* The name that the shader's author wrote. */
  const char* code_name; /* The name in the generated code. */
  const char* source;    /* The texture's built-in name, such as "Source" or "PassOutput2". */
  /* SPIR-V's binding in set 0, GLSL's texture unit, HLSL's `t` register, MSL's texture index
   * or WGSL's binding in group 1. */
  uint32_t slot;
  /* HLSL's `s` register, MSL's sampler index or WGSL's binding in group 2; otherwise `slot`. */
  uint32_t sampler_slot;
  halation_sample_type sample_type; /* The type that the shader expects from the texture. */
} halation_texture_binding;

/* An input of the vertex stage. Frozen. */
typedef struct halation_vertex_input {
  const char* code_name; /* The name in the generated code. */
  /* 0 for the position, and 1 for the texture coordinate. In HLSL, location n is TEXCOORDn. */
  uint32_t location;
} halation_vertex_input;

typedef struct halation_stage {
  const void* code;        /* SPIR-V words, DXBC or DXIL bytecode, or null-terminated text. */
  size_t code_size;        /* In bytes. */
  const char* entry_point; /* The name of the function to run. */
  const halation_buffer_binding* uniforms;       /* NULL if the stage reads no uniform block. */
  const halation_buffer_binding* push_constants; /* NULL if the stage reads no push constants. */
  const halation_texture_binding* textures;      /* The textures that the stage samples. */
  size_t texture_count;
  const halation_vertex_input* inputs; /* The vertex stage's inputs. */
  size_t input_count;
} halation_stage;

struct halation_program {
  const halation_stage* vertex;   /* The vertex shader. */
  const halation_stage* fragment; /* The fragment shader. */
};

/* ---- Menus ---------------------------------------------------------------------------------- */

typedef uint32_t halation_parameter_kind;
enum {
  HALATION_PARAMETER_HEADING = 0, /* Only text, with no value to set. */
  HALATION_PARAMETER_SWITCH = 1,  /* 0 or 1. */
  HALATION_PARAMETER_INTEGER = 2, /* A whole number. */
  HALATION_PARAMETER_NUMBER = 3   /* Any number. */
};

/* A parameter, as a settings menu shows it. */
typedef struct halation_menu_entry {
  const char* name; /* The name to pass when you set the parameter. */
  /* The author's label without its padding and decoration. It is "" for a gap or a divider. */
  const char* label;
  /* The `name` of the heading that this entry is under, or NULL. A heading with a `group` is a note
   * within that group. A heading without one starts a new group. */
  const char* group;
  halation_parameter_kind kind; /* Which control to show. */
  float value;                  /* The current value. */
  /* In a player's menu, the value that a reset restores. Otherwise the shader's default. */
  float reset_value;
  float minimum;   /* The lower end of the slider. */
  float maximum;   /* The upper end of the slider. */
  float step;      /* The slider's increment. */
  bool is_used;    /* A pass reads the parameter. False if the compile option `bake` fixed it. */
  bool is_changed; /* `value` differs from `reset_value`. */
} halation_menu_entry;

/* Makes a menu with one entry for each of a compiled preset's parameters, in order. A player's menu
 * comes from halation_player_menu. Since 1.1. */
HALATION_API halation_error* halation_compiled_menu(const halation_compiled* compiled,
                                                    halation_menu** out);

/* Returns the number of entries in a menu. Since 1.1. */
HALATION_API size_t halation_menu_count(const halation_menu* menu);

/* Returns the entry at `index`, or NULL past the end. Since 1.1. */
HALATION_API const halation_menu_entry* halation_menu_at(const halation_menu* menu, size_t index);

/* Frees a menu and its entries. Since 1.1. */
HALATION_API void halation_menu_free(halation_menu* menu);

/* A preset, as a list of presets shows it. */
typedef struct halation_preset_summary {
  const char* path; /* The path to load, such as "shaders/all.halpack/crt.slangp" in a pack. */
  const char* name; /* The path relative to the listed folder, without extensions. */
  /* If not NULL, the preset fails to open for this reason, and the fields below are 0. */
  const halation_diagnostic* error;
  uint32_t pass_count;              /* The number of passes. */
  halation_color_space color_space; /* See halation_preset_color_space. */
  bool uses_subframes;              /* A shader's text reads CurrentSubFrame. */
} halation_preset_summary;

/* Lists the presets below a folder, with those in its packs, sorted by path. `folder` may also be a
 * pack. It reads their files but compiles nothing. Since 1.1. */
HALATION_API halation_error* halation_list_presets(const halation_context* context,
                                                   const char* folder,
                                                   const halation_open_options* options,
                                                   halation_preset_list** out);

/* Returns the number of presets in a list. Since 1.1. */
HALATION_API size_t halation_preset_list_count(const halation_preset_list* list);

/* Returns the preset at `index`, or NULL past the end. Since 1.1. */
HALATION_API const halation_preset_summary* halation_preset_list_at(
    const halation_preset_list* list, size_t index);

/* Frees a list and its summaries. Since 1.1. */
HALATION_API void halation_preset_list_free(halation_preset_list* list);

/* ---- Presets -------------------------------------------------------------------------------- */

/* The replacement for a wildcard in a preset's paths. Frozen. */
typedef struct halation_wildcard {
  const char* name;  /* Such as "CORE", for $CORE$. */
  const char* value; /* The text that replaces the wildcard. */
} halation_wildcard;

struct halation_open_options {
  size_t size;
  const halation_wildcard* wildcards; /* The wildcards that the host supplies. */
  size_t wildcard_count;
  const char* entry; /* The name of a preset in a pack. May be NULL if the pack holds only one. */
};

/* Reads a preset, a single shader or a pack from `path`. A path may go on into a pack, as
 * "all.halpack/crt.slangp" does, to name one of its presets. It compiles nothing. Since 1.0. */
HALATION_API halation_error* halation_preset_open(const halation_context* context, const char* path,
                                                  const halation_open_options* options,
                                                  halation_preset** out);

/* Opens a preset from a pack that is in memory. The bytes are copied. Since 1.0. */
HALATION_API halation_error* halation_preset_open_pack(const halation_context* context,
                                                       const void* bytes, size_t size,
                                                       const halation_open_options* options,
                                                       halation_preset** out);

/* Copies a preset. You own the copy and may change it, so use this to edit the read-only preset
 * that halation_compiled_preset returns. Since 1.0. */
HALATION_API halation_error* halation_preset_copy(const halation_preset* preset,
                                                  halation_preset** out);

/* Frees a preset. Do not pass a preset that halation_compiled_preset returned. Since 1.0. */
HALATION_API void halation_preset_free(halation_preset* preset);

/* Lists the names of the presets in the pack at `path`. Since 1.0. */
HALATION_API halation_error* halation_pack_entries(const halation_context* context,
                                                   const char* path, halation_strings** out);

/* Lists the names of the presets in a pack that is in memory. Since 1.0. */
HALATION_API halation_error* halation_pack_entries_of(const void* bytes, size_t size,
                                                      halation_strings** out);

/* Returns the number of strings in a list. Since 1.0. */
HALATION_API size_t halation_strings_count(const halation_strings* strings);

/* Returns the string at `index`, or NULL past the end. It lives as long as the list. Since 1.0. */
HALATION_API const char* halation_strings_at(const halation_strings* strings, size_t index);

/* Frees a list and its strings. Since 1.0. */
HALATION_API void halation_strings_free(halation_strings* strings);

typedef uint32_t halation_scale_type;
enum {
  HALATION_SCALE_SOURCE = 0,
  HALATION_SCALE_VIEWPORT = 1,
  HALATION_SCALE_ABSOLUTE = 2,
  HALATION_SCALE_ORIGINAL = 3
};

/* A pass's size along one axis. Frozen. */
typedef struct halation_scale {
  halation_scale_type type; /* What the size is relative to. */
  float value;              /* A factor, or a number of pixels if the type is absolute. */
} halation_scale;

typedef struct halation_pass {
  const char* path;         /* The shader's file. */
  const char* name;         /* The alias, or else the shader's `#pragma name`. */
  const char* alias;        /* The preset's alias for the pass, or "". */
  halation_format format;   /* The shader's `#pragma format`. */
  halation_filter filter;   /* The filter with which the pass samples its source. */
  halation_wrap wrap;       /* The wrap mode with which the pass samples its source. */
  uint32_t frame_count_mod; /* FrameCount wraps at this number, unless it is 0. */
  halation_scale scale_x;   /* The width of the pass's output. */
  halation_scale scale_y;   /* The height of the pass's output. */
  bool scaled;              /* If false, the scales and the three framebuffer flags are ignored. */
  bool srgb_framebuffer;    /* The pass's output is 8-bit sRGB. */
  bool float_framebuffer;   /* The pass's output has 16-bit floats. */
  bool rgb10_framebuffer;   /* The pass's output has 10 bits for each colour. */
  bool mipmap_input;        /* The pass's source has mipmaps. */
} halation_pass;

/* An image file that the preset's shaders sample, such as a mask or a lookup table. */
typedef struct halation_texture {
  const char* name;   /* The name of the shaders' sampler. */
  const char* path;   /* The image file. */
  halation_wrap wrap; /* The wrap mode. */
  bool linear;        /* The filter is linear rather than nearest. */
  bool mipmap;        /* The texture has mipmaps. */
} halation_texture;

/* A `#pragma parameter`, with its value in the preset. */
typedef struct halation_parameter {
  const char* name;  /* The name of the parameter and of its uniform. */
  const char* label; /* The label, as the author wrote it. */
  float value;   /* The value that the preset sets, even outside the range; otherwise `initial`. */
  float initial; /* The shader's default. */
  float minimum; /* The lower end of the range. */
  float maximum; /* The upper end of the range. */
  float step;    /* The increment for a slider. */
} halation_parameter;

/* Returns the path that a preset was opened from, or "" if it has none. Since 1.1. */
HALATION_API const char* halation_preset_path(const halation_preset* preset);

/* Returns the number of passes in a preset. Since 1.0. */
HALATION_API size_t halation_preset_pass_count(const halation_preset* preset);

/* Returns the pass at `index`, or NULL past the end. Passes are in the order that they run.
 * Since 1.0. */
HALATION_API const halation_pass* halation_preset_pass(const halation_preset* preset, size_t index);

/* Returns the number of textures in a preset. Since 1.0. */
HALATION_API size_t halation_preset_texture_count(const halation_preset* preset);

/* Returns the texture at `index`, or NULL past the end. Since 1.0. */
HALATION_API const halation_texture* halation_preset_texture(const halation_preset* preset,
                                                             size_t index);

/* Returns the number of distinct parameters that a preset's shaders declare. Since 1.0. */
HALATION_API size_t halation_preset_parameter_count(const halation_preset* preset);

/* Returns the parameter at `index`, or NULL past the end. Parameters are in the order of their
 * first declaration. Since 1.0. */
HALATION_API const halation_parameter* halation_preset_parameter(const halation_preset* preset,
                                                                 size_t index);

/* Returns the number of warnings from loading a preset. Since 1.0. */
HALATION_API size_t halation_preset_warning_count(const halation_preset* preset);

/* Returns the warning at `index`, or NULL past the end. Since 1.0. */
HALATION_API const halation_diagnostic* halation_preset_warning(const halation_preset* preset,
                                                                size_t index);

/* Returns the colour space that the last pass writes when the output is HDR. SDR means that the
 * preset does not support HDR. Since 1.0. */
HALATION_API halation_color_space halation_preset_color_space(const halation_preset* preset);

/* Lists the targets that a preset's pack holds code for. The list is empty for a preset that is not
 * from a pack. Since 1.0. */
HALATION_API halation_error* halation_preset_packed_targets(const halation_preset* preset,
                                                            halation_strings** out);

/* Lists every path that the preset depends on, sorted. The list includes paths that were tried but
 * not found, because creating such a file could change the preset. Since 1.0. */
HALATION_API halation_error* halation_preset_dependencies(const halation_preset* preset,
                                                          halation_strings** out);

/* Sets `*out` to whether opening the preset again could give a different result. It reads every
 * source file. Since 1.0. */
HALATION_API halation_error* halation_preset_has_changed(const halation_preset* preset, bool* out);

/* A decoded image. */
struct halation_image {
  uint32_t width;        /* In pixels. */
  uint32_t height;       /* In pixels. */
  const uint8_t* pixels; /* 8-bit RGBA, top row first and without padding. */
};

/* Decodes the preset's texture at `index`, which may be a PNG, JPEG, TGA or BMP file. Since 1.0. */
HALATION_API halation_error* halation_preset_decode_texture(const halation_preset* preset,
                                                            size_t index, halation_image** out);

/* Decodes a PNG, JPEG, TGA or BMP file that is in memory. Since 1.0. */
HALATION_API halation_error* halation_image_decode(const void* bytes, size_t size,
                                                   halation_image** out);

/* Frees an image and its pixels. Since 1.0. */
HALATION_API void halation_image_free(halation_image* image);

/* Sets a parameter's value in this preset, for later compiling and saving. To change a running
 * chain, call halation_chain_set_parameter. It fails for an unknown name, for a value that is not
 * finite, and for a change to a parameter that is baked into the preset's pack. Since 1.0. */
HALATION_API halation_error* halation_preset_set_parameter(halation_preset* preset,
                                                           const char* name, float value);

/* Makes a preset that runs the passes of `first` and then those of `second`, which serves both to
 * append and to prepend. For a name that both presets use, the texture comes from `first` and the
 * parameter value from `second`. Neither preset may come from a pack. Since 1.0. */
HALATION_API halation_error* halation_preset_combine(const halation_context* context,
                                                     const halation_preset* first,
                                                     const halation_preset* second,
                                                     halation_preset** out);

/* Saves a preset as a .slangp file. The write is atomic, and always goes to the machine's own disk,
 * even if the context has file callbacks. In an existing file, only the necessary lines change. An
 * edit that was made to the file since the preset was opened is kept; if the edit conflicts, the
 * error is "file-changed". A preset from a pack is saved in the simple form, which refers to the
 * pack's file. Since 1.0. */
HALATION_API halation_error* halation_preset_save(const halation_context* context,
                                                  const halation_preset* preset, const char* path,
                                                  halation_save_form form);

struct halation_text {
  const char* data; /* The characters, followed by a null character. */
  size_t size;      /* In bytes, without the null character. */
};

/* Returns through `out` the text that halation_preset_save would write to `path`. If `path` is
 * NULL, the text has full paths rather than relative ones, so it can be stored anywhere.
 * Since 1.1. */
HALATION_API halation_error* halation_preset_save_text(const halation_context* context,
                                                       const halation_preset* preset,
                                                       const char* path, halation_save_form form,
                                                       halation_text** out);

/* Frees a text and its characters. Since 1.1. */
HALATION_API void halation_text_free(halation_text* text);

/* ---- Compiling ------------------------------------------------------------------------------ */

/* A "target" is a shading language to compile for: "spirv", "glsl", "hlsl", "msl", "wgsl", "dxbc"
 * or "dxil". It may have a version, as in "glsl:330", "glsl:300es", "hlsl:50" or "msl:2.0". Only
 * Windows can compile to "dxbc" and "dxil". */

typedef struct halation_compile_options {
  size_t size;
  bool whole_source; /* Also compile code that `main` never calls, as RetroArch does. */
  /* Decode the textures while compiling, rather than when a chain is created. */
  bool decode_textures;
  bool bake; /* Turn the parameters' current values into constants, for faster frames. */
  const char* const* live_parameters; /* With `bake`, the parameters that stay adjustable. */
  size_t live_parameter_count;
  /* Reports progress, and is never called on two threads at once. Return false to cancel, which
   * gives the error "cancelled". */
  bool (*progress)(void* user, size_t done, size_t total);
  void* progress_user; /* Passed to `progress`. */
  /* Other acceptable versions of the target's language, best first. An alternative is used if the
   * cache or the preset's pack holds more of the preset's programs for that version, and
   * halation_compiled_target reports the choice. On OpenGL, get this list from
   * halation_gl_runnable_targets. Batches ignore it. */
  const char* const* alternative_targets;
  size_t alternative_target_count;
} halation_compile_options;

/* Compiles every pass of a preset for `target`, and blocks until that is done. Programs that are in
 * the cache are not compiled again. The result holds its own copy of the preset. Since 1.0. */
HALATION_API halation_error* halation_compile(const halation_context* context,
                                              const halation_preset* preset, const char* target,
                                              const halation_compile_options* options,
                                              halation_compiled** out);

/* Opens the preset at `path` and compiles it. This is a little faster than halation_preset_open
 * followed by halation_compile. Since 1.0. */
HALATION_API halation_error* halation_load(const halation_context* context, const char* path,
                                           const char* target, const halation_open_options* open,
                                           const halation_compile_options* compile,
                                           halation_compiled** out);

/* Frees a compiled preset. The chains that were created from it stay valid. Since 1.0. */
HALATION_API void halation_compiled_free(halation_compiled* compiled);

/* Starts halation_compile on a background thread, and returns at once. The arguments are copied, so
 * you may free or change them, but `progress_user` must outlive the job. Get the result with
 * halation_job_finish. Since 1.0. */
HALATION_API halation_error* halation_compile_start(const halation_context* context,
                                                    const halation_preset* preset,
                                                    const char* target,
                                                    const halation_compile_options* options,
                                                    halation_job** out);

/* Starts halation_load on a background thread, in the same way as halation_compile_start.
 * Since 1.0. */
HALATION_API halation_error* halation_load_start(const halation_context* context, const char* path,
                                                 const char* target,
                                                 const halation_open_options* open,
                                                 const halation_compile_options* compile,
                                                 halation_job** out);

/* Returns true once the job has ended, so that halation_job_finish would not block. Since 1.0. */
HALATION_API bool halation_job_is_done(const halation_job* job);

/* Returns the job's progress, from 0 to 1. Since 1.0. */
HALATION_API float halation_job_progress(const halation_job* job);

/* Asks the job to stop, and returns at once. The job first finishes the shaders that it is
 * compiling. If it stops early, halation_job_finish returns the error "cancelled". Since 1.0. */
HALATION_API void halation_job_cancel(const halation_job* job);

/* Waits for the job to end, and either sets `*out` to the compiled preset or returns the job's
 * error. You must still free the job. Since 1.0. */
HALATION_API halation_error* halation_job_finish(halation_job* job, halation_compiled** out);

/* Cancels the job, waits for it to stop, and frees it. Since 1.0. */
HALATION_API void halation_job_free(halation_job* job);

/* Returns the preset as it was compiled, with the warnings from compiling added. The preset belongs
 * to `compiled`: do not free it, and copy it if you want to change it. Since 1.0. */
HALATION_API const halation_preset* halation_compiled_preset(const halation_compiled* compiled);

/* Returns the target that the preset was compiled for, with its version, such as "glsl:450".
 * Since 1.0. */
HALATION_API const char* halation_compiled_target(const halation_compiled* compiled);

/* Returns the number of programs. There is one for each pass, followed by the copy program, which
 * plans use for history and for the final blit. Since 1.0. */
HALATION_API size_t halation_compiled_program_count(const halation_compiled* compiled);

/* Returns the code and bindings of the program at `index`, or NULL past the end. Since 1.0. */
HALATION_API const halation_program* halation_compiled_program(const halation_compiled* compiled,
                                                               size_t index);

/* Returns whether the parameter at the index `parameter` is baked into the code, and so cannot be
 * changed. Since 1.0. */
HALATION_API bool halation_compiled_is_baked(const halation_compiled* compiled, size_t parameter);

/* Describes a SPIR-V module's memory model, variables and memory accesses, as lines of text. The
 * bytes may be in either byte order. Since 1.0. */
HALATION_API halation_error* halation_spirv_describe(const void* bytes, size_t size,
                                                     halation_strings** out);

/* ---- Chains --------------------------------------------------------------------------------- */

/* A chain runs one compiled preset on one device. Use a chain rather than a player to decide for
 * yourself when presets are compiled and switched. The functions that create and draw chains are in
 * the section for each API. */

/* Frees a chain and its GPU objects. On Vulkan and Direct3D 12, the GPU must have finished the
 * chain's frames. On OpenGL, the chain's context must be current. Since 1.0. */
HALATION_API void halation_chain_free(halation_chain* chain);

/* Frees a chain without deleting any GPU object, and needs no current context. Use it in the same
 * cases as halation_player_abandon. Since 1.1. */
HALATION_API void halation_chain_abandon(halation_chain* chain);

/* Advances the creation of pipelines and textures by a small step, and sets `*ready` to whether all
 * of that work is done. Call it once a frame while another chain draws; otherwise the first draw
 * blocks to do the work. If `ready` is NULL, it blocks until the chain is ready and any baking in
 * progress has ended. After an error, free the chain. Since 1.0. */
HALATION_API halation_error* halation_chain_prepare(halation_chain* chain, bool* ready);

/* Moves the history, the feedback and the active pass count from `other` to `chain`, for example
 * when `chain` is a newly baked replacement. Both chains must run the same passes on the same
 * device, although only the counts of passes and textures are checked. Parameter values are not
 * moved, and `other` is left without history or feedback. On Vulkan and Direct3D 12, free either
 * chain only when the frames of both have finished. A custom host keeps its render targets, and
 * uses them for the plans of `chain`. Since 1.0. */
HALATION_API halation_error* halation_chain_continue_from(halation_chain* chain,
                                                          halation_chain* other);

/* Sets a parameter's value for the following frames. It fails for an unknown name or a value that
 * is not finite. Changing a parameter that the compile option `bake` fixed is the error
 * "baked-parameter". You may call it while another thread draws. Since 1.0. */
HALATION_API halation_error* halation_chain_set_parameter(const halation_chain* chain,
                                                          const char* name, float value);

/* Sets `*out` to a parameter's current value. You may call it while another thread draws.
 * Since 1.0. */
HALATION_API halation_error* halation_chain_parameter(const halation_chain* chain, const char* name,
                                                      float* out);

/* Tells a chain with `auto_bake` whether the user may be about to change parameters. While this is
 * set, drawing and preparing build the unbaked programs, and may wait for the driver. You may call
 * it while another thread draws. Since 1.1. */
HALATION_API halation_error* halation_chain_set_menu_open(const halation_chain* chain,
                                                          bool is_open);

/* Returns whether `auto_bake` had baked the last frame's values and sizes into every pass that can
 * be baked. Since 1.1. */
HALATION_API bool halation_chain_is_fully_baked(const halation_chain* chain);

/* Makes the chain run only its first `count` passes. A count above the preset's means all passes,
 * and with 0 the input is shown unshaded. You may call it while another thread draws. Since 1.0. */
HALATION_API halation_error* halation_chain_set_active_passes(const halation_chain* chain,
                                                              uint32_t count);

/* Returns the number of passes that the chain runs. You may call it while another thread draws.
 * Since 1.0. */
HALATION_API uint32_t halation_chain_active_passes(const halation_chain* chain);

/* Sets `*milliseconds` to a pass's GPU time in the last frame, which must have finished. It fails
 * unless the chain has `inspect_passes` and the driver has timers. Since 1.0. */
HALATION_API halation_error* halation_chain_pass_time(halation_chain* chain, uint32_t pass,
                                                      double* milliseconds);

/* ---- Batches -------------------------------------------------------------------------------- */

/* The outcome for one preset of a batch. It is valid only during the callback. */
typedef struct halation_report {
  const char* path;                              /* The preset's path. */
  const halation_diagnostic* const* diagnostics; /* The preset's errors and warnings. */
  size_t diagnostic_count;
  bool ok; /* The preset has no errors. */
} halation_report;

/* A value for a parameter. Frozen. */
typedef struct halation_parameter_value {
  const char* name; /* The parameter's name. */
  float value;      /* The value to set. */
} halation_parameter_value;

/* Describes many presets to process at once. */
typedef struct halation_batch {
  size_t size;
  const char* const* paths; /* Presets, and folders to search for presets. */
  size_t path_count;
  /* The targets to compile for. If there are none, halation_check uses each language's default
   * version, or the targets that a pack holds. */
  const char* const* targets;
  size_t target_count;
  const halation_open_options* open;       /* The options for opening each preset, or NULL. */
  const halation_compile_options* compile; /* May be NULL. Its progress callback counts presets. */
  bool skip_broken; /* When packing or pruning, skip broken presets rather than fail. */
  /* Called once for each preset, in order, on the calling thread. */
  void (*report)(void* user, const halation_report* report);
  void* report_user; /* Passed to `report`. */
  /* Values to set in each preset that has the parameter. A name that no preset has is an error. */
  const halation_parameter_value* values;
  size_t value_count;
  /* If not NULL, halation_precompile stores here the number of presets that load but are not fully
   * in the cache folder, because entries were evicted, could not be written, or are only in a
   * system cache. The other functions store 0. */
  size_t* not_cached;
  /* When precompiling or pruning, leave out the baked programs that a player begins with. Set this
   * if your players have `no_baking`, or your chains lack `auto_bake`. Since 1.2. */
  bool no_baking;
} halation_batch;

/* Checks each preset of a batch: it compiles whole sources, decodes textures, and adds warnings for
 * authors. Every entry of a pack is checked, unless the options name one. A broken preset does not
 * make this call fail; the preset is reported, and counted in `*failed`. `failed` may be NULL.
 * Since 1.0. */
HALATION_API halation_error* halation_check(const halation_context* context,
                                            const halation_batch* batch, size_t* failed);

/* Compiles each preset of a batch into the cache, so that later loads need no compiling. Broken
 * presets are reported and counted as in halation_check. Since 1.0. */
HALATION_API halation_error* halation_precompile(const halation_context* context,
                                                 const halation_batch* batch, size_t* failed);

/* Writes the presets of a batch, with their code and textures, into one pack file at `path`. If a
 * preset is broken, it still reports the other presets, and then fails with "broken-presets". With
 * `skip_broken`, it instead leaves broken presets out and counts them in `*failed`, unless all are
 * broken. `failed` may be NULL. Since 1.0. */
HALATION_API halation_error* halation_pack_write(const halation_context* context,
                                                 const halation_batch* batch, const char* path,
                                                 size_t* failed);

/* Like halation_pack_write, but returns the pack's bytes through `out`. Since 1.2. */
HALATION_API halation_error* halation_pack_to_memory(const halation_context* context,
                                                     const halation_batch* batch,
                                                     halation_text** out, size_t* failed);

/* ---- The cache ------------------------------------------------------------------------------ */

/* Set `size`, and the library fills in the other fields. */
typedef struct halation_cache_usage {
  size_t size;
  const char* folder;      /* The writable cache's folder. It lives as long as the context. */
  uint64_t entries;        /* The number of entries in that folder. */
  uint64_t bytes;          /* The total size of those entries. */
  uint64_t capacity;       /* The folder's size limit in bytes. */
  uint64_t damaged;        /* The damaged entries that halation_cache_verify removed. */
  uint64_t pruned;         /* The entries that halation_cache_prune removed. */
  uint64_t system_entries; /* The number of entries in all the read-only system caches. */
  uint64_t system_bytes;   /* The total size of the system caches' entries. */
  uint64_t system_damaged; /* The damaged entries in the system caches, which are not removed. */
} halation_cache_usage;

/* Counts the entries and bytes in the cache folder and the system caches, and fills `out`.
 * Since 1.0. */
HALATION_API halation_error* halation_cache_stats(const halation_context* context,
                                                  halation_cache_usage* out);

/* Like halation_cache_stats, but also reads every entry, and removes the damaged entries from the
 * cache folder. Since 1.0. */
HALATION_API halation_error* halation_cache_verify(const halation_context* context,
                                                   halation_cache_usage* out);

/* Removes every entry from the cache folder except those that halation_precompile would write for
 * the same batch, and fills `out` with what remains. It compiles nothing. If a preset does not
 * open, it fails and removes nothing, unless `skip_broken` is set. Since 1.1. */
HALATION_API halation_error* halation_cache_prune(const halation_context* context,
                                                  const halation_batch* batch,
                                                  halation_cache_usage* out);

/* Removes Halation's own files from the cache folder, and leaves any other files. Since 1.0. */
HALATION_API halation_error* halation_cache_clear(const halation_context* context);

/* Set `size`, and the library fills in the other fields. */
typedef struct halation_statistics {
  size_t size;
  uint64_t cache_hits;       /* The manifests and programs that were found in the cache. */
  uint64_t cache_misses;     /* The manifests and programs that were not found. */
  uint64_t cache_damaged;    /* Entries that failed their checksum, and were treated as misses. */
  uint64_t shaders_compiled; /* Shaders that were built, each counted once for all its targets. */
  uint64_t shaders_parsed;   /* Built shaders that needed glslang and their source files. */
} halation_statistics;

/* Fills `out` with counts of what the context has done since it was created. Since 1.0. */
HALATION_API halation_error* halation_context_statistics(const halation_context* context,
                                                         halation_statistics* out);

/* ---- Versions ------------------------------------------------------------------------------- */

/* Returns the library's version, such as "1.0.0". The string is static. Since 1.0. */
HALATION_API const char* halation_version(void);

/* Returns whether this build can compile shaders. A build without the compiler loads only packs.
 * Since 1.0. */
HALATION_API bool halation_has_compiler(void);

/* Returns the recipe number, a version that is part of the cache keys. Builds with the same number
 * can share a cache, whatever their processor and compiler. Since 1.1. */
HALATION_API uint32_t halation_cache_recipe(void);

#ifdef __cplusplus
}
#endif

#endif
