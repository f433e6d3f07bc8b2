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
 * Errors. A function that can fail returns NULL, or an error that you must free. It then has
 *   changed nothing, and a handle that it was to give is NULL. A null or out-of-range argument is
 *   the error "bad-argument"; a function that only looks something up returns NULL or 0 instead.
 * Ownership. You own what comes through a `T** out`, and free it with halation_T_free, which takes
 *   NULL too. Handles may be freed in any order. A `const` pointer that is returned belongs to the
 *   handle that it came from, and lives as long. Nothing that you pass in is kept but callbacks and
 *   their `user` pointers. A context's must outlive it and all that was made with it; a job's, the
 *   job; any other's, the call.
 * Threads. Any thread may call. A handle passed as `const` may be in use on other threads; any
 *   other must not be. Callbacks come on any thread, and must not call back into the library.
 * Structs that you fill start with `size`: write `halation_frame frame = {.size = sizeof frame};`.
 *   Zero is every field's default, and a NULL options pointer means all defaults.
 * Structs that we return may grow at the end, so never copy or index them, except those marked
 *   "frozen". Enumerations may gain values.
 * Text is UTF-8.
 */
#ifndef HALATION_H
#define HALATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define HALATION_API __attribute__((visibility("default")))
#else
#define HALATION_API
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
typedef struct halation_strings halation_strings;

/* Such as "1.0.0". It lives for ever. */
HALATION_API const char* halation_version(void);

/* False for a build that loads only packs. */
HALATION_API bool halation_has_compiler(void);

/* ---- Diagnostics ---------------------------------------------------------------------------- */

typedef uint32_t halation_severity;
enum { HALATION_WARNING = 0, HALATION_ERROR = 1 };

/* Frozen. */
typedef struct halation_location {
  const char* file; /* "" if there is none. */
  int32_t line;     /* From 1; 0 for the file as a whole. */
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
  const char* text;     /* All of the above, ready to print. */
  bool is_system_fault; /* The disk, the memory or the GPU is at fault, and not the input. */
} halation_diagnostic;

HALATION_API const halation_diagnostic* halation_error_diagnostic(const halation_error* error);
HALATION_API void halation_error_free(halation_error* error);

/* A list of strings. */
HALATION_API size_t halation_strings_count(const halation_strings* strings);
HALATION_API const char* halation_strings_at(const halation_strings* strings, size_t index);
HALATION_API void halation_strings_free(halation_strings* strings);

/* ---- Contexts ------------------------------------------------------------------------------- */

typedef uint32_t halation_file_kind;
enum {
  HALATION_FILE_MISSING = 0,
  HALATION_FILE_REGULAR = 1,
  HALATION_FILE_FOLDER = 2,
  HALATION_FILE_UNREACHABLE = 3 /* You cannot tell, which is an "io-error". */
};

/* It comes to the callback zeroed. */
typedef struct halation_file_status {
  halation_file_kind kind;
  uint64_t size;
  int64_t modified; /* Any number that changes with the file; 0 if there is none. */
} halation_file_status;

/* Serves presets, shaders and textures from an archive or an app's assets. Paths have `/` between
 * components. Several calls may run at once. */
typedef struct halation_file_system {
  size_t size;
  void* user;
  void (*status)(void* user, const char* path, halation_file_status* status);
  /* Fills `buffer` with the `size` bytes that `status` told of. False is an "io-error". */
  bool (*read)(void* user, const char* path, void* buffer, size_t size);
  /* Optional. Calls `add` with each name in a folder, for searches and caseless paths. False is an
   * "io-error". */
  bool (*list)(void* user, const char* folder, void (*add)(void* names, const char* name),
               void* names);
} halation_file_system;

