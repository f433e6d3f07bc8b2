// Checking, precompiling and packing many presets at once.
#include "loader/batch.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "loader/open/opener.hpp"
#include "loader/pack.hpp"
#include "loader/programs/assembly.hpp"
#include "loader/textures.hpp"

namespace halation {
namespace {

// Enough to keep every core busy, and few enough to keep the memory small.
constexpr std::size_t kPresetsPerWave = 64;
constexpr int kDeepestFolder = 64;

// `seen` holds real paths, since links may form a loop.
void search(const FileSystem& files, const std::string& folder, std::set<std::string>& seen,
            int depth, std::vector<std::string>& found) {
  if (depth > kDeepestFolder || !seen.insert(files.canonical(folder)).second) return;
  auto names = files.list(folder);
  // It may hold presets, so it is reported as a broken one is.
  if (!names) return found.push_back(folder);
  std::ranges::sort(*names);
  for (const std::string& name : *names) {
    const std::string path = folder + (folder.ends_with('/') ? "" : "/") + name;
    // macOS leaves a "._" twin beside each file that it zips.
    if (name.starts_with('.')) continue;
    const FileKind kind = files.status(path).kind;
    if (kind == FileKind::Folder) {
      search(files, path, seen, depth + 1, found);
    } else if (kind == FileKind::Unreachable || path::extension(name) == ".slangp") {
      found.push_back(path);
    }
  }
}

// A preset's file; or a pack's, and which of its entries.
struct Subject {
  std::string path;
  std::string entry;
};

struct Item {
  PresetReport report;
  std::optional<Preset> preset;
};

class Batch {
 public:
  /// Hears of each preset that loaded, while its programs are at hand.
  using Consumer = std::function<Result<>(const Preset&, const ProgramStore&)>;

  Batch(ContextState& context, const BatchOptions& options, bool lint)
      : context_(context),
        options_(options),
        lint_(lint),
        targets_(lint && options.targets.empty() ? default_targets() : options.targets),
        programs_(context, targets_, options.compile),
        opener_(context) {}

  Result<BatchSummary> run(const std::vector<std::string>& paths, const Consumer& consume = {}) {
    if (targets_.empty()) return error("bad-target", "name at least one target");
    for (const AnyTarget target : targets_) RETURN_IF_FAILED(check_target(target));
    if (paths.empty())
      return error("file-not-found", "there is no .slangp preset in what was named");
    const std::vector<Subject> subjects = subjects_in(paths);
    const std::size_t count = summary_.presets = subjects.size();
    for (std::size_t start = 0; start < count; start += kPresetsPerWave) {
      RETURN_IF_FAILED(
          run_wave(std::span(subjects).subspan(start, std::min(kPresetsPerWave, count - start)),
                   start, consume));
    }
    if (options_.compile.progress) options_.compile.progress(count, count);
    if (!unmatched_live_.empty() && summary_.failed < summary_.presets) {
      return error("unknown-parameter", "'{}' is to stay live, but no preset has such a parameter",
                   *unmatched_live_.begin());
    }
    return summary_;
  }

 private:
  std::vector<Subject> subjects_in(const std::vector<std::string>& paths) {
    std::vector<Subject> subjects;
    for (const std::string& path : paths) {
      const auto entries = lint_ && options_.open.entry.empty() ? opener_.entries_of(path)
                                                                : std::vector<std::string>{};
      if (entries.size() < 2) {
        subjects.push_back({path, {}});
      } else {
        for (const std::string& entry : entries) subjects.push_back({path, entry});
      }
    }
    return subjects;
  }

  Result<> run_wave(std::span<const Subject> subjects, std::size_t done, const Consumer& consume) {
    std::vector<Item> items(subjects.size());
    for_each(items.size(), [&](std::size_t i) {
      const auto& [path, entry] = subjects[i];
      OpenOptions options = options_.open;
      if (!entry.empty()) options.entry = entry;
      PresetReport& report = items[i].report;
      report.path = entry.empty() ? path : fmt::format("{}({})", path, entry);
      auto preset = opener_.open(path, options, report.diagnostics, lint_);
      if (preset) {
        items[i].preset = *std::move(preset);
      } else {
        report.diagnostics.push_back(preset.error());
      }
    });

    std::vector<const Preset*> presets;
    std::vector<std::function<void()>> side_tasks;
    for (Item& item : items) {
      if (!item.preset) continue;
      std::erase_if(unmatched_live_, [&](const std::string& name) {
        return std::ranges::count(item.preset->parameters, name, &Parameter::name) > 0;
      });
      const Result<> queued = options_.compile.decode_textures
                                  ? textures_.queue_decoding(*item.preset, side_tasks)
                                  : Result<>();
      if (queued) {
        presets.push_back(&*item.preset);
      } else {
        item.report.diagnostics.push_back(queued.error());
        item.preset.reset();
      }
    }
    RETURN_IF_FAILED(programs_.build(
        presets, std::move(side_tasks), [&](std::size_t shaders, std::size_t total) {
          const Progress& progress = options_.compile.progress;
          return !progress ||
                 progress(done + items.size() * shaders / (total + 1), summary_.presets);
        }));

    for_each(items.size(), [&](std::size_t i) {
      if (items[i].preset) judge(*items[i].preset, items[i].report);
    });
    for (const Item& item : items) {
      if (item.report.ok && consume) RETURN_IF_FAILED(consume(*item.preset, programs_));
      summary_.failed += item.report.ok ? 0 : 1;
      if (options_.report) options_.report(item.report);
    }
    return {};
  }

