#include "loader/programs/program_store.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/open/shader_set.hpp"
#include "loader/pack.hpp"

namespace halation {
namespace {

constexpr std::string_view kCopySource = R"(#version 450
layout(std140, binding = 0) uniform UBO { mat4 MVP; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() {
  gl_Position = MVP * Position;
  uv = TexCoord;
}
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source;
void main() { FragColor = texture(Source, uv); }
)";

class CopyShaderFile final : public FileSystem {
 public:
  FileStatus status(const std::string& /*path*/) const override { return {FileKind::Regular}; }
  Result<std::string> read(const std::string& /*path*/) const override {
    return std::string(kCopySource);
  }
};

// A host may have given a pass a shader that the preset was not opened with.
Digest digest_of_shader(const Preset& preset, const std::string& shader) {
  if (shader == kCopyShader) return Digest::of(kCopySource);
  const auto& known = preset.origin->shaders->shaders;
  if (const auto found = known.find(shader); found != known.end()) return found->second.digest;
  const auto& source = preset.origin->sources->shaders.read(shader);
  return source ? source->digest : Digest{};
}

}  // namespace

std::shared_ptr<const StoredProgram> decode_program(std::string_view bytes) {
  // Each parameter, each built-in and each texture's size may be a member.
  constexpr std::size_t kMostNames = limits::kParameters + 4096;
  StoredProgram stored;
  ByteReader reader(bytes);
  reader(stored);
  if (!reader.rest().empty()) reader(stored.interface.unwritten_inputs);
  const BindingMap bindings = stored.program.bindings();
  const std::size_t longest_list =
      std::max({stored.interface.members.size(), stored.interface.samplers.size(),
                stored.interface.unwritten_inputs.size(),
                stored.with_mipmaps ? stored.with_mipmaps->samplers.size() : 0,
                bindings.uniforms ? bindings.uniforms->members.size() : 0,
                bindings.push_constants ? bindings.push_constants->members.size() : 0,
                bindings.inputs.size()});
  if (!reader.ok() || !reader.rest().empty() || longest_list > kMostNames ||
      !is_well_formed(stored.program))
    return nullptr;
  return std::make_shared<const StoredProgram>(std::move(stored));
}

Result<> check_bakeable(const Preset& preset, const CompileOptions& options) {
  const PackedSource* packed = preset.origin->packed.get();
  if (!options.bake || packed == nullptr || !packed->record.baked.empty() ||
      preset.parameters.empty())
    return {};
  return in_file(preset.path, error("baked-parameter",
                                    "a pack's code is finished; bake it when the pack is made"));
}

std::vector<bool> baked_parameters(const Preset& preset, const CompileOptions& options) {
  const PackedSource* packed = preset.origin->packed.get();
  std::vector<bool> baked(preset.parameters.size());
  if (packed == nullptr && !options.bake) return baked;
  const auto& listed = packed != nullptr ? packed->record.baked : options.live_parameters;
  const std::set<std::string_view> names(listed.begin(), listed.end());
  for (std::size_t i = 0; i < baked.size(); ++i)
    baked[i] = names.contains(preset.parameters[i].name) == (packed != nullptr);
  return baked;
}

ProgramStore::ProgramStore(ContextState& context, std::vector<AnyTarget> targets,
                           const CompileOptions& options)
    : context_(context),
      targets_(std::move(targets)),
      options_(options),
      copy_shader_(std::make_shared<CopyShaderFile>()) {}

Digest ProgramStore::key_of(const Digest& shader, AnyTarget target, const Digest& baking) const {
  return digest_of("program", source_revision(), compiler_versions(), shader, target,
                   options_.whole_source, baking);
}

Digest ProgramStore::key_of(const Preset& preset, const std::string& shader,
                            AnyTarget target) const {
  return key_of(digest_of_shader(preset, shader), target, baking_of(preset, shader).digest);
}

const ProgramStore::Baking& ProgramStore::baking_of(const Preset& preset,
                                                    const std::string& shader) const {
  return options_.bake && shader != kCopyShader ? bakings_.at(&preset) : no_baking_;
}

void ProgramStore::expect(const Digest& shader) {
  if (starter_ || context_.options.jobs == 1) return;
  if (context_.cache.seems_to_have(key_of(shader, targets_.front(), no_baking_.digest))) return;
  starter_ = os::Thread::start(Workers::kStackBytes, start_up_compiler);
}

bool ProgramStore::is_ready(const Digest& key) {
  if (programs_.contains(key)) return true;
  const auto bytes = context_.cache.get(key);
  auto program = bytes ? decode_program(*bytes) : nullptr;
  ++(program ? context_.cache_hits : context_.cache_misses);
  return program && programs_.emplace(key, std::move(program)).second;
}

Result<> ProgramStore::build(std::span<const Preset* const> presets,
                             std::vector<std::function<void()>> side_tasks,
                             const Progress& progress) {
  // Baked programs are seldom shared, and would fill the memory over a long batch.
  if (options_.bake) programs_.clear();
  bakings_.clear();
  std::vector<ShaderJob> jobs;
  std::vector<std::vector<Digest>> keys;
  std::set<std::pair<Digest, std::string>> planned;
  const auto plan = [&](const Preset& preset, const std::string& shader, ShaderReader& reader) {
    ShaderJob job{&reader, shader, &baking_of(preset, shader).values};
    std::vector<Digest> missing;
    for (const AnyTarget target : targets_) {
      const Digest key = key_of(preset, shader, target);
      if (planned.contains({key, shader}) || failures_.contains({key, shader}) || is_ready(key))
        continue;
      planned.emplace(key, shader);
      job.targets.push_back(target);
      missing.push_back(key);
    }
    if (missing.empty()) return;
    jobs.push_back(std::move(job));
    keys.push_back(std::move(missing));
  };
  for (const Preset* preset : presets) {
    if (preset->origin->packed) continue;
    if (options_.bake) {
      Baking& baking = bakings_[preset];
      const std::vector<bool> baked = baked_parameters(*preset, options_);
      for (std::size_t i = 0; i < baked.size(); ++i) {
        if (baked[i])
          baking.values.emplace(preset->parameters[i].name, preset->parameters[i].value);
      }
      ByteWriter writer;
      for (const auto& [name, value] : baking.values) writer(name, value);
      baking.digest = Digest::of(writer.take());
    }
    for (const Pass& pass : preset->passes)
      plan(*preset, pass.path, preset->origin->sources->shaders);
    plan(*preset, kCopyShader, copy_shader_.shaders);
  }

  std::mutex mutex;
  std::size_t done = 0;
  std::atomic<bool> cancelled = progress && !progress(0, jobs.size());
  const auto finished = [&](ShaderJob& job) {
    const std::vector<Digest>& job_keys = keys[static_cast<std::size_t>(&job - jobs.data())];
    for (std::size_t i = 0; i < job_keys.size(); ++i) {
      const ProgramResult& result = job.results[i];
      if (result && context_.cache.is_writable())
        context_.cache.put(job_keys[i], to_bytes(**result, (*result)->interface.unwritten_inputs));
      const std::lock_guard lock(mutex);
      if (result) programs_.emplace(job_keys[i], *result);
      if (!result) failures_.emplace(std::pair{job_keys[i], job.path}, result.error());
    }
    if (job.path != kCopyShader) ++context_.shaders_compiled;
    const std::lock_guard lock(mutex);
    if (progress && !cancelled && !progress(++done, jobs.size())) cancelled = true;
  };
  const std::uint64_t budget = context_.options.load_budget;
  const bool is_whole =
      run_compiler(context_.workers, {jobs, options_.whole_source, std::move(side_tasks), finished,
                                      [&] { return cancelled.load(); }, budget, presets.size()});
  context_.cache.trim();
  if (cancelled || !is_whole) return error("cancelled", "cancelled");
  return {};
}

ProgramResult ProgramStore::find(const Preset& preset, const std::string& shader,
                                 AnyTarget target) const {
  if (preset.origin->packed) return preset.origin->packed->program(shader, target);
  const Digest key = key_of(preset, shader, target);
  if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
  return failures_.at({key, shader});
}

}  // namespace halation
