// The way in: open presets, compile them, and keep the results.
//
//   halation::Context context;
//   auto compiled = context.load("crt.slangp", halation::Glsl{.version = 330});
//   if (!compiled) std::cerr << to_string(compiled.error());
//
// Later releases may add members to the end of any struct, so initialise them by name.
#pragma once

#include <functional>
#include <map>

#include "halation/cache_usage.hpp"
#include "halation/file_system.hpp"
#include "halation/preset.hpp"

namespace halation {

struct ContextOptions {
  unsigned jobs = 0;  ///< 0 for one a core.
  bool no_cache = false;
  std::string cache_folder{};  ///< Empty for the platform's usual one.
  /// Read-only caches, searched after `cache_folder`. Nothing for the platform's usual ones.
  std::optional<std::vector<std::string>> system_cache_folders{};
  std::uint64_t cache_capacity = 0;           ///< In bytes; 0 for 1 GiB.
  std::string root{};                         ///< What `:/` means in a preset.
  std::string home{};                         ///< What `~/` means. Empty for the user's.
  std::vector<std::string> confine_to{};      ///< If there are any, nothing else is read.
  std::shared_ptr<const FileSystem> files{};  ///< Null for the machine's own.
  /// Hears warnings, those of a call that then fails too. Called from any thread, one at a time.
  std::function<void(const Diagnostic&)> log{};
  /// The bytes that one preset may take for each of its sources, its code and its textures; 0 for
  /// 512 MiB. A preset that needs more is refused with the error `limit`.
  std::uint64_t load_budget = 0;
};

struct OpenOptions {
  std::map<std::string, std::string> wildcards{};  ///< Such as {"CORE", "Snes9x"}.
  std::string entry{};  ///< Which preset of a pack. May be empty if it holds only one.
};

/// Returns false to cancel. Called from any thread, one at a time.
using Progress = std::function<bool(std::size_t done, std::size_t total)>;

struct CompileOptions {
  /// Also compile the code that `main` cannot reach, to find what RetroArch would refuse there.
  bool whole_source = false;
  /// Fix the parameters' present values in the code, which makes frames faster.
  bool bake = false;
  std::vector<std::string> live_parameters{};  ///< Left out of baking.
  bool decode_textures = false;                ///< Fill CompiledPreset::images meanwhile.
  Progress progress{};
};

struct PresetReport {
  std::string path{};
  bool ok = false;
  Diagnostics diagnostics{};
};

/// Work on many presets, which shares all that they have in common.
struct BatchOptions {
  /// With none, `check` takes each language's default version, or all that a pack holds.
  std::vector<AnyTarget> targets{};
  OpenOptions open{};
  CompileOptions compile{};  ///< Its `progress` counts presets.
  /// Hears of each preset, in order, on the calling thread.
  std::function<void(const PresetReport&)> report{};
  bool skip_broken = false;  ///< For `pack`: leave out what does not load, rather than fail.
};

struct BatchSummary {
  std::size_t presets = 0;
  std::size_t failed = 0;
};

/// Since the context was made.
struct Statistics {
  std::uint64_t cache_hits = 0;
  std::uint64_t cache_misses = 0;
  std::uint64_t cache_damaged = 0;  ///< Entries that failed their checksum, and were missed.
  std::uint64_t shaders_compiled = 0;
};

enum class SaveForm {
  Simple,  ///< A #reference and what differs from it; or full, where that cannot say it all.
  Full,
};

struct ContextState;

/// Thread-safe. Copies are cheap, and share one cache. What it returns may outlive it.
class HALATION_CXX_API Context {
 public:
  explicit Context(ContextOptions options = {});

  /// Reads a preset, a lone shader or a pack, and compiles nothing.
  Result<Preset> open(const std::string& path, const OpenOptions& options = {}) const;
  Result<Preset> open_pack(std::string bytes, const OpenOptions& options = {}) const;
  /// The names of the presets in a pack file, or in a pack's bytes.
  Result<std::vector<std::string>> pack_entries(const std::string& path) const;
  static Result<std::vector<std::string>> pack_entries_of(std::string bytes);

  Result<CompiledPreset<AnyTarget>> compile(const Preset& preset, AnyTarget target,
                                            const CompileOptions& options = {}) const;
  template <class Target>
  Result<CompiledPreset<Target>> compile(const Preset& preset, Target target,
                                         const CompileOptions& options = {}) const {
    return detail::narrow(compile(preset, AnyTarget(target), options), target);
  }

  /// `open` and then `compile`, a little sooner.
  Result<CompiledPreset<AnyTarget>> load(const std::string& path, AnyTarget target,
                                         const OpenOptions& open = {},
                                         const CompileOptions& compile = {}) const;
  template <class Target>
  Result<CompiledPreset<Target>> load(const std::string& path, Target target,
                                      const OpenOptions& open = {},
                                      const CompileOptions& compile = {}) const {
    return detail::narrow(load(path, AnyTarget(target), open, compile), target);
  }

  /// `first`'s passes and then `second`'s. For a shared name, `first`'s texture and `second`'s
  /// value win.
  Result<Preset> combine(const Preset& first, const Preset& second) const;
  /// Writes all of the file or nothing, always to the machine's own disk. Returns the form that it
  /// took.
  Result<SaveForm> save(const Preset& preset, const std::string& path,
                        SaveForm form = SaveForm::Simple) const;

  /// These take presets, and folders to search for them, and go on past a broken one.
  /// `check` compiles whole sources, decodes textures, and adds warnings for authors. It takes
  /// every entry of a pack, unless one is named.
  Result<BatchSummary> check(const std::vector<std::string>& paths,
                             const BatchOptions& options) const;
  Result<BatchSummary> precompile(const std::vector<std::string>& paths,
                                  const BatchOptions& options) const;
  Result<BatchSummary> pack(const std::vector<std::string>& paths, const std::string& out,
                            const BatchOptions& options) const;

  Statistics statistics() const;
  Result<CacheUsage> cache_stats() const;
  Result<CacheUsage> cache_verify() const;
  Result<> cache_clear() const;

 private:
  friend ContextState& state_of(const Context& context);

  std::shared_ptr<ContextState> state_;
};

HALATION_CXX_API Result<Image> decode_texture(const Preset& preset, std::size_t index);

/// Every path whose content, or absence, went into the preset. Sorted.
HALATION_CXX_API std::vector<std::string> dependencies(const Preset& preset);

/// Whether opening the preset again could give something else.
HALATION_CXX_API bool has_changed(const Preset& preset);

/// Such as "1.0.0".
HALATION_CXX_API const char* version();

}  // namespace halation
