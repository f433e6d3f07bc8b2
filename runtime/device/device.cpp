#include "runtime/device/device.hpp"

#include <algorithm>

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
  builder_.emplace(*backend_, loader::Services::of(context));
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

Result<> Device::draw(const FramePlan& plan, PipelineSet& pipelines,
                      const std::shared_ptr<ImageTable>& images, std::uint32_t timed_programs) {
  const std::size_t slot = frames_drawn_ % frames_.size();
  FrameInFlight& frame = frames_[slot];
  builder_.value().sweep();
  const Result<> drawn = within(*backend_, Backend::Work::Drawing, {&plan, 1}, [&]() -> Result<> {
    // All that can fail comes first, so that a failure leaves the host's commands untouched.
    frame.pipelines.clear();
    for (const Step& step : plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      ASSIGN_OR_RETURN(frame.pipelines.emplace_back(), pipelines.pipeline_for({plan, step}));
    }
    frame.images = backend_->frames_in_flight() > 0 ? images : nullptr;
    RETURN_IF_FAILED(images->update(plan, frames_drawn_));
    return backend_->record({plan, *images, frame.pipelines, slot, timed_programs});
  });
  RETURN_IF_FAILED(drawn);
  ++frames_drawn_;
  pipelines.optimize();
  return {};
}

bool Device::is_same_as(const Device& other) const {
  if (!backend_ || !other.backend_) return !backend_ && !other.backend_;
  const Backend& ours = *backend_;
  const Backend& theirs = *other.backend_;
  return typeid(ours) == typeid(theirs) && ours.host_device() == theirs.host_device() &&
         ours.frames_in_flight() == theirs.frames_in_flight();
}

void Device::abandon() {
  if (backend_) backend_->abandon();
}

}  // namespace halation::runtime
