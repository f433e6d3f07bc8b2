#include "runtime/player/selection.hpp"

#include <algorithm>

#include "loader/parameters.hpp"

namespace halation::runtime {
namespace {

constexpr auto kTimeBetweenLooks = std::chrono::milliseconds(500);

// Each has threads with large stacks. Beyond this, a new load starts once one of them has stopped.
constexpr std::size_t kMostSuperseded = 4;

Diagnostic nothing_shown(Code code) { return error(code, "no preset is loaded"); }

bool has_parameter(const Preset& preset, std::string_view name) {
  return std::ranges::count(preset.parameters, name, &Parameter::name) > 0;
}

}  // namespace

// Cancelling first lets all the jobs stop at the same time.
Selection::~Selection() {
  if (job_) job_->cancel();
}

void Selection::load(LoadOrder order) {
  const std::lock_guard lock(mutex_);
  forget_order();
  order_ = watched_ = std::move(order);
  start_job_if_due();
}

void Selection::cancel() {
  const std::lock_guard lock(mutex_);
  forget_order();
  watched_ = shown_ ? shown_->order : LoadOrder{};
}

void Selection::unload() {
  const std::lock_guard lock(mutex_);
  forget_order();
  watched_ = {};
  show(nullptr);
}

void Selection::forget_order() {
  supersede_job();
  order_.reset();
  candidate_.reset();
  set_error(load_error_, std::nullopt);
}

// Destroying a job would wait for it, so it is kept until it has stopped.
void Selection::supersede_job() {
  if (!job_) return;
  job_->cancel();
  superseded_.push_back(std::move(job_));
}

PlayerStatus Selection::status() const {
  const std::lock_guard lock(mutex_);
  const bool is_compiling = job_ && job_->is_loading();
  const bool is_resuming = shown_ && shown_on_device_ == OnDevice::NotYet;
  return {.path = shown_ ? shown_->preset.path : "",
          .is_loading = order_ || is_compiling || is_resuming,
          .progress = is_compiling ? job_->progress() : static_cast<float>(candidate_ || !order_),
          .error = load_error_ ? load_error_ : draw_error_,
          .revision = revision_};
}

bool Selection::is_switching() const {
  return order_ && (!shown_ || shown_->order.request != order_->request);
}

Result<> Selection::set_parameter(std::string_view name, float value) {
  RETURN_IF_FAILED(loader::check_parameter_value(name, value));
  const std::lock_guard lock(mutex_);
  if (!is_switching()) {
    if (!shown_) return nothing_shown(Code::UnknownParameter);
    RETURN_IF_FAILED(shown_->preset.set_parameter(name, value));
  }
  // A preset that failed to load may yet be fixed, and then takes over.
  watched_.request->values.set(name, value);
  for (const Loaded& each : {shown_, candidate_}) {
    if (each && has_parameter(each->preset, name) && each->preset.set_parameter(name, value))
      each->order.request->values.set(name, value);
  }
  return {};
}

Result<float> Selection::parameter(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  if (const auto early = is_switching() ? order_->request->values.find(name) : std::nullopt)
    return *early;
  if (!shown_) return nothing_shown(Code::UnknownParameter);
  const auto found = std::ranges::find(shown_->preset.parameters, name, &Parameter::name);
  if (found == shown_->preset.parameters.end())
    return loader::unknown_parameter(shown_->preset, name);
  return found->value;
}

void Selection::reset_parameters() {
  const std::lock_guard lock(mutex_);
  if (shown_) shown_->order.request->values.reset(&**shown_->order.opened);
  if (watched_.request && (!shown_ || shown_->order.request != watched_.request))
    watched_.request->values.reset(nullptr);
  for (const Loaded& each : {shown_, candidate_}) {
    if (each) each->apply_values();
  }
}

std::vector<MenuEntry> Selection::menu() const {
  const std::lock_guard lock(mutex_);
  if (!shown_) return {};
  std::vector<MenuEntry> menu = shown_->menu;
  for (std::size_t i = 0; i < menu.size(); ++i) {
    menu[i].value = shown_->preset.parameters[i].value;
    menu[i].reset_value = shown_->reset_values[i];
    menu[i].is_changed = menu[i].value != menu[i].reset_value;
  }
  return menu;
}

Result<Preset> Selection::preset() const {
  const std::lock_guard lock(mutex_);
  if (!shown_) return nothing_shown(Code::BadArgument);
  return shown_->preset;
}

Selection::Orders Selection::orders() const {
  const std::lock_guard lock(mutex_);
  return {shown_ ? shown_->order : LoadOrder{}, watched_, is_switching(), load_error_};
}

void Selection::copy_settings(const LoadedPreset& from, ChainState& to) const {
  const std::lock_guard lock(mutex_);
  for (std::size_t i = 0; i < to.values.size(); ++i)
    to.values[i].store(from.preset.parameters[i].value, std::memory_order_relaxed);
  to.is_menu_open = is_menu_open_.load();
}

bool Selection::suits_device(const LoadedPreset& loaded) const {
  return std::ranges::count(targets_, loaded.compiled->target) > 0;
}

void Selection::use_device(std::vector<AnyTarget> targets) {
  const std::lock_guard lock(mutex_);
  if (targets != targets_) supersede_job();
  targets_ = std::move(targets);
  if (candidate_ && !suits_device(*candidate_)) candidate_.reset();
  shown_on_device_ = OnDevice::NotYet;
  set_error(draw_error_, std::nullopt);
  start_job_if_due();
}

void Selection::start_job_if_due() {
  if (job_ || candidate_ || targets_.empty() || superseded_.size() > kMostSuperseded) return;
  const auto start = [&](const LoadOrder& order, LoadJob::When when) {
    job_ = std::make_shared<LoadJob>(context_, order, targets_, when);
  };
  if (order_) {
    start(*order_, LoadJob::When::Now);
  } else if (shown_ && shown_on_device_ == OnDevice::NotYet && !suits_device(*shown_)) {
    start(shown_->order, LoadJob::When::Now);
  } else if (reloads_ && watched_.request && !watched_.request->path.empty() &&
             now_() >= next_look_) {
    start(watched_, LoadJob::When::IfEdited);
  }
}

Selection::Loaded Selection::update(Wait wait) {
  // These are destroyed after the mutex is released, since freeing a preset takes a while.
  std::list<std::shared_ptr<LoadJob>> stopped;
  std::shared_ptr<LoadJob> job;
  std::unique_lock lock(mutex_);
  if (wait != Wait::Never) {
    job = job_ || superseded_.size() <= kMostSuperseded ? job_ : superseded_.front();
    lock.unlock();
    if (job) (void)job->wait();
    lock.lock();
  }
  for (auto each = superseded_.begin(); each != superseded_.end();) {
    const auto at = each++;
    if ((*at)->is_done()) stopped.splice(stopped.end(), superseded_, at);
  }
  Diagnostics warnings;
  if (job_ && job_->is_done()) finish_job(*stopped.emplace_back(std::move(job_)), warnings);
  start_job_if_due();
  const bool can_show = shown_ && shown_on_device_ != OnDevice::Refused && suits_device(*shown_);
  Loaded wanted = candidate_ || !can_show ? candidate_ : shown_;
  // The host's callback may take a lock whose holder is waiting for ours.
  lock.unlock();
  for (const Diagnostic& each : warnings) context_.options().log(each);
  return wanted;
}

void Selection::finish_job(LoadJob& job, Diagnostics& warnings) {
  const Result<Loaded> loaded = job.wait();
  next_look_ = now_() + kTimeBetweenLooks;
  if (!job.is_loading()) return;
  const LoadOrder& order = job.order();
  const bool was_resuming = shown_ && order.opened == shown_->order.opened;
  if (!was_resuming) watched_ = order;
  if (!loaded) {
    order_.reset();
    if (was_resuming) shown_on_device_ = OnDevice::Refused;
    return set_error(was_resuming ? draw_error_ : load_error_, loaded.error());
  }
  LoadedPreset& fresh = **loaded;
  const bool is_reload = shown_ && shown_->order.request == order.request;
  if (is_reload) {
    fresh.apply_values();
  } else {
    apply_early_values(fresh, warnings);
  }
  // Saving over the shown preset changes only values, and must not cost it its history.
  if (is_reload && shown_on_device_ == OnDevice::Built && fresh.draws_like(*shown_)) {
    fresh.compiled = shown_->compiled;
    *shown_ = std::move(fresh);
    order_.reset();
    ++revision_;
    return set_error(load_error_, std::nullopt);
  }
  order_ = order;
  candidate_ = *loaded;
}

void Selection::apply_early_values(LoadedPreset& to, Diagnostics& warnings) const {
  std::map<std::string, Diagnostic> refusals;
  to.apply_values(&refusals);
  for (const auto& [name, cause] : refusals) {
    // The value may have been meant for the preset that is still shown.
    if (shown_ && has_parameter(shown_->preset, name)) continue;
    warnings.emplace_back(cause).severity = Severity::Warning;
  }
}

bool Selection::accept(const Loaded& built) {
  const std::lock_guard lock(mutex_);
  if (built == candidate_) {
    if (built->order.opened == watched_.opened) set_error(load_error_, std::nullopt);
    order_.reset();
    show(std::move(candidate_));
  }
  if (built == shown_) shown_on_device_ = OnDevice::Built;
  return built == shown_;
}

void Selection::reject(const Loaded& failed, const Diagnostic& cause) {
  const std::lock_guard lock(mutex_);
  if (failed != candidate_ && failed != shown_) return;
  const bool was_resuming = shown_ && failed->order.opened == shown_->order.opened;
  if (was_resuming) shown_on_device_ = OnDevice::Refused;
  set_error(was_resuming ? draw_error_ : load_error_, cause);
  if (failed != candidate_) return;
  candidate_.reset();
  order_.reset();
}

void Selection::go_back(const Loaded& earlier, const Diagnostic& cause) {
  const std::lock_guard lock(mutex_);
  if (!shown_) return;
  show(earlier);
  earlier->apply_values();
  shown_on_device_ = OnDevice::Built;
  if (!order_) set_error(load_error_, cause);
}

void Selection::set_draw_error(const Diagnostic* cause) {
  const std::lock_guard lock(mutex_);
  if (shown_) set_error(draw_error_, cause != nullptr ? std::optional(*cause) : std::nullopt);
}

void Selection::show(Loaded loaded) {
  if (shown_ != loaded) ++revision_;
  shown_ = std::move(loaded);
  set_error(draw_error_, std::nullopt);
}

void Selection::set_error(std::optional<Diagnostic>& kept, std::optional<Diagnostic> cause) {
  if (kept != cause) ++revision_;
  kept = std::move(cause);
}

}  // namespace halation::runtime
