// The loader's one door to the compilers. A build without them has compiler_absent.cpp behind it.
#pragma once

#include "core/limits.hpp"
#include "loader/state.hpp"
#include "reflect/interface.hpp"
#include "targets/target.hpp"

namespace halation {

/// A shader compiled for one target: what the cache and packs hold.
struct StoredProgram : TargetProgram {
  ShaderInterface interface;
};

void fields(auto& archive, MaybeConst<StoredProgram> auto& stored) {
  archive(stored.interface, stored.program, stored.with_mipmaps);
}

using ProgramResult = Result<std::shared_ptr<const StoredProgram>>;

struct ShaderJob {
  ShaderReader* reader = nullptr;
  std::string path{};
  const BakedValues* baked = nullptr;
  std::vector<AnyTarget> targets{};
  std::vector<ProgramResult> results{};  ///< One for each target, once the job is done.
  bool was_slimmed = false;  ///< If not, glslang was given the whole source, which is slower.
};

struct CompilerRun {
  std::span<ShaderJob> jobs;
  bool whole_source = false;
  /// Other work, to be done while glslang starts.
  std::vector<std::function<void()>> side_tasks;
  /// Hears of each finished job, on a worker.
  std::function<void(ShaderJob&)> finished;
  /// Asked between steps. Once it says so, the jobs that are left stay undone.
  std::function<bool()> is_cancelled;
  /// The jobs share this many presets' budgets for their code. Those that come too late fail.
  std::uint64_t budget = limits::kLoadBudget;
  std::size_t preset_count = 1;
};

bool has_compiler();

/// Differs between any two builds whose compilers may give different code.
std::string_view compiler_versions();

/// Starts glslang, which takes longer than reading any preset. Only for use on a worker's stack.
void start_up_compiler();

/// Makes `exit` wait for the compilers' present steps, and cancel the rest, before it destroys
/// their tables. Call it before starting a thread that may outlive `main`.
void guard_compilers_at_exit();

/// Returns false if jobs were left undone, because it was cancelled or the process is exiting.
bool run_compiler(const Workers& workers, const CompilerRun& run);

/// Gives a diagnostic that is `about` a name its place in the shader at `path`.
Diagnostic locate_in_shader(ShaderReader& reader, const std::string& path, Diagnostic diagnostic);

}  // namespace halation