typedef struct halation_context_options {
  size_t size;
  uint32_t jobs; /* 0 for one a core. */
  bool no_cache;
  const char* cache_folder; /* NULL for the platform's usual one. */
  uint64_t cache_capacity;  /* In bytes; 0 for 1 GiB. */
  /* Read-only caches, searched after `cache_folder`. NULL for the platform's usual ones. */
  const char* const* system_cache_folders;
  size_t system_cache_folder_count;
  const char* root;              /* What ":/" means in a preset. */
  const char* home;              /* What "~/" means. NULL for the user's. */
  const char* const* confine_to; /* If there are any, nothing else is read. */
  size_t confine_to_count;
  const halation_file_system* files; /* NULL for the machine's own. */
  /* Hears warnings, one at a time. `warning` lives only as long as the call. */
  void (*log)(void* user, const halation_diagnostic* warning);
  void* log_user;
  /* The bytes that one preset may take for each of its sources, its code and its textures; 0 for
   * 512 MiB. A preset that needs more is refused with the error "limit". */
  uint64_t load_budget;
} halation_context_options;

HALATION_API halation_error* halation_context_create(const halation_context_options* options,
                                                     halation_context** out);
HALATION_API void halation_context_free(halation_context* context);

/* You set `size`, and we fill the rest. */
typedef struct halation_statistics {
  size_t size;
  uint64_t cache_hits;
  uint64_t cache_misses;
  uint64_t cache_damaged; /* Entries that failed their checksum, and were missed. */
  uint64_t shaders_compiled;
} halation_statistics;

/* Counted since the context was made. */
HALATION_API halation_error* halation_context_statistics(const halation_context* context,
                                                         halation_statistics* out);

/* You set `size`, and we fill the rest. */
typedef struct halation_cache_usage {
  size_t size;
  const char* folder; /* Lives as long as the context. */
  uint64_t entries;
  uint64_t bytes;
  uint64_t capacity;
  uint64_t damaged; /* Found, and removed, by a verification. */
} halation_cache_usage;

HALATION_API halation_error* halation_cache_stats(const halation_context* context,
                                                  halation_cache_usage* out);
/* Reads every entry, and removes the damaged ones. */
HALATION_API halation_error* halation_cache_verify(const halation_context* context,
                                                   halation_cache_usage* out);
/* Removes Halation's own files from the cache folder, and no others. */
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
  const char* entry; /* Which preset of a pack. May be NULL if it holds only one. */
} halation_open_options;

/* Reads a preset, a lone shader or a pack, and compiles nothing. */
HALATION_API halation_error* halation_preset_open(const halation_context* context, const char* path,
                                                  const halation_open_options* options,
                                                  halation_preset** out);
/* The same for a pack in memory. */
HALATION_API halation_error* halation_preset_open_pack(const halation_context* context,
                                                       const void* bytes, size_t size,
                                                       const halation_open_options* options,
                                                       halation_preset** out);
/* A preset of your own to change, as of one that halation_compiled_preset gives. */
HALATION_API halation_error* halation_preset_copy(const halation_preset* preset,
                                                  halation_preset** out);
HALATION_API void halation_preset_free(halation_preset* preset);

/* The names of the presets in a pack. */
HALATION_API halation_error* halation_pack_entries(const halation_context* context,
                                                   const char* path, halation_strings** out);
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
  bool scaled; /* If not, the scales and the three flags below are idle. */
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
  float value; /* The preset's, which may lie outside the range; or else `initial`. */
  float initial;
  float minimum;
  float maximum;
  float step;
} halation_parameter;

HALATION_API size_t halation_preset_pass_count(const halation_preset* preset);
HALATION_API const halation_pass* halation_preset_pass(const halation_preset* preset, size_t index);
HALATION_API size_t halation_preset_texture_count(const halation_preset* preset);
HALATION_API const halation_texture* halation_preset_texture(const halation_preset* preset,
                                                             size_t index);
HALATION_API size_t halation_preset_parameter_count(const halation_preset* preset);
HALATION_API const halation_parameter* halation_preset_parameter(const halation_preset* preset,
                                                                 size_t index);
