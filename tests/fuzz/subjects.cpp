#include "tests/fuzz/subjects.hpp"

#include <stdexcept>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/images/codec.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "glsl/front_end.hpp"
#include "halation/chain.hpp"
#include "loader/open/manifest.hpp"
#include "loader/open/opener.hpp"
#include "loader/pack/writer.hpp"
#include "reflect/name_resolver.hpp"
#include "spirv/describe.hpp"
#include "tests/fuzz/memory_files.hpp"

namespace halation::test {
namespace {

using loader::ShaderJob;
using loader::Sources;
using reflect::BakedValues;
using Seeds = std::vector<std::string>;

constexpr std::string_view kShader = R"(#version 450
#include "common.inc"
#pragma include_optional "user.inc"
#pragma name Pass
#pragma format R16G16B16A16_SFLOAT
#define TWICE(x, y) ((x) + GA ## y)
#if defined(GL_ES) || __VERSION__ < 450 && (1 << 2) % 3 != 0x1
#error old
#elif !defined _HAS_SENSOR_UNIFORMS
#undef TWICE
#endif
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) noperspective out vec2 uv[2];
void main() { gl_Position = MVP * Position; uv[1] = TexCoord; }
#pragma stage fragment
layout(location = 0) noperspective in vec2 uv[2];
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source; /* one
two */ layout(binding = 2) uniform sampler2D OriginalHistory1;
struct Tap { float weights[2][2]; }; const int N = 2; float total = pow(2.0, GAIN), idle;
float unused() { return total++; } // a \
b
void main() {
  Tap tap = Tap(float[][](float[](1, 2), float[](3, TWICE(1, IN))));
  for (int i = 0; i < N; ++i) FragColor[i] += textureGather(Source, uv[1]).x * tap.weights[i][1];
  FragColor *= texture(OriginalHistory1, uv[1]) * SourceSize * total;
}
@@common.inc
#pragma parameter GAIN "Gain" 1.0 0.0 2.0 0.1
layout(std140, binding = 0) uniform UBO { mat4 MVP; vec4 SourceSize; float GAIN, pad; };
)";

constexpr std::string_view kPreset = R"(#reference "sub/$PRESET$.slangp"
#reference :/values.params
GAIN = "1,5" # note
Lut = ~/T.PNG
@@sub/p.slangp
shaders = 2
shader0 = ../s.slang
shader1 = "..\s.slang"
#include ../values.params
filter_linear0 = true
wrap_mode0 = repeat
scale_type_x0 = absolute
scale_x0 = 0x10
scale_type1=viewport
scale1 = 0.5f
alias0 = "First "
mipmap_input1 = 1
frame_count_mod1 = 3
float_framebuffer0 = True
textures = "Lut;"
Lut = ../t.png
Lut_mipmap = true
@@values.params
GAIN = 3
@@t.png
@@s.slang
#version 450
#pragma parameter GAIN "Gain" 1 0 2
#pragma stage vertex
#pragma stage fragment
)";

void require(bool promise, const char* what) {
  if (!promise) throw std::logic_error(what);
}

// A refusal must be a proper one, and printable.
template <class T>
bool is_accepted(const Result<T>& result) {
  if (result) return true;
  if (is_system_fault(result.error()) || result.error().message.empty())
    throw std::logic_error(to_string(result.error()));
  const std::string text = to_string(result.error());
  for (const std::string_view line : split(text, '\n'))
    require(printable(line) == line, "a diagnostic is text that cannot steer a terminal");
  return false;
}

ContextOptions options_for(std::shared_ptr<const FileSystem> files) {
  return {.jobs = 1, .no_cache = true, .root = "/", .home = "/", .files = std::move(files)};
}

Context shader_context(std::string_view input) {
  return Context(options_for(std::make_shared<MemoryFiles>("s.slang", input)));
}

