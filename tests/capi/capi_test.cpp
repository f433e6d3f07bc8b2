#include <algorithm>
#include <atomic>
#include <map>

#include "core/os/os.hpp"
#include "halation/menu.hpp"
#include "presets/formats.hpp"
#include "tests/capi/handle.hpp"
#include "tests/support/plan_host.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

template <class Enum>
constexpr bool same(std::initializer_list<int> c, std::initializer_list<Enum> cxx) {
  return std::ranges::equal(c, cxx, {}, {}, [](Enum value) { return static_cast<int>(value); });
}

static_assert(same({HALATION_WARNING, HALATION_ERROR}, {Severity::Warning, Severity::Error}));
static_assert(same({HALATION_FILTER_UNSPECIFIED, HALATION_FILTER_NEAREST, HALATION_FILTER_LINEAR},
                   {Filter::Unspecified, Filter::Nearest, Filter::Linear}));
static_assert(same({HALATION_WRAP_CLAMP_TO_BORDER, HALATION_WRAP_CLAMP_TO_EDGE,
                    HALATION_WRAP_REPEAT, HALATION_WRAP_MIRRORED_REPEAT},
                   {Wrap::ClampToBorder, Wrap::ClampToEdge, Wrap::Repeat, Wrap::MirroredRepeat}));
static_assert(same({HALATION_SCALE_SOURCE, HALATION_SCALE_VIEWPORT, HALATION_SCALE_ABSOLUTE,
                    HALATION_SCALE_ORIGINAL},
                   {ScaleType::Source, ScaleType::Viewport, ScaleType::Absolute,
                    ScaleType::Original}));
static_assert(same({HALATION_COLOR_SPACE_SDR, HALATION_COLOR_SPACE_HDR10,
                    HALATION_COLOR_SPACE_SCRGB, HALATION_COLOR_SPACE_PQ_SCRGB},
                   {ColorSpace::Sdr, ColorSpace::Hdr10, ColorSpace::ScRgb, ColorSpace::PqScRgb}));
static_assert(same({HALATION_ALPHA_OPAQUE, HALATION_ALPHA_SHADER, HALATION_ALPHA_SHADER_ON_BLACK},
                   {OutputAlpha::Opaque, OutputAlpha::Shader, OutputAlpha::ShaderOnBlack}));
static_assert(same({HALATION_SAVE_SIMPLE, HALATION_SAVE_FULL}, {SaveForm::Simple, SaveForm::Full}));
static_assert(same({HALATION_UNIFORM_FLOAT, HALATION_UNIFORM_INT, HALATION_UNIFORM_UINT,
                    HALATION_UNIFORM_VEC3, HALATION_UNIFORM_VEC4, HALATION_UNIFORM_MAT4},
                   {UniformType::Float, UniformType::Int, UniformType::Uint, UniformType::Vec3,
                    UniformType::Vec4, UniformType::Mat4}));
static_assert(same({HALATION_SAMPLE_FLOAT, HALATION_SAMPLE_INT, HALATION_SAMPLE_UINT},
                   {SampleType::Float, SampleType::Int, SampleType::Uint}));
static_assert(same({HALATION_SOURCE_BUILTIN, HALATION_SOURCE_PARAMETER, HALATION_SOURCE_SIZE_OF},
                   {UniformSource::Kind::Builtin, UniformSource::Kind::Parameter,
                    UniformSource::Kind::TextureSize}));
static_assert(same({HALATION_IMAGE_UNUSED, HALATION_IMAGE_INPUT, HALATION_IMAGE_OUTPUT,
                    HALATION_IMAGE_TEXTURE, HALATION_IMAGE_TARGET},
                   {PlannedImage::Role::Unused, PlannedImage::Role::Input,
                    PlannedImage::Role::Output, PlannedImage::Role::Texture,
                    PlannedImage::Role::Target}));