HALATION_API size_t halation_preset_warning_count(const halation_preset* preset);
HALATION_API const halation_diagnostic* halation_preset_warning(const halation_preset* preset,
                                                                size_t index);

/* What the last pass writes when the output is HDR. SDR means that it knows nothing of HDR. */
HALATION_API halation_color_space halation_preset_color_space(const halation_preset* preset);

/* For a preset from a pack, the targets that it can be compiled for. Otherwise none. */
HALATION_API halation_error* halation_preset_packed_targets(const halation_preset* preset,
                                                            halation_strings** out);

/* Every path whose content, or absence, went into the preset. */
HALATION_API halation_error* halation_preset_dependencies(const halation_preset* preset,
                                                          halation_strings** out);
/* Whether opening the preset again could give something else. It reads every source file. */
HALATION_API halation_error* halation_preset_has_changed(const halation_preset* preset, bool* out);

/* 8-bit RGBA, top row first, without padding. */
typedef struct halation_image {
  uint32_t width;
  uint32_t height;
  const uint8_t* pixels;
} halation_image;

/* Decodes a texture: PNG, JPEG, TGA or BMP. */
HALATION_API halation_error* halation_preset_decode_texture(const halation_preset* preset,
                                                            size_t index, halation_image** out);
/* The same for an image file's bytes. */
HALATION_API halation_error* halation_image_decode(const void* bytes, size_t size,
                                                   halation_image** out);
HALATION_API void halation_image_free(halation_image* image);

/* Counts for later compiling and saving, and not for what is compiled already. */
HALATION_API halation_error* halation_preset_set_parameter(halation_preset* preset,
                                                           const char* name, float value);

/* `first`'s passes and then `second`'s: appending and prepending alike. For a shared name,
 * `first`'s texture and `second`'s value win. */
HALATION_API halation_error* halation_preset_combine(const halation_context* context,
                                                     const halation_preset* first,
                                                     const halation_preset* second,
                                                     halation_preset** out);

typedef uint32_t halation_save_form;
enum {
  HALATION_SAVE_SIMPLE = 0, /* A #reference and what differs; or full, where that will not do. */
  HALATION_SAVE_FULL = 1
};

/* Writes all of the file or nothing, always to the machine's own disk. */
HALATION_API halation_error* halation_preset_save(const halation_context* context,
                                                  const halation_preset* preset, const char* path,
                                                  halation_save_form form);

/* ---- Compiling ------------------------------------------------------------------------------ */

/* A target is "spirv", "glsl", "hlsl" or "msl", with an optional version: "glsl:330",
 * "glsl:300es", "hlsl:50", "msl:2.0". */

typedef struct halation_compile_options {
  size_t size;
  bool whole_source;    /* Also compile what main cannot reach, as RetroArch does. */
  bool decode_textures; /* Decode them meanwhile, so that creating a chain need not. */
  bool bake;            /* Fix the parameters' present values in the code, for faster frames. */
  const char* const* live_parameters; /* Left out of baking. */
  size_t live_parameter_count;
  /* Called one at a time. Return false to cancel, which is the error "cancelled". */
  bool (*progress)(void* user, size_t done, size_t total);
  void* progress_user;
} halation_compile_options;

HALATION_API halation_error* halation_compile(const halation_context* context,
                                              const halation_preset* preset, const char* target,
                                              const halation_compile_options* options,
                                              halation_compiled** out);
/* Opens and compiles, a little sooner than the two calls would. */
HALATION_API halation_error* halation_load(const halation_context* context, const char* path,
                                           const char* target, const halation_open_options* open,
                                           const halation_compile_options* compile,
                                           halation_compiled** out);
HALATION_API void halation_compiled_free(halation_compiled* compiled);

/* The same two in the background. They return at once. */
HALATION_API halation_error* halation_compile_start(const halation_context* context,
                                                    const halation_preset* preset,
                                                    const char* target,
                                                    const halation_compile_options* options,
                                                    halation_job** out);
