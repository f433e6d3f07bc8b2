#include "loader/batch/commands.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "loader/batch/batch.hpp"
#include "loader/batch/search.hpp"
#include "loader/dependencies.hpp"
#include "loader/pack/writer.hpp"

namespace halation::loader {
namespace {

using Place = cache::Cache::Place;
using KeysByPreset = std::map<std::string, std::vector<Digest>>;

Result<> fail_if_broken(const BatchSummary& summary, const BatchOptions& options,
                        std::string_view consequence) {
  const bool can_skip = summary.failed < summary.presets;
  if (summary.failed == 0 || (options.skip_broken && can_skip)) return {};
  return error(Code::BrokenPresets, "{} of {} presets do not load, so {}{}", summary.failed,
               summary.presets, consequence,
               can_skip ? "; skip_broken (--skip-broken) leaves them out" : "");
}

// Counts the presets that lack an entry in the writable cache, and logs a warning for each cause.
std::size_t count_not_cached(ContextState& context, const KeysByPreset& presets) {
  std::unordered_map<Digest, Place> places;
  std::map<Place, std::size_t> counts;
  for (const auto& [path, keys] : presets) {
    Place worst = Place::Writable;
    for (const Digest& key : keys) {
      const auto [entry, is_new] = places.try_emplace(key);
      if (is_new) entry->second = context.cache().find(key);
      worst = std::min(worst, entry->second);
    }
    ++counts[worst];
  }
  const auto warn = [&](Place place, std::string_view cause) {
    if (counts[place] == 0) return;
    context.options.log(warning(Code::NotCached,
                                "the cache folder lacks entries for {} of {} presets: {}",
                                counts[place], presets.size(), cause));
  };
  warn(Place::ReadOnly,
       "they are only in a system cache; name an empty one (--system-cache) to compile them again");
  warn(Place::Nowhere, context.cache().is_writable()
                           ? "they were evicted or could not be written; check the free space and "
                             "the capacity (--cache-capacity)"
                           : "there is no cache folder to write to");
  return presets.size() - counts[Place::Writable];
}

// Runs a batch, and then again for the programs that a player begins with, which have the preset's
// values baked. A player does without a baked program that fails, so only the first run reports.
Result<BatchSummary> run_as_a_player_would(ContextState& context,
                                           const std::vector<std::string>& paths,
                                           BatchOptions options, Batch::Depth depth,
                                           const Batch::Consumer& consume) {
  const std::vector<std::string> presets = find_presets(*context.options.files, paths);
  const auto run = [&] {
    return Batch(context, options, depth, Audience::AnyDevice).run(presets, consume);
  };
  if (options.no_baking || options.compile.bake) return run();
  std::size_t finished_runs = 0;
  if (const Progress whole = options.compile.progress) {
    options.compile.progress = [&finished_runs, whole](std::size_t done, std::size_t total) {
      return whole((finished_runs * total + done) / 2, total);
    };
  }
  ASSIGN_OR_RETURN(const BatchSummary summary, run());
  ++finished_runs;
  options.compile.bake = true;
  options.compile.live_parameters.clear();
  options.compile.decode_textures = false;
  options.report = nullptr;
  RETURN_IF_FAILED(run());
  return summary;
}

Result<std::vector<Extra>> extras_of(const Extras& extras, const Preset& preset,
                                     const BatchOptions& options, const ProgramStore& programs) {
  std::vector<Extra> all;
  // The second run for a player has the same extras.
  if (!extras || programs.options().bake != options.compile.bake) return all;
  for (const AnyTarget target : options.targets) {
    ASSIGN_OR_RETURN(const std::vector<Extra> more, extras(preset, target));
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

}  // namespace

Result<BatchSummary> precompile(ContextState& context, const std::vector<std::string>& paths,
                                const BatchOptions& options, const Extras& extras) {
  KeysByPreset needed;
  const auto note_entries = [&](const Preset& preset, ProgramStore& programs) -> Result<> {
    if (!has_sources(preset)) return {};
    const PresetCacheKeys entries = cache_keys_of(preset, options.targets, programs.variants());
    std::ranges::copy(entries.needed, std::back_inserter(needed[preset.path]));
    ASSIGN_OR_RETURN(const auto further, extras_of(extras, preset, options, programs));
    for (const auto& [key, make] : further) {
      ASSIGN_OR_RETURN(const std::string bytes, make());
      context.cache().put(key, bytes);
      needed[preset.path].push_back(key);
    }
    return {};
  };
  ASSIGN_OR_RETURN(
      BatchSummary summary,
      run_as_a_player_would(context, paths, options, Batch::Depth::Compile, note_entries));
  // A later preset can evict an earlier one's entries, so the check comes after the whole batch.
  summary.not_cached = count_not_cached(context, needed);
  return summary;
}

Result<CacheUsage> cache_prune(ContextState& context, const std::vector<std::string>& paths,
                               const BatchOptions& options, const Extras& extras) {
  std::set<Digest> kept;
  std::set<std::string> incomplete;
  const auto keep_entries = [&](const Preset& preset, ProgramStore& programs) -> Result<> {
    if (!has_sources(preset)) return {};
    PresetCacheKeys entries = cache_keys_of(preset, options.targets, programs.variants());
    ASSIGN_OR_RETURN(const auto further, extras_of(extras, preset, options, programs));
    for (const Extra& extra : further) entries.needed.push_back(extra.key);
    const auto is_cached = [&](const Digest& key) { return context.cache().contains(key); };
    if (!std::ranges::all_of(entries.needed, is_cached)) incomplete.insert(preset.path);
    kept.insert(entries.needed.begin(), entries.needed.end());
    kept.insert(entries.useful.begin(), entries.useful.end());
    return {};
  };
  ASSIGN_OR_RETURN(
      const BatchSummary summary,
      run_as_a_player_would(context, paths, options, Batch::Depth::Open, keep_entries));
  RETURN_IF_FAILED(fail_if_broken(summary, options, "nothing was removed"));
  if (kept.empty()) {
    return error(Code::BadArgument,
                 "packs use no cache entries, so nothing would be kept; name their presets, or "
                 "clear the cache");
  }
  if (!incomplete.empty()) {
    context.options.log(warning(
        Code::NotCached, "{} of the presets to keep are not cached for these targets and options",
        incomplete.size()));
  }
  return context.cache().prune(kept);
}

Result<BatchSummary> pack_to_memory(ContextState& context, const std::vector<std::string>& paths,
                                    std::string& out, BatchOptions options,
                                    const std::string& destination, const Extras& extras) {
  // The same presets and targets give the same bytes, in whatever order they are named.
  const FileSystem& files = *context.options.files;
  std::set<std::string> sorted_paths;
  for (const std::string& path : find_presets(files, paths))
    sorted_paths.insert(path::normalize(files.absolute(path)));
  std::vector<AnyTarget>& targets = options.targets;
  std::ranges::sort(targets, {},
                    [](AnyTarget target) { return std::pair(target.language, target.version); });
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  options.compile.decode_textures = true;

  const std::string base = common_folder(files, paths);
  PackWriter writer;
  const auto add = [&](const Preset& preset, ProgramStore& programs) -> Result<> {
    if (!destination.empty() && depends_on(preset, destination)) {
      return in_file(
          destination,
          error(Code::CannotSave, "this would overwrite one of the files that are being packed"));
    }
    const std::string name = path::relative(base, preset.path);
    ASSIGN_OR_RETURN(const auto further, extras_of(extras, preset, options, programs));
    for (const auto& [key, make] : further) {
      ASSIGN_OR_RETURN(const std::string bytes, make());
      writer.add_extra(name, key, bytes);
    }
    return writer.add(name, preset, programs);
  };
  ASSIGN_OR_RETURN(const BatchSummary summary,
                   Batch(context, options, Batch::Depth::Compile, Audience::Pack)
                       .run({sorted_paths.begin(), sorted_paths.end()}, add));
  RETURN_IF_FAILED(fail_if_broken(summary, options, "no pack was written"));
  ASSIGN_OR_RETURN(out, writer.finish());
  return summary;
}

Result<BatchSummary> pack(ContextState& context, const std::vector<std::string>& paths,
                          const std::string& out, const BatchOptions& options,
                          const Extras& extras) {
  if (is_source_name(out)) {
    return in_file(out, error(Code::CannotSave,
                              "a pack with this name would be read as text; end the name in {}",
                              presets::kPackExtension));
  }
  std::string bytes;
  ASSIGN_OR_RETURN(const BatchSummary summary,
                   pack_to_memory(context, paths, bytes, options, out, extras));
  RETURN_IF_FAILED(os::write_atomically(out, bytes, /*durable=*/true));
  return summary;
}

}  // namespace halation::loader