static_assert(same({HALATION_MIP_OFF, HALATION_MIP_NEAREST, HALATION_MIP_LINEAR},
                   {MipFilter::Off, MipFilter::Nearest, MipFilter::Linear}));
static_assert(
    same({HALATION_STEP_CLEAR, HALATION_STEP_DRAW, HALATION_STEP_MIPMAP, HALATION_STEP_COPY_LAYER},
         {Step::Kind::Clear, Step::Kind::Draw, Step::Kind::Mipmap, Step::Kind::CopyLayer}));
static_assert(same({HALATION_PARAMETER_HEADING, HALATION_PARAMETER_SWITCH,
                    HALATION_PARAMETER_INTEGER, HALATION_PARAMETER_NUMBER},
                   {ParameterKind::Heading, ParameterKind::Switch, ParameterKind::Integer,
                    ParameterKind::Number}));
static_assert(same({HALATION_FIT_ASPECT, HALATION_FIT_WHOLE_ROWS, HALATION_FIT_WHOLE_MULTIPLES},
                   {Fit::Aspect, Fit::WholeRows, Fit::WholeMultiples}));

const std::string kExample = source_path("examples/crt/crt.slangp");

using CPreset = Handle<halation_preset, halation_preset_free>;
using CCompiled = Handle<halation_compiled, halation_compiled_free>;
using CStrings = Handle<halation_strings, halation_strings_free>;

struct CContext : Handle<halation_context, halation_context_free> {
  explicit CContext(halation_context_options options = {.no_cache = true}) {
    options.size = sizeof options;
    must_succeed(halation_context_create(&options, out()));
  }
};

TEST_CASE("A preset and its programs read the same through C", "[capi]") {
  CCompiled compiled;
  must_succeed(
      halation_load(CContext(), kExample.c_str(), "hlsl", nullptr, nullptr, compiled.out()));
  const halation_preset* preset = halation_compiled_preset(compiled);
  CHECK(halation_compiled_target(compiled) == std::string("hlsl:50"));
  CHECK(halation_preset_pass(preset, 1)->name == std::string("Phosphor"));
  CHECK(halation_preset_pass(preset, 2)->filter == HALATION_FILTER_LINEAR);
  CHECK(halation_preset_parameter(preset, 3)->label == std::string("Halation"));
  CHECK(halation_preset_parameter(preset, 3)->maximum == 0.6F);
  CHECK(halation_preset_texture(preset, 0)->wrap == HALATION_WRAP_CLAMP_TO_EDGE);
  CHECK(halation_compiled_program_count(compiled) == 6);
  const halation_stage& fragment = *halation_compiled_program(compiled, 1)->fragment;
  CHECK(contains(static_cast<const char*>(fragment.code), "register(b1)"));
  CHECK(fragment.push_constants->slot == 1);
  CHECK(fragment.push_constants->members[0].name == std::string("PERSISTENCE"));
  CHECK(fragment.textures[1].source == std::string("PassFeedback1"));
  Handle<halation_image, halation_image_free> image;
  must_succeed(halation_preset_decode_texture(preset, 0, image.out()));
  CHECK(image.pointer->width == 256);
  CHECK(image.pointer->pixels[3] == 255);
}

TEST_CASE("Formats have the same numbers in C", "[capi]") {
  const std::string header = must(os::native_files()->read(source_path("capi/include/halation.h")));
  for (const auto& format : presets::kFormats)
    CHECK(contains(header, fmt::format("HALATION_FORMAT_{} = {}", format.name,
                                       static_cast<int>(format.value))));
}

