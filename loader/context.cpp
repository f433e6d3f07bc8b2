// Opening and compiling one preset. Context's other calls are in batch.cpp and editing.cpp.
#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/files/confinement.hpp"
#include "core/limits.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "loader/open/opener.hpp"
#include "loader/pack.hpp"
#include "loader/programs/assembly.hpp"
#include "loader/textures.hpp"

namespace halation {
namespace {

ContextOptions with_defaults(ContextOptions options) {
  if (options.jobs == 0) options.jobs = os::core_count();
  if (options.cache_capacity == 0) options.cache_capacity = 1024 * limits::kMebibyte;
  if (options.load_budget == 0) options.load_budget = limits::kLoadBudget;
  if (!options.files) options.files = os::native_files();
  if (!options.confine_to.empty()) options.files = confine(options.files, options.confine_to);
  if (options.home.empty()) options.home = os::home_folder();
  if (!options.root.empty()) options.root = options.files->absolute(options.root);
  if (options.cache_folder.empty()) options.cache_folder = os::user_cache_folder();
  if (!options.system_cache_folders) options.system_cache_folders = os::system_cache_folders();
  if (options.no_cache) {
    options.cache_folder.clear();
    options.system_cache_folders->clear();
  }
  return options;
}

Result<> check_baking(const Preset& preset, const CompileOptions& options) {
  for (const std::string& name : options.live_parameters) {
    if (std::ranges::find(preset.parameters, name, &Parameter::name) == preset.parameters.end())
      return in_file(preset.path, unknown_parameter(preset, name));
  }
  return check_bakeable(preset, options);
}

Result<CompiledPreset<AnyTarget>> compile_with(ContextState& context, ProgramStore& programs,
                                               Preset preset, AnyTarget target,
                                               const CompileOptions& options) {
  if (!preset.origin || preset.passes.empty())
    return error("bad-argument", "only a preset that was opened can be compiled");
  RETURN_IF_FAILED(check_target(target));
  RETURN_IF_FAILED(check_baking(preset, options));
  TextureStore textures(context.options.load_budget, true);
  std::vector<std::function<void()>> side_tasks;
  if (options.decode_textures) RETURN_IF_FAILED(textures.queue_decoding(preset, side_tasks));
  const Preset* const presets[] = {&preset};
  RETURN_IF_FAILED(programs.build(presets, std::move(side_tasks), options.progress));

  Diagnostics diagnostics;
  auto compiled = assemble(preset, target, programs, diagnostics);
  if (compiled && options.decode_textures) compiled->images = textures.images(preset, diagnostics);
  for (const Diagnostic& each : diagnostics) {
    if (each.severity == Severity::Error) return each;
    context.log(each);
    preset.warnings.push_back(each);
  }
  compiled.value().baked = baked_parameters(preset, options);
  compiled->preset = std::move(preset);
  return *std::move(compiled);
}

Result<Preset> open_and_log(ContextState& context, Opener&& opener, const std::string& path,
                            const OpenOptions& options) {
  Diagnostics warnings;
  auto preset = opener.open(path, options, warnings);
  context.log(warnings);
  return preset;
}

}  // namespace

ContextState::ContextState(ContextOptions given)
    : options(with_defaults(std::move(given))),
      workers(options.jobs),
      cache(options.cache_folder, *options.system_cache_folders, options.cache_capacity,
            [this](const Diagnostic& each) { log(each); }) {}

void ContextState::log(const Diagnostic& diagnostic) {
  const std::lock_guard lock(log_mutex);
  if (options.log) options.log(diagnostic);
}

void ContextState::log(const Diagnostics& diagnostics) {
  for (const Diagnostic& each : diagnostics) log(each);
}

Diagnostic over_budget(std::string_view part, std::uint64_t budget) {
  return error("limit",
               "the preset's {} would take more than the budget of {} MiB; the context's "
               "load_budget (--load-budget) raises it",
               part, budget / limits::kMebibyte);
}

Diagnostic unknown_parameter(const Preset& preset, std::string_view name) {
  return error("unknown-parameter", "no shader of this preset has a parameter '{}'{}", name,
               suggestion(name, names_in(preset.parameters)));
}

Result<> check_parameter_value(std::string_view name, float value) {
  if (std::isfinite(value)) return {};
  return error("bad-value", "the value of '{}' must be a finite number", name);
}

Result<> Preset::set_parameter(std::string_view name, float value) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) return in_file(path, unknown_parameter(*this, name));
  RETURN_IF_FAILED(check_parameter_value(name, value));
  if (origin && origin->packed && value != found->value &&
      std::ranges::count(origin->packed->record.baked, name) > 0) {
    return error("baked-parameter",
                 "'{}' is baked into the pack's code; make the pack with it live", name);
  }
  found->value = value;
  return {};
}

Context::Context(ContextOptions options)
    : state_(std::make_shared<ContextState>(std::move(options))) {}

Result<Preset> Context::open(const std::string& path, const OpenOptions& options) const {
  return catching([&] {
    auto preset = open_and_log(*state_, Opener(*state_), path, options);
    state_->cache.trim();
    return preset;
  });
}

Result<Preset> Context::open_pack(std::string bytes, const OpenOptions& options) const {
  return catching([&]() -> Result<Preset> {
    auto origin = std::make_shared<PresetOrigin>();
    ASSIGN_OR_RETURN(const OpenPack pack, OpenPack::of(std::move(bytes)));
    ASSIGN_OR_RETURN(Preset preset,
                     pack.preset(options.entry, state_->options.load_budget, *origin));
    preset.origin = std::move(origin);
    return preset;
  });
}

Result<std::vector<std::string>> Context::pack_entries(const std::string& path) const {
  return catching([&]() -> Result<std::vector<std::string>> {
    auto bytes = read_file(*state_->options.files, path, limits::kPackBytes);
    auto names = bytes ? pack_entries_of(*std::move(bytes)) : bytes.error();
    if (!names) return in_file(path, names.error());
    return names;
  });
}

Result<std::vector<std::string>> Context::pack_entries_of(std::string bytes) {
  return catching([&]() -> Result<std::vector<std::string>> {
    ASSIGN_OR_RETURN(const OpenPack pack, OpenPack::of(std::move(bytes)));
    return names_in(pack.catalog);
  });
}

Result<CompiledPreset<AnyTarget>> Context::compile(const Preset& preset, AnyTarget target,
                                                   const CompileOptions& options) const {
  return catching([&] {
    ProgramStore programs(*state_, {target}, options);
    return compile_with(*state_, programs, preset, target, options);
  });
}

Result<CompiledPreset<AnyTarget>> Context::load(const std::string& path, AnyTarget target,
                                                const OpenOptions& open,
                                                const CompileOptions& compile) const {
  return catching([&]() -> Result<CompiledPreset<AnyTarget>> {
    ProgramStore programs(*state_, {target}, compile);
    const auto expect = [&](const Digest& shader) { programs.expect(shader); };
    ASSIGN_OR_RETURN(Preset preset, open_and_log(*state_, Opener(*state_, expect), path, open));
    return compile_with(*state_, programs, std::move(preset), target, compile);
  });
}

Statistics Context::statistics() const {
  return {state_->cache_hits, state_->cache_misses, state_->cache.damaged_count(),
          state_->shaders_compiled};
}

Result<CacheUsage> Context::cache_stats() const { return state_->cache.usage(); }
Result<CacheUsage> Context::cache_verify() const { return state_->cache.verify(); }
Result<> Context::cache_clear() const { return state_->cache.clear(); }

const char* version() { return HALATION_VERSION; }

}  // namespace halation
