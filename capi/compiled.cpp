// The C functions that compile, blocking or in the background, and that inspect the result.
#include <atomic>

#include "capi/handles.hpp"
#include "loader/programs/compiler.hpp"
#include "loader/services.hpp"
#include "reflect/builtins.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

// Holds copies of all that a compilation needs, so that it can run on any thread.
struct Request {
  std::function<Result<CompiledPreset<AnyTarget>>(const CompileOptions&)> compile;
  CompileOptions options;

  Result<Chain::Compiled> run() const {
    ASSIGN_OR_RETURN(auto compiled, compile(options));
    return share(std::move(compiled));
  }
};

Result<AnyTarget> read_target(const char* target) {
  REQUIRE_GIVEN(target);
  return parse_target(target);
}

Result<Request> compile_request(const halation_context* context, const halation_preset* preset,
                                const char* target, const halation_compile_options* options) {
  REQUIRE_GIVEN(context);
  REQUIRE_GIVEN(preset);
  ASSIGN_OR_RETURN(const AnyTarget parsed, read_target(target));
  ASSIGN_OR_RETURN(CompileOptions settings, read_options(options));
  return Request{[context = context->context, preset = preset->value, parsed](
                     const CompileOptions& how) { return context.compile(preset, parsed, how); },
                 std::move(settings)};
}

Result<Request> load_request(const halation_context* context, const char* path, const char* target,
                             const halation_open_options* open,
                             const halation_compile_options* compile) {
  REQUIRE_GIVEN(context);
  REQUIRE_GIVEN(path);
  ASSIGN_OR_RETURN(const AnyTarget parsed, read_target(target));
  ASSIGN_OR_RETURN(const OpenOptions opening, read_options(open));
  ASSIGN_OR_RETURN(CompileOptions settings, read_options(compile));
  return Request{
      [context = context->context, path = std::string(path), parsed,
       opening](const CompileOptions& how) { return context.load(path, parsed, opening, how); },
      std::move(settings)};
}

HandleResult<halation_compiled> make_compiled(const Result<Chain::Compiled>& compiled) {
  if (!compiled) return compiled.error();
  return std::make_unique<halation_compiled>(*compiled);
}

HandleResult<halation_compiled> run_now(const Result<Request>& request) {
  return make_compiled(request ? request->run() : request.error());
}

}  // namespace

struct halation_job {
  // The host may free its progress callback once it has freed the job.
  ~halation_job() {
    task.cancel();
    if (task) (void)task.wait();
  }

  std::shared_ptr<Scheduler> scheduler;
  std::atomic<float> progress = 0;
  mutable Task<Chain::Compiled> task;
};

namespace {

HandleResult<halation_job> start(const halation_context* context, Result<Request> given) {
  ASSIGN_OR_RETURN(Request request, std::move(given));
  auto job = std::make_unique<halation_job>();
  request.options.progress = [&progress = job->progress, hosts = request.options.progress](
                                 std::size_t done, std::size_t total) {
    progress = static_cast<float>(done) / static_cast<float>(total + 1);
    return !hosts || hosts(done, total);
  };
  loader::guard_compilers_at_exit();
  job->scheduler = loader::Services::of(context->context).scheduler;
  job->task = job->scheduler->start(
      Priority::Normal,
      [request = std::move(request)](const std::atomic<bool>& is_cancelled) mutable {
        request.options.cancel = &is_cancelled;
        return request.run();
      });
  return job;
}

}  // namespace

Result<std::vector<AnyTarget>> capi::read_targets(const char* const* names, std::size_t count) {
  ASSIGN_OR_RETURN(const auto texts, read_strings(names, count));
  std::vector<AnyTarget> parsed;
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(parsed.emplace_back(), parse_target(text));
  }
  return parsed;
}

Result<CompileOptions> capi::read_options(const halation_compile_options* given) {
  ASSIGN_OR_RETURN(const auto c, read_struct(given));
  CompileOptions options{
      .whole_source = c.whole_source, .bake = c.bake, .decode_textures = c.decode_textures};
  ASSIGN_OR_RETURN(options.live_parameters,
                   read_strings(c.live_parameters, c.live_parameter_count));
  ASSIGN_OR_RETURN(options.alternative_targets,
                   read_targets(c.alternative_targets, c.alternative_target_count));
  if (c.progress != nullptr) {
    options.progress = [tell = c.progress, user = c.progress_user](
                           std::size_t done, std::size_t total) { return tell(user, done, total); };
  }
  return options;
}

