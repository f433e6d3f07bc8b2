// The library's entry point: a Context opens presets, compiles them, and caches the results.
//
//   halation::Context context;
//   auto compiled = context.load("crt.slangp", halation::Glsl{.version = 330});
//   if (!compiled) std::cerr << to_string(compiled.error());
//
// Later releases may add members to the end of any struct, so initialise members by name.
#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "halation/cache_usage.hpp"
#include "halation/file_system.hpp"
#include "halation/preset.hpp"

namespace halation {

struct ContextOptions {
  unsigned jobs = 0;      ///< The most threads that work at once. 0 means one for each core.
  bool no_cache = false;  ///< If set, no cache is read or written.
  /// The writable cache's folder; empty for the platform's default. Android has no default.
  std::string cache_folder{};
  /// Read-only caches, searched after `cache_folder`. If unset, the platform's defaults are used.
  std::optional<std::vector<std::string>> system_cache_folders{};
  std::uint64_t cache_capacity = 0;           ///< The cache's limit in bytes. 0 means 1 GiB.
  std::string root{};                         ///< The folder that `:/` means in a preset.
  std::string home{};                         ///< The folder that `~/` means, if not the user's.
  std::vector<std::string> confine_to{};      ///< If any folders are given, no others are read.
  std::shared_ptr<const FileSystem> files{};  ///< Null to read from the disk.
  /// Called for each warning, even during a call that then fails. It may be called on any thread,
  /// but never on two threads at once.
  std::function<void(const Diagnostic&)> log{};
  /// Limits the bytes that one preset may take for its sources, for its code and for its textures,
  /// each counted separately. 0 means 512 MiB. A preset that needs more fails with the error
  /// `limit`.
  std::uint64_t load_budget = 0;
  std::string dxc_library{};  ///< The path of a dxcompiler.dll, which only the target Dxil needs.
};

struct OpenOptions {
  /// The values of the wildcards in a preset's paths, such as {"CORE", "Snes9x"} for `$CORE$`.
  std::map<std::string, std::string> wildcards{};
  std::string entry{};  ///< A preset's name in a pack. May be empty if the pack holds only one.
};

/// Reports progress, and returns false to cancel. It may be called on any thread, but never on two
/// threads at once.
using Progress = std::function<bool(std::size_t done, std::size_t total)>;

struct CompileOptions {
  /// Also compile the code that `main` cannot reach, to find errors that RetroArch would report.
  bool whole_source = false;
  /// Turn the parameters' current values into constants, which makes frames faster.
  bool bake = false;
  std::vector<std::string> live_parameters{};  ///< With `bake`, these stay adjustable.
  bool decode_textures = false;                ///< Also fill CompiledPreset::images.
  Progress progress{};
  /// Other acceptable versions of the target's language, best first. An alternative is used if the
  /// cache or the preset's pack holds more of the preset's programs for that version, and
  /// CompiledPreset::target reports the choice. On OpenGL, pass the result of
  /// `gl_runnable_targets`. Batches ignore this list.
  std::vector<AnyTarget> alternative_targets{};
  /// Setting this flag, from any thread, cancels sooner than `progress` can.
  const std::atomic<bool>* cancel = nullptr;
};

struct PresetReport {
  std::string path{};
  bool ok = false;
  Diagnostics diagnostics{};
};

/// Options for a batch, which processes many presets and does their common work only once.
struct BatchOptions {
  /// If this is empty, `check` uses each language's default version, or a pack's own targets.
  std::vector<AnyTarget> targets{};
  OpenOptions open{};
  CompileOptions compile{};  ///< Its `progress` counts presets.
  /// Called once for each preset, in order, on the calling thread.
  std::function<void(const PresetReport&)> report{};
  /// Makes `pack` and `cache_prune` leave out the presets that do not load, rather than fail.
  bool skip_broken = false;
  /// Values to set in each preset that has the parameter. A name that no preset has is an error.
  std::map<std::string, float> values{};
  /// Makes `precompile` and `cache_prune` leave out the baked programs that a player begins with.
  bool no_baking = false;
};

struct BatchSummary {
  std::size_t presets = 0;
  std::size_t failed = 0;
  /// After `precompile`, this counts the presets that load but are not fully in the cache folder.
  /// Their entries were evicted, could not be written, or are only in a system cache.
  std::size_t not_cached = 0;
};

/// Counts what a context has done since it was made.
struct Statistics {
  std::uint64_t cache_hits = 0;  ///< Hits and misses count manifests and programs.
  std::uint64_t cache_misses = 0;
  std::uint64_t cache_damaged = 0;     ///< Entries that failed their checksum, treated as misses.
  std::uint64_t shaders_compiled = 0;  ///< Shaders built, each counted once for all its targets.
  std::uint64_t shaders_parsed = 0;    ///< Built shaders that needed glslang and their sources.
};

/// The bytes that each kind of content takes in a pack's file. The parts add up to `total`.
struct PackSizes {
  std::uint64_t total = 0;
  /// The key is a target, such as "glsl:330", or "optimized" for the optimised draws of all
  /// targets.
  std::map<std::string, std::uint64_t> code{};
  std::uint64_t textures = 0;
  std::uint64_t presets = 0;  ///< Settings, parameters, names and the pack's own tables.
};

enum class SaveForm {
  Simple,  ///< A #reference and the settings that differ; or Full, if those are not enough.
  Full,    ///< Every pass and texture, with no #reference.
};

struct ContextState;

/// Holds the cache and the options. A context is thread-safe. Copies are cheap, and share one
/// cache. Presets may outlive the context that opened them.
class HALATION_CXX_API Context {
 public:
  explicit Context(ContextOptions options = {});

