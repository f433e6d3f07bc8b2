#include "runtime/player/selection.hpp"

#include "loader/parameters.hpp"
#include "loader/services.hpp"

namespace halation::runtime {
namespace {

Diagnostic nothing_shown(Code code) { return error(code, "no preset is loaded"); }

}  // namespace

Selection::Selection(const Context& context, const PlayerOptions& options, EditWatcher::Now now)
    : wake(options.wake), context_(context), bakes_(!options.no_baking) {
  if (!options.no_reload)
    watcher_.emplace(*loader::Services::of(context).scheduler, std::move(now));
}

Selection::~Selection() {
  job_.reset();
  watcher_.reset();
  loader::Services::of(context_).scheduler->wait_for_cancelled();
}

PlayerStatus Selection::status() const {
  const std::lock_guard lock(mutex_);
  return loads_.status(job_ ? job_->progress() : 0);
}

void Selection::update_job() {
  // The thread that draws may be waiting for the job, and so keep it alive.
  if (job_ && !loads_.is_compiling(job_->id)) std::exchange(job_, nullptr)->cancel();
  const std::optional<LoadOrder> order = loads_.start_compiling();
  if (!order) return;
  const Result<> started = catching([&] {
    job_ = std::make_shared<LoadJob>(context_, *order, bakes_, wake);
    return Result<>();
  });
  if (!started) loads_.finish_compiling(order->id, {order->version.opened, started.error()});
}

Loaded Selection::update(Wait wait) {
  const bool waits = wait != Wait::Never;
  const PresetVersion watched = loads()->watched();
  const bool is_edited = watcher_ && watcher_->is_edited(watched, waits);
  std::unique_lock lock(mutex_);
  if (is_edited) loads_.reload(watched);
  update_job();
  if (!job_ || !(waits || job_->is_done())) return loads_.wanted();

  const std::shared_ptr<LoadJob> job = job_;
  lock.unlock();
  const LoadOutcome outcome = job->wait();
  if (watcher_) watcher_->postpone();
  lock.lock();
  const Diagnostics warnings = loads_.finish_compiling(job->id, outcome);
  update_job();
  Loaded wanted = loads_.wanted();
  // The host's callback may take a lock whose holder is waiting for ours.
  lock.unlock();
  for (const Diagnostic& each : warnings) context_.options().log(each);
  return wanted;
}

Result<> Selection::set_parameter(std::string_view name, float value) {
  RETURN_IF_FAILED(loader::check_parameter_value(name, value));
  const std::lock_guard lock(mutex_);
  if (!loads_.is_switching()) {
    if (!loads_.shown()) return nothing_shown(Code::UnknownParameter);
    if (const Result<> set = loads_.shown()->values->set(name, value); !set)
      return in_file(loads_.shown()->opened().path, set.error());
  }
  // A preset that failed to load may yet be fixed, and then takes over.
  loads_.latest().source->values.set(name, value);
  for (const Loaded& each : {loads_.shown(), loads_.candidate()}) {
    if (each && each->values->contains(name) && each->values->set(name, value))
      each->version.source->values.set(name, value);
  }
  return {};
}

Result<float> Selection::parameter(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  if (loads_.is_switching()) {
    if (const auto early = loads_.latest().source->values.find(name)) return *early;
  }
  if (!loads_.shown()) return nothing_shown(Code::UnknownParameter);
  return loads_.shown()->values->get(name);
}

void Selection::reset_parameters() {
  const std::lock_guard lock(mutex_);
  const Loaded& shown = loads_.shown();
  const std::shared_ptr<PresetSource>& latest = loads_.latest().source;
  if (shown) shown->version.source->values.reset(&shown->opened());
  if (latest && (!shown || shown->version.source != latest)) latest->values.reset(nullptr);
  for (const Loaded& each : {shown, loads_.candidate()}) {
    if (each) each->apply_values();
  }
}

std::vector<MenuEntry> Selection::menu() const {
  const std::lock_guard lock(mutex_);
  const Loaded& shown = loads_.shown();
  if (!shown) return {};
  std::vector<MenuEntry> menu = shown->menu;
  for (std::size_t i = 0; i < menu.size(); ++i) {
    menu[i].value = (*shown->values)[i];
    menu[i].reset_value = shown->base.values[i];
    menu[i].is_changed = menu[i].value != menu[i].reset_value;
  }
  return menu;
}

Result<Preset> Selection::preset() const {
  const std::lock_guard lock(mutex_);
  const Loaded& shown = loads_.shown();
  if (!shown) return nothing_shown(Code::BadArgument);
  Preset preset = shown->opened();
  for (std::size_t i = 0; i < preset.parameters.size(); ++i)
    preset.parameters[i].value = (*shown->values)[i];
  return preset;
}

}  // namespace halation::runtime
