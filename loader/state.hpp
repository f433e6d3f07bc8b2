// What a Context and a Preset hold behind their public faces.
#pragma once

#include <mutex>

#include "cache/cache.hpp"
#include "core/tasks/workers.hpp"
#include "halation/context.hpp"
#include "presets/reference_tree.hpp"
#include "presets/shader_source.hpp"

namespace halation {

struct ContextState {
  explicit ContextState(ContextOptions given);

  void log(const Diagnostic& diagnostic);
  void log(const Diagnostics& diagnostics);

  ContextOptions options;  ///< With every default filled in.
  Workers workers;
  Cache cache;
  std::atomic<std::uint64_t> cache_hits = 0;
  std::atomic<std::uint64_t> cache_misses = 0;
  std::atomic<std::uint64_t> shaders_compiled = 0;
  std::mutex log_mutex;
};

inline ContextState& state_of(const Context& context) { return *context.state_; }

/// A hash of the library's own sources. It goes into every cache key, so that no build reads what
/// another has stored.
std::string_view source_revision();

/// The files as one load or one batch saw them, each read and parsed once.
struct Sources {
  explicit Sources(std::shared_ptr<const FileSystem> file_system) : files(std::move(file_system)) {}

  Snapshot files;
  ConfigFiles configs{files};
  ShaderReader shaders{files};
};

/// The error for a preset whose `part` would take more than the context's `load_budget`.
Diagnostic over_budget(std::string_view part, std::uint64_t budget);

/// The refusals that a preset and a chain share.
Diagnostic unknown_parameter(const Preset& preset, std::string_view name);
Result<> check_parameter_value(std::string_view name, float value);

/// Whether a file on the machine's own disk went into the preset, under this name or through a
/// link.
bool depends_on(const Preset& preset, const std::string& path);

struct ShaderSet;
struct PackedSource;

struct PresetOrigin {
  std::shared_ptr<Sources> sources;
  std::shared_ptr<const ShaderSet> shaders;    ///< Null for a pack.
  std::shared_ptr<const PackedSource> packed;  ///< Null but for a pack.
  std::vector<std::string> preset_paths;       ///< All that were tried for presets and textures.
  std::map<std::string, std::string> wildcards;
  std::string first_reference;  ///< What the top file's first #reference led to.
  std::size_t reference_depth = 0;
  std::vector<bool> sets_value;  ///< For each parameter, whether the preset has a value for it.
  bool is_lone_shader = false;
};

}  // namespace halation