const halation_buffer_binding* StageView::describe(const std::optional<BufferBinding>& buffer,
                                                   const std::vector<UniformSource>& sources,
                                                   Buffer& out) {
  if (!buffer) return nullptr;
  for (const UniformMember& member : buffer->members) {
    const UniformSource& source = sources.at(out.members.size());
    const std::string& name =
        source.kind == UniformSource::Kind::Parameter
            ? member.name
            : sources_.emplace_back(source.kind == UniformSource::Kind::Builtin
                                        ? reflect::builtin_name(source.builtin)
                                        : reflect::builtin_name(source.texture));
    out.members.push_back({member.name.c_str(), name.c_str(), number(source.kind),
                           number(member.type), member.offset});
  }
  out.view = {buffer->code_name.c_str(),
              buffer->slot,
              buffer->size,
              out.members.data(),
              out.members.size(),
              buffer->kind == BufferBinding::Kind::PushConstants};
  return &out.view;
}

StageView::StageView(const CompiledAst<AnyTarget>& stage, const PassInputs& inputs) {
  const BindingMap& map = stage.bindings;

  for (const TextureBinding& texture : map.textures) {
    const std::string& source =
        sources_.emplace_back(reflect::builtin_name(inputs.textures.at(textures_.size())));
    textures_.push_back({texture.name.c_str(), texture.code_name.c_str(), source.c_str(),
                         texture.slot, texture.sampler_slot, number(texture.sample_type)});
  }
  for (const VertexInput& input : map.inputs)
    inputs_.push_back({input.code_name.c_str(), input.location});
  view_ = {stage.code.c_str(),
           stage.code.size(),
           stage.entry_point.c_str(),
           describe(map.uniforms, inputs.uniforms, uniforms_),
           describe(map.push_constants, inputs.push_constants, push_constants_),
           textures_.data(),
           textures_.size(),
           inputs_.data(),
           inputs_.size()};
}

halation_compiled::halation_compiled(Chain::Compiled compiled)
    : value(std::move(compiled)), preset(value->preset), target(to_string(value->target)) {
  for (std::size_t i = 0; i <= value->passes.size(); ++i) {
    const CompiledPass<AnyTarget>& pass = i < value->passes.size() ? value->passes[i] : value->copy;
    programs.push_back({stages.emplace_back(pass.program->vertex, pass.inputs).get(),
                        stages.emplace_back(pass.program->fragment, pass.inputs).get()});
  }
}

halation_error* halation_compile(const halation_context* context, const halation_preset* preset,
                                 const char* target, const halation_compile_options* options,
                                 halation_compiled** out) {
  return guarded_create(out,
                        [&] { return run_now(compile_request(context, preset, target, options)); });
}

halation_error* halation_load(const halation_context* context, const char* path, const char* target,
                              const halation_open_options* open,
                              const halation_compile_options* compile, halation_compiled** out) {
  return guarded_create(
      out, [&] { return run_now(load_request(context, path, target, open, compile)); });
}

halation_error* halation_compile_start(const halation_context* context,
                                       const halation_preset* preset, const char* target,
                                       const halation_compile_options* options,
                                       halation_job** out) {
  return guarded_create(
      out, [&] { return start(context, compile_request(context, preset, target, options)); });
}

halation_error* halation_load_start(const halation_context* context, const char* path,
                                    const char* target, const halation_open_options* open,
                                    const halation_compile_options* compile, halation_job** out) {
  return guarded_create(
      out, [&] { return start(context, load_request(context, path, target, open, compile)); });
}

bool halation_job_is_done(const halation_job* job) { return job != nullptr && job->task.is_done(); }
float halation_job_progress(const halation_job* job) {
  if (job == nullptr) return 0;
  return job->task.is_done() ? 1 : job->progress.load();
}

void halation_job_cancel(const halation_job* job) {
  if (job != nullptr) job->task.cancel();
}

halation_error* halation_job_finish(halation_job* job, halation_compiled** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_compiled> {
    REQUIRE_GIVEN(job);
    return make_compiled(job->task.wait());
  });
}

void halation_job_free(halation_job* job) { delete job; }

void halation_compiled_free(halation_compiled* compiled) { delete compiled; }

const halation_preset* halation_compiled_preset(const halation_compiled* compiled) {
  return compiled != nullptr ? &compiled->preset : nullptr;
}
const char* halation_compiled_target(const halation_compiled* compiled) {
  return compiled != nullptr ? compiled->target.c_str() : nullptr;
}
size_t halation_compiled_program_count(const halation_compiled* compiled) {
  return compiled != nullptr ? compiled->programs.size() : 0;
}

const halation_program* halation_compiled_program(const halation_compiled* compiled, size_t index) {
  return index < halation_compiled_program_count(compiled) ? &compiled->programs[index] : nullptr;
}

bool halation_compiled_is_baked(const halation_compiled* compiled, size_t parameter) {
  return compiled != nullptr && parameter < compiled->value->baked.size() &&
         compiled->value->baked[parameter];
}
