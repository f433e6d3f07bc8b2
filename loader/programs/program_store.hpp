// Finds each pass's program: in memory, in its pack, in the cache, or by compiling it.
#pragma once

#include <deque>

#include "loader/programs/compiler.hpp"
#include "loader/programs/copy_shader.hpp"
#include "loader/programs/pass_samplers.hpp"
#include "loader/programs/rebake.hpp"
#include "loader/programs/variants.hpp"

namespace halation::loader {

/// Holds the programs of one load or one batch.
class ProgramStore {
 public:
  ProgramStore(ContextState& context, const CompileOptions& options,
               const PassSelection* selection = nullptr, Audience audience = Audience::OneDevice)
      : context_(context),
        options_(options),
        selection_(selection),
        audience_(audience),
        variants_(context.cache(), options) {}
  ~ProgramStore();

  /// Lets a pass that reads a parameter have an outline, unless its whole program is cached.
  void allow_outlines() { allows_outlines_ = true; }

  /// Starts glslang in the background if the shader with this digest is going to need it.
  void warm_up_compiler_for(const Digest& shader);

  /// Returns the one of `targets` for which most of the preset's passes are already compiled, in
  /// the cache or in its pack. The earlier target wins a tie.
  AnyTarget best_cached(const Preset& preset, std::span<const AnyTarget> targets);

  /// Finds or compiles the programs of these presets for `targets`, and runs `side_tasks` on the
  /// same workers. A shader's errors are kept for `find`, so this fails only if `progress` cancels
  /// it or the process is exiting.
  Result<> build(std::span<const Preset* const> presets, std::vector<AnyTarget> targets,
                 std::vector<std::function<void()>> side_tasks = {}, const Progress& progress = {});

  /// Returns the program of a pass of the last `build`, or the copy program if `pass` equals the
  /// number of passes. Thread-safe.
  ProgramResult find(const Preset& preset, std::size_t pass, AnyTarget target) const;
  /// Returns the program for another sampler key, which is empty or one that the store's audience
  /// may ask for. `target` must not be bytecode.
  ProgramResult find(const Preset& preset, std::size_t pass, AnyTarget target,
                     const targets::SamplerKey& samplers) const;

  const std::vector<AnyTarget>& targets() const { return targets_; }
  const CompileOptions& options() const { return options_; }
  VariantResolver& variants() { return variants_; }

 private:
  // The programs of one pass for one target. The slots of a pass that is not selected stay empty.
  struct Slot {
    std::map<targets::SamplerKey, const ProgramResult*> by_samplers;
    const ProgramResult* chosen = nullptr;  // This one suits the store's device.
  };

  // What the store needs to know about a job, in addition to its ShaderJob.
  struct PendingJob {
    ShaderIdentity shader;
    bool is_counted = true;                 // The job adds to the context's statistics.
    std::vector<ProgramResult*> results{};  // These receive the job's results.
  };

  // Only a generic program's reflection says which sampler states matter. So a build first makes
  // those programs, and then the few that have a sampler key.
  enum class Round { Generic, Samplers };

  std::optional<BorderEmulation> border() const;
  bool may_need_sampler_round() const;
  std::set<targets::SamplerKey> keys_to_request(Round round, const Slot& slot, const Preset& preset,
                                                std::size_t pass, AnyTarget target) const;
  void request(const Preset& preset, Round round);
  void choose_programs(const Preset& preset);
  bool run_jobs(std::size_t preset_count, std::vector<std::function<void()>> side_tasks,
                const std::function<void()>& on_finished,
                const std::function<bool()>& is_cancelled);
  std::shared_ptr<const StoredProgram> read_cached(const Digest& key);
  void store(ShaderJob& job, const PendingJob& pending);
  const Slot& slot_of(const Preset& preset, std::size_t pass, AnyTarget target) const;
  void build_bytecode(std::span<const Preset* const> presets, std::size_t column,
                      const std::function<bool()>& is_cancelled);

  ContextState& context_;
  const CompileOptions& options_;
  const PassSelection* selection_;
  Audience audience_;
  bool allows_outlines_ = false;
  VariantResolver variants_;
  Sources copy_shader_{copy_shader_files()};
  std::vector<AnyTarget> targets_;
  // The key is a program's key and its shader's path, since an error names the path.
  std::map<std::pair<Digest, std::string>, ProgramResult> programs_;
  // Each preset's results, indexed by `pass * targets_.size()` plus the target's index.
  std::map<const Preset*, std::vector<Slot>> slots_;
  // The first round's linked code, so that the second needs no glslang even without a cache.
  std::map<ShaderIdentity, LinkedCode> linked_;
  std::deque<ProgramResult> bytecode_;  // It replaces the HLSL in the slots of such targets.
  std::vector<ShaderJob> jobs_;
  std::vector<PendingJob> pending_;  // There is one for each of `jobs_`.
  std::mutex mutex_;                 // It guards `variants_`, `linked_` and the progress.
  Task<> starter_;
};

}  // namespace halation::loader