bool feed_preset(std::string_view input) {
  const auto files = std::make_shared<MemoryFiles>("p.slangp", input);
  ContextState context(options_for(files));
  Diagnostics warnings;
  const auto preset = loader::Opener(context).open("/p.slangp", {}, warnings, true);
  if (!is_accepted(preset)) return false;
  const auto text = Context(options_for(files)).save_text(*preset, "/saved.slangp", SaveForm::Full);
  // Saving reads its text back, and that must not be what catches a fault of the writer.
  require(text || !text.error().message.starts_with("the saved preset would not load"),
          "a preset is written as it is");
  if (!is_accepted(text) || !files->files.emplace("/saved.slangp", *text).second) return true;
  const auto again = Context(options_for(files)).open("/saved.slangp");
  require(again && again->passes == preset->passes && again->textures == preset->textures &&
              again->parameters == preset->parameters && again->hdr_mode == preset->hdr_mode,
          "a saved preset loads equal");
  return true;
}

bool feed_preprocessor(std::string_view input) {
  Sources sources(std::make_shared<MemoryFiles>("s.slang", input));
  const auto& source = sources.shaders.read("/s.slang");
  if (!is_accepted(source)) return false;
  const auto prepared = glsl::FrontEnd().prepare(*source, true);
  return is_accepted(prepared) && prepared->is_slimmed;
}

ShaderJob run_job(ShaderJob job, bool whole_source = false) {
  Scheduler scheduler(1);
  loader::run_compiler(scheduler, {.jobs = {&job, 1}, .whole_source = whole_source});
  return job;
}

// A target may lack what a shader uses, but no rewrite may fail or throw.
bool feed_compiler(std::string_view input) {
  Sources sources(std::make_shared<MemoryFiles>("s.slang", input));
  const ShaderJob whole = run_job({&sources.shaders, "/s.slang", {}, {Spirv{}}}, true);
  if (!is_accepted(whole.results[0])) return false;
  const ShaderJob slim = run_job({&sources.shaders, "/s.slang", {}, {Spirv{}}});
  require(slim.was_slimmed, "slim text compiles if the whole source does");
  require(slim.results[0] && (*slim.results[0])->program == (*whole.results[0])->program,
          "slimming keeps the module");
  const BakedValues baked = input.size() % 2 == 0 ? BakedValues{{"GAIN", 1}} : BakedValues{};
  const ShaderJob variant = run_job({&sources.shaders,
                                     "/s.slang",
                                     baked,
                                     {Spirv{}, Glsl{300, true}, Hlsl{}, Msl{}},
                                     slim.linked});
  require(!baked.empty() ||
              (variant.results[0] && (*variant.results[0])->program == (*slim.results[0])->program),
          "linked code gives the program that its source gives");
  for (const loader::ProgramResult& result : variant.results) {
    if (!is_accepted(result))
      require(result.error().code == Code::TargetError || !baked.empty(),
              "only a target refuses what SPIR-V takes");
  }
  return true;
}

bool feed_module(std::string_view input) {
  const auto module = spirv::Module::read_bytes(input);
  return is_accepted(module) && !describe(*module).empty();
}

// The input is an entry without its seal. Linked code is only read here: the compilers are trusted
// with it, as a driver is trusted with a program's code.
bool feed_cache_entry(std::string_view input) {
  if (const auto stored = loader::decode_program(input)) {
    const Parameter parameters[] = {{"GAIN"}};
    Diagnostics warnings;
    return is_accepted(reflect::NameResolver::of({}, {}, parameters)
                           ->resolve(0, stored->shader_interface, stored->program.bindings(),
                                     reflect::Locator("s.slang"), warnings));
  }
  if (const auto linked = loader::decode_linked(input))
    return is_accepted(spirv::Module::read(linked->modules[0])) &&
           is_accepted(spirv::Module::read(linked->modules[1]));
  if (loader::decode_parameters(input)) return true;
  const auto manifest = loader::decode_manifest(input);
  Snapshot files(std::make_shared<MemoryFiles>("s.slang", kShader));
  return manifest && loader::apply_manifest(*manifest, files, {"/s.slang"}) != nullptr;
}