HALATION_API halation_error* halation_load_start(const halation_context* context, const char* path,
                                                 const char* target,
                                                 const halation_open_options* open,
                                                 const halation_compile_options* compile,
                                                 halation_job** out);
/* True once halation_job_finish would not wait. */
HALATION_API bool halation_job_is_done(const halation_job* job);
/* From 0 to 1. */
HALATION_API float halation_job_progress(const halation_job* job);
/* Returns at once. The job stops after the shaders that it is at. */
HALATION_API void halation_job_cancel(const halation_job* job);
/* Waits, and gives the job's result. */
HALATION_API halation_error* halation_job_finish(halation_job* job, halation_compiled** out);
/* Cancels the job, and waits for it to stop. */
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
  const char*
      source; /* The name of a built-in, of a parameter, or of the texture that is measured. */
  halation_source_kind source_kind;
  halation_uniform_type type;
  uint32_t offset;
} halation_uniform_member;

/* A block of uniforms: only the members that the program uses, and the same in both stages. */
typedef struct halation_buffer_binding {
  const char* code_name; /* The block's name in the target's code. */
  uint32_t slot;         /* Binding in set 0, binding point, `b` register or buffer index. */
  uint32_t size;
  const halation_uniform_member* members;
  size_t member_count;
  bool is_push_constants; /* Only ever in SPIR-V. */
} halation_buffer_binding;

/* Frozen. */
typedef struct halation_texture_binding {
  const char* name;      /* As the shader's author wrote it. */
  const char* code_name; /* The name in the target's code. */
  const char* source; /* What it reads, by its built-in name: "Source", "PassOutput2", "User0". */
  uint32_t slot;      /* Binding in set 0, texture unit, `t` register or texture index. */
  uint32_t sampler_slot; /* `s` register or sampler index; elsewhere equal to `slot`. */
  halation_sample_type sample_type;
} halation_texture_binding;

/* Frozen. Location 0 is the position, 1 the texture coordinate. HLSL's semantic is TEXCOORDn. */
typedef struct halation_vertex_input {
  const char* code_name;
  uint32_t location;
} halation_vertex_input;

typedef struct halation_stage {
  const void* code; /* SPIR-V's words, or text with a zero byte after it. */
  size_t code_size; /* In bytes. */
  const char* entry_point;
  const halation_buffer_binding* uniforms;       /* NULL if the stage reads none. */
  const halation_buffer_binding* push_constants; /* Likewise. */
  const halation_texture_binding* textures;
  size_t texture_count;
  const halation_vertex_input* inputs;
  size_t input_count;
} halation_stage;

typedef struct halation_program {
  const halation_stage* vertex;
  const halation_stage* fragment;
} halation_program;

/* The preset as it was compiled, with the warnings of compiling too. */
HALATION_API const halation_preset* halation_compiled_preset(const halation_compiled* compiled);
/* With its version, as in "glsl:450". */
HALATION_API const char* halation_compiled_target(const halation_compiled* compiled);
/* One for each pass, and last the copy program, which plans use for history and for a last blit. */
HALATION_API size_t halation_compiled_program_count(const halation_compiled* compiled);
HALATION_API const halation_program* halation_compiled_program(const halation_compiled* compiled,
                                                               size_t index);
HALATION_API bool halation_compiled_is_baked(const halation_compiled* compiled, size_t parameter);

/* A SPIR-V module's memory model, variables and memory accesses, as lines of text. */
HALATION_API halation_error* halation_spirv_describe(const void* bytes, size_t size,
                                                     halation_strings** out);

/* ---- Many presets at once ------------------------------------------------------------------- */

/* It lives only as long as the callback. */
typedef struct halation_report {
  const char* path;
  const halation_diagnostic* const* diagnostics;
  size_t diagnostic_count;
  bool ok;
} halation_report;