TEST_CASE("Each uniform names its source, and a copy of a compiled preset can be changed",
          "[capi]") {
  const Sandbox box;
  const std::string path = box.write_preset({{.main = "FragColor = SourceSize * P;",
                                              .members = "vec4 SourceSize; float P;",
                                              .header = "#pragma parameter P \"\" 1 0 9"}});
  CCompiled compiled;
  must_succeed(halation_load(CContext(), path.c_str(), "glsl", nullptr, nullptr, compiled.out()));
  const halation_buffer_binding& block =
      *halation_compiled_program(compiled, 0)->fragment->uniforms;
  std::string sources;
  for (std::size_t i = 0; i < block.member_count; ++i)
    sources += fmt::format("{} {}, ", block.members[i].source_kind, block.members[i].source);
  CHECK(sources == "0 MVP, 2 Source, 1 P, ");

  CPreset copy;
  must_succeed(halation_preset_copy(halation_compiled_preset(compiled), copy.out()));
  must_succeed(halation_preset_set_parameter(copy, "P", 5));
  CHECK(halation_preset_parameter(copy, 0)->value == 5);
  CHECK(halation_preset_parameter(halation_compiled_preset(compiled), 0)->value == 1);
}

TEST_CASE("Null and out-of-range arguments are errors", "[capi]") {
  const CContext context;
  CPreset preset;
  CCompiled compiled;
  must_succeed(halation_preset_open(context, kExample.c_str(), nullptr, preset.out()));
  must_succeed(halation_compile(context, preset, "spirv", nullptr, compiled.out()));
  Handle<halation_chain, halation_chain_free> chain;
  must_succeed(halation_chain_create_custom(context, compiled, nullptr, nullptr, chain.out()));
  halation_preset* no_preset = preset;
  halation_compiled* no_compiled = nullptr;
  halation_chain* no_chain = nullptr;
  halation_image* no_image = nullptr;
  halation_strings* no_strings = nullptr;
  halation_job* no_job = nullptr;
  const halation_plan* no_plan = nullptr;
  const halation_open_options unsized{};
  const halation_open_options pointer_sized{sizeof(void*)};
  const halation_open_options short_list{sizeof short_list, nullptr, 1};
  const halation_frame odd_format{.size = sizeof odd_format, .input_format = 99};
  const halation_gl_targets targets{sizeof targets, 1};
  const halation_frame frame{sizeof frame};
  for (halation_error* error :
       {halation_context_create(nullptr, nullptr),
        halation_context_statistics(context, nullptr),
        halation_cache_stats(nullptr, nullptr),
        halation_cache_verify(context, nullptr),
        halation_cache_clear(nullptr),
        halation_cache_prune(context, nullptr, nullptr),
        halation_gl_runnable_targets(nullptr, nullptr, nullptr),
        halation_preset_open(context, nullptr, nullptr, &no_preset),
        halation_preset_open(context, "p", &unsized, &no_preset),
        halation_preset_open(context, "p", &short_list, &no_preset),
        halation_preset_open_pack(context, nullptr, 9, nullptr, &no_preset),
        halation_pack_entries(context, nullptr, &no_strings),
        halation_pack_entries_of(nullptr, 1, &no_strings),
        halation_preset_packed_targets(nullptr, &no_strings),
        halation_preset_dependencies(preset, nullptr),
        halation_preset_has_changed(preset, nullptr),
        halation_preset_decode_texture(preset, 1, &no_image),
        halation_image_decode(nullptr, 1, &no_image),
        halation_preset_set_parameter(preset, nullptr, 0),
        halation_preset_combine(context, preset, nullptr, &no_preset),
        halation_preset_save(context, preset, "p", 2),
        halation_compile(context, preset, nullptr, nullptr, &no_compiled),
        halation_load(nullptr, "p", "spirv", nullptr, nullptr, &no_compiled),
        halation_compile_start(context, nullptr, "spirv", nullptr, &no_job),
        halation_load_start(context, nullptr, "spirv", nullptr, nullptr, &no_job),
        halation_job_finish(nullptr, &no_compiled),
        halation_spirv_describe(nullptr, 4, &no_strings),
        halation_check(context, nullptr, nullptr),
        halation_precompile(nullptr, nullptr, nullptr),
        halation_pack_write(context, nullptr, nullptr, nullptr),
        halation_pack_to_memory(context, nullptr, nullptr, nullptr),
        halation_chain_create_vulkan(context, compiled, nullptr, nullptr, &no_chain),
        halation_chain_create_gl(context, compiled, nullptr, nullptr, &no_chain),
        halation_chain_create_custom(context, nullptr, nullptr, nullptr, &no_chain),
        halation_gl_target(nullptr, nullptr, nullptr),
        halation_preset_copy(nullptr, &no_preset),
        halation_preset_open(context, "p", &pointer_sized, &no_preset),
        halation_chain_draw_vulkan(chain, &frame, nullptr),
        halation_chain_draw_gl(chain, &frame, &targets),
        halation_chain_plan(chain, nullptr, &no_plan),
        halation_chain_plan(chain, &odd_format, &no_plan),
        halation_chain_prepare(nullptr, nullptr),
        halation_chain_continue_from(chain, chain),
        halation_chain_set_parameter(chain, nullptr, 0),
        halation_chain_parameter(chain, "GLOW", nullptr),
        halation_chain_set_active_passes(nullptr, 0),
        halation_chain_pass_time(chain, 0, nullptr)}) {
    CHECK(code_of(error) == "bad-argument");
  }
  CHECK(no_preset == nullptr);
  CHECK(halation_preset_pass(preset, 5) == nullptr);
  CHECK(halation_preset_parameter(nullptr, 0) == nullptr);
  CHECK(halation_compiled_program(compiled, 6) == nullptr);
  CHECK(halation_strings_at(nullptr, 0) == nullptr);
}

