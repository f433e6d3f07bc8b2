#include "runtime/baking/baker.hpp"

#include <algorithm>
#include <utility>

#include "runtime/baking/stored_draws.hpp"

namespace halation::runtime {
namespace {

// Rest is counted in the frames' own time, in microseconds. What is needed doubles with each bake,
// so that a player who keeps pausing and adjusting causes few of them.
constexpr std::uint64_t kShortestRest = 1'500'000;
constexpr std::uint64_t kLongestRest = 16 * kShortestRest;
// A frame that took longer was a pause or a load, and says little about what comes next.
constexpr std::uint32_t kLongestFrame = 100'000;
// A paused game is still in use while its sliders move, so a driver may stall it only after this
// rest.
constexpr std::uint64_t kCalm = 500'000;

// This leaves room for three sets of sizes, and for the bakes to fall back on.
constexpr std::size_t kMostBakes = 6;

// A bake with more constants draws faster.
auto speed_of(const Bake& bake) {
  const auto is_baked = [](const std::optional<float>& value) { return value.has_value(); };
  return std::pair(bake.constants.sizes.has_value(),
                   std::ranges::count_if(bake.constants.values, is_baked));
}

}  // namespace

Baker::Baker(const Context& context, Planner& planner, const Settings& settings, Device& device,
             ImageTable* images, std::shared_ptr<loader::TextureStore> textures)
    : shared_{context, planner, settings, device, images, std::move(textures)},
      settings_(settings),
      delayed_settings_(settings),
      policy_(planner.setup().policy),
      memory_(shared_.context, planner.compiled()),
      is_touched_(settings.values.size()),
      rest_needed_(kShortestRest) {
  sets_to_warm_up_.reserve(kMostBakes);
}

Result<> Baker::start() {
  if (policy_.bakes) return {};
  if (!shared_.builds_ahead()) return advance_first_bakes(Wait::UntilReady);
  urgent_job_.emplace(shared_, Constants{}, Priority::Normal).start_building();
  return {};
}

Result<> Baker::prepare(Wait wait) {
  if (!is_ready()) return advance_first_bakes(wait);
  if (urgent_job_) return advance_urgent_job(wait);
  // A paused game may draw no frames while its menu is open.
  is_idle_ |= settings_.is_menu_open;
  hides_wait_ = is_idle_ || wait != Wait::Never;
  if (wait == Wait::Never && is_idle_ && policy_.bakes) {
    if (frames_ > 0) count_rest(/*has_resized=*/false, Frame().frame_time_delta);
    start_background_jobs();
  }
  advance_background_jobs(wait);
  return {};
}

Result<bool> Baker::catch_up(Wait wait) {
  if (best_bake() != nullptr) return true;
  if (urgent_job_) return false;
  const auto& baked = shared_.bakes.front().constants.values;
  for (std::size_t i = 0; i < baked.size(); ++i) {
    const std::optional<float>& value = baked[i];
    if (value && !is_same_value(*value, settings_.values[i])) touch(i);
  }
  RETURN_IF_FAILED(advance_urgent_job(wait));
  return best_bake() != nullptr;
}

Result<const Bake*> Baker::bake_for(const Frame& frame) {
  const bool was_idle = std::exchange(is_idle_, frame.paused || settings_.is_menu_open);
  hides_wait_ = is_idle_ || was_idle || current_ == nullptr;
  sets_to_warm_up_.clear();
  const bool has_choice = policy_.bakes || shared_.bakes.size() > 1;
  if (current_ != nullptr && (!has_choice || frame.show_pass)) return current_;
  if (!fills_viewport(frame)) stop_optimizing();
  watch_for_changes(frame);
  const bool may_delay = policy_.delays_values && latest_bake() != nullptr;
  if (!may_delay && urgent_job_ && !urgent_job_->constants().has_values_of(settings_))
    urgent_job_.reset();
  if (!is_ready()) RETURN_IF_FAILED(advance_first_bakes(Wait::ForDraw));

  if (best_bake() == nullptr) {
    RETURN_IF_FAILED(advance_urgent_job(may_delay ? Wait::Never : Wait::ForDraw));
  } else if (urgent_job_) {
    // The value has gone back, so no frame needs this job any more.
    urgent_job_.reset();
    lacks_fallback_ = true;
  }
  // The frame that ends a pause is the last chance to replace the menu's slow, unbaked programs.
  if (was_idle && !is_idle_ && !policy_.delays_values && !shared_.device.builds_in_background()) {
    start_background_jobs();
    advance_in_background(fallback_job_, Wait::ForDraw, /*may_stall=*/true);
  }
  if (!urgent_job_) advance_background_jobs(Wait::Never);

  Bake* const best = best_bake();
  current_ = best != nullptr ? best : latest_bake();
  if (Bake* const cold = bake_to_warm_up()) current_ = cold;
  current_->was_drawn = true;
  current_->last_usable = frames_;
  is_fully_baked_ = best != nullptr && best->constants.sizes;
  start_background_jobs();
  if (hides_wait_ && shared_.bakes.size() > 1 && !shared_.device.builds_in_background()) {
    for (const Bake& each : shared_.bakes) {
      if (&each != current_) sets_to_warm_up_.push_back(each.pipelines.get());
    }
  }
  return current_;
}

const Settings& Baker::settings_for(const Bake& bake) {
  if (bake.constants.has_values_of(settings_)) return settings_;
  delayed_settings_ = settings_;
  for (std::size_t i = 0; i < bake.constants.values.size(); ++i)
    delayed_settings_.values[i] = bake.constants.values[i].value_or(settings_.values[i]);
  return delayed_settings_;
}

void Baker::stop_optimizing() {
  const auto is_optimized = [](const Bake& each) { return each.optimized != nullptr; };
  if (std::exchange(shared_.optimizes, false)) final_job_.reset();
  const bool loses_current = current_ != nullptr && is_optimized(*current_);
  shared_.bakes.remove_if(is_optimized);
  if (loses_current) current_ = latest_bake();
}

bool Baker::recover_from(const Diagnostic& failure) {
  if (current_ != nullptr && current_->optimized) {
    if (failure.code == Code::BadArgument) return false;
    shared_.warn("the chain is only baked, since drawing it optimised failed", failure);
    stop_optimizing();
    return true;
  }
  if (current_ == nullptr || !shared_.give_up_if_baked(failure, current_->passes)) return false;
  const auto pass = static_cast<std::size_t>(failure.pass);
  const auto program = current_->passes[pass].program;
  current_ = nullptr;
  shared_.bakes.remove_if([&](const Bake& each) { return each.passes[pass].program == program; });
  return true;
}

// A parameter that has changed once stays live in every bake but the final ones, so that going back
// to its slider never waits.
Constants Baker::constants(bool is_final) const {
  Constants constants{.values{settings_.values.begin(), settings_.values.end()}};
  for (std::size_t i = 0; i < constants.values.size(); ++i) {
    if (!shared_.is_read[i] || (is_touched_[i] && !is_final)) constants.values[i].reset();
  }
  if (is_final) constants.sizes = sizes_;
  return constants;
}

void Baker::watch_for_changes(const Frame& frame) {
  const FrameSizes sizes = FrameSizes::of(frame, settings_.active_passes);
  count_rest(std::exchange(sizes_, sizes) != sizes || !sizes.has_picture(), frame.frame_time_delta);
  shared_.frame = frame;
}

void Baker::count_rest(bool has_resized, std::uint32_t microseconds) {
  bool has_changed = has_resized;
  for (std::size_t i = 0; i < last_values_.size(); ++i) {
    if (!shared_.is_read[i] || is_same_value(last_values_[i], settings_.values[i])) continue;
    touch(i);
    has_changed = true;
  }
  last_values_ = settings_.values;
  rested_ = has_changed ? 0 : rested_ + std::min(microseconds, kLongestFrame);
  if (rested_ > 2 * kLongestRest) rest_needed_ = kShortestRest;
  ++frames_;
}

void Baker::touch(std::size_t parameter) {
  if (is_touched_[parameter]) return;
  is_touched_[parameter] = lacks_fallback_ = true;
  fallback_job_.reset();
}

// A first picture waits for programs that suit any sizes, and for those of the sizes that the game
// had in its last run, or that its pack was optimised for. No later change of size then waits.
Result<> Baker::advance_first_bakes(Wait wait) {
  if (policy_.bakes && !std::exchange(has_asked_memory_, true)) {
    std::optional<FrameSizes> expected;
    if (shared_.frame) expected = FrameSizes::of(*shared_.frame, settings_.active_passes);
    recall_ = memory_.recall(settings_.values, expected, shared_.device.wake);
  }
  if (shared_.bakes.empty()) RETURN_IF_FAILED(advance_urgent_job(wait));
  if (shared_.bakes.empty()) return {};
  if (!policy_.bakes && shared_.optimizes && !std::exchange(has_asked_memory_, true)) {
    if (const auto sizes = packed_sizes(shared_.planner.setup(), settings_.values))
      final_job_.emplace(shared_, Constants{constants(true).values, sizes}, Priority::Normal);
  }
  if (recall_) {
    if (wait == Wait::Never && !recall_.is_done()) return {};
    const auto sizes = recall_.wait();
    recall_ = {};
    const bool is_for_these_values = shared_.bakes.front().constants.has_values_of(settings_);
    if (sizes && *sizes && (*sizes)->active_passes == settings_.active_passes &&
        is_for_these_values)
      final_job_.emplace(shared_, Constants{constants(true).values, *sizes}, Priority::Normal);
  }
  advance_in_background(final_job_, wait, /*may_stall=*/true);
  has_first_bakes_ = !final_job_;
  return {};
}

Result<> Baker::advance_urgent_job(Wait wait) {
  if (!urgent_job_) {
    const bool is_final = is_eager_ && sizes_.has_picture();
    urgent_job_.emplace(shared_, policy_.bakes ? constants(is_final) : Constants{},
                        Priority::Normal);
    lacks_fallback_ = false;
  }
  Result<bool> is_done = urgent_job_->compile(wait);
  if (is_done && *is_done) is_done = urgent_job_->build(wait);
  if (is_done && *is_done) adopt(urgent_job_);
  // A driver would refuse the same code again, but memory may be free by the next frame.
  if (!is_done && is_ready() && is_system_fault(is_done.error())) urgent_job_.reset();
  RETURN_IF_FAILED(is_done);
  return {};
}

void Baker::start_background_jobs() {
  if (!policy_.bakes || is_eager_ || urgent_job_ || has_failed_in_background_) return;
  if (std::exchange(lacks_fallback_, false))
    fallback_job_.emplace(shared_, constants(false), Priority::Idle);
  const Bake* const best = best_bake();
  if (!final_job_ && rested_ >= rest_needed_ && sizes_.has_picture() && best != nullptr &&
      !best->constants.sizes) {
    final_job_.emplace(shared_, constants(true), Priority::Idle);
    has_remembered_sizes_ = false;
    rest_needed_ = std::min(2 * rest_needed_, kLongestRest);
  }
  const auto is_unbaked = [](const Bake& each) {
    return each.constants.values.empty() && !each.constants.sizes;
  };
  // Where the driver would stall for these programs, only a menu makes them worth it.
  if (!live_job_ && !has_live_job_failed_ && std::ranges::none_of(shared_.bakes, is_unbaked) &&
      (settings_.is_menu_open || shared_.device.builds_in_background()))
    live_job_.emplace(shared_, Constants{}, Priority::Idle);
}

void Baker::advance_background_jobs(Wait wait) {
  if (final_job_ && !final_job_->constants().allows(sizes_)) final_job_.reset();
  const bool may_stall = wait != Wait::Never || (is_idle_ && rested_ >= kCalm);
  // A slider may move at any moment after the menu opens.
  if (settings_.is_menu_open) {
    advance_in_background(live_job_, wait, /*may_stall=*/true);
  } else {
    advance_in_background(live_job_, Wait::Never, /*may_stall=*/false);
  }
  advance_in_background(fallback_job_, wait, may_stall);
  advance_in_background(final_job_, wait, may_stall);
}

// No frame needs this job, so its failure is only a warning.
void Baker::advance_in_background(Job& job, Wait wait, bool may_stall) {
  if (job && !job->constants().has_values_of(settings_)) job.reset();
  if (!job) return;
  const std::optional<FrameSizes>& sizes = job->constants().sizes;
  Result<bool> is_done = job->compile(wait);
  if (is_done && *is_done) {
    if (sizes && policy_.bakes && !std::exchange(has_remembered_sizes_, true))
      memory_.remember(settings_.values, *sizes);
    if (!may_stall && !shared_.device.builds_in_background()) return;
    is_done = job->build(wait);
  }
  if (is_done) {
    if (*is_done && (may_stall || job->has_settled())) adopt(job);
    return;
  }
  if (&job == &live_job_) {
    has_live_job_failed_ = true;
  } else {
    has_failed_in_background_ = !sizes || !is_system_fault(is_done.error());
  }
  job.reset();
  rested_ = 0;
  shared_.warn("building programs in the background failed", is_done.error());
}

void Baker::adopt(Job& job) {
  std::list<Bake>& bakes = shared_.bakes;
  // The list grows first, so that running out of memory leaves the job whole.
  Bake& added = bakes.emplace_back();
  added = job.value().take();
  added.last_usable = frames_;
  job.reset();
  if (bakes.size() <= kMostBakes) return;
  bakes.erase(std::ranges::min_element(
      bakes, {}, [&](const Bake& each) { return std::pair(&each == current_, each.last_usable); }));
}

bool Baker::suits_frame(const Bake& bake) const {
  return bake.constants.allows(sizes_) && bake.constants.has_values_of(settings_);
}

Bake* Baker::best_bake() {
  Bake* best = nullptr;
  for (Bake& bake : shared_.bakes) {
    if (!suits_frame(bake)) continue;
    bake.last_usable = frames_;
    if (best == nullptr || speed_of(bake) > speed_of(*best)) best = &bake;
  }
  return best;
}

// A custom host's plans have no warm-up draws. So while a menu is open, each bake that a slider may
// need is drawn for one frame, which makes the driver compile the bake and changes no pixel.
Bake* Baker::bake_to_warm_up() {
  if (shared_.images != nullptr || !settings_.is_menu_open || !current_->was_drawn ||
      shared_.device.builds_in_background())
    return nullptr;
  const auto cold = std::ranges::find_if(
      shared_.bakes, [&](const Bake& each) { return !each.was_drawn && suits_frame(each); });
  return cold != shared_.bakes.end() ? &*cold : nullptr;
}

// Old values only delay a change, but old sizes would spoil the picture.
Bake* Baker::latest_bake() {
  Bake* latest = nullptr;
  for (Bake& bake : shared_.bakes) {
    if (bake.constants.allows(sizes_) &&
        (latest == nullptr || bake.last_usable >= latest->last_usable))
      latest = &bake;
  }
  return latest;
}

}  // namespace halation::runtime
