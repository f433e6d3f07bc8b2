#include "loader/programs/program_store.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "loader/programs/bytecode.hpp"
#include "targets/languages.hpp"

namespace halation::loader {

// A host may exit as soon as a load has failed, and the compilers' tables must be whole by then.
ProgramStore::~ProgramStore() {
  starter_.cancel();
  if (starter_) (void)starter_.wait();
}

void ProgramStore::warm_up_compiler_for(const Digest& shader) {
  if (starter_ || context_.options.jobs == 1) return;
  if (context_.cache().contains(linked_key({shader, options_.whole_source}))) return;
  starter_ = context_.scheduler().start(
      Priority::Normal,
      [whole_source = options_.whole_source](const std::atomic<bool>& /*is_cancelled*/) {
        start_up_compiler(whole_source);
        return Result<>();
      });
}

AnyTarget ProgramStore::best_cached(const Preset& preset, std::span<const AnyTarget> targets) {
  if (targets.size() == 1) return targets.front();
  if (!has_compiler() || !has_sources(preset))
    return targets::best_target(targets, preset.packed_targets);
  // The copy shader is left out: every preset shares it, so a hit says nothing about this preset.
  std::vector<Variant> passes = variants_.variants_of(preset);
  if (!preset.passes.empty()) passes.pop_back();
  AnyTarget best = targets.front();
  std::ptrdiff_t most = 0;
  for (const AnyTarget target : targets) {
    const auto cached = std::ranges::count_if(passes, [&](const Variant& variant) {
      return context_.cache().contains(variant.key(targets::text_of(target)));
    });
    if (cached == std::ssize(passes)) return target;
    if (cached > most) std::tie(best, most) = std::pair(target, cached);
  }
  return best;
}

std::shared_ptr<const StoredProgram> ProgramStore::read_cached(const Digest& key) {
  auto bytes = context_.cache().get(key);
  if (!bytes && allows_outlines_) bytes = context_.cache().get(outline_key(key));
  auto program = bytes ? decode_program(*bytes) : nullptr;
  if (program) ++context_.cache_hits;
  return program;
}

std::optional<BorderEmulation> ProgramStore::border() const {
  return selection_ != nullptr ? selection_->border : std::nullopt;
}

bool ProgramStore::may_need_sampler_round() const {
  return border() || std::ranges::any_of(targets_, [&](AnyTarget target) {
           return targets::text_of(target).language == Language::Hlsl ||
                  targets::never_has_border_clamp(target) ||
                  (audience_ != Audience::OneDevice && targets::may_lack_border_clamp(target));
         });
}

std::set<targets::SamplerKey> ProgramStore::keys_to_request(Round round, const Slot& slot,
                                                            const Preset& preset, std::size_t pass,
                                                            AnyTarget target) const {
  if (round == Round::Generic) return {targets::SamplerKey{}};
  const ProgramResult& generic = *slot.by_samplers.at({});
  if (!generic || is_outline((*generic)->program)) return {};
  return sampler_keys_for(audience_, **generic, preset, pass, target, border());
}

// Looks up each pass's programs in memory and then in the cache, and queues jobs for the rest.
void ProgramStore::request(const Preset& preset, Round round) {
  std::vector<Variant> variants = variants_.variants_of(preset);
  std::vector<Slot>& slots = slots_[&preset];
  slots.resize(variants.size() * targets_.size());
  for (std::size_t pass = 0; pass < variants.size(); ++pass) {
    Variant& variant = variants[pass];
    if (selection_ != nullptr) {
      const auto selected = selection_->passes.find(static_cast<std::uint32_t>(pass));
      if (selected == selection_->passes.end()) continue;
      variant.sizes = selected->second;
    }
    const bool is_copy = pass == preset.passes.size();
    const auto linked = linked_.find(variant.shader);
    PendingJob pending{variant.shader, /*is_counted=*/!is_copy && linked == linked_.end()};
    ShaderJob job = is_copy
                        ? ShaderJob{&copy_shader_.shaders, kCopyShaderName}
                        : ShaderJob{&sources_of(preset).text->shaders, preset.passes[pass].path};
    for (std::size_t column = 0; column < targets_.size(); ++column) {
      Slot& slot = slots[pass * targets_.size() + column];
      const AnyTarget target = targets::text_of(targets_[column]);
      for (const auto& samplers : keys_to_request(round, slot, preset, pass, targets_[column])) {
        const Digest key = variant.key(target, samplers);
        const auto [entry, is_new] =
            programs_.try_emplace({key, job.path}, std::shared_ptr<const StoredProgram>());
        slot.by_samplers[samplers] = &entry->second;
        if (!is_new) continue;
        if (auto cached = variant.is_provisional ? nullptr : read_cached(key)) {
          entry->second = std::move(cached);
          continue;
        }
        ++context_.cache_misses;
        job.targets.push_back(target);
        job.samplers.push_back(samplers);
        pending.results.push_back(&entry->second);
      }
    }
    if (job.targets.empty()) continue;
    job.may_outline = allows_outlines_ && round == Round::Generic;
    job.baked = std::move(variant.baked);
    job.sizes = std::move(variant.sizes);
    if (linked != linked_.end()) {
      job.linked = linked->second;
    } else if (const auto bytes = context_.cache().get(linked_key(variant.shader))) {
      job.linked = decode_linked(*bytes);
    }
    jobs_.push_back(std::move(job));
    pending_.push_back(std::move(pending));
  }
}

void ProgramStore::choose_programs(const Preset& preset) {
  std::vector<Slot>& slots = slots_.at(&preset);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    Slot& slot = slots[i];
    if (slot.by_samplers.empty()) continue;
    const ProgramResult& generic = *(slot.chosen = slot.by_samplers.at({}));
    if (!generic || is_outline((*generic)->program)) continue;
    slot.chosen = slot.by_samplers.at(sampler_key_of(**generic, preset, i / targets_.size(),
                                                     targets_[i % targets_.size()], border()));
  }
}