typedef struct halation_batch {
  size_t size;
  const char* const* paths; /* Presets, and folders to search for them. */
  size_t path_count;
  const char* const*
      targets; /* With none, a check takes each language's default, or a pack's own. */
  size_t target_count;
  const halation_open_options* open;
  const halation_compile_options* compile; /* Its progress counts presets. */
  bool skip_broken; /* For a pack: leave out what does not load, rather than fail. */
  /* Hears of each preset, in order, on the calling thread. */
  void (*report)(void* user, const halation_report* report);
  void* report_user;
} halation_batch;

/* These go on past a broken preset, and count those in `failed`, which may be NULL.
 * Checking compiles whole sources, decodes textures, and adds warnings for authors. It takes every
 * entry of a pack, unless one is named. */
HALATION_API halation_error* halation_check(const halation_context* context,
                                            const halation_batch* batch, size_t* failed);
HALATION_API halation_error* halation_precompile(const halation_context* context,
                                                 const halation_batch* batch, size_t* failed);
HALATION_API halation_error* halation_pack_write(const halation_context* context,
                                                 const halation_batch* batch, const char* path,
                                                 size_t* failed);

/* ---- Chains --------------------------------------------------------------------------------- */

typedef struct halation_chain_options {
  size_t size;
  bool smooth;         /* The filter for passes that name none, and for the last blit. */
  bool no_mipmaps;     /* Ignore mipmap_input. */
  bool inspect_passes; /* Keep every pass's picture and time it, at a cost in memory. */
  /* The bytes that the chain's own images may take on the device; 0 for 3 GiB. A frame that needs
   * more is refused with the error "limit". */
  uint64_t memory_budget;
} halation_chain_options;

/* Frozen. In pixels, from the first column and the first row of an image's memory. */
typedef struct halation_rect {
  int32_t x;
  int32_t y;
  uint32_t width;
  uint32_t height;
} halation_rect;

/* What you know of one frame. Only the four sides are needed. While any of them is 0, or the
 * viewport is empty, nothing is drawn and nothing is wrong. */
typedef struct halation_frame {
  size_t size;
  uint32_t input_width;
  uint32_t input_height;
  uint32_t output_width;
  uint32_t output_height;
  const halation_rect* viewport; /* NULL for the whole output. Other pixels are left alone. */
  uint64_t frame_count;
  halation_format input_format; /* History is kept in it. 0 is 8-bit RGBA, which suits BGRA too. */
  uint32_t rotation;            /* Quarter turns, counter-clockwise. */
  bool flip;                    /* Put the picture's top in the last row, as a GL window wants. */
  bool rewinding;
  bool clear_history; /* Forget earlier frames, feedback too. */

  uint32_t total_subframes;  /* 0 for 1. */
  uint32_t current_subframe; /* 0 for 1. */
  uint32_t swap_count;       /* How often you have presented, subframes too. */
  uint32_t frame_time_delta; /* In microseconds; 0 for a sixtieth of a second. */
  float original_fps;        /* 0 for 60. */
  float original_aspect;     /* 0 for the input's width over its height. */
  float gyroscope[3];
  float accelerometer[3];
  float accelerometer_rest[3];

  /* The output's, and settings that HDR shaders read by these names. Halation converts nothing. */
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

  /* A column-major 4x4 from the unit square to clip space, instead of turning and flipping. */
  const float* mvp;
  /* Runs no pass, and instead fills the output with what this one drew last. For inspect_passes. */
  const uint32_t* show_pass;

  /* Sets the pixels outside the viewport to zero. A Vulkan output may then come in any layout. A
   * plan's last draw then has the whole output as its scissor; with nothing to draw, the plan is
   * one step that clears the output. */
  bool clear_output;
  /* The output is an sRGB image that encodes what is drawn to it. Only desktop OpenGL needs this.
   */
  bool srgb_output;
} halation_frame;

