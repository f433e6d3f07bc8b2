#include "runtime/shared/direct3d/programs.hpp"

#include <algorithm>

#include "runtime/shared/device_limits.hpp"

namespace halation::runtime::direct3d {
namespace {

// A pack may hold any numbers, and the backends bind only the registers that Halation's HLSL uses.
Result<> check_bindings(const BindingMap& bindings) {
  constexpr std::uint32_t kLargestBuffer = 4096 * 16;
  if ((bindings.uniforms && bindings.uniforms->slot != 0) ||
      (bindings.push_constants && bindings.push_constants->slot != 1) ||
      std::ranges::any_of(bindings.textures, [](const TextureBinding& each) {
        return each.sampler_slot != each.slot;
      })) {
    return error(Code::BadBinding,
                 "the program does not use the registers that Halation's HLSL does");
  }
  const DeviceLimit limits[] = {{bindings.uniforms ? bindings.uniforms->size : 0,
                                 "bytes of uniforms", "largest constant buffer", kLargestBuffer}};
  return check_device_limits(limits);
}

}  // namespace

void BuildJob::add(std::uint32_t number, const std::shared_ptr<SharedProgram>& program,
                   std::optional<TargetState> target) {
  const bool is_afresh = goal_ == Goal::Optimized || !program->code;
  if (!is_afresh && (!target || program->pipelines.contains(*target))) return;
  auto order = std::ranges::find(orders_, program, &Order::program);
  if (order == orders_.end())
    order = orders_.insert(order, {number, program, is_afresh ? nullptr : program->code});
  if (target) order->pipelines[*target];
}

Result<> BuildJob::start() {
  return task_.start([this](const std::atomic<bool>& is_cancelled) -> Result<> {
    RETURN_IF_FAILED(compile(is_cancelled));
    if (factory_.builder.is_free_threaded()) {
      factory_.services.scheduler->for_each(orders_.size(), [&](std::size_t i) {
        if (!is_cancelled) make_pipelines(orders_[i]);
      });
    }
    return is_cancelled ? error(Code::Cancelled, "cancelled") : Result<>();
  });
}

Result<> BuildJob::compile(const std::atomic<bool>& is_cancelled) {
  const AnyTarget target = factory_.chain->target;
  std::vector<Order*> waiting;
  std::vector<const targets::AnyProgram*> sources;
  for (Order& order : orders_) {
    if (order.code) continue;
    const targets::AnyProgram& source = *order.program->source;
    if (target.language == Language::Hlsl) {
      waiting.push_back(&order);
      sources.push_back(&source);
    } else {
      order.code = std::make_shared<loader::Bytecode>(
          loader::Bytecode{source.vertex.code, source.fragment.code});
    }
  }
  auto compiled = loader::compile_bytecode(factory_.services, sources,
                                           {Dxbc{target.version}, goal_ == Goal::Drawable,
                                            is_cached_, [&] { return is_cancelled.load(); }});
  if (!compiled.empty()) factory_.services.cache->trim_in_background();
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    if (compiled[i]) {
      waiting[i]->code = std::make_shared<loader::Bytecode>(*std::move(compiled[i]));
      continue;
    }
    // Only a refusal is the pass's fault. Anything else would also befall its unbaked program.
    const Diagnostic& failure = compiled[i].error();
    return failure.code == Code::TargetError
               ? factory_.chain->in_program(waiting[i]->number, failure)
               : failure;
  }
  return {};
}

void BuildJob::make_pipelines(Order& order) const {
  const BindingMap bindings = order.program->source->bindings();
  const Result<> fits = check_bindings(bindings);
  for (auto& [target, pipeline] : order.pipelines)
    pipeline = fits ? factory_.builder.make_pipeline(bindings, *order.code, target) : fits.error();
}

