#include "runtime/baking/baker.hpp"

#include <algorithm>

#include "loader/parameters.hpp"

namespace halation::runtime {
namespace {

// Rest is counted in the frames' own time, in microseconds. What is needed doubles with each bake,
// so that a player who keeps pausing and adjusting causes few of them.
constexpr std::uint64_t kShortestRest = 1'500'000;
constexpr std::uint64_t kLongestRest = 16 * kShortestRest;
// A frame that took longer was a pause or a load, and says little about what comes next.
constexpr std::uint32_t kLongestFrame = 100'000;

// This leaves room for three sets of sizes, and for the bakes to fall back on.
constexpr std::size_t kMostBakes = 6;

// A bake with more constants draws faster.
auto speed_of(const Bake& bake) {
  const auto is_baked = [](const std::optional<float>& value) { return value.has_value(); };
  return std::pair(bake.constants.sizes.has_value(),
                   std::ranges::count_if(bake.constants.values, is_baked));
}

}  // namespace

Baker::Baker(const Context& context, const Planner& planner, const Settings& settings,
             Device& device, ImageTable* images)
    : shared_{context, planner, settings, device, images},
      settings_(settings),
      delayed_settings_(settings),
      policy_(planner.setup().policy),
      is_read_(loader::used_parameters(planner.compiled())),
      is_touched_(settings.values.size()),
      rest_needed_(kShortestRest) {}

Result<> Baker::start() {
  if (policy_.bakes) return {};
  if (shared_.images == nullptr) return advance_urgent_job(Wait::UntilReady);
  urgent_job_.emplace(shared_, Constants{}, /*is_cached=*/true, Priority::Normal).start_building();
  return {};
}

Result<> Baker::prepare(Wait wait) {
  if (!is_ready() || urgent_job_) return advance_urgent_job(wait);
  advance_background_job(wait);
  // A paused game draws no frames while its menu is open.
  if (wait == Wait::Never && settings_.is_menu_open) start_background_job();
  return {};
}

Result<bool> Baker::catch_up(Wait wait) {
  if (best_bake() != nullptr) return true;
  if (urgent_job_) return false;
  const auto& baked = shared_.bakes.front().constants.values;
  for (std::size_t i = 0; i < baked.size(); ++i) {
    const std::optional<float>& value = baked[i];
    if (value && !is_same_value(*value, settings_.values[i])) is_touched_[i] = true;
  }
  RETURN_IF_FAILED(advance_urgent_job(wait));
  return best_bake() != nullptr;
}

Result<const Bake*> Baker::bake_for(const Frame& frame) {
  if (current_ != nullptr && (!policy_.bakes || frame.show_pass)) return current_;
  watch_for_changes(frame);
  if (!urgent_job_) advance_background_job(Wait::Never);
  if (urgent_job_ && best_bake() != nullptr && !advance_urgent_job(Wait::Never))
    urgent_job_.reset();
  if (best_bake() == nullptr && policy_.delays_values && latest_bake() != nullptr) {
    RETURN_IF_FAILED(advance_urgent_job(Wait::Never));
  } else if (best_bake() == nullptr) {
    if (urgent_job_ && !urgent_job_->constants().has_values_of(settings_)) urgent_job_.reset();
    RETURN_IF_FAILED(advance_urgent_job(Wait::ForDraw));
  }

  Bake* const best = best_bake();
  current_ = best != nullptr ? best : latest_bake();
  current_->last_usable = frames_;
  is_fully_baked_ = best != nullptr && best->constants.sizes;
  start_background_job();
  return current_;
}

const Settings& Baker::settings_for(const Bake& bake) {
  if (bake.constants.has_values_of(settings_)) return settings_;
  delayed_settings_ = settings_;
  for (std::size_t i = 0; i < bake.constants.values.size(); ++i)
    delayed_settings_.values[i] = bake.constants.values[i].value_or(settings_.values[i]);
  return delayed_settings_;
}

bool Baker::recover_from(const Diagnostic& failure) {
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
    if (!is_read_[i] || (is_touched_[i] && !is_final)) constants.values[i].reset();
  }
  if (is_final) constants.sizes = sizes_;
  return constants;
}