/* Vulkan 1.0 or later. Handles are untyped, so that this header needs none of Vulkan's. */
typedef struct halation_vulkan_device {
  size_t size;
  void (*get_instance_proc_addr)(void); /* vkGetInstanceProcAddr, cast. */
  void* instance;
  void* physical_device;
  void* device;
  /* When you draw, the frame this many draws earlier must have finished on the GPU. 0 for 3. */
  uint32_t frames_in_flight;
  /* The VkFormat that outputs will have. With 0, or another, the first frame builds a pipeline. */
  uint32_t output_format;
} halation_vulkan_device;

typedef struct halation_vulkan_targets {
  size_t size;
  void* command_buffer; /* Recording, outside any render pass. It must then be submitted. */
  uint64_t input_image; /* In SHADER_READ_ONLY_OPTIMAL, visible to fragment shaders, and left so. */
  uint64_t output_image; /* In COLOR_ATTACHMENT_OPTIMAL, and left so. */
  uint32_t input_format; /* VkFormat. */
  uint32_t output_format;
  uint64_t input_view; /* Optional: VkImageViews to use instead of plain ones of the images. */
  uint64_t output_view;
} halation_vulkan_targets;

/* For a preset compiled for "spirv". It uses no queue, and builds pipelines in the background. */
HALATION_API halation_error* halation_chain_create_vulkan(const halation_context* context,
                                                          const halation_compiled* compiled,
                                                          const halation_vulkan_device* device,
                                                          const halation_chain_options* options,
                                                          halation_chain** out);
/* Records one frame. On an error, nothing has been recorded. A chain that had been prepared then
 * still works, here and on OpenGL, but may have lost its history and feedback. */
HALATION_API halation_error* halation_chain_draw_vulkan(halation_chain* chain,
                                                        const halation_frame* frame,
                                                        const halation_vulkan_targets* targets);

/* OpenGL 3.2 core with ARB_sampler_objects, or ES 3.0, or later. The context must be current for
 * every call that takes this struct, or that prepares, draws, continues, times or frees its chain.
 * Its state is left as it was. */
typedef struct halation_gl_device {
  size_t size;
  /* Called only before the function that was given it returns. */
  void* (*get_proc_address)(void* user, const char* name);
  void* user;
} halation_gl_device;

typedef struct halation_gl_targets {
  size_t size;
  uint32_t input_texture;
  uint32_t output_framebuffer; /* 0 is the window. */
  uint32_t output_texture;     /* If not 0, it is drawn to instead. */
} halation_gl_targets;

/* The target to compile for on the current context. `preset` may be NULL; if it is from a pack, the
 * target is the best that the pack holds. The string lives for ever. */
HALATION_API halation_error* halation_gl_target(const halation_gl_device* device,
                                                const halation_preset* preset, const char** out);
HALATION_API halation_error* halation_chain_create_gl(const halation_context* context,
                                                      const halation_compiled* compiled,
                                                      const halation_gl_device* device,
                                                      const halation_chain_options* options,
                                                      halation_chain** out);
HALATION_API halation_error* halation_chain_draw_gl(halation_chain* chain,
                                                    const halation_frame* frame,
                                                    const halation_gl_targets* targets);

/* On Vulkan, only after the GPU has finished the chain's frames. */
HALATION_API void halation_chain_free(halation_chain* chain);

/* Does a little of the driver's work, and says whether all is done. Call it once a frame while
 * another chain draws. Without it, the first frame waits. With a NULL `ready`, it does all. After
 * an error, free the chain. */
HALATION_API halation_error* halation_chain_prepare(halation_chain* chain, bool* ready);

/* Takes over history, feedback and the active pass count from a chain of the same passes on the
 * same device, as after baking. Only the counts of passes and textures are checked. Parameter
 * values stay behind, and `other` starts afresh; on Vulkan, free either only when the frames of
 * both have finished. If you carry out plans yourself, keep your target images. */
HALATION_API halation_error* halation_chain_continue_from(halation_chain* chain,
                                                          halation_chain* other);

