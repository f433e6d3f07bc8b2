#include "loader/programs/bytecode.hpp"

#include <algorithm>
#include <map>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "loader/recipe.hpp"

namespace halation::loader {
namespace {

using targets::HlslStage;

struct StageJob {
  HlslStage stage;
  Result<std::string> code{};
};

Digest key_of(const HlslStage& stage) {
  return digest_of("bytecode", kRecipe, Digest::of(stage.code), stage.is_vertex,
                   to_string(stage.target), stage.needs_strict_floats, stage.is_optimized);
}

std::array<HlslStage, 2> stages_of(const targets::AnyProgram& program, AnyTarget target) {
  return {{{program.vertex.code, true, target, program.vertex.needs_strict_floats},
           {program.fragment.code, false, target, program.fragment.needs_strict_floats}}};
}

// Returns true if the cache has the stage, in which case `job` says whether it is optimised.
bool read_cached(cache::Cache& cache, StageJob& job, bool is_urgent) {
  for (const bool is_optimized : {true, !is_urgent}) {
    job.stage.is_optimized = is_optimized;
    if (auto bytes = cache.get(key_of(job.stage))) {
      job.code = *std::move(bytes);
      return true;
    }
  }
  return false;
}

void compile(const Services& services, StageJob& job, const BytecodeOptions& options) {
  job.code = targets::compile_hlsl(job.stage, services.dxc_library, options.is_cancelled);
  // Some shaders fit FXC's limits only once they are optimised.
  if (!job.code && job.code.error().code == Code::TargetError && !job.stage.is_optimized) {
    job.stage.is_optimized = true;
    job.code = targets::compile_hlsl(job.stage, services.dxc_library, options.is_cancelled);
  }
  if (job.code && options.is_cached) services.cache->put(key_of(job.stage), *job.code);
}

Result<Bytecode> joined(const StageJob& vertex, const StageJob& fragment) {
  RETURN_IF_FAILED(vertex.code);
  RETURN_IF_FAILED(fragment.code);
  return Bytecode{*vertex.code, *fragment.code,
                  vertex.stage.is_optimized && fragment.stage.is_optimized};
}

}  // namespace

std::vector<Result<Bytecode>> compile_bytecode(const Services& services,
                                               std::span<const targets::AnyProgram* const> programs,
                                               const BytecodeOptions& options) {
  std::map<Digest, StageJob> jobs;
  std::vector<StageJob*> missing;
  std::vector<const StageJob*> in_order;
  for (const targets::AnyProgram* program : programs) {
    for (const HlslStage& stage : stages_of(*program, options.target)) {
      const auto [entry, is_new] = jobs.try_emplace(key_of(stage), StageJob{stage});
      in_order.push_back(&entry->second);
      if (is_new && !read_cached(*services.cache, entry->second, options.is_urgent))
        missing.push_back(&entry->second);
    }
  }
  // The largest go first, so that none is left to run alone at the end.
  std::ranges::stable_sort(missing, std::greater{},
                           [](const StageJob* job) { return job->stage.code.size(); });
  services.scheduler->for_each(missing.size(),
                               [&](std::size_t i) { compile(services, *missing[i], options); });

  std::vector<Result<Bytecode>> results;
  for (std::size_t i = 0; i < in_order.size(); i += 2)
    results.push_back(joined(*in_order[i], *in_order[i + 1]));
  return results;
}

std::array<Digest, 2> bytecode_keys(const targets::AnyProgram& program, AnyTarget target) {
  const auto [vertex, fragment] = stages_of(program, target);
  return {key_of(vertex), key_of(fragment)};
}

}  // namespace halation::loader
