#include "loader/compiler.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "reflect/front_end.hpp"
#include "reflect/glsl/compiler.hpp"
#include "targets/cross.hpp"

namespace halation {
namespace {

struct JobState {
  Result<PreparedShader> prepared;
  std::atomic<int> stages_left = 2;

  std::size_t size(Stage stage) const { return prepared ? text(stage).size() : 0; }
  const std::string& text(Stage stage) const { return prepared->texts[index_of(stage)]; }
};

Result<PreparedShader> prepare(FrontEnd& front_end, const ShaderJob& job, bool whole_source) {
  const auto& source = job.reader->read(job.path);
  if (!source) return source.error();
  return front_end.prepare(*source, !whole_source);
}

ProgramResult emit_program(const LinkedShader& shader, const ShaderSource& source,
                           AnyTarget target) {
  auto program = cross_compile(shader, target);
  if (!program) return locate(source, program.error());
  return std::make_shared<const StoredProgram>(
      StoredProgram{*std::move(program), shader.interface});
}

void finish(FrontEnd& front_end, ShaderJob& job, const Result<PreparedShader>& prepared) {
  const Result<LinkedShader> linked =
      prepared ? front_end.link(*prepared, *job.baked) : prepared.error();
  for (const AnyTarget target : job.targets) {
    job.results.push_back(linked ? emit_program(*linked, *prepared->source, target)
                                 : linked.error());
  }
}

}  // namespace

bool has_compiler() { return true; }
std::string_view compiler_versions() { return HALATION_COMPILER_VERSIONS; }
void start_up_compiler() { glsl::start_up_compiler(); }

void run_compiler(const Workers& workers, const CompilerRun& run) {
  FrontEnd front_end;
  std::vector<JobState> states(run.jobs.size());

  // One worker starts glslang while the others do all that does not need it.
  std::vector<std::function<void()>> tasks;
  if (!run.jobs.empty()) tasks.emplace_back(start_up_compiler);
  for (std::size_t i = 0; i < run.jobs.size(); ++i) {
    tasks.emplace_back(
        [&, i] { states[i].prepared = prepare(front_end, run.jobs[i], run.whole_source); });
  }
  const auto run_tasks = [&] {
    workers.for_each(tasks.size(), [&](std::size_t i) {
      if (!run.is_cancelled()) tasks[i]();
    });
  };
  tasks.insert(tasks.end(), run.errands.begin(), run.errands.end());
  run_tasks();
  if (run.is_cancelled()) return;

  // The largest shaders go first, so that none is left to run alone at the end. Whoever compiles
  // a shader's second stage takes it the rest of the way.
  std::vector<std::size_t> order(run.jobs.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
    return states[i].size(Stage::Vertex) + states[i].size(Stage::Fragment);
  });
  tasks.clear();
  for (const std::size_t i : order) {
    for (const Stage stage : {Stage::Fragment, Stage::Vertex}) {
      tasks.emplace_back([&, i, stage] {
        JobState& state = states[i];
        if (state.prepared) (void)front_end.compile(state.text(stage), stage);
        if (--state.stages_left > 0) return;
        finish(front_end, run.jobs[i], state.prepared);
        state.prepared = {};
        run.finished(run.jobs[i]);
      });
    }
  }
  run_tasks();
}

Diagnostic locate_in_shader(ShaderReader& reader, const std::string& path, Diagnostic diagnostic) {
  const auto& source = reader.read(path);
  return source ? locate(*source, std::move(diagnostic)) : source.error();
}

}  // namespace halation