/* These four may be called while another thread draws. Changing a baked parameter is the error
 * "baked-parameter". A count above the preset's means all its passes; with 0, the input is shown as
 * it is. */
HALATION_API halation_error* halation_chain_set_parameter(const halation_chain* chain,
                                                          const char* name, float value);
HALATION_API halation_error* halation_chain_parameter(const halation_chain* chain, const char* name,
                                                      float* out);
HALATION_API halation_error* halation_chain_set_active_passes(const halation_chain* chain,
                                                              uint32_t count);
HALATION_API uint32_t halation_chain_active_passes(const halation_chain* chain);

/* A pass's GPU time in the last frame, which must have finished. For inspect_passes. */
HALATION_API halation_error* halation_chain_pass_time(halation_chain* chain, uint32_t pass,
                                                      double* milliseconds);

/* ---- Plans: for Direct3D, Metal, or a GPU layer of your own ---------------------------------- */

typedef struct halation_device_traits {
  size_t size;
  uint32_t largest_side;         /* 0 for 16384. */
  uint32_t uniform_alignment;    /* 0 for 256. */
  uint64_t unrenderable_formats; /* Bit n stands for the halation_format n. */
  uint64_t unfilterable_formats; /* Likewise. Integer formats need no mention. */
  bool no_border_clamp;
  bool clip_y_is_up;   /* The first row is at y = +1, as in Direct3D and Metal. */
  bool uses_clip_quad; /* Draw inner passes from -1 to 1, as RetroArch does on Vulkan. */
} halation_device_traits;

typedef uint32_t halation_image_role;
enum {
  HALATION_IMAGE_UNUSED = 0,  /* You may free what you hold for this index. */
  HALATION_IMAGE_INPUT = 1,   /* Your game's picture. */
  HALATION_IMAGE_OUTPUT = 2,  /* Your output. */
  HALATION_IMAGE_TEXTURE = 3, /* Upload `pixels` once, and make mipmaps if `levels` is above 1. */
  HALATION_IMAGE_TARGET = 4 /* Keep it between frames; make it anew when its description changes. */
};

typedef struct halation_planned_image {
  halation_image_role role;
  uint32_t width;
  uint32_t height;
  halation_format format;
  uint32_t levels;
  const uint8_t* pixels; /* For a texture: 8-bit RGBA, for as long as the chain lives. */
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
  HALATION_STEP_CLEAR = 0, /* Set every level of `image` to zero. */
  HALATION_STEP_DRAW = 1,  /* Set `scissor` of level 0 to zero, and draw there without blending. */
  HALATION_STEP_MIPMAP = 2 /* Make each level of `image` from the one before, linearly. */
};

typedef struct halation_step {
  halation_step_kind kind;
  uint32_t image;
  /* The rest is for a draw. */
  uint32_t program; /* For halation_compiled_program. */
  halation_rect viewport;
  halation_rect scissor;
  halation_uniform_range uniforms;
  halation_uniform_range push_constants;
  const float* vertices; /* A triangle strip of four: x, y, u, v. */
  const halation_texture_input* inputs;
  size_t input_count;
} halation_step;

typedef struct halation_plan {
  const halation_planned_image* const* images;
  size_t image_count;
  const halation_step* const* steps;
  size_t step_count;
  const uint8_t* uniform_bytes;
  size_t uniform_size;
} halation_plan;

/* A chain for any target, which draws nothing itself. */
HALATION_API halation_error* halation_chain_create_custom(const halation_context* context,
                                                          const halation_compiled* compiled,
                                                          const halation_device_traits* device,
                                                          const halation_chain_options* options,
                                                          halation_chain** out);
/* Moves on by one frame, so carry out every plan. It lives until the next call with this chain. */
HALATION_API halation_error* halation_chain_plan(halation_chain* chain, const halation_frame* frame,
                                                 const halation_plan** out);

#ifdef __cplusplus
}
#endif

#endif
