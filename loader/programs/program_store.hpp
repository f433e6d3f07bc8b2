// Finds each pass's program: in memory, in its pack, in the cache, or by compiling it.
#pragma once

#include <deque>

#include "loader/programs/compiler.hpp"
#include "loader/programs/copy_shader.hpp"
#include "loader/programs/rebake.hpp"
#include "loader/programs/variants.hpp"

namespace halation::loader {

/// Holds the programs of one load or one batch.
class ProgramStore {
 public:
  ProgramStore(ContextState& context, const CompileOptions& options,
               const PassSelection* selection = nullptr)
      : context_(context),
        options_(options),
        selection_(selection),
        variants_(context.cache(), options) {}
  ~ProgramStore();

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

  const std::vector<AnyTarget>& targets() const { return targets_; }
  const CompileOptions& options() const { return options_; }
  VariantResolver& variants() { return variants_; }

 private:
  // What the store needs to know about a job, in addition to its ShaderJob.
  struct PendingJob {
    ShaderIdentity shader;
    bool is_copy = false;
    std::vector<ProgramResult*> slots{};  // These receive the job's results.
  };

  void request(const Preset& preset);
  std::shared_ptr<const StoredProgram> read_cached(const Digest& key);
  void store(ShaderJob& job, const PendingJob& pending);
  void build_bytecode(std::span<const Preset* const> presets, std::size_t column,
                      const std::function<bool()>& is_cancelled);

  ContextState& context_;
  const CompileOptions& options_;
  const PassSelection* selection_;
  VariantResolver variants_;
  Sources copy_shader_{copy_shader_files()};
  std::vector<AnyTarget> targets_;
  // The key is a program's key and its shader's path, since an error names the path.
  std::map<std::pair<Digest, std::string>, ProgramResult> programs_;
  // Each preset's results, indexed by `pass * targets_.size()` plus the target's index.
  std::map<const Preset*, std::vector<const ProgramResult*>> slots_;
  std::deque<ProgramResult> bytecode_;  // It replaces the HLSL in the slots of such targets.
  std::vector<ShaderJob> jobs_;
  std::vector<PendingJob> pending_;  // There is one for each of `jobs_`.
  std::mutex mutex_;                 // It guards `variants_` and the progress while jobs finish.
  Task<> starter_;
};

}  // namespace halation::loader
