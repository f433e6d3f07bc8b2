#include "runtime/device/device.hpp"

#include <algorithm>

#include "runtime/device/warm_up.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {

Result<AnyTarget> best_target(const NewBackend& backend, const Preset* preset) {
  RETURN_IF_FAILED(backend);
  return targets::best_target((*backend)->runnable_targets(), preset != nullptr
                                                                  ? preset->packed_targets
                                                                  : std::vector<AnyTarget>{});
}

Result<std::shared_ptr<Device>> Device::open(const Context& context, NewBackend backend) {
  RETURN_IF_FAILED(backend);
  return catching([&]() -> Result<std::shared_ptr<Device>> {
    DeviceTraits traits = (*backend)->traits();
    traits.runs_any_program = true;
    std::vector<AnyTarget> targets = (*backend)->runnable_targets();
    return std::make_shared<Device>(context, *std::move(backend), std::move(traits),
                                    std::move(targets));
  });
}

Result<std::shared_ptr<Device>> Device::open(const Context& context, DeviceTraits traits,
                                             AnyTarget target) {
  constexpr std::uint32_t kLargestAlignment = 4096;
  if (traits.uniform_alignment > kLargestAlignment)
    return error(Code::BadArgument, "the uniform alignment may be at most {}", kLargestAlignment);
  return catching([&]() -> Result<std::shared_ptr<Device>> {
    return std::make_shared<Device>(context, nullptr, std::move(traits), std::vector{target});
  });
}

Device::Device(const Context& context, std::unique_ptr<Backend> backend, DeviceTraits traits,
               std::vector<AnyTarget> targets)
    : backend_(std::move(backend)), traits_(std::move(traits)), targets_(std::move(targets)) {
  if (!backend_) return;
  builder_.emplace(*backend_, loader::Services::of(context), wake);
  timers_.emplace(*backend_, builder_->habits());
  frames_.resize(std::max(backend_->frames_in_flight(), 1U));
}

Result<> Device::check_runnable(AnyTarget target) const {
  if (std::ranges::count(targets_, target) > 0) return {};
  std::string names;
  for (const AnyTarget each : targets_) names += (names.empty() ? "" : ", ") + to_string(each);
  return error(Code::BadTarget, "the preset is compiled for {}, but this device takes only {}",
               to_string(target), names);
}

std::shared_ptr<PipelineSet> Device::build(ImageTable& images, PipelineOrder order) {
  return std::make_shared<PipelineSet>(builder_.value(), images, std::move(order));
}

Result<> Device::draw(const DrawOrder& order) {
  builder_.value().sweep();
  timers_.value().collect();
  collect_captures();
  order.pipelines.optimize(order.hides_wait);
  const FramePlan& plan = order.plan;
  const bool has_picture = std::ranges::any_of(plan.steps, draws_to_output);
  if (has_picture && captures_.is_wanted() && record_with_capture(order)) return {};
  if (has_picture && !order.sets_to_warm_up.empty() && !plan.input_layer) {
    std::vector<Draw> draws;
    std::vector<BuiltPipeline*> cold;
    for (PipelineSet* set : order.sets_to_warm_up) set->find_cold_draws(plan, draws, cold);
    if (!draws.empty())
      return record(order, with_warm_ups(plan, draws, traits_.uniform_alignment), cold);
  }
  return record(order, plan, {});
}

void Device::capture(Captures::Done done) {
  if (backend_) return captures_.request(std::move(done));
  done(error(Code::Unsupported, "a custom host must take its own screenshots"));
}

void Device::collect_captures() {
  if (!backend_->is_reading()) captures_.collect(frames_drawn_);
}

// A frame that cannot be captured is still drawn.
bool Device::record_with_capture(const DrawOrder& order) {
  const CapturePlan capture = with_capture(order.plan);
  const DrawOrder doubled{.plan = capture.plan,
                          .pipelines = order.pipelines,
                          .images = order.images,
                          .labels = order.labels};
  const Result<> recorded = record(doubled, capture.plan, {}, capture.area);
  if (!recorded) captures_.fail(recorded.error());
  if (backend_->frames_in_flight() == 0) collect_captures();
  return static_cast<bool>(recorded);
}

// `plan` is the order's, after a draw for each of `warm_ups`. If an area is `captured`, it is read
// from the plan's last image.
Result<> Device::record(const DrawOrder& order, const FramePlan& plan,
                        std::span<BuiltPipeline* const> warm_ups, std::optional<Rect> captured) {
  const std::size_t slot = frames_drawn_ % frames_.size();
  FrameInFlight& frame = frames_[slot];
  return within(*backend_, Backend::Work::Drawing, {&plan, 1}, [&]() -> Result<> {
    bool draws_new_program = false;
    const auto use = [&](BuiltPipeline& pipeline) {
      frame.pipelines.push_back(pipeline.handle);
      draws_new_program |= order.pipelines.count_draw(pipeline);
    };
    // All that can fail comes first, so that a failure leaves the host's commands untouched.
    frame.pipelines.clear();
    for (BuiltPipeline* pipeline : warm_ups) use(*pipeline);
    for (const Step& step : order.plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      ASSIGN_OR_RETURN(BuiltPipeline* const pipeline,
                       order.pipelines.pipeline_for({order.plan, step}));
      use(*pipeline);
      if (order.labels != nullptr && !std::exchange(pipeline->has_label, true))
        backend_->label_pipeline(pipeline->handle, order.labels->programs[step.program]);
    }
    frame.images = backend_->frames_in_flight() > 0 ? order.images : nullptr;
    RETURN_IF_FAILED(order.images->update(plan, frames_drawn_));
    std::span<const std::string> labels;
    if (order.labels != nullptr) {
      order.images->add_labels(plan, *order.labels);
      labels = order.labels->programs;
    }
    const Clock::time_point start = backend_->now();
    RETURN_IF_FAILED(
        backend_->record({plan, *order.images, frame.pipelines, slot, order.timed_programs,
                          timers_.value().timer_for(draws_new_program), labels}));
    timers_.value().end_frame(backend_->now() - start, draws_new_program);
    if (captured) {
      captures_.begin(*backend_, order.images->take(plan.images.size() - 1), *captured,
                      frames_drawn_ + backend_->frames_in_flight());
    }
    ++frames_drawn_;
    return {};
  });
}

bool Device::is_same_as(const Device& other) const {
  if (!backend_ || !other.backend_) return !backend_ && !other.backend_;
  const Backend& ours = *backend_;
  const Backend& theirs = *other.backend_;
  return typeid(ours) == typeid(theirs) && ours.host_device() == theirs.host_device() &&
         ours.frames_in_flight() == theirs.frames_in_flight();
}

void Device::abandon() {
  captures_.abandon();
  if (backend_) backend_->abandon();
}

}  // namespace halation::runtime
