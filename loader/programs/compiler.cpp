#include "loader/programs/compiler.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "core/tasks/gate.hpp"
#include "glsl/front_end.hpp"
#include "glsl/glslang.hpp"
#include "targets/cross.hpp"

namespace halation {
namespace {

// A byte of preprocessed GLSL becomes about this many of SPIR-V and of a target's code.
constexpr std::uint64_t kCodeBytesPerSourceByte = 8;

// Static objects are destroyed in the reverse order of their making, so the compilers' tables must
// all exist before the handler is registered. The gate itself is never destroyed.
Gate& compiler_gate() {
  static Gate* const gate = [] {
    build_static_tables();
    static const auto kProcess = os::process_id();
    std::atexit([] {
      // A forked child has none of the threads that it would wait for.
      if (os::process_id() != kProcess) return;
      compiler_gate().close();
      glsl::shut_down_compiler();
    });
    return new Gate;
  }();
  return *gate;
}

struct JobState {
  Result<PreparedShader> prepared;
  std::atomic<int> stages_left = 2;

  std::size_t size() const {
    return prepared ? text(Stage::Vertex).size() + text(Stage::Fragment).size() : 0;
  }
  const std::string& text(Stage stage) const { return prepared->texts[index_of(stage)]; }
};

ProgramResult emit_program(const LinkedShader& shader, const ShaderSource& source,
                           AnyTarget target) {
  auto program = cross_compile(shader, target);
  if (!program) return locate(source, program.error());
  return std::make_shared<const StoredProgram>(
      StoredProgram{*std::move(program), shader.interface});
}

std::set<std::string_view> own_parameters(const ShaderSource& source) {
  std::set<std::string_view> names;
  for (const ExpandedChunk& expanded : source.chunks) {
    for (const auto& declaration : expanded.chunk->parameters)
      names.insert(declaration.parameter.name);
  }
  return names;
}

Result<LinkedShader> link_job(FrontEnd& front_end, PreparedShader& prepared,
                              const BakedValues& baked) {
  ASSIGN_OR_RETURN(const auto modules, front_end.compile(prepared));
  auto linked = catching(
      [&] { return link(modules[0], modules[1], own_parameters(*prepared.source), baked); });
  if (!linked) return locate(*prepared.source, linked.error());
  return linked;
}

void finish(FrontEnd& front_end, ShaderJob& job, Result<PreparedShader>& prepared) {
  const Result<LinkedShader> linked =
      prepared ? link_job(front_end, *prepared, *job.baked) : prepared.error();
  job.was_slimmed = prepared && prepared->is_slimmed;
  for (const AnyTarget target : job.targets) {
    job.results.push_back(linked ? emit_program(*linked, *prepared->source, target)
                                 : linked.error());
  }
}

}  // namespace

bool has_compiler() { return true; }
std::string_view compiler_versions() { return HALATION_COMPILER_VERSIONS; }
void guard_compilers_at_exit() { compiler_gate(); }

// A failure comes back when a shader is compiled.
void start_up_compiler() {
  (void)catching([] {
    compiler_gate().pass([] { (void)glsl::start_up_compiler(); });
    return Result<>();
  });
}

bool run_compiler(const Workers& workers, const CompilerRun& run) {
  FrontEnd front_end;
  std::vector<JobState> states(run.jobs.size());
  std::atomic<std::uint64_t> code_bytes = 0;
  std::atomic<bool> is_exiting = false;
  // The host's callbacks stay outside the gate, since one of them may call `exit` itself.
  const auto gated = [&](const auto& work) {
    if (!compiler_gate().pass(work)) is_exiting = true;
    return !is_exiting;
  };

  // One worker starts glslang while the others do all that does not need it.
  std::vector<std::function<void()>> tasks;
  if (!run.jobs.empty()) tasks.emplace_back(start_up_compiler);
  for (std::size_t i = 0; i < run.jobs.size(); ++i) {
    tasks.emplace_back([&, i] {
      JobState& state = states[i];
      const ShaderJob& job = run.jobs[i];
      const auto& source = job.reader->read(job.path);
      if (!source) {
        state.prepared = source.error();
      } else if (gated([&] { state.prepared = front_end.prepare(*source, !run.whole_source); })) {
        code_bytes += state.size() * kCodeBytesPerSourceByte;
        if (code_bytes / run.preset_count > run.budget)
          state.prepared = in_file(job.path, over_budget("code", run.budget));
      }
    });
  }
  const auto run_tasks = [&] {
    workers.for_each(tasks.size(), [&](std::size_t i) {
      if (!run.is_cancelled() && !is_exiting) tasks[i]();
    });
    return !run.is_cancelled() && !is_exiting;
  };
  tasks.insert(tasks.end(), run.side_tasks.begin(), run.side_tasks.end());
  if (!run_tasks()) return false;

  // The largest shaders go first, so that none is left to run alone at the end. Whoever compiles
  // a shader's second stage takes it the rest of the way.
  std::vector<std::size_t> order(run.jobs.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return states[i].size(); });
  tasks.clear();
  for (const std::size_t i : order) {
    for (const Stage stage : {Stage::Fragment, Stage::Vertex}) {
      tasks.emplace_back([&, i, stage] {
        JobState& state = states[i];
        if (state.prepared && !gated([&] { (void)front_end.compile(state.text(stage), stage); }))
          return;
        if (--state.stages_left > 0 ||
            !gated([&] { finish(front_end, run.jobs[i], state.prepared); }))
          return;
        state.prepared = {};
        run.finished(run.jobs[i]);
      });
    }
  }
  return run_tasks();
}

Diagnostic locate_in_shader(ShaderReader& reader, const std::string& path, Diagnostic diagnostic) {
  const auto& source = reader.read(path);
  return source ? locate(*source, std::move(diagnostic)) : source.error();
}

}  // namespace halation
