#include "runtime/device/build_job.hpp"

#include <algorithm>
#include <utility>

#include "targets/languages.hpp"

namespace halation::runtime {

bool BuiltProgram::lacks_bytecode() const {
  return !bytecode && (target.language == Language::Hlsl || targets::is_bytecode(target));
}

Diagnostic in_program(std::uint32_t number, Diagnostic failure) {
  failure.pass = static_cast<int>(number);
  return failure;
}

Result<> Workshop::make(BuiltPipeline& pipeline, const targets::AnyProgram& program,
                        const loader::Bytecode* bytecode, PipelineState state) const {
  ASSIGN_OR_RETURN(
      pipeline.handle,
      backend.make_pipeline({program, bytecode, state, pipeline.binary, pipeline.store_binary}));
  if (std::exchange(pipeline.binary, {}).empty()) pipeline.stall.emplace();
  return {};
}

BuildJob::~BuildJob() {
  task_.cancel();
  if (task_) (void)task_.wait();
}

void BuildJob::add(std::uint32_t number, const std::shared_ptr<BuiltProgram>& program,
                   std::optional<PipelineState> state) {
  const bool optimizes = goal_ == Goal::Optimized;
  if (state && !optimizes && program->pipelines.contains(*state)) state.reset();
  if (!state && !optimizes && !program->lacks_bytecode()) return;
  auto order = std::ranges::find(programs_, program, &ProgramOrder::program);
  if (order == programs_.end())
    order = programs_.insert(order, {number, program, optimizes ? nullptr : program->bytecode});
  if (state) order->pipelines[*state];
}

void BuildJob::add_textures(const FramePlan& plan, const ImageTable& images) {
  if (!is_free_threaded_) return;
  for (const auto& [number, request] : images.missing_textures(plan))
    textures_.push_back({number, request, plan.textures[request.description.texture]});
}

void BuildJob::start(Priority priority) {
  if (programs_.empty() && textures_.empty()) return;
  // The largest go first, so that none is left to run alone at the end.
  std::ranges::stable_sort(programs_, std::greater{}, [](const ProgramOrder& order) {
    return order.program->source->fragment.code.size();
  });
  task_ = workshop_.services.scheduler->start(
      priority,
      [this](const std::atomic<bool>& is_cancelled) -> Result<> {
        RETURN_IF_FAILED(compile(is_cancelled));
        return run(is_cancelled);
      },
      workshop_.wake);
}

Result<> BuildJob::run(const std::atomic<bool>& is_cancelled) {
  workshop_.services.scheduler->for_each(programs_.size() + textures_.size(), [&](std::size_t i) {
    if (is_cancelled) return;
    if (i < programs_.size()) return make_pipelines(programs_[i]);
    TextureOrder& order = textures_[i - programs_.size()];
    order.texture = workshop_.backend.make_image(order.request);
  });
  return is_cancelled ? error(Code::Cancelled, "cancelled") : Result<>();
}

Result<> BuildJob::compile(const std::atomic<bool>& is_cancelled) {
  std::vector<ProgramOrder*> waiting;
  std::vector<const targets::AnyProgram*> sources;
  for (ProgramOrder& order : programs_) {
    const targets::AnyProgram& source = *order.program->source;
    if (order.bytecode) continue;
    if (order.program->target.language == Language::Hlsl) {
      waiting.push_back(&order);
      sources.push_back(&source);
    } else if (targets::is_bytecode(order.program->target)) {
      order.bytecode = std::make_shared<loader::Bytecode>(
          loader::Bytecode{source.vertex.code, source.fragment.code});
    }
  }
  if (waiting.empty()) return {};
  const loader::Services& services = workshop_.services;
  auto compiled =
      loader::compile_bytecode(services, sources,
                               {.target = Dxbc{waiting.front()->program->target.version},
                                .is_urgent = goal_ == Goal::Drawable,
                                .is_cancelled = [&] { return is_cancelled.load(); }});
  services.cache->trim_in_background();
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    if (compiled[i]) {
      waiting[i]->bytecode = std::make_shared<loader::Bytecode>(*std::move(compiled[i]));
      continue;
    }
    // The unoptimised code goes on drawing the same picture.
    if (goal_ == Goal::Optimized) {
      waiting[i]->outcome = compiled[i].error();
      continue;
    }
    // Only a refusal is the program's fault. Anything else would also befall its unbaked form.
    const Diagnostic& failure = compiled[i].error();
    return failure.code == Code::TargetError ? in_program(waiting[i]->number, failure) : failure;
  }
  return {};
}

void BuildJob::make_pipelines(ProgramOrder& order) const {
  const targets::AnyProgram& source = *order.program->source;
  for (auto& [state, pipeline] : order.pipelines) {
    if (workshop_.cache) {
      const Digest key = workshop_.cache->key_of(source, state);
      pipeline.binary = workshop_.cache->get(key);
      pipeline.store_binary = workshop_.cache->writer_for(key);
    }
    if (order.outcome && is_free_threaded_)
      order.outcome = workshop_.make(pipeline, source, order.bytecode.get(), state);
  }
}

Result<> BuildJob::finish(ImageTable* images) {
  if (task_) RETURN_IF_FAILED(task_.wait());
  Result<> outcome;
  for (ProgramOrder& order : programs_) {
    if (order.outcome) hand_over(order);
    if (outcome && !order.outcome) outcome = in_program(order.number, order.outcome.error());
  }
  for (const TextureOrder& order : textures_) {
    if (order.texture) images->add_texture(order.number, order.request, *order.texture);
    if (outcome && !order.texture) outcome = order.texture.error();
  }
  programs_.clear();
  textures_.clear();
  return outcome;
}

void BuildJob::hand_over(ProgramOrder& order) const {
  // Another job may have got there first, perhaps with better code.
  BuiltProgram& program = *order.program;
  const bool replaces = goal_ == Goal::Optimized || program.lacks_bytecode();
  if (replaces) program.bytecode = order.bytecode;
  for (auto& [state, pipeline] : order.pipelines) {
    if (replaces || !program.pipelines.contains(state))
      program.pipelines[state] = std::move(pipeline);
  }
}

}  // namespace halation::runtime
