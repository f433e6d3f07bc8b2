#include "loader/batch/batch.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "loader/lints/chain_lints.hpp"
#include "loader/programs/assembly.hpp"
#include "loader/programs/baking.hpp"
#include "presets/lint.hpp"
#include "targets/languages.hpp"

namespace halation::loader {
namespace {

// A wave of this size keeps every core busy without using much memory.
constexpr std::size_t kPresetsPerWave = 64;

}  // namespace

Batch::Batch(ContextState& context, const BatchOptions& options, Depth depth, Audience audience)
    : context_(context),
      options_(options),
      depth_(depth),
      targets_(depth == Depth::Check && options.targets.empty() ? targets::default_targets()
                                                                : options.targets),
      programs_(context, options.compile, nullptr, audience),
      opener_(context),
      shader_lints_(context),
      textures_(context.options.load_budget, /*keep_pixels=*/false),
      unmatched_(options.compile.live_parameters.begin(), options.compile.live_parameters.end()) {
  for (const auto& [name, value] : options.values) unmatched_.insert(name);
}

Result<BatchSummary> Batch::run(const std::vector<std::string>& paths, const Consumer& consume) {
  if (targets_.empty()) return error(Code::BadTarget, "name at least one target");
  for (const AnyTarget target : targets_) RETURN_IF_FAILED(targets::check_target(target));
  if (paths.empty())
    return error(Code::FileNotFound, "there is no .slangp preset in the given paths");
  const std::vector<Item> items = list_items(paths);
  const std::size_t count = item_count_ = items.size();
  ValueFiles value_files(opener_, paths, options_.open);
  for (std::size_t start = 0; start < count; start += kPresetsPerWave) {
    const auto wave = std::span(items).subspan(start, std::min(kPresetsPerWave, count - start));
    RETURN_IF_FAILED(run_wave({wave.begin(), wave.end()}, start, value_files, consume));
  }
  if (options_.compile.progress) options_.compile.progress(count, count);
  if (unmatched_.empty() || summary_.failed == summary_.presets) return summary_;
  const std::string& name = *unmatched_.begin();
  return error(Code::UnknownParameter, "'{}' is to {}, but no preset has such a parameter{}", name,
               options_.values.contains(name) ? "be set" : "stay live",
               suggestion(name, std::vector(declared_.begin(), declared_.end())));
}

std::vector<Batch::Item> Batch::list_items(const std::vector<std::string>& paths) {
  std::vector<Item> items;
  for (const std::string& path : paths) {
    if (depth_ != Depth::Check) {
      items.push_back({path});
      continue;
    }
    for (const std::string& entry : opener_.entries_to_open(path, options_.open))
      items.push_back({path, entry});
  }
  return items;
}

Result<> Batch::run_wave(std::vector<Item> items, std::size_t done, ValueFiles& value_files,
                         const Consumer& consume) {
  for_each(items, [&](Item& item) { open(item); });
  for (Item& item : items) {
    item.holds_only_values =
        !item.preset && value_files.explains(item.path, item.report.diagnostics.back());
    if (item.holds_only_values) {
      item.report = {item.report.path, true};
      continue;
    }
    const Result<> applied =
        item.preset ? apply_options(*item.preset, item.report.diagnostics) : Result<>();
    if (!applied) item.fail(in_file_unless_placed(item.path, applied.error()));
    item.report.ok = depth_ == Depth::Open && item.preset;
  }
  if (depth_ != Depth::Open) RETURN_IF_FAILED(compile(items, done));
  for (Item& item : items) {
    if (item.holds_only_values && depth_ != Depth::Check) continue;
    if (item.report.ok && consume) RETURN_IF_FAILED(consume(*item.preset, programs_));
    ++summary_.presets;
    summary_.failed += item.report.ok ? 0 : 1;
    if (redactor_)
      redactor_->redact(item.report.diagnostics, item.path, item.preset ? &*item.preset : nullptr);
    if (options_.report) options_.report(item.report);
  }
  return {};
}

void Batch::open(Item& item) {
  OpenOptions options = options_.open;
  if (!item.entry.empty()) options.entry = item.entry;
  item.report.path = item.entry.empty() ? item.path : fmt::format("{}({})", item.path, item.entry);
  auto preset = opener_.open(item.path, options, item.report.diagnostics, depth_ == Depth::Check);
  if (preset) {
    item.preset = *std::move(preset);
    return;
  }
  item.fail(preset.error());
  if (depth_ == Depth::Check)
    std::ranges::move(opener_.errors_beside(preset.error()),
                      std::back_inserter(item.report.diagnostics));
}

// Applies those of the options' values for which this preset has a parameter.
Result<> Batch::apply_options(Preset& preset, Diagnostics& warnings) {
  if (unmatched_.empty() && options_.values.empty()) return {};
  for (const Parameter& parameter : preset.parameters) {
    unmatched_.erase(parameter.name);
    if (!unmatched_.empty()) declared_.insert(parameter.name);
    const auto value = options_.values.find(parameter.name);
    if (value == options_.values.end()) continue;
    RETURN_IF_FAILED(preset.set_parameter(value->first, value->second));
    if (const auto outside = presets::check_range(parameter)) warnings.push_back(*outside);
  }
  return {};
}

Result<> Batch::compile(std::vector<Item>& items, std::size_t done) {
  std::vector<const Preset*> presets;
  std::vector<std::function<void()>> side_tasks;
  for (Item& item : items) {
    const Result<> queued = item.preset && options_.compile.decode_textures
                                ? textures_.queue_decoding(*item.preset, side_tasks)
                                : Result<>();
    if (!queued) item.fail(queued.error());
    if (item.preset) presets.push_back(&*item.preset);
  }
  const auto count_presets = [&](std::size_t shaders, std::size_t total) {
    const Progress& progress = options_.compile.progress;
    return !progress || progress(done + items.size() * shaders / (total + 1), item_count_);
  };
  RETURN_IF_FAILED(programs_.build(presets, targets_, std::move(side_tasks), count_presets));
  if (depth_ == Depth::Check) shader_lints_.examine(presets, programs_);
  for_each(items, [&](Item& item) {
    if (item.preset) check_programs(*item.preset, item.report);
  });
  return {};
}

void Batch::check_programs(const Preset& preset, PresetReport& report) {
  Diagnostics found;
  if (const auto bakeable = check_bakeable(preset, options_.compile); !bakeable)
    found.push_back(bakeable.error());
  const bool is_lenient =
      depth_ == Depth::Check && has_sources(preset) && sources_of(preset).is_lone_shader;
  const bool uses_packed_targets = options_.targets.empty() && !preset.packed_targets.empty();
  for (const AnyTarget target : uses_packed_targets ? preset.packed_targets : targets_)
    assemble(preset, target, programs_, found, is_lenient);
  if (depth_ == Depth::Check && has_sources(preset)) {
    shader_lints_.report(preset, found);
    lint_chain(preset, programs_, found);
  }
  if (options_.compile.decode_textures) textures_.images(preset, found);
  report.ok = std::ranges::find(found, Severity::Error, &Diagnostic::severity) == found.end();
  // Most errors repeat for every target, and for every pass that shares the file.
  std::set<std::tuple<std::string_view, int, std::string_view>> seen;
  for (const Diagnostic& each : found) {
    if (seen.emplace(each.location.file, each.location.line, each.message).second)
      report.diagnostics.push_back(each);
  }
}

// A single item runs on this thread, since a cached preset loads faster than a thread starts.
void Batch::for_each(std::vector<Item>& items, const std::function<void(Item&)>& task) const {
  if (items.size() == 1) return task(items.front());
  context_.scheduler().for_each(items.size(), [&](std::size_t i) { task(items[i]); });
}

}  // namespace halation::loader
