#include "runtime/player/screen.hpp"

#include "core/os/os.hpp"
#include "loader/programs/border_emulation.hpp"

namespace halation::runtime {

Screen::Screen(const Context& context, Selection& selection, Screenshots& screenshots,
               std::shared_ptr<Device> device, const ChainOptions& options)
    : context_(context),
      selection_(selection),
      screenshots_(screenshots),
      device_(std::move(device)),
      options_(options),
      plain_picture_(context, device_->runnable_targets()) {}

void Screen::prepare(Wait wait) {
  update(wait);
  if (!current_.chain) return;
  current_.chain->is_menu_open = selection_.is_menu_open.load();
  // If this fails, so does the next frame, which reports it.
  (void)current_.chain->prepare(wait);
}

void Screen::update(Wait wait) {
  const Loaded wanted = selection_.update(wait);
  if (next_.loaded != wanted) retire(next_);
  if (!wanted) {
    retire(previous_);
    retire(current_);
  } else if (wanted != current_.loaded) {
    plain_picture_.borrow_from(*wanted->compiled);
    if (const Result<> prepared = prepare_next(wanted, wait); !prepared) {
      selection_.loads()->reject(wanted, prepared.error());
      retire(next_);
    }
  }
}

// Returns null while the preset is still being compiled for a device without border clamp.
// ChainState::create would do that too, but on the drawing thread.
Result<Chain::Compiled> Screen::suited_to_device(const Loaded& wanted, Wait wait) {
  const auto border = border_emulation_for(device_->traits(), options_);
  if (wanted->compiled->border_emulation == border) return wanted->compiled;
  if (!next_.bordered) {
    next_.loaded = wanted;
    next_.bordered = loader::Services::of(context_).scheduler->start(
        Priority::Normal,
        [context = context_, compiled = wanted->compiled,
         border](const std::atomic<bool>& is_cancelled) {
          return loader::with_border_emulation(context, compiled, border, &is_cancelled);
        },
        selection_.wake);
  }
  if (wait == Wait::Never && !next_.bordered.is_done()) return Chain::Compiled();
  return next_.bordered.wait();
}

Result<> Screen::prepare_next(const Loaded& wanted, Wait wait) {
  if (!next_.chain) {
    ASSIGN_OR_RETURN(const Chain::Compiled compiled, suited_to_device(wanted, wait));
    if (!compiled) return {};
    ASSIGN_OR_RETURN(auto chain, ChainState::create(context_, compiled, device_, options_,
                                                    wanted->values, wanted->textures));
    if (latest_frame_) chain->baker.expect(*latest_frame_);
    next_ = {wanted, std::move(chain)};
  }
  next_.chain->is_menu_open = selection_.is_menu_open.load();
  RETURN_IF_FAILED(next_.chain->prepare(wait));
  if (!next_.chain->baker.is_ready()) return {};
  ASSIGN_OR_RETURN(const bool has_caught_up, next_.chain->baker.catch_up(wait));
  if (!has_caught_up || !selection_.loads()->accept(wanted)) return {};
  if (!previous_.chain) std::swap(previous_, current_);
  std::swap(current_, next_);
  retire(next_);
  return {};
}

void Screen::retire(Slot& slot) {
  if (slot.chain.get() == last_planned_) last_planned_ = nullptr;
  slot = {};
}

Result<const FramePlan*> Screen::draw(const Frame& frame, const HostTargets* targets) {
  screenshots_.hand_to(*device_, frame);
  // Only the chain that drew the last frame has passes to show, so no other may take its place.
  if (frame.show_pass && current_.chain) return draw_with(current_, frame, targets);
  latest_frame_ = frame;
  if (selection_.wants_gpu_time)
    selection_.gpu_time = static_cast<float>(device_->gpu_time().value_or(Milliseconds()).count());
  // In a browser, any step of a load may block on the GPU process, so the page times those steps.
  if (os::has_threads() || !current_.chain)
    update(os::has_threads() && plain_picture_.is_available() ? Wait::Never : Wait::UntilReady);
  if (!current_.chain) return draw_plain(frame, targets);

  auto drawn = draw_with(current_, frame, targets);
  if (drawn) {
    if (current_.has_drawn) retire(previous_);
    selection_.loads()->set_draw_error(nullptr);
    return drawn;
  }
  // If another chain can draw this frame, the preset is at fault and not the host.
  if (auto earlier = previous_.chain ? draw_with(previous_, frame, targets) : drawn) {
    selection_.loads()->go_back(previous_.loaded, drawn.error());
    std::swap(current_, previous_);
    retire(previous_);
    return earlier;
  }
  auto plain = draw_plain(frame, targets);
  if (plain) selection_.loads()->set_draw_error(&drawn.error());
  return plain;
}

Result<const FramePlan*> Screen::draw_with(Slot& slot, const Frame& frame,
                                           const HostTargets* targets) {
  ChainState& chain = *slot.chain;
  if (slot.loaded) chain.is_menu_open = selection_.is_menu_open.load();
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
  slot.has_drawn |= has_drawn;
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
