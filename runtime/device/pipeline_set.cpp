#include "runtime/device/pipeline_set.hpp"

#include <algorithm>
#include <utility>

namespace halation::runtime {

PipelineSet::PipelineSet(PipelineBuilder& builder, ImageTable& images, PipelineOrder order)
    : builder_(builder),
      backend_(builder.workshop().backend),
      images_(images),
      order_(std::move(order)),
      job_(builder.new_job(BuildJob::Goal::Drawable, order_.is_cached)) {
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
  if (backend_.is_free_threaded()) return true;
  return within(backend_, Backend::Work::Building, order_.rehearsals,
                [&] { return build_on_this_thread(wait); });
}

// Without waiting, each call starts one pipeline, and finishes one pipeline or one texture.
Result<bool> PipelineSet::build_on_this_thread(Wait wait) {
  const bool is_one_step = wait == Wait::Never;
  while (started_draws_ < draws_.size()) {
    const Draw draw = draws_[started_draws_];
    const auto& pipelines = program_of(draw.plan, draw.step.program)->pipelines;
    const std::size_t before = pipelines.size();
    RETURN_IF_FAILED(start_pipeline(draw));
    ++started_draws_;
    if (is_one_step && pipelines.size() > before) break;
  }
  while (finished_draws_ < started_draws_) {
    const Draw draw = draws_[finished_draws_];
    ASSIGN_OR_RETURN(const Handle pipeline, start_pipeline(draw));
    if (is_one_step && backend_.is_compiling(pipeline)) return false;
    RETURN_IF_FAILED(pipeline_for(draw));
    ++finished_draws_;
    if (backend_.warm_up(pipeline, draw, wait) && is_one_step) return false;
  }
  if (finished_draws_ < draws_.size()) return false;
  for (const auto& [number, request] : images_.missing_textures(order_.rehearsals.front())) {
    ASSIGN_OR_RETURN(Handle texture, backend_.make_image(request));
    images_.add_texture(number, request, std::move(texture));
    if (is_one_step) return false;
  }
  return true;
}

Result<Handle> PipelineSet::start_pipeline(Draw draw) {
  const std::uint32_t number = draw.step.program;
  const std::shared_ptr<BuiltProgram>& program = program_of(draw.plan, number);
  const PipelineState state = backend_.state_for(draw).value();
  if (const auto found = program->pipelines.find(state); found != program->pipelines.end())
    return found->second;
  if (program->lacks_bytecode()) {
    BuildJob job(builder_.workshop(), BuildJob::Goal::Drawable, order_.is_cached);
    job.add(number, program, {});
    job.start(Priority::Urgent);
    if (const Result<> compiled = job.finish(); !compiled) return blamed(compiled.error());
  }
  const Result<Handle> made = builder_.workshop().make_pipeline(
      *program->source, program->bytecode.get(), state, order_.is_cached);
  if (!made) return order_.blame(number, made.error());
  return program->pipelines[state] = *made;
}

Result<Handle> PipelineSet::pipeline_for(Draw draw) {
  ASSIGN_OR_RETURN(Handle pipeline, start_pipeline(draw));
  if (const Result<> finished = backend_.finish_pipeline(pipeline); !finished)
    return order_.blame(draw.step.program, finished.error());
  return pipeline;
}

void PipelineSet::optimize() {
  if (order_.target.language != Language::Hlsl || !builder_.finish_optimizing()) return;
  for (const auto& [source, program] : programs_) {
    if (program->bytecode && !program->is_final)
      return builder_.start_optimizing(program, order_.is_cached);
  }
}

}  // namespace halation::runtime