TEST_CASE("A struct from an older or a newer header is read by its size", "[capi]") {
  const CContext context;
  CPreset preset;
  struct {
    halation_open_options known;
    std::uint64_t later;
  } newer{{sizeof newer}, 0};
  CHECK(
      code_of(halation_preset_open(context, kExample.c_str(), &newer.known, preset.out())).empty());
  newer.later = 1;
  CHECK(code_of(halation_preset_open(context, kExample.c_str(), &newer.known, preset.out())) ==
        "bad-argument");
  const halation_open_options older{offsetof(halation_open_options, wildcard_count), nullptr, 99};
  CHECK(code_of(halation_preset_open(context, kExample.c_str(), &older, preset.out())).empty());
}

struct Archive {
  std::map<std::string, std::string> files;
  int reads_left = -1;

  halation_file_system callbacks() {
    const auto status = [](void* self, const char* path, halation_file_status* out) {
      const auto& all = static_cast<Archive*>(self)->files;
      if (all.contains(path)) *out = {HALATION_FILE_REGULAR, all.at(path).size()};
    };
    const auto read = [](void* self, const char* path, void* buffer, std::size_t size) {
      auto& archive = *static_cast<Archive*>(self);
      return archive.reads_left-- != 0 &&
             archive.files.at(path).copy(static_cast<char*>(buffer), size) == size;
    };
    return {sizeof(halation_file_system), this, status, read};
  }
};