  /// Returns the options that the context was made with, with every default filled in.
  const ContextOptions& options() const;

  /// Reads a preset, a single shader or a pack, and compiles nothing.
  Result<Preset> open(const std::string& path, const OpenOptions& options = {}) const;
  /// Opens a preset from a pack that is in memory.
  Result<Preset> open_pack(std::string bytes, const OpenOptions& options = {}) const;
  /// These return the names of the presets in a pack's file, or in its bytes.
  Result<std::vector<std::string>> pack_entries(const std::string& path) const;
  static Result<std::vector<std::string>> pack_entries_of(std::string bytes);
  /// Returns how many bytes of a pack's file each kind of content takes.
  Result<PackSizes> pack_sizes(const std::string& path) const;

  /// Compiles every pass for `target`. Programs that are in the cache are not compiled again.
  Result<CompiledPreset<AnyTarget>> compile(const Preset& preset, AnyTarget target,
                                            const CompileOptions& options = {}) const;
  template <class Target>
  Result<CompiledPreset<Target>> compile(const Preset& preset, Target target,
                                         const CompileOptions& options = {}) const {
    return detail::narrow(compile(preset, AnyTarget(target), options), target);
  }

  /// Opens and compiles a preset. It is a little faster than `open` and then `compile`, because
  /// glslang starts up while the files are read.
  Result<CompiledPreset<AnyTarget>> load(const std::string& path, AnyTarget target,
                                         const OpenOptions& open = {},
                                         const CompileOptions& compile = {}) const;
  template <class Target>
  Result<CompiledPreset<Target>> load(const std::string& path, Target target,
                                      const OpenOptions& open = {},
                                      const CompileOptions& compile = {}) const {
    return detail::narrow(load(path, AnyTarget(target), open, compile), target);
  }

  /// Returns a preset that runs the passes of `first` and then those of `second`. For a name that
  /// both presets use, the texture comes from `first` and the parameter value from `second`.
  Result<Preset> combine(const Preset& first, const Preset& second) const;
  /// Saves a preset atomically to the machine's disk, and returns the form that was used. In an
  /// existing file, only the necessary lines change. An edit that was made to the file since the
  /// preset was opened is kept; if the edit conflicts, the error is `file-changed`.
  Result<SaveForm> save(const Preset& preset, const std::string& path,
                        SaveForm form = SaveForm::Simple) const;
  /// Returns the text that `save` would write to `path`. Without a `path`, the text has full paths
  /// rather than relative ones, so it can be stored anywhere.
  Result<std::string> save_text(const Preset& preset, const std::string& path = {},
                                SaveForm form = SaveForm::Simple) const;

  // The next five functions take paths of presets, or of folders to search for presets. They
  // continue past a broken preset.

  /// Compiles whole sources, decodes textures, and adds warnings for authors. It checks every entry
  /// of a pack, unless the options name one.
  Result<BatchSummary> check(const std::vector<std::string>& paths,
                             const BatchOptions& options) const;
  /// Fills the cache, so that these presets load, and a player begins to draw them, without
  /// compiling.
  Result<BatchSummary> precompile(const std::vector<std::string>& paths,
                                  const BatchOptions& options) const;
  /// Writes the presets, their code and their textures into one pack file at `out`.
  Result<BatchSummary> pack(const std::vector<std::string>& paths, const std::string& out,
                            const BatchOptions& options) const;
  /// Like `pack`, but sets `out` to the pack's bytes, which `open_pack` takes.
  Result<BatchSummary> pack_to_memory(const std::vector<std::string>& paths, std::string& out,
                                      const BatchOptions& options) const;
  /// Removes every entry from the cache folder except those that `precompile` would write for the
  /// same arguments. It compiles nothing.
  Result<CacheUsage> cache_prune(const std::vector<std::string>& paths,
                                 const BatchOptions& options) const;

  Statistics statistics() const;
  /// Counts the entries of the cache folder and of each system cache.
  Result<CacheUsage> cache_stats() const;
  /// Like `cache_stats`, but also reads every entry, and removes the damaged entries from the cache
  /// folder.
  Result<CacheUsage> cache_verify() const;
  /// Removes Halation's own files from the cache folder, and leaves any other files.
  Result<> cache_clear() const;

 private:
  friend struct ContextState;

  std::shared_ptr<ContextState> state_;
};

/// Decodes the preset's texture `index`, which may be a PNG, JPEG, TGA or BMP file.
HALATION_CXX_API Result<Image> decode_texture(const Preset& preset, std::size_t index);

/// Returns every path that the preset depends on, sorted. The list includes paths that were tried
/// but not found.
HALATION_CXX_API std::vector<std::string> dependencies(const Preset& preset);

/// Returns whether opening the preset again could give a different result.
HALATION_CXX_API bool has_changed(const Preset& preset);

/// Returns the library's version, such as "1.0.0".
HALATION_CXX_API const char* version();

/// Returns the recipe number, a version that is part of the cache keys. Builds with the same
/// number can share a cache, whatever their processor and compiler.
HALATION_CXX_API std::uint32_t cache_recipe();

}  // namespace halation