Result<> BuildJob::finish() {
  RETURN_IF_FAILED(task_.wait());
  for (Order& order : orders_) {
    if (!factory_.builder.is_free_threaded()) make_pipelines(order);
    for (const auto& [target, pipeline] : order.pipelines) {
      if (!pipeline) return factory_.chain->in_program(order.number, pipeline.error());
    }
    SharedProgram& program = *order.program;
    // Another job may have got there first, perhaps with better code.
    const bool replaces = goal_ == Goal::Optimized || !program.code;
    if (replaces) {
      program.code = order.code;
      program.is_final |= order.code->is_optimized;
    }
    for (const auto& [target, pipeline] : order.pipelines) {
      if (replaces || !program.pipelines.contains(target)) program.pipelines[target] = *pipeline;
    }
  }
  return {};
}

Programs::Programs(ProgramFactory& factory, FramePlan sample, bool is_cached)
    : factory_(factory), sample_(std::move(sample)), is_cached_(is_cached) {
  for (const CompiledPass<AnyTarget>& each : sample_.programs)
    programs_.push_back(factory_.programs.get(each.program.get(), each.program));
}

Result<std::shared_ptr<ProgramSet>> Programs::build(ProgramFactory& factory, FramePlan sample,
                                                    bool is_cached) {
  auto set = std::make_shared<Programs>(factory, std::move(sample), is_cached);
  BuildJob& job = set->first_job_.emplace(factory, BuildJob::Goal::Drawable, is_cached);
  for (const Step& step : set->sample_.steps) {
    if (step.kind != Step::Kind::Draw) continue;
    job.add(step.program, set->programs_[step.program],
            factory.builder.target_for(set->sample_, step));
  }
  job.add(static_cast<std::uint32_t>(set->programs_.size() - 1), set->programs_.back(), {});
  RETURN_IF_FAILED(job.start());
  return std::shared_ptr<ProgramSet>(std::move(set));
}

Result<bool> Programs::prepare(Wait wait) {
  if (first_job_) {
    if (wait == Wait::Never && !first_job_->is_done()) return false;
    const Result<> built = first_job_->finish();
    if (status_) status_ = built;
    first_job_.reset();
  }
  for (bool is_ready = false; status_ && !is_ready;) {
    const Result<bool> prepared = factory_.builder.prepare_texture(sample_);
    if (!prepared) status_ = prepared.error();
    is_ready = prepared && *prepared;
    if (prepared && wait == Wait::Never) return is_ready;
  }
  RETURN_IF_FAILED(status_);
  return true;
}

void Programs::cancel() {
  if (first_job_) first_job_->wind_down();
  if (status_) status_ = error(Code::Cancelled, "cancelled");
}

PipelineResult Programs::pipeline(const FramePlan& plan, const Step& draw) {
  const std::uint32_t program = draw.program;
  const TargetState target = factory_.builder.target_for(plan, draw).value();
  // The converter may have replaced the copy program since the set was built.
  if (const auto& code = plan.programs[program].program; programs_[program]->source != code)
    programs_[program] = factory_.programs.get(code.get(), code);
  auto& pipelines = programs_[program]->pipelines;
  if (!pipelines.contains(target)) {
    BuildJob job(factory_, BuildJob::Goal::Drawable, is_cached_);
    job.add(program, programs_[program], target);
    RETURN_IF_FAILED(job.start());
    RETURN_IF_FAILED(job.finish());
  }
  return pipelines.at(target);
}

void Programs::optimize(std::optional<BuildJob>& job) {
  if (job && !job->is_done()) return;
  // If this fails, the unoptimised code goes on drawing the same picture.
  if (job) (void)job->finish();
  job.reset();
  const auto next = std::ranges::find_if(
      programs_, [](const auto& program) { return program->code && !program->is_final; });
  if (next == programs_.end()) return;
  (*next)->is_final = true;
  const auto number = static_cast<std::uint32_t>(next - programs_.begin());
  job.emplace(factory_, BuildJob::Goal::Optimized, is_cached_).add(number, *next, {});
  for (const auto& [target, pipeline] : (*next)->pipelines) job->add(number, *next, target);
  if (!job->start()) job.reset();
}

}  // namespace halation::runtime::direct3d
