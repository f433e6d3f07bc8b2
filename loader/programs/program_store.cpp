#include "loader/programs/program_store.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "loader/programs/assembly.hpp"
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
  if (preset.origin->sources() == nullptr)
    return targets::best_target(targets, preset.packed_targets);
  // The copy shader is left out: every preset shares it, so a hit says nothing about this preset.
  std::vector<Variant> passes = variants_.variants_of(preset);
  passes.pop_back();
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
  const auto bytes = context_.cache().get(key);
  auto program = bytes ? decode_program(*bytes) : nullptr;
  if (program) ++context_.cache_hits;
  return program;
}

// Looks up each pass's programs in memory and then in the cache, and queues jobs for the rest.
void ProgramStore::request(const Preset& preset) {
  std::vector<const ProgramResult*>& slots = slots_[&preset];
  std::vector<Variant> variants = variants_.variants_of(preset);
  for (std::size_t pass = 0; pass < variants.size(); ++pass) {
    Variant& variant = variants[pass];
    if (selection_ != nullptr) {
      const auto selected = selection_->passes.find(static_cast<std::uint32_t>(pass));
      if (selected == selection_->passes.end()) {
        slots.resize(slots.size() + targets_.size());
        continue;
      }
      variant.sizes = selected->second;
    }
    PendingJob pending{variant.shader, /*is_copy=*/pass == preset.passes.size()};
    ShaderJob job = pending.is_copy ? ShaderJob{&copy_shader_.shaders, kCopyShaderName}
                                    : ShaderJob{&preset.origin->sources()->text->shaders,
                                                preset.passes[pass].path};
    for (const AnyTarget wanted : targets_) {
      const AnyTarget target = targets::text_of(wanted);
      const Digest key = variant.key(target);
      const auto [entry, is_new] = programs_.try_emplace({key, job.path});
      slots.push_back(&entry->second);
      if (!is_new) continue;
      if (auto cached = variant.is_provisional ? nullptr : read_cached(key)) {
        entry->second = std::move(cached);
      } else {
        ++context_.cache_misses;
        job.targets.push_back(target);
        pending.slots.push_back(&entry->second);
      }
    }
    if (job.targets.empty()) continue;
    job.baked = std::move(variant.baked);
    job.sizes = std::move(variant.sizes);
    if (const auto bytes = context_.cache().get(linked_key(variant.shader)))
      job.linked = decode_linked(*bytes);
    jobs_.push_back(std::move(job));
    pending_.push_back(std::move(pending));
  }
}

// Keeps a finished job's results, and writes them to the cache. It runs on a worker thread.
void ProgramStore::store(ShaderJob& job, const PendingJob& pending) {
  for (std::size_t i = 0; i < job.results.size(); ++i) *pending.slots[i] = job.results[i];
  if (!pending.is_copy) ++context_.shaders_compiled;
  if (!pending.is_copy && job.ran_glslang) ++context_.shaders_parsed;
  const std::optional<LinkedCode> linked = std::exchange(job.linked, std::nullopt);
  if (!linked) return;
  if (options_.bake && !pending.is_copy) {
    const std::lock_guard lock(mutex_);
    variants_.record_parameters_read(pending.shader, linked->parameters_read);
  }

  cache::Cache& cache = context_.cache();
  if (!cache.is_writable()) return;
  const std::string compilers = compiler_versions();
  if (job.ran_glslang) cache.put(linked_key(pending.shader), encode_linked(*linked, compilers));
  if (selection_ != nullptr && !selection_->is_cached) return;
  const Variant variant{pending.shader, reflect::select_values(job.baked, linked->parameters_read),
                        job.sizes};
  for (std::size_t i = 0; i < job.results.size(); ++i) {
    if (const ProgramResult& result = job.results[i])
      cache.put(variant.key(job.targets[i]), encode_program(**result, compilers));
  }
}

// Bytecode depends on a pass's samplers, so it is compiled once the HLSL has been adapted to them.
void ProgramStore::build_bytecode(std::span<const Preset* const> presets, std::size_t column,
                                  const std::function<bool()>& is_cancelled) {
  struct Wanted {
    const ProgramResult** slot;
    std::shared_ptr<const targets::AnyProgram> hlsl;
    std::string shader;
  };
  std::vector<Wanted> wanted;
  std::vector<const targets::AnyProgram*> sources;
  for (const Preset* preset : presets) {
    if (!slots_.contains(preset)) continue;
    for (std::uint32_t pass = 0; pass <= preset->passes.size(); ++pass) {
      const ProgramResult*& slot = slots_[preset][pass * targets_.size() + column];
      auto hlsl = slot != nullptr && *slot ? hlsl_of_pass(**slot, *preset, pass) : nullptr;
      if (!hlsl) continue;
      sources.push_back(hlsl.get());
      const bool is_copy = pass == preset->passes.size();
      wanted.push_back(
          {&slot, std::move(hlsl), is_copy ? preset->path : preset->passes[pass].path});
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
    StoredProgram program{{*wanted[i].hlsl}, (**slot)->shader_interface};
    program.program.vertex.code = std::move(compiled[i]->vertex);
    program.program.fragment.code = std::move(compiled[i]->fragment);
    slot = &bytecode_.emplace_back(std::make_shared<const StoredProgram>(std::move(program)));
  }
}

Result<> ProgramStore::build(std::span<const Preset* const> presets, std::vector<AnyTarget> targets,
                             std::vector<std::function<void()>> side_tasks,
                             const Progress& progress) {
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
  for (const Preset* preset : presets) {
    if (preset->origin->sources() != nullptr) request(*preset);
  }

  std::size_t done = 0;
  std::atomic<bool> cancelled = progress && !progress(0, jobs_.size());
  const auto finished = [&](ShaderJob& job) {
    store(job, pending_[static_cast<std::size_t>(&job - jobs_.data())]);
    const std::lock_guard lock(mutex_);
    if (progress && !cancelled && !progress(++done, jobs_.size())) cancelled = true;
  };
  const auto is_cancelled = [&] {
    return cancelled || (options_.cancel != nullptr && *options_.cancel);
  };
  const bool completed = run_compiler(
      context_.scheduler(), {jobs_, options_.whole_source, std::move(side_tasks), finished,
                             is_cancelled, context_.options.load_budget, presets.size()});
  bool is_whole = completed && !cancelled;
  for (std::size_t column = 0; is_whole && column < targets_.size(); ++column) {
    if (!targets::is_bytecode(targets_[column])) continue;
    build_bytecode(presets, column, is_cancelled);
    is_whole = !is_cancelled();
  }
  context_.cache().trim();
  if (!is_whole) return error(Code::Cancelled, "cancelled");
  return {};
}

ProgramResult ProgramStore::find(const Preset& preset, std::size_t pass, AnyTarget target) const {
  const auto slots = slots_.find(&preset);
  if (slots == slots_.end()) return preset.origin->packed_program(preset, pass, target);
  const auto column = std::ranges::find(targets_, target) - targets_.begin();
  return *slots->second.at(pass * targets_.size() + static_cast<std::size_t>(column));
}

}  // namespace halation::loader
