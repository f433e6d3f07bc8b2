/* Halation: loads, compiles and runs RetroArch .slangp shader presets. C99. MIT licence.
 *
 *   halation_context* context;
 *   halation_compiled* compiled;
 *   halation_error* error = halation_context_create(NULL, &context);
 *   if (!error) error = halation_load(context, "crt.slangp", "glsl:330", NULL, NULL, &compiled);
 *   if (error) fputs(halation_error_diagnostic(error)->text, stderr);
 *   halation_error_free(error);
 *
 * These rules hold for every function, unless its own comment says otherwise.
 *
 * Errors. A function that can fail returns NULL on success, or an error that you must free. After
 *   an error it has changed nothing, and any handle that it would have given is set to NULL. A null
 *   or out-of-range argument is the error "bad-argument"; a function that only looks something up
 *   returns NULL or 0 instead.
 * Ownership. You own a handle that comes through a `T** out`, and free it with halation_T_free,
 *   which also accepts NULL. Handles may be freed in any order. A returned `const` pointer belongs
 *   to the handle that it came from, and lives as long as that handle. The library keeps no pointer
 *   to what you pass in, except Vulkan handles, callbacks and their `user` pointers. A context's
 *   callbacks must outlive the context and everything made with it, a job's must outlive the job,
 *   and a player keeps its device's. Any other callback is used only during the call.
 * Threads. You may call from any thread. A handle passed as `const` may be in use on other threads
 *   at the same time; any other handle must not be. Callbacks may run on any thread, and must not
 *   call back into the library.
 * Structs that you fill start with `size`: write `halation_frame frame = {.size = sizeof frame};`.
 *   Zero is every field's default, and a NULL options pointer means all defaults.
 * Structs that the library returns may grow at the end in later releases, so never copy or index
 *   them, except those marked "frozen". Enumerations may gain values.
 * Text is UTF-8, paths on Windows included.
 * Versions. A function's comment ends with the version of Halation that first had the function.
 */
#ifndef HALATION_H
#define HALATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header. halation_version gives that of the library, which may be newer. */
#define HALATION_VERSION_MAJOR 1
#define HALATION_VERSION_MINOR 2
#define HALATION_VERSION_PATCH 0

/* A host may define this itself: as nothing, say, to hide a static Halation inside its own shared
 * library. Windows needs no mark on an imported function, so one header serves both libraries. */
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

/* Returns the library's version, such as "1.0.0". The string is static. Since 1.0. */
HALATION_API const char* halation_version(void);

/* Returns whether this build can compile shaders. A build that cannot loads only packs.
 * Since 1.0. */
HALATION_API bool halation_has_compiler(void);

/* Returns the cache recipe: a version number that is part of the cache keys. Builds with the same
 * number can share a cache, whatever their processor and compiler. Since 1.1. */
HALATION_API uint32_t halation_cache_recipe(void);

/* ---- Diagnostics ---------------------------------------------------------------------------- */

typedef uint32_t halation_severity;
enum { HALATION_WARNING = 0, HALATION_ERROR = 1 };

/* Frozen. */
typedef struct halation_location {
  const char* file; /* "" if no file is concerned. */
  int32_t line;     /* Counts from 1; 0 means the whole file. */
} halation_location;

typedef struct halation_diagnostic {
  halation_severity severity;
  int32_t pass;     /* -1 where no single pass is concerned. */
  const char* code; /* Stable, such as "file-not-found". Messages may be reworded. */
  const char* message;
  halation_location location;
  const char* source_line;
  const halation_location* chain; /* The includes or references that led here, nearest first. */
  size_t chain_length;
  const char* text; /* All of the above, formatted for printing. */
  /* The disk, the memory, the GPU or Halation is at fault, and not the input. */
  bool is_system_fault;
} halation_diagnostic;

/* Returns the details of an error. They live until you free the error. Since 1.0. */
HALATION_API const halation_diagnostic* halation_error_diagnostic(const halation_error* error);

/* Frees an error and its diagnostic. Since 1.0. */
HALATION_API void halation_error_free(halation_error* error);

/* Returns the number of strings in a list. Since 1.0. */
HALATION_API size_t halation_strings_count(const halation_strings* strings);

/* Returns the string at `index`, or NULL past the end. It lives as long as the list. Since 1.0. */
HALATION_API const char* halation_strings_at(const halation_strings* strings, size_t index);

/* Frees a list and its strings. Since 1.0. */
HALATION_API void halation_strings_free(halation_strings* strings);

/* ---- Contexts ------------------------------------------------------------------------------- */

typedef uint32_t halation_file_kind;
enum {
  HALATION_FILE_MISSING = 0,
  HALATION_FILE_REGULAR = 1,
  HALATION_FILE_FOLDER = 2,
  HALATION_FILE_UNREACHABLE = 3 /* The status is unknown, which gives an "io-error". */
};

/* The `status` callback receives this zeroed, and fills it in. */
typedef struct halation_file_status {
  halation_file_kind kind;
  uint64_t size;
  int64_t modified; /* Any number that changes with the file; 0 if there is none. */
} halation_file_status;

/* These callbacks serve presets, shaders and textures from an archive or an app's assets. `status`
 * and `read` are required. Paths have `/` between components. Several calls may run at once. */
typedef struct halation_file_system {
  size_t size;
  void* user;
  void (*status)(void* user, const char* path, halation_file_status* status);
  /* Fills `buffer` with the `size` bytes that `status` reported. Return false to report an
   * "io-error". */
  bool (*read)(void* user, const char* path, void* buffer, size_t size);
  /* Calls `add` with each name in a folder. This is optional, and is used to search folders and to
   * match paths in any letter case. Return false to report an "io-error". */
  bool (*list)(void* user, const char* folder, void (*add)(void* names, const char* name),
               void* names);
} halation_file_system;

