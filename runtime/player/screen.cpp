#include "runtime/player/screen.hpp"

#include "runtime/d3d12/backend.hpp"

namespace halation::runtime {
namespace {

// Returns 0 for an API that itself keeps alive whatever the GPU still needs.
std::uint32_t frames_in_flight(const HostDevice& device) {
  if (const auto* vulkan = std::get_if<VulkanDevice>(&device)) return vulkan->frames_in_flight;
  if (const auto* d3d12 = std::get_if<D3D12Device>(&device)) return d3d12->frames_in_flight;
  return 0;
}

// The next chain can then build its last pipeline ahead of its first frame.
void note_output_format(HostDevice& device, const HostTargets* targets) {
  auto* const vulkan = std::get_if<VulkanDevice>(&device);
  if (const auto* images = std::get_if<VulkanTargets>(targets); images && vulkan)
    vulkan->output_format = images->output.format;
  auto* const d3d12 = std::get_if<D3D12Device>(&device);
  if (const auto* images = std::get_if<D3D12Targets>(targets); images && d3d12)
    d3d12->output_format = d3d12::output_format_of(*images);
}

}  // namespace

Screen::Screen(const Context& context, Selection& selection, HostDevice device, AnyTarget target,
               const ChainOptions& options)
    : context_(context),
      selection_(selection),
      device_(std::move(device)),
      options_(options),
      plain_picture_(context, target) {}

void Screen::abandon() {
  for (Slot* slot : {&plain_, &previous_, &current_, &next_})
    runtime::abandon(std::move(slot->chain));
  for (Slot& slot : retired_) runtime::abandon(std::move(slot.chain));
}

void Screen::prepare(Wait wait) {
  update(wait);
  if (!current_.chain) return;
  selection_.copy_settings(*current_.loaded, *current_.chain);
  // If this fails, so does the next frame, which reports it.
  (void)current_.chain->prepare(wait);
}

void Screen::update(Wait wait) {
  const Selection::Loaded wanted = selection_.update(wait);
  if (next_.loaded != wanted) retire(next_);
  if (!wanted) {
    retire(previous_);
    retire(current_);
  } else if (wanted != current_.loaded) {
    plain_picture_.borrow_from(*wanted->compiled);
    if (const Result<> prepared = prepare_next(wanted, wait); !prepared) {
      selection_.reject(wanted, prepared.error());
      retire(next_);
    }
  }
  free_retired();
}

Result<> Screen::prepare_next(const Selection::Loaded& wanted, Wait wait) {
  if (!next_.chain) {
    ASSIGN_OR_RETURN(auto chain, ChainState::create(context_, wanted->compiled, device_, options_));
    if (latest_frame_) chain->baker.expect(*latest_frame_);
    next_ = {wanted, std::move(chain)};
  }
  selection_.copy_settings(*wanted, *next_.chain);
  RETURN_IF_FAILED(next_.chain->prepare(wait));
  if (!next_.chain->baker.is_ready()) return {};
  ASSIGN_OR_RETURN(const bool has_caught_up, next_.chain->baker.catch_up(wait));
  if (!has_caught_up || !selection_.accept(wanted)) return {};
  if (!previous_.chain) std::swap(previous_, current_);
  std::swap(current_, next_);
  retire(next_);
  return {};
}

void Screen::retire(Slot& slot) {
  if (!slot.chain) return;
  if (slot.chain.get() == last_planned_) last_planned_ = nullptr;
  std::swap(retired_.emplace_back(), slot);
}

// Destroying a chain would wait for its jobs, and the GPU may still be drawing with it.
void Screen::free_retired() {
  const std::uint32_t in_flight = frames_in_flight(device_);
  retired_.remove_if([&](const Slot& slot) {
    const bool is_in_flight =
        in_flight > 0 && slot.last_frame && frames_drawn_ <= *slot.last_frame + in_flight;
    return slot.chain->baker.wind_down() && !is_in_flight;
  });
}

Result<const FramePlan*> Screen::draw(const Frame& frame, const HostTargets* targets) {
  // Only the chain that drew the last frame has passes to show, so no other may take its place.
  if (frame.show_pass && current_.chain) return draw_with(current_, frame, targets);
  latest_frame_ = frame;
  note_output_format(device_, targets);
  update(plain_picture_.is_available() ? Wait::Never : Wait::UntilReady);
  if (!current_.chain) return draw_plain(frame, targets);

  auto drawn = draw_with(current_, frame, targets);
  if (drawn) {
    if (current_.last_frame) retire(previous_);
    selection_.set_draw_error(nullptr);
    return drawn;
  }
  // If another chain can draw this frame, the preset is at fault and not the host.
  if (auto earlier = previous_.chain ? draw_with(previous_, frame, targets) : drawn) {
    selection_.go_back(previous_.loaded, drawn.error());
    std::swap(current_, previous_);
    retire(previous_);
    return earlier;
  }
  auto plain = draw_plain(frame, targets);
  if (plain) selection_.set_draw_error(&drawn.error());
  return plain;
}

Result<const FramePlan*> Screen::draw_with(Slot& slot, const Frame& frame,
                                           const HostTargets* targets) {
  ChainState& chain = *slot.chain;
  if (slot.loaded) selection_.copy_settings(*slot.loaded, chain);
  FramePlan* plan = nullptr;
  bool has_drawn = false;
  if (targets != nullptr) {
    ASSIGN_OR_RETURN(has_drawn, chain.draw(frame, *targets));
  } else {
    // The host has one set of images, in which another chain's pictures mean nothing.
    if (&chain != last_planned_) chain.planner.forget_images();
    ASSIGN_OR_RETURN(plan, chain.plan(frame));
    plan->drops_images = std::exchange(last_planned_, &chain) != &chain;
    has_drawn = !plan->steps.empty();
  }
  if (has_drawn) slot.last_frame = frames_drawn_++;
  return plan;
}

Result<const FramePlan*> Screen::draw_plain(const Frame& frame, const HostTargets* targets) {
  if (!plain_.chain) {
    ASSIGN_OR_RETURN(const Chain::Compiled compiled, plain_picture_.compiled());
    const ChainOptions options{.smooth = options_.smooth,
                               .output_alpha = options_.output_alpha,
                               .no_color_conversion = options_.no_color_conversion};
    ASSIGN_OR_RETURN(plain_.chain, ChainState::create(context_, compiled, device_, options));
    plain_.chain->active_passes = 0;
  }
  return draw_with(plain_, frame, targets);
}

}  // namespace halation::runtime