TEST_CASE("Files come from the host's callbacks, any of which may fail", "[capi]") {
  Archive archive{{{"pack/p.slangp", "shaders=1\nshader0 = ../$CORE$.slang"},
                   {"snes.slang", Shader{.header = "#include \"a.inc\""}.text()},
                   {"a.inc", "// Nothing."}}};
  const halation_file_system files = archive.callbacks();
  std::vector<std::string> heard;
  const auto log = [](void* list, const halation_diagnostic* each) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(each->code);
  };
  const CContext context({.no_cache = true, .files = &files, .log = log, .log_user = &heard});
  const halation_wildcard core{"CORE", "snes"};
  const halation_open_options options{sizeof options, &core, 1};
  CCompiled compiled;
  for (int reads = 0; reads <= 3; ++reads) {
    heard.clear();
    archive.reads_left = reads;
    CHECK(code_of(halation_load(context, "pack/p.slangp", "msl", &options, nullptr,
                                compiled.out())) == (reads < 3 ? "io-error" : ""));
  }
  CHECK(heard == std::vector<std::string>{"not-in-retroarch"});
  archive.reads_left = -1;
  archive.files["a.inc"] = "nonsense;";
  bool changed = false;
  must_succeed(halation_preset_has_changed(halation_compiled_preset(compiled), &changed));
  CHECK(changed);
  halation_error* error =
      halation_load(context, "pack/p.slangp", "msl", &options, nullptr, compiled.out());
  const halation_diagnostic& diagnostic = *halation_error_diagnostic(error);
  CHECK(fmt::format("{}:{} from {}:{}", diagnostic.location.file, diagnostic.location.line,
                    diagnostic.chain[0].file,
                    diagnostic.chain[0].line) == "a.inc:1 from snes.slang:2");
  halation_error_free(error);
}

TEST_CASE("A file or a folder that the host cannot reach is an error of the system", "[capi]") {
  const auto status = [](void*, const char* path, halation_file_status* out) {
    out->kind = contains(path, ".slangp") ? HALATION_FILE_UNREACHABLE : HALATION_FILE_FOLDER;
  };
  const halation_file_system files{
      sizeof files, nullptr, status, [](void*, const char*, void*, std::size_t) { return false; },
      [](void*, const char*, void (*)(void*, const char*), void*) { return false; }};
  const CContext context({.no_cache = true, .files = &files});
  CPreset preset;
  CHECK(code_of(halation_preset_open(context, "p.slangp", nullptr, preset.out())) == "io-error");
  CHECK(code_of(halation_preset_open(context, "folder", nullptr, preset.out())) == "io-error");
}

TEST_CASE("A job loads in the background, and can be cancelled", "[capi][threads]") {
  std::atomic<bool> may_go_on = false;
  const auto wait = [](void* flag, std::size_t, std::size_t) {
    static_cast<std::atomic<bool>*>(flag)->wait(false);
    return true;
  };
  const halation_compile_options options{
      .size = sizeof options, .progress = wait, .progress_user = &may_go_on};
  Handle<halation_job, halation_job_free> job;
  must_succeed(
      halation_load_start(CContext(), kExample.c_str(), "glsl", nullptr, &options, job.out()));
  CHECK_FALSE(halation_job_is_done(job));
  const bool cancel = GENERATE(false, true);
  if (cancel) halation_job_cancel(job);
  may_go_on = true;
  may_go_on.notify_all();
  CCompiled compiled;
  CHECK(code_of(halation_job_finish(job, compiled.out())) == (cancel ? "cancelled" : ""));
  CHECK(halation_job_progress(job) == 1);
}