// Returns false if some of the queued jobs were left undone.
bool ProgramStore::run_jobs(std::size_t preset_count, std::vector<std::function<void()>> side_tasks,
                            const std::function<void()>& on_finished,
                            const std::function<bool()>& is_cancelled) {
  const auto finished = [&](ShaderJob& job) {
    store(job, pending_[static_cast<std::size_t>(&job - jobs_.data())]);
    const std::lock_guard lock(mutex_);
    on_finished();
  };
  const bool is_whole = run_compiler(context_.scheduler(),
                                     {jobs_, options_.whole_source, std::move(side_tasks), finished,
                                      is_cancelled, context_.options.load_budget, preset_count});
  jobs_.clear();
  pending_.clear();
  return is_whole;
}

// Keeps a finished job's results, and writes them to the cache. It runs on a worker thread.
void ProgramStore::store(ShaderJob& job, const PendingJob& pending) {
  for (std::size_t i = 0; i < job.results.size(); ++i) *pending.results[i] = job.results[i];
  if (pending.is_counted) ++context_.shaders_compiled;
  if (pending.is_counted && job.ran_glslang) ++context_.shaders_parsed;
  const std::optional<LinkedCode> linked = std::exchange(job.linked, std::nullopt);
  if (!linked) return;
  if (const std::lock_guard lock(mutex_); job.path != kCopyShaderName) {
    if (options_.bake) variants_.record_parameters_read(pending.shader, linked->parameters_read);
    if (may_need_sampler_round()) linked_.try_emplace(pending.shader, *linked);
  }

  cache::Cache& cache = context_.cache();
  if (!cache.is_writable()) return;
  const std::string compilers = compiler_versions();
  if (job.ran_glslang) cache.put(linked_key(pending.shader), encode_linked(*linked, compilers));
  if (selection_ != nullptr && !selection_->is_cached) return;
  const Variant variant{pending.shader, reflect::select_values(job.baked, linked->parameters_read),
                        job.sizes};
  for (std::size_t i = 0; i < job.results.size(); ++i) {
    if (!job.results[i]) continue;
    const StoredProgram& stored = **job.results[i];
    const Digest key = variant.key(job.targets[i], job.samplers[i]);
    cache.put(is_outline(stored.program) ? outline_key(key) : key,
              encode_program(stored, compilers));
  }
}