// Only a chain's first values, and its first sizes, are likely to come again in another run.
bool Baker::has_first_values() const { return std::ranges::count(is_touched_, true) == 0; }

void Baker::watch_for_changes(const Frame& frame) {
  const FrameSizes sizes = FrameSizes::of(frame, settings_.active_passes);
  const bool is_empty = std::min({sizes.input.width, sizes.input.height, sizes.viewport.width,
                                  sizes.viewport.height}) == 0;
  bool has_changed = std::exchange(sizes_, sizes) != sizes || is_empty || settings_.is_menu_open;
  for (std::size_t i = 0; i < last_values_.size(); ++i) {
    if (is_read_[i] && !is_same_value(last_values_[i], settings_.values[i]))
      is_touched_[i] = has_changed = true;
  }
  last_values_ = settings_.values;
  rested_ = has_changed ? 0 : rested_ + std::min(frame.frame_time_delta, kLongestFrame);
  if (rested_ > 2 * kLongestRest) rest_needed_ = kShortestRest;
  shared_.frame = frame;
  ++frames_;
}

Result<> Baker::advance_urgent_job(Wait wait) {
  if (!urgent_job_)
    urgent_job_.emplace(shared_, policy_.bakes ? constants(false) : Constants{}, has_first_values(),
                        Priority::Normal);
  Result<> advanced = advance(urgent_job_, wait);
  // A driver would refuse the same code again, but memory may be free by the next frame.
  if (!advanced && is_ready() && is_system_fault(advanced.error())) urgent_job_.reset();
  return advanced;
}

// No frame needs this job, so its failure is only a warning.
void Baker::advance_background_job(Wait wait) {
  if (!background_job_) return;
  const Constants& constants = background_job_->constants();
  const bool is_for_menu = !constants.sizes;
  if (is_for_menu != settings_.is_menu_open || !constants.allows(sizes_) ||
      !constants.has_values_of(settings_))
    return background_job_.reset();
  const Result<> advanced = advance(background_job_, wait);
  if (advanced) return;
  background_job_.reset();
  has_failed_in_background_ = is_for_menu || !is_system_fault(advanced.error());
  rested_ = 0;
  shared_.warn("building programs in the background failed", advanced.error());
}

void Baker::start_background_job() {
  if (!policy_.bakes || urgent_job_ || background_job_ || has_failed_in_background_) return;
  if (settings_.is_menu_open) {
    const auto is_unbaked = [](const Bake& each) {
      return each.constants.values.empty() && !each.constants.sizes;
    };
    if (std::ranges::none_of(shared_.bakes, is_unbaked))
      background_job_.emplace(shared_, Constants{}, /*is_cached=*/true, Priority::Idle);
  } else if (!is_fully_baked_ && rested_ >= rest_needed_) {
    background_job_.emplace(shared_, constants(true), !has_baked_sizes_ && has_first_values(),
                            Priority::Idle);
    rest_needed_ = std::min(2 * rest_needed_, kLongestRest);
  }
}

Result<> Baker::advance(std::optional<BakeJob>& job, Wait wait) {
  ASSIGN_OR_RETURN(const bool is_done, job.value().advance(wait));
  if (!is_done) return {};
  std::list<Bake>& bakes = shared_.bakes;
  // The list grows first, so that running out of memory leaves the job whole.
  Bake& added = bakes.emplace_back();
  added = job->take();
  added.last_usable = frames_;
  has_baked_sizes_ |= added.constants.sizes.has_value();
  job.reset();
  if (bakes.size() <= kMostBakes) return {};
  bakes.erase(std::ranges::min_element(
      bakes, {}, [&](const Bake& each) { return std::pair(&each == current_, each.last_usable); }));
  return {};
}

Bake* Baker::best_bake() {
  Bake* best = nullptr;
  for (Bake& bake : shared_.bakes) {
    if (!bake.constants.allows(sizes_) || !bake.constants.has_values_of(settings_)) continue;
    bake.last_usable = frames_;
    if (best == nullptr || speed_of(bake) > speed_of(*best)) best = &bake;
  }
  return best;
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