TEST_CASE("C can check, precompile, pack, edit and save", "[capi]") {
  const Sandbox box;
  const std::string cache = box.path("cache");
  const CContext context({.cache_folder = cache.c_str()});
  CPreset preset;
  CPreset other;
  must_succeed(halation_preset_open(context, kExample.c_str(), nullptr, preset.out()));
  must_succeed(halation_preset_open(context, box.write("copy.slang", Shader{}).c_str(), nullptr,
                                    other.out()));
  must_succeed(halation_preset_set_parameter(preset, "GLOW", 0.5F));
  CPreset both;
  must_succeed(halation_preset_combine(context, other, preset, both.out()));
  must_succeed(
      halation_preset_save(context, both, box.path("both.slangp").c_str(), HALATION_SAVE_SIMPLE));
  box.write("broken.slangp", "");

  const std::string folder = box.path();
  const char* const paths[] = {folder.c_str()};
  const char* const targets[] = {"spirv"};
  std::string reports;
  const auto report = [](void* text, const halation_report* each) {
    *static_cast<std::string*>(text) += each->ok ? "ok " : each->diagnostics[0]->code;
  };
  const halation_batch batch{sizeof batch, paths,   1,    targets, 1,
                             nullptr,      nullptr, true, report,  &reports};
  std::size_t failed = 0;
  must_succeed(halation_check(context, &batch, &failed));
  CHECK(reports == "ok no-passes");
  CHECK(failed == 1);
  must_succeed(halation_precompile(context, &batch, nullptr));
  must_succeed(halation_pack_write(context, &batch, box.path("out").c_str(), nullptr));

  const std::string pack = box.read("out");
  halation_text* in_memory = nullptr;
  failed = 0;
  must_succeed(halation_pack_to_memory(context, &batch, &in_memory, &failed));
  CHECK(std::string(in_memory->data, in_memory->size) == pack);
  CHECK(failed == 1);
  halation_text_free(in_memory);
  CStrings names;
  must_succeed(halation_pack_entries_of(pack.data(), pack.size(), names.out()));
  CHECK(halation_strings_at(names, 0) == std::string("both.slangp"));
  must_succeed(halation_preset_open_pack(context, pack.data(), pack.size(), nullptr, preset.out()));
  CHECK(halation_preset_pass_count(preset) == 6);
  CHECK(halation_preset_parameter(preset, 3)->value == 0.5F);
  halation_cache_usage usage{sizeof usage};
  must_succeed(halation_cache_verify(context, &usage));
  CHECK(usage.entries == box.files("cache").size());
  must_succeed(halation_cache_clear(context));
  CHECK(box.files("cache").empty());
}

TEST_CASE("C can ship a cache, use its version and prune it", "[capi]") {
  const Sandbox box;
  const std::string cache = box.path("cache");
  const CContext context({.cache_folder = cache.c_str()});
  const char* const paths[] = {kExample.c_str()};
  const char* const targets[] = {"glsl:330", "spirv"};
  const halation_parameter_value glow{"GLOW", 0.5F};
  std::size_t not_cached = 9;
  halation_batch batch{.size = sizeof batch,
                       .paths = paths,
                       .path_count = 1,
                       .targets = targets,
                       .target_count = 2,
                       .values = &glow,
                       .value_count = 1,
                       .not_cached = &not_cached,
                       .no_baking = true};
  must_succeed(halation_precompile(context, &batch, nullptr));
  CHECK(not_cached == 0);
  must_succeed(halation_pack_write(context, &batch, box.path("out").c_str(), nullptr));
  CHECK(must(box.open("out")).parameters.at(3).value == 0.5F);

  batch.target_count = 1;
  halation_cache_usage usage{sizeof usage};
  must_succeed(halation_cache_prune(context, &batch, &usage));
  CHECK(usage.pruned == 6);
  const halation_compile_options options{
      .size = sizeof options, .alternative_targets = targets, .alternative_target_count = 1};
  CCompiled compiled;
  must_succeed(halation_load(context, paths[0], "glsl:450", nullptr, &options, compiled.out()));
  CHECK(halation_compiled_target(compiled) == std::string("glsl:330"));
  halation_statistics counts{sizeof counts};
  must_succeed(halation_context_statistics(context, &counts));
  CHECK(counts.shaders_compiled == 5);
  CHECK(counts.shaders_parsed == 5);
}

TEST_CASE("A struct that C is to fill is written no further than its size", "[capi]") {
  halation_cache_usage usage{.size = offsetof(halation_cache_usage, pruned), .pruned = 7};
  must_succeed(halation_cache_stats(CContext(), &usage));
  CHECK(usage.pruned == 7);
  halation_statistics counts{.size = offsetof(halation_statistics, shaders_parsed),
                             .shaders_parsed = 7};
  must_succeed(halation_context_statistics(CContext(), &counts));
  CHECK(counts.shaders_parsed == 7);
}

}  // namespace
}  // namespace halation::test
