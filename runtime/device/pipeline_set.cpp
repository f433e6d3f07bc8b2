#include "runtime/device/pipeline_set.hpp"

#include <algorithm>
#include <utility>

namespace halation::runtime {

PipelineSet::PipelineSet(PipelineBuilder& builder, ImageTable& images, PipelineOrder order)
    : builder_(builder),
      backend_(builder.workshop().backend),
      images_(images),
      order_(std::move(order)),
      job_(builder.new_job(BuildJob::Goal::Drawable)) {
  if (order_.is_measured) builder_.habits().recall();
  for (const FramePlan& plan : order_.rehearsals) {
    for (const Step& step : plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      const std::optional<PipelineState> state = backend_.state_for({plan, step});
      if (state) draws_.push_back({plan, step});
      job_->add(step.program, program_of(plan, step.program), state);
    }
  }
  const FramePlan& first = order_.rehearsals.front();
  job_->add(order_.copy_program, program_of(first, order_.copy_program), {});
  job_->add_textures(first, images_);
  job_->start(order_.priority);
}

PipelineSet::~PipelineSet() {
  if (job_) job_->cancel();
  if (optimizer_) optimizer_->cancel();
}

const std::shared_ptr<BuiltProgram>& PipelineSet::program_of(const FramePlan& plan,
                                                             std::uint32_t number) {
  const auto& source = plan.programs[number].program;
  std::shared_ptr<BuiltProgram>& program = programs_[source.get()];
  if (!program) program = builder_.share(source, order_.target);
  return program;
}

Diagnostic PipelineSet::blamed(Diagnostic failure) const {
  const int program = std::exchange(failure.pass, -1);
  return program < 0 ? failure : order_.blame(static_cast<std::uint32_t>(program), failure);
}

Result<bool> PipelineSet::prepare(Wait wait) {
  if (job_) {
    if (wait == Wait::Never && !job_->is_done()) return false;
    job_outcome_ = job_->finish(&images_);
    job_.reset();
  }
  if (!job_outcome_) return blamed(job_outcome_.error());
  if (built_at_) return true;
  if (!backend_.is_free_threaded()) {
    ASSIGN_OR_RETURN(const bool is_built,
                     within(backend_, Backend::Work::Building, order_.rehearsals,
                            [&] { return build_on_this_thread(wait); }));
    if (const auto& wake = builder_.workshop().wake; wake && !is_built) wake();
    if (!is_built) return false;
  }
  built_at_ = backend_.now();
  return true;
}

bool PipelineSet::has_settled() const { return built_at_ && has_settled_since(*built_at_); }

// AMD's driver for Direct3D 11 only queues a shader when it is created, and a draw waits for the
// queue.
bool PipelineSet::has_settled_since(Clock::time_point built) const {
  const Milliseconds needed(2000 + 100 * static_cast<double>(programs_.size()));
  return backend_.compiling() != Compiling::Unobservable || backend_.now() - built >= needed;
}

template <class Call>
auto PipelineSet::stalling_for(BuiltPipeline& pipeline, Call call) {
  const Clock::time_point start = backend_.now();
  auto result = call();
  if (pipeline.stall) *pipeline.stall += backend_.now() - start;
  return result;
}

// Without waiting, each call starts one pipeline, and finishes one pipeline or one texture.
Result<bool> PipelineSet::build_on_this_thread(Wait wait) {
  const bool is_one_step = wait == Wait::Never;
  while (started_draws_ < draws_.size()) {
    const Draw draw = draws_[started_draws_];
    const auto& pipelines = program_of(draw.plan, draw.step.program)->pipelines;
    const auto found = pipelines.find(backend_.state_for(draw).value());
    const bool was_started = found != pipelines.end() && found->second.handle;
    RETURN_IF_FAILED(start_pipeline(draw));
    ++started_draws_;
    if (is_one_step && !was_started) break;
  }
  while (finished_draws_ < started_draws_) {
    const Draw draw = draws_[finished_draws_];
    ASSIGN_OR_RETURN(BuiltPipeline* const pipeline, start_pipeline(draw));
    if (is_one_step && backend_.is_compiling(pipeline->handle)) return false;
    RETURN_IF_FAILED(pipeline_for(draw));
    ++finished_draws_;
    const bool has_warmed =
        stalling_for(*pipeline, [&] { return backend_.warm_up(pipeline->handle, draw, wait); });
    pipeline->is_warm |= has_warmed;
    if (has_warmed && is_one_step) return false;
  }
  if (finished_draws_ < draws_.size()) return false;
  for (const auto& [number, request] : images_.missing_textures(order_.rehearsals.front())) {
    ASSIGN_OR_RETURN(Handle texture, backend_.make_image(request));
    images_.add_texture(number, request, std::move(texture));
    if (is_one_step) return false;
  }
  return true;
}

Result<BuiltPipeline*> PipelineSet::start_pipeline(Draw draw) {
  const std::uint32_t number = draw.step.program;
  const std::shared_ptr<BuiltProgram>& program = program_of(draw.plan, number);
  const PipelineState state = backend_.state_for(draw).value();
  if (!program->pipelines.contains(state)) {
    BuildJob job(builder_.workshop(), BuildJob::Goal::Drawable);
    job.add(number, program, state);
    job.start(Priority::Urgent);
    if (const Result<> built = job.finish(); !built) return blamed(built.error());
  }
  BuiltPipeline& pipeline = program->pipelines.at(state);
  if (pipeline.handle) return &pipeline;
  const Result<> made = stalling_for(pipeline, [&] {
    return builder_.workshop().make(pipeline, *program->source, program->bytecode.get(), state);
  });
  if (!made) return order_.blame(number, made.error());
  return &pipeline;
}

Result<BuiltPipeline*> PipelineSet::pipeline_for(Draw draw) {
  ASSIGN_OR_RETURN(BuiltPipeline* const pipeline, start_pipeline(draw));
  const auto finish = [&] { return backend_.finish_pipeline(pipeline->handle); };
  // A wait for the driver's own threads is no stall, since a bake in the background never has one.
  const bool is_stall = pipeline->stall && !backend_.is_compiling(pipeline->handle);
  const Result<> finished = is_stall ? stalling_for(*pipeline, finish) : finish();
  if (!finished) return order_.blame(draw.step.program, finished.error());
  return pipeline;
}

void PipelineSet::find_cold_draws(const FramePlan& frame, std::vector<Draw>& draws,
                                  std::vector<BuiltPipeline*>& pipelines) {
  for (const Draw draw : draws_) {
    if (&draw.plan != &order_.rehearsals.front() || draw.step.level > 0) continue;
    const auto has_same_program = [&](const Step& step) {
      return step.kind == Step::Kind::Draw &&
             frame.programs[step.program].program == draw.plan.programs[draw.step.program].program;
    };
    auto& built = program_of(draw.plan, draw.step.program)->pipelines;
    const auto found = built.find(backend_.state_for(draw).value());
    if (found == built.end() || !found->second.handle || found->second.is_warm ||
        std::ranges::any_of(frame.steps, has_same_program))
      continue;
    draws.push_back(draw);
    pipelines.push_back(&found->second);
  }
}

bool PipelineSet::count_draw(BuiltPipeline& pipeline) {
  pipeline.is_warm = true;
  const std::optional<Milliseconds> stall = std::exchange(pipeline.stall, std::nullopt);
  // Before it has settled, even a driver that compiles on its own threads makes a draw wait.
  if (!stall || !order_.is_measured || !has_settled()) return false;
  builder_.habits().count_program(*stall);
  return true;
}

void PipelineSet::optimize(bool hides_wait) {
  if (order_.target.language != Language::Hlsl) return;
  if (!std::exchange(has_started_optimizing_, true)) {
    optimizer_ = builder_.new_job(BuildJob::Goal::Optimized);
    for (const auto& [source, program] : programs_) {
      if (!program->bytecode || program->bytecode->is_optimized) continue;
      optimizer_->add(0, program, {});
      for (const auto& [state, pipeline] : program->pipelines) optimizer_->add(0, program, state);
    }
    optimizer_->start(Priority::Idle);
  }
  if (!optimizer_ || !optimizer_->is_done()) return;
  if (!optimized_at_) optimized_at_ = backend_.now();
  if (!hides_wait &&
      !(builder_.habits().builds_in_background() && has_settled_since(*optimized_at_)))
    return;
  // A program that has failed keeps its unoptimised code, which draws the same picture.
  (void)std::exchange(optimizer_, nullptr)->finish();
  built_at_ = optimized_at_;
}

}  // namespace halation::runtime