// No mutation keeps a checksum right, so the input is either a pack without one, or its blobs.
std::string sealed_pack(std::string_view input) {
  if (cache::Container::has_signature(input))
    return std::string(input) + to_bytes(Digest::of(input));
  cache::ContainerWriter writer;
  std::uint32_t last = 0;
  for (const std::string_view blob : parts_of(input)) last = writer.add(blob);
  return *writer.finish(last);
}

bool feed_pack(std::string_view input) {
  static const Context context = shader_context("");
  const auto preset = context.open_pack(sealed_pack(input));
  if (!is_accepted(preset) || preset->packed_targets.empty()) return false;
  auto compiled = context.compile(*preset, preset->packed_targets.back());
  if (!is_accepted(compiled)) return false;
  auto chain = Chain::create(context, share(*std::move(compiled)), DeviceTraits{});
  return is_accepted(chain) && is_accepted(chain->plan({{4, 3}, {8, 6}})) &&
         is_accepted(chain->plan({{2, 2}, {8, 6}}));
}

bool feed_image(std::string_view input) { return is_accepted(decode_image(input)); }

Seeds preset_seeds() { return {std::string(kPreset)}; }
Seeds shader_seeds() { return {std::string(kShader)}; }

Seeds module_seeds() {
  const auto program =
      shader_context(kShader).load("/s.slang", AnyTarget(Spirv{}))->passes[0].program;
  return {program->vertex.code, program->fragment.code};
}

Seeds cache_entry_seeds() {
  Sources sources(std::make_shared<MemoryFiles>("s.slang", kShader));
  const ShaderJob job = run_job({&sources.shaders, "/s.slang", {}, {Hlsl{}}});
  const presets::ShaderSource* source = &*sources.shaders.read("/s.slang");
  return {loader::encode_program(**job.results[0], ""),
          loader::encode_linked(job.linked.value(), ""),
          loader::encode_parameters(job.linked.value().parameters_read),
          loader::encode_manifest(*loader::build_manifest({&source, 1}))};
}

Seeds image_seeds() {
  using namespace std::string_literals;
  return {*encode_png({{2, 1}, {1, 2, 3, 4, 5, 6, 7, 8}}, true),
          "\0\0\x0a\0\0\0\0\0\0\0\0\0\2\0\1\0\x18\0\x81\1\2\3"s,
          "BM\x1e\0\0\0\0\0\0\0\x1a\0\0\0\x0c\0\0\0\1\0\1\0\1\0\x18\0\1\2\3\0"s};
}

Seeds pack_seeds() {
  const auto files = std::make_shared<MemoryFiles>("s.slang", kShader);
  files->files["/t.png"] = image_seeds().front();
  files->files["/p.slangp"] =
      "shaders = 1\nshader0 = s.slang\nscale_type0 = source\ntextures = "
      "OriginalHistory1\nOriginalHistory1 = t.png";
  const Preset preset = *Context(options_for(files)).open("/p.slangp");
  ContextState context(options_for(files));
  const CompileOptions options;
  loader::ProgramStore programs(context, options);
  loader::PackWriter writer;
  require(programs.build(std::array{&preset}, {Glsl{}}) && writer.add("p", preset, programs),
          "the seed packs");
  const std::string pack = *writer.finish();
  const cache::Container container = *cache::Container::open(pack);
  std::string blobs = *container.blob(0, limits::kPackBytes);
  for (std::uint32_t blob = 1; blob <= container.root(); ++blob)
    blobs += "\n@@" + *container.blob(blob, limits::kPackBytes);
  return {pack.substr(0, pack.size() - sizeof(Digest)), blobs};
}

constexpr Subject kSubjects[] = {
    {"preset", feed_preset, preset_seeds},
    {"preprocessor", feed_preprocessor, shader_seeds},
    {"compiler", feed_compiler, shader_seeds},
    {"module", feed_module, module_seeds},
    {"cache-entry", feed_cache_entry, cache_entry_seeds},
    {"pack", feed_pack, pack_seeds},
    {"image", feed_image, image_seeds},
};

}  // namespace

std::span<const Subject> subjects() { return kSubjects; }

}  // namespace halation::test