typedef struct halation_context_options {
  size_t size;
  uint32_t jobs; /* The number of worker threads, at most 1024; 0 for one per core. */
  bool no_cache;
  const char* cache_folder; /* NULL for the platform's usual one. Android has none. */
  uint64_t cache_capacity;  /* In bytes; 0 for 1 GiB. */
  /* These read-only caches are searched after `cache_folder`. NULL means the platform's usual
   * ones. */
  const char* const* system_cache_folders;
  size_t system_cache_folder_count;
  const char* root;              /* The folder that ":/" means in a preset. */
  const char* home;              /* The folder that "~/" means; NULL for the user's. */
  const char* const* confine_to; /* If any folders are given, no others are read. */
  size_t confine_to_count;
  const halation_file_system* files; /* NULL to read the machine's own files. */
  /* Is called once for each warning, never on two threads at once. `warning` is valid only during
   * the call. */
  void (*log)(void* user, const halation_diagnostic* warning);
  void* log_user;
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

/* Set `size`, and the library fills in the rest. */
typedef struct halation_statistics {
  size_t size;
  uint64_t cache_hits;
  uint64_t cache_misses;
  uint64_t cache_damaged;    /* Entries that failed their checksum, and were treated as misses. */
  uint64_t shaders_compiled; /* Shaders that were built, each counted once for all its targets. */
  uint64_t shaders_parsed;   /* Those among them that needed glslang and their source files. */
} halation_statistics;

/* Fills `out` with counts of what the context has done since it was created. Since 1.0. */
HALATION_API halation_error* halation_context_statistics(const halation_context* context,
                                                         halation_statistics* out);

/* Set `size`, and the library fills in the rest. */
typedef struct halation_cache_usage {
  size_t size;
  const char* folder; /* Lives as long as the context. */
  uint64_t entries;
  uint64_t bytes;
  uint64_t capacity;
  uint64_t damaged; /* The entries that a verification found damaged, and removed. */
  uint64_t pruned;  /* The entries that pruning removed. */
  /* These are sums over the read-only system caches, whose damaged entries are not removed. */
  uint64_t system_entries;
  uint64_t system_bytes;
  uint64_t system_damaged;
} halation_cache_usage;

/* Counts the entries and bytes in the cache folder and the system caches, and fills `out`.
 * Since 1.0. */
HALATION_API halation_error* halation_cache_stats(const halation_context* context,
                                                  halation_cache_usage* out);

/* Like halation_cache_stats, but also reads every entry, and removes the damaged ones from the
 * cache folder. Since 1.0. */
HALATION_API halation_error* halation_cache_verify(const halation_context* context,
                                                   halation_cache_usage* out);

/* Removes Halation's own files from the cache folder, and no others. Since 1.0. */
HALATION_API halation_error* halation_cache_clear(const halation_context* context);

/* ---- Presets -------------------------------------------------------------------------------- */

/* Frozen. */
typedef struct halation_wildcard {
  const char* name; /* Such as "CORE", for $CORE$. */
  const char* value;
} halation_wildcard;

typedef struct halation_open_options {
  size_t size;
  const halation_wildcard* wildcards;
  size_t wildcard_count;
  const char* entry; /* Names a preset in a pack. May be NULL if the pack holds only one. */
} halation_open_options;

/* Reads a preset, a single shader or a pack from `path`. It compiles nothing. Since 1.0. */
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

/* Frees a preset. Do not pass the one that halation_compiled_preset returns. Since 1.0. */
HALATION_API void halation_preset_free(halation_preset* preset);

/* Lists the names of the presets in the pack at `path`. Since 1.0. */
HALATION_API halation_error* halation_pack_entries(const halation_context* context,
                                                   const char* path, halation_strings** out);

/* Lists the names of the presets in a pack that is in memory. Since 1.0. */
HALATION_API halation_error* halation_pack_entries_of(const void* bytes, size_t size,
                                                      halation_strings** out);

typedef uint32_t halation_filter;
enum { HALATION_FILTER_UNSPECIFIED = 0, HALATION_FILTER_NEAREST = 1, HALATION_FILTER_LINEAR = 2 };

typedef uint32_t halation_wrap;
enum {
  HALATION_WRAP_CLAMP_TO_BORDER = 0, /* The border is transparent black. */
  HALATION_WRAP_CLAMP_TO_EDGE = 1,
  HALATION_WRAP_REPEAT = 2,
  HALATION_WRAP_MIRRORED_REPEAT = 3
};

typedef uint32_t halation_scale_type;
enum {
  HALATION_SCALE_SOURCE = 0,
  HALATION_SCALE_VIEWPORT = 1,
  HALATION_SCALE_ABSOLUTE = 2,
  HALATION_SCALE_ORIGINAL = 3
};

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

/* Frozen. */
typedef struct halation_scale {
  halation_scale_type type;
  float value; /* A factor, or pixels if the type is absolute. */
} halation_scale;

typedef struct halation_pass {
  const char* path;
  const char* name; /* The alias, or else the shader's `#pragma name`. */
  const char* alias;
  halation_format format; /* The shader's `#pragma format`. */
  halation_filter filter;
  halation_wrap wrap;
  uint32_t frame_count_mod;
  halation_scale scale_x;
  halation_scale scale_y;
  bool scaled; /* If false, the scales and the three framebuffer flags are ignored. */
  bool srgb_framebuffer;
  bool float_framebuffer;
  bool rgb10_framebuffer;
  bool mipmap_input;
} halation_pass;

typedef struct halation_texture {
  const char* name;
  const char* path;
  halation_wrap wrap;
  bool linear;
  bool mipmap;
} halation_texture;

typedef struct halation_parameter {
  const char* name;
  const char* label;
  float value; /* The value that the preset sets, even outside the range; otherwise `initial`. */
  float initial;
  float minimum;
  float maximum;
  float step;
} halation_parameter;

/* Returns the path that a preset was opened from, or "" if it has none. Since 1.1. */
HALATION_API const char* halation_preset_path(const halation_preset* preset);

/* Returns the number of passes in a preset. Since 1.0. */
HALATION_API size_t halation_preset_pass_count(const halation_preset* preset);

/* Returns the pass at `index`, or NULL past the end. Passes are in the order that they run.
 * Since 1.0. */
HALATION_API const halation_pass* halation_preset_pass(const halation_preset* preset, size_t index);

/* Returns the number of lookup textures in a preset. Since 1.0. */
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

/* Returns the number of warnings that loading a preset gave. Since 1.0. */
HALATION_API size_t halation_preset_warning_count(const halation_preset* preset);

/* Returns the warning at `index`, or NULL past the end. Since 1.0. */
HALATION_API const halation_diagnostic* halation_preset_warning(const halation_preset* preset,
                                                                size_t index);

/* Returns the colour space that the last pass writes when the output is HDR. SDR means that the
 * preset does not support HDR. Since 1.0. */
HALATION_API halation_color_space halation_preset_color_space(const halation_preset* preset);

/* Lists the targets that a preset from a pack can be compiled for. For any other preset, the list
 * is empty. Since 1.0. */
HALATION_API halation_error* halation_preset_packed_targets(const halation_preset* preset,
                                                            halation_strings** out);

/* Lists every path that the preset depends on, sorted. That includes paths that were tried and not
 * found, since creating one could change the preset. Since 1.0. */
HALATION_API halation_error* halation_preset_dependencies(const halation_preset* preset,
                                                          halation_strings** out);

/* Sets `*out` to whether opening the preset again could give a different result. It reads every
 * source file. Since 1.0. */
HALATION_API halation_error* halation_preset_has_changed(const halation_preset* preset, bool* out);

/* The pixels are 8-bit RGBA, top row first, without padding. */
typedef struct halation_image {
  uint32_t width;
  uint32_t height;
  const uint8_t* pixels;
} halation_image;

/* Decodes the preset's texture at `index`, which may be a PNG, JPEG, TGA or BMP file. Since 1.0. */
HALATION_API halation_error* halation_preset_decode_texture(const halation_preset* preset,
                                                            size_t index, halation_image** out);

/* Decodes a PNG, JPEG, TGA or BMP file that is in memory. Since 1.0. */
HALATION_API halation_error* halation_image_decode(const void* bytes, size_t size,
                                                   halation_image** out);

/* Frees an image and its pixels. Since 1.0. */
HALATION_API void halation_image_free(halation_image* image);

/* Sets a parameter's value in this preset. Later compiles and saves use it; to change a running
 * chain, call halation_chain_set_parameter. It fails for an unknown name, for a value that is not
 * finite, and for a change to a parameter that is baked into the preset's pack. Since 1.0. */
HALATION_API halation_error* halation_preset_set_parameter(halation_preset* preset,
                                                           const char* name, float value);

/* Makes a preset that runs the passes of `first` and then those of `second`, so it serves both to
 * append and to prepend. Where they share a name, the texture of `first` and the parameter value of
 * `second` win. Neither preset may come from a pack. Since 1.0. */
HALATION_API halation_error* halation_preset_combine(const halation_context* context,
                                                     const halation_preset* first,
                                                     const halation_preset* second,
                                                     halation_preset** out);

typedef uint32_t halation_save_form;
enum {
  /* A #reference and the differences; or the full form if that cannot express them. */
  HALATION_SAVE_SIMPLE = 0,
  HALATION_SAVE_FULL = 1
};

/* Saves a preset as a .slangp file. The write is atomic, and always goes to the machine's own disk,
 * even if the context has file callbacks. In an existing file, only the lines that must change do.
 * An edit made since the preset was opened stays, or else the error is "file-changed". A preset
 * from a pack cannot be saved. Since 1.0. */
HALATION_API halation_error* halation_preset_save(const halation_context* context,
                                                  const halation_preset* preset, const char* path,
                                                  halation_save_form form);

/* The text ends in a null character, which `size` does not count. */
typedef struct halation_text {
  const char* data;
  size_t size;
} halation_text;

/* Gives the text that halation_preset_save would write to `path`. If `path` is NULL, the paths in
 * the text are left whole, so that it can be stored anywhere. Since 1.1. */
HALATION_API halation_error* halation_preset_save_text(const halation_context* context,
                                                       const halation_preset* preset,
                                                       const char* path, halation_save_form form,
                                                       halation_text** out);

/* Frees a text and its characters. Since 1.1. */
HALATION_API void halation_text_free(halation_text* text);

/* What a list of presets shows of one. */
typedef struct halation_preset_summary {
  const char* path;
  const char* name; /* Its path below the folder, without the extension. */
  /* If this is not NULL, the preset does not open, and the fields below are 0. */
  const halation_diagnostic* error;
  uint32_t pass_count;
  halation_color_space color_space; /* See halation_preset_color_space. */
  bool uses_subframes;              /* A shader's text reads CurrentSubFrame. */
} halation_preset_summary;

/* Lists the presets below a folder, sorted by path. It reads their files and compiles nothing.
 * Since 1.1. */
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

/* ---- Compiling ------------------------------------------------------------------------------ */

/* A target is "spirv", "glsl", "hlsl", "msl", "dxbc" or "dxil", with an optional version:
 * "glsl:330", "glsl:300es", "hlsl:50", "msl:2.0". Only Windows can compile to the last two. */

typedef struct halation_compile_options {
  size_t size;
  bool whole_source; /* Also compile what main cannot reach, as RetroArch does. */
  /* Decode the textures while compiling, so that creating a chain need not. */
  bool decode_textures;
  bool bake; /* Turn the parameters' current values into constants, for faster frames. */
  const char* const* live_parameters; /* The parameters that baking leaves adjustable. */
  size_t live_parameter_count;
  /* Reports progress, never on two threads at once. Return false to cancel, which gives the error
   * "cancelled". */
  bool (*progress)(void* user, size_t done, size_t total);
  void* progress_user;
  /* Lists other acceptable versions of the target's language, best first. One of them is used if
   * the cache, or the preset's pack, holds more of the preset for it; halation_compiled_target says
   * which. On OpenGL, fill these from halation_gl_runnable_targets. Batches ignore them. */
  const char* const* alternative_targets;
  size_t alternative_target_count;
} halation_compile_options;

/* Compiles every pass of a preset for `target`, and blocks until that is done. Only what the cache
 * lacks is built. The result holds its own copy of the preset. Since 1.0. */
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

/* Waits for the job to end, and gives its compiled preset or returns its error. You must still free
 * the job. Since 1.0. */
HALATION_API halation_error* halation_job_finish(halation_job* job, halation_compiled** out);

/* Cancels the job, waits for it to stop, and frees it. Since 1.0. */
HALATION_API void halation_job_free(halation_job* job);

typedef uint32_t halation_uniform_type;
enum {
  HALATION_UNIFORM_FLOAT = 0,
  HALATION_UNIFORM_INT = 1,
  HALATION_UNIFORM_UINT = 2,
  HALATION_UNIFORM_VEC3 = 3,
  HALATION_UNIFORM_VEC4 = 4,
  HALATION_UNIFORM_MAT4 = 5
};

typedef uint32_t halation_sample_type;
enum { HALATION_SAMPLE_FLOAT = 0, HALATION_SAMPLE_INT = 1, HALATION_SAMPLE_UINT = 2 };

typedef uint32_t halation_source_kind;
enum { HALATION_SOURCE_BUILTIN = 0, HALATION_SOURCE_PARAMETER = 1, HALATION_SOURCE_SIZE_OF = 2 };

/* Frozen. */
typedef struct halation_uniform_member {
  const char* name; /* As the shader's author wrote it. */
  /* This names the built-in, the parameter, or the texture whose size the member holds. */
  const char* source;
  halation_source_kind source_kind;
  halation_uniform_type type;
  uint32_t offset;
} halation_uniform_member;

/* Describes a block of uniforms. It holds only the members that the program uses, and is the same
 * in both stages. */
typedef struct halation_buffer_binding {
  const char* code_name; /* The block's name in the target's code. */
  uint32_t slot;         /* Binding in set 0, binding point, `b` register or buffer index. */
  uint32_t size;
  const halation_uniform_member* members;
  size_t member_count;
  bool is_push_constants; /* True only for SPIR-V; other targets use a buffer. */
} halation_buffer_binding;

/* Frozen. */
typedef struct halation_texture_binding {
  const char* name;      /* As the shader's author wrote it. */
  const char* code_name; /* The name in the target's code. */
  const char* source;    /* The built-in name of what it reads: "Source", "PassOutput2", "User0". */
  uint32_t slot;         /* Binding in set 0, texture unit, `t` register or texture index. */
  uint32_t sampler_slot; /* `s` register or sampler index; elsewhere equal to `slot`. */
  halation_sample_type sample_type;
} halation_texture_binding;

/* Frozen. Location 0 is the position, 1 the texture coordinate. HLSL's semantic is TEXCOORDn. */
typedef struct halation_vertex_input {
  const char* code_name;
  uint32_t location;
} halation_vertex_input;

typedef struct halation_stage {
  const void* code; /* SPIR-V words, or null-terminated text. */
  size_t code_size; /* In bytes. */
  const char* entry_point;
  const halation_buffer_binding* uniforms;       /* NULL if the stage reads none. */
  const halation_buffer_binding* push_constants; /* NULL if the stage reads none. */
  const halation_texture_binding* textures;
  size_t texture_count;
  const halation_vertex_input* inputs;
  size_t input_count;
} halation_stage;

typedef struct halation_program {
  const halation_stage* vertex;
  const halation_stage* fragment;
} halation_program;

/* Returns the preset as it was compiled, plus the warnings from compiling. It belongs to
 * `compiled`: do not free it, and copy it if you want to change it. Since 1.0. */
HALATION_API const halation_preset* halation_compiled_preset(const halation_compiled* compiled);

/* Returns the target that was compiled for, with its version, such as "glsl:450". Since 1.0. */
HALATION_API const char* halation_compiled_target(const halation_compiled* compiled);

/* Returns the number of programs. There is one for each pass, and then the copy program, which
 * plans use for history and for the final blit. Since 1.0. */
HALATION_API size_t halation_compiled_program_count(const halation_compiled* compiled);

/* Returns the code and bindings of the program at `index`, or NULL past the end. Since 1.0. */
HALATION_API const halation_program* halation_compiled_program(const halation_compiled* compiled,
                                                               size_t index);

/* Returns whether the parameter at that index is baked into the code, and so cannot be changed.
 * Since 1.0. */
HALATION_API bool halation_compiled_is_baked(const halation_compiled* compiled, size_t parameter);

/* Describes a SPIR-V module's memory model, variables and memory accesses, as lines of text. The
 * bytes may be in either byte order. Since 1.0. */
HALATION_API halation_error* halation_spirv_describe(const void* bytes, size_t size,
                                                     halation_strings** out);

/* ---- Menus ---------------------------------------------------------------------------------- */

typedef uint32_t halation_parameter_kind;
enum {
  HALATION_PARAMETER_HEADING = 0, /* It is only text, and has nothing to set. */
  HALATION_PARAMETER_SWITCH = 1,  /* It is 0 or 1. */
  HALATION_PARAMETER_INTEGER = 2,
  HALATION_PARAMETER_NUMBER = 3
};

/* A parameter, as a settings menu shows it. */
typedef struct halation_menu_entry {
  const char* name;
  /* The author's label without its padding and ornaments. It is "" for a mere gap or rule. */
  const char* label;
  /* The name of the heading that it comes under, or NULL. A heading that has one is a note in that
   * group, and any other heading starts a group. */
  const char* group;
  halation_parameter_kind kind;
  float value;
  /* This is the shader's default. In a player's menu it is the value that a reset gives. */
  float reset_value;
  float minimum;
  float maximum;
  float step;
  bool is_used;    /* A pass reads it. None reads a parameter that is baked by hand. */
  bool is_changed; /* `value` is not `reset_value`. */
} halation_menu_entry;

/* Makes a menu with an entry for each of a compiled preset's parameters, in their order.
 * Since 1.1. */
HALATION_API halation_error* halation_compiled_menu(const halation_compiled* compiled,
                                                    halation_menu** out);

/* Returns the number of entries in a menu. Since 1.1. */
HALATION_API size_t halation_menu_count(const halation_menu* menu);

/* Returns the entry at `index`, or NULL past the end. Since 1.1. */
HALATION_API const halation_menu_entry* halation_menu_at(const halation_menu* menu, size_t index);

/* Frees a menu and its entries. Since 1.1. */
HALATION_API void halation_menu_free(halation_menu* menu);

/* ---- Many presets at once ------------------------------------------------------------------- */

/* Holds the outcome for one preset of a batch. It is valid only during the callback. */
typedef struct halation_report {
  const char* path;
  const halation_diagnostic* const* diagnostics;
  size_t diagnostic_count;
  bool ok;
} halation_report;

/* A value for a parameter. Frozen. */
typedef struct halation_parameter_value {
  const char* name;
  float value;
} halation_parameter_value;

typedef struct halation_batch {
  size_t size;
  const char* const* paths; /* Presets, and folders to search for them. */
  size_t path_count;
  /* If there are none, halation_check uses each language's default version, or a pack's own. */
  const char* const* targets;
  size_t target_count;
  const halation_open_options* open;
  const halation_compile_options* compile; /* Its progress callback counts presets. */
  bool skip_broken; /* When packing or pruning, skip broken presets rather than fail. */
  /* Is called once for each preset, in order, on the calling thread. */
  void (*report)(void* user, const halation_report* report);
  void* report_user;
  /* These values are set in each preset that has the parameter. A name that no preset has is an
   * error. */
  const halation_parameter_value* values;
  size_t value_count;
  /* If this is not NULL, halation_precompile stores here the number of presets that load but are
   * not fully in the cache folder. Their entries were evicted, could not be written, or are only in
   * a system cache. halation_check and halation_pack_write store 0. */
  size_t* not_cached;
} halation_batch;

/* Checks each preset of a batch: it compiles whole sources, decodes textures, and adds warnings for
 * authors. Every entry of a pack is checked, unless one is named. A broken preset is not an error:
 * it is reported, and counted in `*failed`. `failed` may be NULL. Since 1.0. */
HALATION_API halation_error* halation_check(const halation_context* context,
                                            const halation_batch* batch, size_t* failed);

/* Compiles each preset of a batch into the cache, so that it later loads without compiling. Broken
 * presets are counted as halation_check counts them. Since 1.0. */
HALATION_API halation_error* halation_precompile(const halation_context* context,
                                                 const halation_batch* batch, size_t* failed);

/* Writes the presets of a batch, their code and their textures into one pack file at `path`. If a
 * preset is broken, it tries the rest and then fails with the error "broken-presets". With
 * `skip_broken`, it instead leaves such presets out, unless all are broken, and counts them in
 * `*failed`. `failed` may be NULL. Since 1.0. */
HALATION_API halation_error* halation_pack_write(const halation_context* context,
                                                 const halation_batch* batch, const char* path,
                                                 size_t* failed);

/* Removes from the cache folder everything except what halation_precompile would put there for the
 * same batch, and fills `out` with what is left. It compiles nothing. If a preset does not open, it
 * fails and removes nothing, unless `skip_broken` is set. Since 1.1. */
HALATION_API halation_error* halation_cache_prune(const halation_context* context,
                                                  const halation_batch* batch,
                                                  halation_cache_usage* out);

/* ---- Chains --------------------------------------------------------------------------------- */

/* Says what a chain writes to the output's alpha channel. Many shaders leave any value there. */
typedef uint32_t halation_alpha;
enum {
  HALATION_ALPHA_OPAQUE = 0,         /* Every pixel that is drawn or cleared gets an alpha of 1. */
  HALATION_ALPHA_SHADER = 1,         /* The last pass's alpha. Cleared pixels are transparent. */
  HALATION_ALPHA_SHADER_ON_BLACK = 2 /* The last pass's alpha. Cleared pixels are opaque. */
};

typedef struct halation_chain_options {
  size_t size;
  bool smooth;         /* Filter linearly in passes that name no filter, and in the final blit. */
  bool no_mipmaps;     /* Ignore mipmap_input. */
  bool inspect_passes; /* Keep every pass's output and measure its GPU time. This costs memory. */
  /* Limits the bytes that the chain's own images may take on the device. 0 means 3 GiB. A frame
   * that needs more fails with the error "limit". */
  uint64_t memory_budget;
  /* Leave out the passes that nobody reads, that only copy, or that would draw what they drew
   * before, and the textures that only such passes sample. The picture stays the same. */
  bool skip_passes;
  /* Compile the current values and sizes into the programs, and do so again when they have changed.
   * Parameters can still be set at any time. This implies `skip_passes`. The chain goes on using
   * the context's callbacks, even if you free the context. */
  bool auto_bake;
  /* With `auto_bake`, a frame goes on with a parameter's old value until the programs for its new
   * one are built, rather than wait for them. */
  bool never_wait;
  uint8_t reserved1[5]; /* Earlier programs leave these bytes unset. */
  halation_alpha output_alpha;
  /* Write the last pass's colours as they are, even if the frame has another colour space. */
  bool no_color_conversion;
} halation_chain_options;

/* Frozen. Coordinates are in pixels, from the first column and row of an image's memory. */
typedef struct halation_rect {
  int32_t x;
  int32_t y;
  uint32_t width;
  uint32_t height;
} halation_rect;

/* Describes one frame. Only the input and output sizes are required. If a width or height is 0, or
 * the viewport is empty, nothing is drawn, and that is not an error. */
typedef struct halation_frame {
  size_t size;
  uint32_t input_width; /* The size of the whole input image, even if `input_crop` takes a part. */
  uint32_t input_height;
  uint32_t output_width;
  uint32_t output_height;
  const halation_rect* viewport; /* NULL for the whole output. Other pixels are left alone. */
  uint64_t frame_count;
  /* History and other copies of the input have this format. 0 means 8-bit RGBA, which suits BGRA.
   */
  halation_format input_format;
  uint32_t rotation; /* Quarter turns, counter-clockwise. */
  bool flip;         /* Put the picture's top in the last row, as a GL window wants. */
  bool rewinding;
  bool clear_history; /* Discard the history and feedback of earlier frames. */

  uint32_t total_subframes;  /* 0 for 1. */
  uint32_t current_subframe; /* 0 for 1. */
  uint32_t swap_count;       /* How many times you have presented, counting subframes. */
  uint32_t frame_time_delta; /* In microseconds; 0 for a sixtieth of a second. */
  float original_fps;        /* 0 for 60. */
  float original_aspect;     /* 0 for the input's width over its height. */
  float gyroscope[3];
  float accelerometer[3];
  float accelerometer_rest[3];

  /* These give the output's colour space, and settings that HDR shaders read under these names. A
   * picture in another colour space is converted, with SDR's white at `brightness_nits`. */
  halation_color_space color_space;
  float brightness_nits; /* 0 for 200. */
  float peak_nits;       /* 0 for 1000. */
  float min_nits;
  uint32_t subpixel_layout;
  uint32_t expand_gamut;
  uint32_t tonemap_operator;
  bool scanlines;
  bool inverse_tonemap;
  bool hdr10;
  bool source_hdr;
  bool passthrough;

  /* If not NULL, this column-major 4x4 matrix maps the unit square to clip space, in place of the
   * rotation and the flip. */
  const float* mvp;
  /* If not NULL, no pass runs, and the output is filled with what the pass at this index drew last.
   * It needs `inspect_passes`. */
  const uint32_t* show_pass;

  /* Clears the pixels outside the viewport to black, so a Vulkan output may start in any layout. A
   * plan's last draw then has the whole output as its scissor. If there is nothing to draw, the
   * plan is one step that clears the output. */
  bool clear_output;
  /* Says that the output is an sRGB image, which encodes what is drawn to it. Only a window of
   * desktop OpenGL needs this. */
  bool srgb_output;
  uint8_t reserved1[6]; /* Earlier programs leave these bytes unset. */

  /* Says that the input holds the same picture as in the last frame, as it does in subframes.
   * Passes that would draw what they drew then are left out. */
  bool repeats_input;
  /* Draws the last frame again in its place, so that history and feedback do not move on. Values
   * and sizes may have changed. Give the same input and `frame_count`. A chain that has no history
   * and feedback yet builds them from this input. */
  bool paused;

  /* The rest say where the game's picture is. The layer is chosen first, and that is cropped,
   * turned upright, and reduced. */
  bool input_flipped;  /* The picture's bottom row comes first. */
  bool input_is_array; /* The input is an array, and `input_layer` has the picture. */
  uint32_t input_layer;
  const halation_rect* input_crop; /* NULL for the whole input. */
  /* An upscaled picture is reduced to this size, so that scanlines fall where the console's did. A
   * side that is 0, or larger than the picture's, is left as it is. */
  uint32_t native_width;
  uint32_t native_height;
} halation_frame;

/* How a picture is placed in the output. */
typedef uint32_t halation_fit;
enum {
  HALATION_FIT_ASPECT = 0, /* As large as it can be, in its own shape. */
  HALATION_FIT_WHOLE_ROWS =
      1, /* Each row gets the same whole number of pixels; the shape is kept. */
  HALATION_FIT_WHOLE_MULTIPLES = 2 /* So does each column, which gives the nearest shape it can. */
};

/* Sets `*out` to a viewport in the middle of the frame's output. It follows the picture's size, and
 * the frame's `original_aspect` and `rotation`. If no whole multiple fits, it fits by aspect.
 * Since 1.1. */
HALATION_API halation_error* halation_fit_viewport(const halation_frame* frame, halation_fit fit,
                                                   halation_rect* out);

/* Describes a device of Vulkan 1.0 or later. The handles are untyped, so that this header does not
 * need Vulkan's. */
typedef struct halation_vulkan_device {
  size_t size;
  void (*get_instance_proc_addr)(void); /* vkGetInstanceProcAddr, cast to this type. */
  void* instance;
  void* physical_device;
  void* device;
  /* When you draw, the frame this many draws earlier must have finished on the GPU. 0 for 3. */
  uint32_t frames_in_flight;
  /* Gives the VkFormat that outputs will have. If it is 0 or turns out wrong, the first frame has
   * to build a pipeline. */
  uint32_t output_format;
} halation_vulkan_device;

typedef struct halation_vulkan_targets {
  size_t size;
  /* It must be recording and outside any render pass, and you must submit it. */
  void* command_buffer;
  /* It must be in SHADER_READ_ONLY_OPTIMAL and visible to fragment shaders, and is left so. */
  uint64_t input_image;
  uint64_t output_image; /* It must be in COLOR_ATTACHMENT_OPTIMAL, and is left so. */
  uint32_t input_format; /* VkFormat. */
  uint32_t output_format;
  uint64_t input_view; /* These optional VkImageViews replace the default views of the images. */
  uint64_t output_view;
} halation_vulkan_targets;

/* Creates a chain that draws with Vulkan, from a preset compiled for "spirv". It uses no queue, and
 * builds its pipelines in the background. The VkDevice must outlive the chain. Since 1.0. */
HALATION_API halation_error* halation_chain_create_vulkan(const halation_context* context,
                                                          const halation_compiled* compiled,
                                                          const halation_vulkan_device* device,
                                                          const halation_chain_options* options,
                                                          halation_chain** out);

/* Records one frame into the command buffer of `targets`. On an error, nothing has been recorded. A
 * chain that was fully prepared still works after an error, but may have lost its history and
 * feedback. Since 1.0. */
HALATION_API halation_error* halation_chain_draw_vulkan(halation_chain* chain,
                                                        const halation_frame* frame,
                                                        const halation_vulkan_targets* targets);

/* Describes a context of OpenGL 3.2 core with ARB_sampler_objects, or ES 3.0, or later. The context
 * must be current for every call that takes this struct, or that prepares, draws, continues, times
 * or frees its chain. Each call leaves the context's state as it found it. */
typedef struct halation_gl_device {
  size_t size;
  /* Looks up a GL function. A player keeps it while it has this device. Any other call that
   * receives this struct uses it only until it returns. */
  void* (*get_proc_address)(void* user, const char* name);
  void* user;
} halation_gl_device;

typedef struct halation_gl_targets {
  size_t size;
  uint32_t input_texture;
  uint32_t output_framebuffer; /* 0 is the window. */
  uint32_t output_texture;     /* If not 0, it is drawn to instead of the framebuffer. */
  uint32_t reserved1;          /* Earlier programs leave these bytes unset. */
  /* The whole input is stretched to the frame's size. Otherwise another size is an error. */
  bool stretches_input;
} halation_gl_targets;

/* Sets `*out` to the best target to compile for on the current GL context. `preset` may be NULL. If
 * it is from a pack, a target that the pack holds is preferred. The string is static. Since 1.0. */
HALATION_API halation_error* halation_gl_target(const halation_gl_device* device,
                                                const halation_preset* preset, const char** out);

/* Sets `*out` to a static array of every target that the current GL context accepts, highest first,
 * and `*count` to its length. Pass them as `alternative_targets`, so that a cache made for a lower
 * version is used. Since 1.1. */
HALATION_API halation_error* halation_gl_runnable_targets(const halation_gl_device* device,
                                                          const char* const** out, size_t* count);

/* Creates a chain that draws with the current GL context, and belongs to that context. The preset
 * must be compiled for a target that the context accepts; see halation_gl_target. Since 1.0. */
HALATION_API halation_error* halation_chain_create_gl(const halation_context* context,
                                                      const halation_compiled* compiled,
                                                      const halation_gl_device* device,
                                                      const halation_chain_options* options,
                                                      halation_chain** out);

/* Draws one frame with the chain's GL context, which must be current. A chain that was fully
 * prepared still works after an error, but may have lost its history and feedback. Since 1.0. */
HALATION_API halation_error* halation_chain_draw_gl(halation_chain* chain,
                                                    const halation_frame* frame,
                                                    const halation_gl_targets* targets);

/* Describes a device of Direct3D 11. The objects are untyped, so that this header does not need
 * Direct3D's. */
typedef struct halation_d3d11_device {
  size_t size;
  void* device; /* An ID3D11Device of feature level 10.0 or higher. */
  /* A frame leaves the context's state as it has set it, rather than put yours back. */
  bool no_state_restore;
} halation_d3d11_device;

typedef struct halation_d3d11_targets {
  size_t size;
  void* context; /* An immediate or a deferred ID3D11DeviceContext; NULL for the immediate one. */
  void* input;   /* An ID3D11ShaderResourceView. */
  void* output;  /* An ID3D11RenderTargetView. */
} halation_d3d11_targets;

typedef struct halation_d3d12_device {
  size_t size;
  void* device; /* An ID3D12Device. */
  /* When you draw, the frame this many draws earlier must have finished on the GPU. 0 for 3. */
  uint32_t frames_in_flight;
  /* Gives the DXGI_FORMAT that outputs will have. If it is 0 or turns out wrong, the first frame
   * has to build a pipeline. */
  uint32_t output_format;
} halation_d3d12_device;

typedef struct halation_d3d12_targets {
  size_t size;
  /* A direct ID3D12GraphicsCommandList that is recording. A frame sets its own descriptor heaps. */
  void* command_list;
  void* input;           /* An ID3D12Resource in PIXEL_SHADER_RESOURCE, which is left so. */
  void* output;          /* An ID3D12Resource in RENDER_TARGET, which is left so. */
  uint32_t input_format; /* The DXGI_FORMAT of each view; 0 for the resource's own. */
  uint32_t output_format;
  /* These optional CPU descriptors replace the default views. Their heaps must not be visible to
   * shaders. With an output view and its format, `output` may be NULL. */
  size_t input_view;
  size_t output_view;
} halation_d3d12_targets;

/* These set `*out` to the target to compile for on a Direct3D device. That is HLSL, whose bytecode
 * the chain compiles and caches. `preset` may be NULL. If it is from a pack, the bytecode that the
 * pack holds is preferred. The string is static. Since 1.1. */
HALATION_API halation_error* halation_d3d11_target(const halation_d3d11_device* device,
                                                   const halation_preset* preset, const char** out);
HALATION_API halation_error* halation_d3d12_target(const halation_d3d12_device* device,
                                                   const halation_preset* preset, const char** out);

/* These create a chain that draws with Direct3D, from a preset compiled to HLSL or to bytecode. It
 * builds its programs in the background, and holds a reference to the device. Since 1.1. */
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
 * list. A chain that was fully prepared still works after an error, but may have lost its history
 * and feedback. Since 1.1. */
HALATION_API halation_error* halation_chain_draw_d3d11(halation_chain* chain,
                                                       const halation_frame* frame,
                                                       const halation_d3d11_targets* targets);
HALATION_API halation_error* halation_chain_draw_d3d12(halation_chain* chain,
                                                       const halation_frame* frame,
                                                       const halation_d3d12_targets* targets);

/* Frees a chain and its GPU objects. On Vulkan and Direct3D 12, the GPU must have finished the
 * chain's frames. On OpenGL, the chain's context must be current. Since 1.0. */
HALATION_API void halation_chain_free(halation_chain* chain);

/* Frees a chain whose device was lost. It deletes nothing on that device, and needs no current
 * context. See docs/embedding.md. Since 1.1. */
HALATION_API void halation_chain_abandon(halation_chain* chain);

/* Advances pipeline and texture creation by a small step, and sets `*ready` to whether all of it is
 * done. Call it once a frame while another chain draws; otherwise the first draw blocks to do this
 * work. If `ready` is NULL, it blocks until the chain is ready, and until any baking that has begun
 * has ended. After an error, free the chain. Since 1.0. */
HALATION_API halation_error* halation_chain_prepare(halation_chain* chain, bool* ready);

/* Moves the history, the feedback and the active pass count of `other` to `chain`, as you would
 * after baking. Both must run the same passes on the same device, though only the counts of passes
 * and textures are checked. Parameter values are not moved, and `other` starts afresh. On Vulkan
 * and Direct3D 12, free either chain only when the frames of both have finished. If you execute
 * plans yourself, keep your target images. Since 1.0. */
HALATION_API halation_error* halation_chain_continue_from(halation_chain* chain,
                                                          halation_chain* other);

/* Sets a parameter's value for the frames that follow. It fails for an unknown name or a value that
 * is not finite, and changing a baked parameter is the error "baked-parameter". You may call it
 * while another thread draws. Since 1.0. */
HALATION_API halation_error* halation_chain_set_parameter(const halation_chain* chain,
                                                          const char* name, float value);

/* Sets `*out` to a parameter's current value. You may call it while another thread draws.
 * Since 1.0. */
HALATION_API halation_error* halation_chain_parameter(const halation_chain* chain, const char* name,
                                                      float* out);

/* Tells a chain with `auto_bake` that the player may be about to change parameters. While this is
 * set, drawing and preparing build the unbaked programs in the background, and nothing new is
 * baked. You may call it while another thread draws. Since 1.1. */
HALATION_API halation_error* halation_chain_set_menu_open(const halation_chain* chain,
                                                          bool is_open);

/* Returns whether the last frame was drawn with its values and sizes baked by `auto_bake`, in every
 * pass that can be baked. Since 1.1. */
HALATION_API bool halation_chain_is_fully_baked(const halation_chain* chain);

/* Makes the chain run only its first `count` passes. A count above the preset's means all of them;
 * with 0, the input is shown unchanged. You may call it while another thread draws. Since 1.0. */
HALATION_API halation_error* halation_chain_set_active_passes(const halation_chain* chain,
                                                              uint32_t count);

/* Returns the number of passes that the chain runs. You may call it while another thread draws.
 * Since 1.0. */
HALATION_API uint32_t halation_chain_active_passes(const halation_chain* chain);

/* Sets `*milliseconds` to a pass's GPU time in the last frame, which must have finished. It fails
 * unless the chain has `inspect_passes` and the driver has timers. Since 1.0. */
HALATION_API halation_error* halation_chain_pass_time(halation_chain* chain, uint32_t pass,
                                                      double* milliseconds);

/* ---- Plans: for Metal, or a GPU layer of your own -------------------------------------------- */

typedef struct halation_device_traits {
  size_t size;
  uint32_t largest_side;         /* 0 for 16384. */
  uint32_t uniform_alignment;    /* 0 for 256. */
  uint64_t unrenderable_formats; /* Bit n stands for the halation_format n. */
  uint64_t unfilterable_formats; /* The same bits. Integer formats need not be listed. */
  bool no_border_clamp;
  bool clip_y_is_up;    /* The first row is at y = +1, as in Direct3D and Metal. */
  bool uses_clip_quad;  /* Draw inner passes from -1 to 1, as RetroArch does on Vulkan. */
  uint8_t reserved1[5]; /* Earlier programs leave these bytes unset. */
  /* One layer of an array cannot be bound as a 2D image, as in OpenGL and Direct3D 11. A frame with
   * `input_is_array` then starts with a step that copies the layer. */
  bool no_layer_views;
  /* The API cannot make mipmaps, like Direct3D 12. Make none yourself: the plan draws each level of
   * its targets and its textures instead. See the `level` of halation_step. */
  bool no_mipmap_generation;
  /* Only a whole image can be cleared, as in Direct3D 11 and Metal. Clear before a draw only if its
   * scissor is the whole level. Before any other, the plan has a draw that writes the black. */
  bool no_scissored_clear;
  uint8_t reserved2[5]; /* Earlier programs leave these bytes unset. */
  /* You build every pipeline from a step's `code`, and take no step's `program` for one of the
   * preset's. A plan may then have programs of its own, which may read more. Since 1.2. */
  bool runs_any_program;
} halation_device_traits;

typedef uint32_t halation_image_role;
enum {
  HALATION_IMAGE_UNUSED = 0,  /* You may free what you hold for this index. */
  HALATION_IMAGE_INPUT = 1,   /* Your input, or the layer of it that the frame names. */
  HALATION_IMAGE_OUTPUT = 2,  /* Your output. */
  HALATION_IMAGE_TEXTURE = 3, /* Upload `pixels` once, and make mipmaps if `levels` is above 1. */
  HALATION_IMAGE_TARGET = 4 /* Keep it between frames; recreate it when its description changes. */
};

typedef struct halation_planned_image {
  halation_image_role role;
  uint32_t width;
  uint32_t height;
  halation_format format;
  uint32_t levels;
  const uint8_t* pixels; /* For a texture, 8-bit RGBA. A chain's lives as long as the chain. */
} halation_planned_image;

typedef uint32_t halation_mip_filter;
enum { HALATION_MIP_OFF = 0, HALATION_MIP_NEAREST = 1, HALATION_MIP_LINEAR = 2 };

/* Frozen. */
typedef struct halation_texture_input {
  uint32_t image;
  uint32_t slot;
  uint32_t sampler_slot;
  halation_filter filter; /* Nearest or linear. */
  halation_mip_filter mip;
  halation_wrap wrap;
} halation_texture_input;

/* Frozen. A range of the plan's uniform bytes. Its size is 0 if the program has no such block. */
typedef struct halation_uniform_range {
  uint32_t offset;
  uint32_t size;
  uint32_t slot;
} halation_uniform_range;

typedef uint32_t halation_step_kind;
enum {
  HALATION_STEP_CLEAR = 0,  /* Clear every level of `image` to black; see `clears_opaque`. */
  HALATION_STEP_DRAW = 1,   /* Clear `scissor` of `level` so, and draw there without blending. */
  HALATION_STEP_MIPMAP = 2, /* Make each level of `image` from the one before, linearly. */
  /* Copy the rectangle `viewport` of the input's layer to `image`, which has its size. */
  HALATION_STEP_COPY_LAYER = 3
};

typedef struct halation_step {
  halation_step_kind kind;
  uint32_t image;
  /* The remaining fields apply only to a draw, unless a kind names them. */
  uint32_t program; /* An index for halation_compiled_program. */
  halation_rect viewport;
  halation_rect scissor;
  halation_uniform_range uniforms;
  halation_uniform_range push_constants;
  const float* vertices; /* A triangle strip of four vertices, each x, y, u, v. */
  const halation_texture_input* inputs;
  size_t input_count;
  /* This is the code to draw with. It is that of `program`, unless the chain has `auto_bake` or
   * converts colours. Baked code reads no uniform or texture that `program` does not. */
  const halation_program* code;
  uint64_t code_id; /* It is never 0, and a chain or a player never uses it for other code. */
  /* This level of `image` is drawn to. It is 0 unless the device has `no_mipmap_generation`. Above
   * 0, the one input is the same image, which must be bound as a view of the level before alone. */
  uint32_t level;
  uint32_t reserved1;
  bool clears_opaque; /* A clear, or a draw's clear, sets alpha to 1 rather than 0. */
  bool masks_alpha;   /* The draw writes only red, green and blue. */
} halation_step;

typedef struct halation_plan {
  const halation_planned_image* const* images;
  size_t image_count;
  const halation_step* const* steps;
  size_t step_count;
  const uint8_t* uniform_bytes;
  size_t uniform_size;
  /* Free every image that you hold before you carry out this plan. Only a player sets it, when
   * another preset starts to draw. */
  bool drops_images;
} halation_plan;

/* Creates a chain that draws nothing itself, from a preset compiled for any target. You execute the
 * steps that halation_chain_plan gives. `device` may be NULL for the default traits. Since 1.0. */
HALATION_API halation_error* halation_chain_create_custom(const halation_context* context,
                                                          const halation_compiled* compiled,
                                                          const halation_device_traits* device,
                                                          const halation_chain_options* options,
                                                          halation_chain** out);

/* Advances a custom chain by one frame, and sets `*out` to the steps that draw it. Execute every
 * plan, since later ones rely on its images. The plan belongs to the chain, and is valid until the
 * next call with this chain. Since 1.0. */
HALATION_API halation_error* halation_chain_plan(halation_chain* chain, const halation_frame* frame,
                                                 const halation_plan** out);

/* ---- Players: from a path to pixels --------------------------------------------------------- */

/* A player loads presets in the background and draws with the last good one, or else draws the
 * plain picture. The functions that take it as `const` may be called from any thread at any time,
 * even while another thread draws, and never wait for a load or a frame. On OpenGL, the context
 * must be current for the others, except halation_player_abandon. */

typedef struct halation_player_options {
  size_t size;
  const halation_chain_options* chain; /* Its `auto_bake` is ignored, in favour of `no_baking`. */
  bool no_baking;                      /* Run the programs as they were compiled. */
  bool no_reload;                      /* Do not load a preset again when its files change. */
} halation_player_options;

/* Creates a player with no device and no preset. Since 1.1. */
HALATION_API halation_error* halation_player_create(const halation_context* context,
                                                    const halation_player_options* options,
                                                    halation_player** out);

/* Does what halation_player_detach does, waits for the loads that it cancels, and frees a player.
 * Since 1.1. */
HALATION_API void halation_player_free(halation_player* player);

/* These give a player a device, which it must not have yet. Presets are compiled once it has had
 * one. A preset that was shown on an earlier device comes back with its values. Since 1.1. */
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

/* Frees all that a player has on its device. On Vulkan and Direct3D 12, the GPU must have finished
 * its frames. Since 1.1. */
HALATION_API void halation_player_detach(halation_player* player);

/* Lets go of a device that was lost, without deleting anything on it. The player stays valid.
 * Since 1.1. */
HALATION_API void halation_player_abandon(halation_player* player);

/* Moves loading on by a small step. Drawing does that too, so call it only while you draw no
 * frames. Since 1.1. */
HALATION_API halation_error* halation_player_update(halation_player* player);

/* Blocks until nothing is loading, and returns what halation_player_error would. Since 1.1. */
HALATION_API halation_error* halation_player_wait(halation_player* player);

/* These draw one frame, as a chain's functions do. If the preset cannot, they draw without it, and
 * halation_player_error has the cause. So they fail only for a wrong frame, wrong targets or a
 * failing device. A plan is valid until the next call that takes the player without `const`.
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
HALATION_API halation_error* halation_player_plan(halation_player* player,
                                                  const halation_frame* frame,
                                                  const halation_plan** out);

/* Starts to load a preset, a shader or a pack, in place of any load that is under way. A fault in
 * the files comes later, from halation_player_error. Since 1.1. */
HALATION_API halation_error* halation_player_load(const halation_player* player, const char* path,
                                                  const halation_open_options* options);

/* Does the same with a copy of a preset that you have opened. It is not reloaded on edit.
 * Since 1.1. */
HALATION_API halation_error* halation_player_load_preset(const halation_player* player,
                                                         const halation_preset* preset);

/* Stops a load, and stays with what is shown. Since 1.1. */
HALATION_API halation_error* halation_player_cancel(const halation_player* player);

/* Goes back to the plain picture. Since 1.1. */
HALATION_API halation_error* halation_player_unload(const halation_player* player);

/* Set `size`, and the library fills in the rest. */
typedef struct halation_player_state {
  size_t size;
  /* It grows whenever another preset is shown, or the error changes. Get the menu again then. */
  uint64_t revision;
  float progress; /* While it is loading, this goes from 0 to 1. */
  bool is_loading;
} halation_player_state;

/* Fills `out` with what the player is doing. Since 1.1. */
HALATION_API halation_error* halation_player_status(const halation_player* player,
                                                    halation_player_state* out);

/* Returns why the preset that was last asked for is not shown as its files now stand, or NULL.
 * Since 1.1. */
HALATION_API halation_error* halation_player_error(const halation_player* player);

/* Sets a value for drawing and saving. While another preset loads, it is set in that one too, and
 * an unknown name is only a warning. A value outlasts reloads until it is saved into the preset's
 * own file, but it does not outlast another load. Since 1.1. */
HALATION_API halation_error* halation_player_set_parameter(const halation_player* player,
                                                           const char* name, float value);

/* Sets `*out` to a parameter's current value. Since 1.1. */
HALATION_API halation_error* halation_player_parameter(const halation_player* player,
                                                       const char* name, float* out);

/* Goes back to the values that the shown preset came with. If its file holds only a #reference and
 * values, as a saved one does, those are the values of the preset that it refers to. Since 1.1. */
HALATION_API halation_error* halation_player_reset_parameters(const halation_player* player);

/* See halation_chain_set_menu_open. Since 1.1. */
HALATION_API halation_error* halation_player_set_menu_open(const halation_player* player,
                                                           bool is_open);

/* Makes the shown preset's menu, with the values as they are now. It is empty if none is shown.
 * Since 1.1. */
HALATION_API halation_error* halation_player_menu(const halation_player* player,
                                                  halation_menu** out);

/* Copies the shown preset, with the values as they are now. It fails if none is shown.
 * Since 1.1. */
HALATION_API halation_error* halation_player_preset(const halation_player* player,
                                                    halation_preset** out);

/* These save the shown preset with its current values, as halation_preset_save and
 * halation_preset_save_text do. During a load they save the preset that is loading, unless `path`
 * is the shown one's file. They refuse to write over the file of a preset that has failed to load.
 * Since 1.1. */
HALATION_API halation_error* halation_player_save(const halation_player* player, const char* path,
                                                  halation_save_form form);
HALATION_API halation_error* halation_player_save_text(const halation_player* player,
                                                       const char* path, halation_save_form form,
                                                       halation_text** out);

#ifdef __cplusplus
}
#endif

#endif
