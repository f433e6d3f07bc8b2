#include "loader/programs/compiler.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "cache/container.hpp"
#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "core/tasks/gate.hpp"
#include "glsl/front_end.hpp"
#include "glsl/glslang.hpp"
#include "loader/budget.hpp"
#include "reflect/lints/code_lints.hpp"
#include "reflect/validation.hpp"
#include "reflect/variant.hpp"
#include "spirv/complexity.hpp"
#include "targets/cross.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::loader {
namespace {

// A byte of preprocessed GLSL becomes about this many bytes of SPIR-V and of a target's code
// together, half of them SPIR-V.
constexpr std::uint64_t kCodeBytesPerSourceByte = 8;

// Returns the gate that `exit` closes to stop the compilers. Exit handlers and static destructors
// run in reverse order of registration, so the compilers' tables must all exist before the handler
// is registered. The gate itself is never destroyed.
Gate& compiler_gate() {
  static Gate* const gate = [] {
#ifndef __EMSCRIPTEN__  // A browser's module never exits, and each emitter is slow to start there.
    targets::build_static_tables();
#endif
    static const auto kProcess = os::process_id();
    std::atexit([] {
      // In a forked child, or once Windows has ended them, the threads would never finish.
      if (os::process_id() != kProcess || os::has_ended_other_threads()) return;
      compiler_gate().close();
      glsl::shut_down_compiler();
    });
    return new Gate;
  }();
  return *gate;
}

// Lists the parameters that the shader declares itself and has a uniform for.
std::vector<std::string> own_parameters(const reflect::ShaderInterface& shader_interface) {
  std::vector<std::string> names;
  for (const reflect::ShaderInterface::Member& member : shader_interface.members) {
    if (member.is_own_parameter) names.push_back(member.name);
  }
  return names;
}

Result<reflect::LinkedShader> link_from_source(glsl::FrontEnd& front_end,
                                               glsl::PreparedShader& prepared, ShaderJob& job,
                                               const reflect::Locator& locator) {
  job.ran_glslang = true;
  auto modules = front_end.compile(prepared);
  job.was_slimmed = prepared.is_slimmed;
  RETURN_IF_FAILED(modules);
  std::set<std::string_view> declared;
  for (const presets::ExpandedChunk& expanded : prepared.source->chunks) {
    for (const auto& declaration : expanded.chunk->parameters)
      declared.insert(declaration.parameter.name);
  }
  ASSIGN_OR_RETURN(reflect::LinkedShader shader, reflect::link(*modules, declared, locator));
  job.linked = LinkedCode{*std::move(modules), own_parameters(shader.shader_interface),
                          reflect::parameters_read(shader.shader_interface)};
  return shader;
}

Result<reflect::LinkedShader> link_from_cache(const LinkedCode& code,
                                              const reflect::Locator& locator) {
  return reflect::link(code.modules, {code.own_parameters.begin(), code.own_parameters.end()},
                       locator);
}

ProgramResult emit_program(const Result<reflect::ShaderVariant>& variant, const ShaderJob& job,
                           std::size_t index, const reflect::Locator& locator) {
  if (!variant) return locator.in_shader(variant.error());
  auto program =
      job.may_outline && !job.linked.value().parameters_read.empty()
          ? targets::outline(*variant, job.targets[index], locator)
          : targets::cross_compile(*variant, job.targets[index], job.samplers[index], locator);
  if (!program) return locator.in_shader(program.error());
  return std::make_shared<const StoredProgram>(
      StoredProgram{*std::move(program), variant->shader_interface});
}

// Runs the jobs of one CompilerRun. Callbacks run outside the gate, since the host may call `exit`
// from one, and `exit` waits for the gate to empty.
class Compilation {
 public:
  Compilation(Scheduler& scheduler, const CompilerRun& run)
      : scheduler_(scheduler), run_(run), states_(run.jobs.size()) {}

  bool run() {
    // One worker starts glslang while the others do all that does not need it.
    Tasks tasks;
    if (std::ranges::any_of(run_.jobs, [](const ShaderJob& job) { return !job.linked; }))
      tasks.emplace_back([this] { start_up_compiler(run_.whole_source); });
    for (std::size_t i = 0; i < states_.size(); ++i)
      tasks.emplace_back([this, i] { prepare(run_.jobs[i], states_[i]); });
    tasks.insert(tasks.end(), run_.side_tasks.begin(), run_.side_tasks.end());
    if (!run_tasks(tasks)) return false;

    // The largest shaders go first, so that none is left to run alone at the end.
    std::vector<std::size_t> order(states_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t i) { return states_[i].code_bytes; });
    tasks.clear();
    for (const std::size_t i : order) {
      for (const Stage stage : {Stage::Fragment, Stage::Vertex})
        tasks.emplace_back([this, i, stage] { compile_stage(run_.jobs[i], states_[i], stage); });
    }
    return run_tasks(tasks);
  }

 private:
  using Tasks = std::vector<std::function<void()>>;