// Replaces each chosen HLSL program of one column with its bytecode.
void ProgramStore::build_bytecode(std::span<const Preset* const> presets, std::size_t column,
                                  const std::function<bool()>& is_cancelled) {
  struct Wanted {
    const ProgramResult** slot;
    std::string shader;
  };
  std::vector<Wanted> wanted;
  std::vector<const targets::AnyProgram*> sources;
  for (const Preset* preset : presets) {
    if (!slots_.contains(preset)) continue;
    for (std::uint32_t pass = 0; pass <= preset->passes.size(); ++pass) {
      const ProgramResult*& hlsl = slots_[preset][pass * targets_.size() + column].chosen;
      if (hlsl == nullptr || !*hlsl || is_outline((**hlsl)->program)) continue;
      sources.push_back(&(**hlsl)->program);
      const bool is_copy = pass == preset->passes.size();
      wanted.push_back({&hlsl, is_copy ? preset->path : preset->passes[pass].path});
    }
  }
  auto compiled = compile_bytecode(context_.services, sources,
                                   {.target = targets_[column],
                                    .is_cached = selection_ == nullptr || selection_->is_cached,
                                    .is_cancelled = is_cancelled});
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const ProgramResult*& slot = *wanted[i].slot;
    if (!compiled[i]) {
      const Diagnostic& failure = compiled[i].error();
      slot = &bytecode_.emplace_back(
          failure.code == Code::TargetError ? in_file(wanted[i].shader, failure) : failure);
      continue;
    }
    StoredProgram program = ***slot;
    program.program.vertex.code = std::move(compiled[i]->vertex);
    program.program.fragment.code = std::move(compiled[i]->fragment);
    slot = &bytecode_.emplace_back(std::make_shared<const StoredProgram>(std::move(program)));
  }
}

Result<> ProgramStore::build(std::span<const Preset* const> presets, std::vector<AnyTarget> targets,
                             std::vector<std::function<void()>> side_tasks,
                             const Progress& progress) {
  if (!has_compiler()) {
    targets_ = std::move(targets);
    context_.scheduler().for_each(side_tasks.size(), [&](std::size_t i) { side_tasks[i](); });
    return {};
  }
  // Baked programs are seldom shared, and would fill the memory over a long batch.
  if (options_.bake) programs_.clear();
  // A shader that the last wave's budget had no room for may fit into this one's.
  std::erase_if(programs_, [](const auto& entry) {
    return !entry.second && entry.second.error().code == Code::Limit;
  });
  targets_ = std::move(targets);
  slots_.clear();
  bytecode_.clear();
  jobs_.clear();
  pending_.clear();
  std::vector<const Preset*> from_sources;
  for (const Preset* preset : presets) {
    if (has_sources(*preset)) from_sources.push_back(preset);
  }
  for (const Preset* preset : from_sources) request(*preset, Round::Generic);

  const std::size_t total = jobs_.size();
  std::size_t done = 0;
  std::atomic<bool> cancelled = progress && !progress(0, total);
  const auto report_progress = [&] {
    done = std::min(done + 1, total);
    if (progress && !cancelled && !progress(done, total)) cancelled = true;
  };
  const auto is_cancelled = [&] {
    return cancelled || (options_.cancel != nullptr && *options_.cancel);
  };
  bool is_whole =
      run_jobs(presets.size(), std::move(side_tasks), report_progress, is_cancelled) && !cancelled;
  if (is_whole && may_need_sampler_round()) {
    for (const Preset* preset : from_sources) request(*preset, Round::Samplers);
    is_whole = run_jobs(presets.size(), {}, report_progress, is_cancelled) && !cancelled;
  }
  linked_.clear();
  for (std::size_t i = 0; is_whole && i < from_sources.size(); ++i)
    choose_programs(*from_sources[i]);
  for (std::size_t column = 0; is_whole && column < targets_.size(); ++column) {
    if (!targets::is_bytecode(targets_[column])) continue;
    build_bytecode(presets, column, is_cancelled);
    is_whole = !is_cancelled();
  }
  context_.cache().trim();
  if (!is_whole) return error(Code::Cancelled, "cancelled");
  return {};
}

const ProgramStore::Slot& ProgramStore::slot_of(const Preset& preset, std::size_t pass,
                                                AnyTarget target) const {
  const auto column = std::ranges::find(targets_, target) - targets_.begin();
  return slots_.at(&preset).at(pass * targets_.size() + static_cast<std::size_t>(column));
}

ProgramResult ProgramStore::find(const Preset& preset, std::size_t pass, AnyTarget target) const {
  if (slots_.contains(&preset)) return *slot_of(preset, pass, target).chosen;
  ProgramResult generic = preset.origin->packed_program(preset, pass, target, {});
  if (!generic) return generic;
  const targets::SamplerKey samplers = sampler_key_of(**generic, preset, pass, target, border());
  if (samplers == targets::SamplerKey{}) return generic;
  return preset.origin->packed_program(preset, pass, target, samplers);
}

ProgramResult ProgramStore::find(const Preset& preset, std::size_t pass, AnyTarget target,
                                 const targets::SamplerKey& samplers) const {
  if (slots_.contains(&preset)) return *slot_of(preset, pass, target).by_samplers.at(samplers);
  return preset.origin->packed_program(preset, pass, target, samplers);
}

}  // namespace halation::loader
