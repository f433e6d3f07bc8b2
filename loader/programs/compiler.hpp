// The loader's only interface to the compilers. A build without them links compiler_absent.cpp.
#pragma once

#include "core/limits.hpp"
#include "core/tasks/scheduler.hpp"
#include "loader/cache_entries.hpp"
#include "reflect/locator.hpp"

namespace halation::loader {

/// One variant of one shader, to be compiled for some targets.
struct ShaderJob {
  presets::ShaderReader* reader = nullptr;
  std::string path{};
  reflect::BakedValues baked{};  ///< It may hold values that the shader does not read.
  std::vector<AnyTarget> targets{};
  /// If the caller gives this, the job needs neither glslang nor the files. Otherwise the job sets
  /// it, provided that the shader links.
  std::optional<LinkedCode> linked{};
  reflect::BakedSizes sizes{};  ///< Like `baked`, it may hold more than the shader reads.
  /// Holds a key for each target, or none at all for the generic programs.
  std::vector<targets::SamplerKey> samplers{};
  bool may_outline = false;  ///< If the shader reads a parameter, outlines will do as results.

  // The job fills in the rest.
  std::vector<ProgramResult> results{};  ///< There is one for each target.
  bool ran_glslang = false;
  bool was_slimmed = false;  ///< If not, glslang was given the whole source, which is slower.
};

struct CompilerRun {
  std::span<ShaderJob> jobs;
  bool whole_source = false;  ///< It also has each variant validated.
  /// This other work is done while glslang starts.
  std::vector<std::function<void()>> side_tasks{};
  /// Called on a worker thread as each job finishes.
  std::function<void(ShaderJob&)> finished = [](ShaderJob& /*job*/) {};
  /// Polled between steps. Once it returns true, the remaining jobs are skipped.
  std::function<bool()> is_cancelled = [] { return false; };
  /// The jobs' code may take `budget * preset_count` bytes in all. Once the estimate exceeds that,
  /// the remaining jobs fail.
  std::uint64_t budget = limits::kLoadBudget;
  std::size_t preset_count = 1;
};

/// Runs the jobs. Returns false if some were left undone, because the run was cancelled or the
/// process is exiting.
bool run_compiler(Scheduler& scheduler, const CompilerRun& run);

/// Returns what `reflect::lint_code` finds, or nothing if the process is exiting. Call it on a
/// worker thread.
std::optional<Diagnostics> run_code_lints(const presets::ShaderSource& source);

/// The answer is a constant, so that a packs-only build loses the code that only compiling needs.
constexpr bool has_compiler() {
#ifdef HALATION_NO_COMPILER
  return false;
#else
  return true;
#endif
}

/// Applies `emulate_borders` to a pack's fragment stage. It needs `has_compiler`.
Result<std::string> spirv_with_borders(std::string_view code, const targets::Borders& borders);

/// Returns the version of glslang that is linked in, without starting it.
std::string compiler_versions();

/// Starts glslang, which takes longer than reading any preset. Call it on a worker thread.
void start_up_compiler(bool whole_source);

/// Makes `exit` wait for the compilers' running steps, and cancel the rest, before it destroys
/// their tables. Call it before starting a task that may outlive `main`.
void guard_compilers_at_exit();

/// Finds lines in a shader's source, which it reads only when a diagnostic needs one. If the source
/// has changed or gone since, the diagnostic gets only the file.
class SourceLocator final : public reflect::Locator {
 public:
  SourceLocator(presets::ShaderReader& reader, std::string path)
      : Locator(std::move(path)), reader_(reader) {}

  Diagnostic at_first(const IdentifierTest& matches, Diagnostic diagnostic) const override;

 private:
  presets::ShaderReader& reader_;
};

}  // namespace halation::loader