  struct JobState {
    // For a job that starts from linked code, this stays empty unless the job fails.
    Result<glsl::PreparedShader> prepared = glsl::PreparedShader();
    bool needs_glslang = false;
    std::uint64_t code_bytes = 0;  // This is an estimate.
    std::atomic<int> stages_left = 2;
  };

  bool should_go_on() const { return !run_.is_cancelled() && !is_exiting_; }

  bool run_tasks(const Tasks& tasks) const {
    scheduler_.for_each(tasks.size(), [&](std::size_t i) {
      if (should_go_on()) tasks[i]();
    });
    return should_go_on();
  }

  bool gated(const auto& work) {
    if (!compiler_gate().pass(work)) is_exiting_ = true;
    return !is_exiting_;
  }

  void prepare(const ShaderJob& job, JobState& state) {
    if (job.linked) {
      for (const spirv::Words& words : job.linked->modules)
        state.code_bytes += 2 * words.size() * sizeof words[0];
    } else if (const auto& source = job.reader->read(job.path); !source) {
      state.prepared = source.error();
    } else if (gated([&] { state.prepared = front_end_.prepare(*source, !run_.whole_source); }) &&
               state.prepared) {
      for (const std::string& text : state.prepared->texts)
        state.code_bytes += text.size() * kCodeBytesPerSourceByte;
    }
    if (state.prepared && (code_bytes_ += state.code_bytes) / run_.preset_count > run_.budget)
      state.prepared = in_file(job.path, over_budget("code", run_.budget));
    state.needs_glslang = !job.linked && state.prepared;
  }

  // Whichever worker finishes a shader's last stage also links it and emits each target's code.
  void compile_stage(ShaderJob& job, JobState& state, Stage stage) {
    if (state.needs_glslang && !gated([&] { (void)front_end_.compile(*state.prepared, stage); }))
      return;
    if (--state.stages_left > 0 || !should_go_on()) return;
    if (!gated([&] { finish(job, state); }) || !should_go_on()) return;
    state.prepared = glsl::PreparedShader();
    run_.finished(job);
  }

  void finish(ShaderJob& job, JobState& state) {
    const SourceLocator locator(*job.reader, job.path);
    const auto variant = catching([&]() -> Result<reflect::ShaderVariant> {
      RETURN_IF_FAILED(state.prepared);
      ASSIGN_OR_RETURN(reflect::LinkedShader shader,
                       job.linked ? link_from_cache(*job.linked, locator)
                                  : link_from_source(front_end_, *state.prepared, job, locator));
      if (!should_go_on()) return error(Code::Cancelled, "cancelled");
      auto made = reflect::make_variant(std::move(shader), job.baked, job.sizes, locator,
                                        run_.is_cancelled);
      if (made && run_.whole_source)
        RETURN_IF_FAILED(reflect::validate(*made, job.linked.value().modules));
      return made;
    });
    job.samplers.resize(job.targets.size());
    for (std::size_t i = 0; i < job.targets.size() && should_go_on(); ++i)
      job.results.push_back(emit_program(variant, job, i, locator));
  }

  Scheduler& scheduler_;
  const CompilerRun& run_;
  glsl::FrontEnd front_end_;
  std::vector<JobState> states_;
  std::atomic<std::uint64_t> code_bytes_ = 0;
  std::atomic<bool> is_exiting_ = false;
};

}  // namespace

bool run_compiler(Scheduler& scheduler, const CompilerRun& run) {
  return Compilation(scheduler, run).run();
}

std::optional<Diagnostics> run_code_lints(const presets::ShaderSource& source) {
  std::optional<Diagnostics> found;
  compiler_gate().pass([&] { found = reflect::lint_code(source); });
  return found;
}

Result<std::string> spirv_with_borders(std::string_view code, const targets::Borders& borders) {
  auto changed = catching([&]() -> Result<std::string> {
    spirv::Words words(code.size() / sizeof(spirv::Word));
    if (!words.empty()) std::memcpy(words.data(), code.data(), words.size() * sizeof words[0]);
    ASSIGN_OR_RETURN(spirv::Editor module, spirv::Editor::parse(words));
    RETURN_IF_FAILED(spirv::check_complexity(module));
    targets::rewrites::emulate_borders(module, borders);
    words = module.write();
    return std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]);
  });
  if (changed || changed.error().code == Code::OutOfMemory) return changed;
  return cache::damaged_pack("a program is not valid SPIR-V");
}

std::string compiler_versions() { return glsl::compiler_version(); }

void guard_compilers_at_exit() { compiler_gate(); }

// A failure is ignored here, since it comes back when a shader is compiled.
void start_up_compiler(bool whole_source) {
  (void)catching([&] {
    compiler_gate().pass([&] { (void)glsl::start_up_compiler(!whole_source); });
    return Result<>();
  });
}

Diagnostic SourceLocator::at_first(const IdentifierTest& matches, Diagnostic diagnostic) const {
  const auto& source = reader_.read(path());
  if (!source) return in_shader(std::move(diagnostic));
  return glsl::at_first_identifier(*source, matches, std::move(diagnostic));
}

}  // namespace halation::loader