  // A lone warm preset takes less time than starting a thread would.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task) const {
    count == 1 ? task(0) : context_.workers.for_each(count, task);
  }

  void judge(const Preset& preset, PresetReport& report) {
    Diagnostics found;
    if (const auto bakeable = check_bakeable(preset, options_.compile); !bakeable)
      found.push_back(bakeable.error());
    const bool is_up_to_pack = options_.targets.empty() && !preset.packed_targets.empty();
    for (const AnyTarget target : is_up_to_pack ? preset.packed_targets : targets_) {
      assemble(preset, target, programs_, found, lint_ && preset.origin->is_lone_shader);
    }
    if (options_.compile.decode_textures) textures_.images(preset, found);
    report.ok = std::ranges::find(found, Severity::Error, &Diagnostic::severity) == found.end();
    // Most faults show on every target, and in every pass that shares the file.
    std::set<std::tuple<std::string_view, int, std::string_view>> seen;
    for (const Diagnostic& each : found) {
      if (seen.emplace(each.location.file, each.location.line, each.message).second)
        report.diagnostics.push_back(each);
    }
  }

  ContextState& context_;
  const BatchOptions& options_;
  bool lint_;
  std::vector<AnyTarget> targets_;
  ProgramStore programs_;
  Opener opener_;
  TextureStore textures_{context_.options.load_budget, false};
  BatchSummary summary_;
  std::vector<std::string> unmatched_live_ = options_.compile.live_parameters;
};

// The deepest folder that holds all that was named: entries are named from there.
std::string common_folder(const FileSystem& files, const std::vector<std::string>& paths) {
  std::optional<std::string> common;
  for (const std::string& each : paths) {
    std::string folder = path::normalize(files.absolute(each));
    if (files.status(folder).kind != FileKind::Folder) folder = path::folder(folder);
    if (!common) common = folder;
    while (!path::is_within(*common, folder) && path::folder(*common) != *common)
      common = std::string(path::folder(*common));
  }
  return common.value_or("");
}

}  // namespace

std::vector<std::string> find_presets(const FileSystem& files,
                                      const std::vector<std::string>& paths) {
  std::vector<std::string> found;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    if (files.status(path).kind == FileKind::Folder) {
      search(files, path, seen, 0, found);
    } else {
      found.push_back(path);
    }
  }
  return found;
}

Result<BatchSummary> Context::check(const std::vector<std::string>& paths,
                                    const BatchOptions& options) const {
  return catching([&] {
    BatchOptions thorough = options;
    thorough.compile.whole_source = thorough.compile.decode_textures = true;
    return Batch(*state_, thorough, true).run(find_presets(*state_->options.files, paths));
  });
}

Result<BatchSummary> Context::precompile(const std::vector<std::string>& paths,
                                         const BatchOptions& options) const {
  return catching([&] {
    return Batch(*state_, options, false).run(find_presets(*state_->options.files, paths));
  });
}

Result<BatchSummary> Context::pack(const std::vector<std::string>& paths, const std::string& out,
                                   const BatchOptions& options) const {
  return catching([&]() -> Result<BatchSummary> {
    if (is_source_name(out))
      return in_file(
          out, error("cannot-save", "a pack under this name would be read as text; end it in {}",
                     kPackExtension));
    // The same presets and targets give the same bytes, in whatever order they are named.
    const FileSystem& files = *state_->options.files;
    std::set<std::string> presets;
    for (const std::string& path : find_presets(files, paths))
      presets.insert(path::normalize(files.absolute(path)));
    BatchOptions sorted = options;
    std::ranges::sort(sorted.targets, {},
                      [](AnyTarget target) { return std::pair(target.language, target.version); });
    sorted.targets.erase(std::unique(sorted.targets.begin(), sorted.targets.end()),
                         sorted.targets.end());
    sorted.compile.decode_textures = true;

    const std::string base = common_folder(files, paths);

    PackWriter writer;
    const auto add = [&](const Preset& preset, const ProgramStore& programs) -> Result<> {
      if (depends_on(preset, out)) {
        return in_file(out, error("cannot-save",
                                  "this would overwrite one of the files that are being packed"));
      }
      return writer.add(path::relative(base, preset.path), preset, programs, sorted);
    };
    ASSIGN_OR_RETURN(const BatchSummary summary,
                     Batch(*state_, sorted, false).run({presets.begin(), presets.end()}, add));
    if (summary.failed > 0 && (!options.skip_broken || summary.failed == summary.presets)) {
      return error("broken-presets",
                   "{} of {} presets do not load, so no pack was written; skip_broken "
                   "(--skip-broken) leaves them out",
                   summary.failed, summary.presets);
    }
    ASSIGN_OR_RETURN(const std::string bytes, writer.finish());
    RETURN_IF_FAILED(os::write_atomically(out, bytes, true));
    return summary;
  });
}

}  // namespace halation
