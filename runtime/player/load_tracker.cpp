#include "runtime/player/load_tracker.hpp"

#include <algorithm>
#include <utility>

namespace halation::runtime {

void LoadTracker::load(PresetVersion version) {
  cancel();
  latest_ = std::move(version);
  queue(Load::Kind::Switch);
}

void LoadTracker::cancel() {
  pending_.reset();
  latest_ = shown_ ? shown_->version : PresetVersion{};
  set_error(load_error_, std::nullopt);
}

void LoadTracker::unload() {
  show(nullptr);
  cancel();
}

PlayerStatus LoadTracker::status(float progress) const {
  const bool is_compiled = !pending_ || pending_->state == Load::State::Building;
  return {.path = shown_ ? shown_->opened().path : "",
          .is_loading = pending_ || (shown_ && shown_on_device_ == OnDevice::NotYet),
          .progress = is_compiled ? 1 : progress,
          .error = load_error_ ? load_error_ : draw_error_,
          .revision = revision_,
          .base = shown_ ? shown_->base.path : ""};
}

void LoadTracker::use_device(std::vector<AnyTarget> targets) {
  const bool has_same_targets = targets == targets_;
  targets_ = std::move(targets);
  shown_on_device_ = OnDevice::NotYet;
  set_error(draw_error_, std::nullopt);
  if (!pending_ || (pending_->result ? suits_device(*pending_->result) : has_same_targets)) return;
  queue(pending_->kind);
  // The shown preset may suit this device as it is.
  if (pending_->kind == Load::Kind::Resume) pending_.reset();
}

void LoadTracker::reload(const PresetVersion& version) {
  if (!version.source || version != watched()) return;
  latest_.opened.reset();
  const bool is_shown = shown_ && shown_->version.source == latest_.source;
  queue(is_shown ? Load::Kind::Reload : Load::Kind::Switch);
}

std::optional<LoadOrder> LoadTracker::start_compiling() {
  if (!pending_ && shown_ && shown_on_device_ == OnDevice::NotYet && !suits_device(*shown_))
    queue(Load::Kind::Resume);
  if (!pending_ || pending_->state != Load::State::Queued || targets_.empty()) return std::nullopt;
  pending_->state = Load::State::Compiling;
  if (pending_->kind == Load::Kind::Reload)
    return LoadOrder{pending_->id, latest_, targets_, shown_->compiled, shown_->files};
  return LoadOrder{pending_->id, pending_->kind == Load::Kind::Resume ? shown_->version : latest_,
                   targets_};
}

Diagnostics LoadTracker::finish_compiling(LoadId id, const LoadOutcome& outcome) {
  if (!is_compiling(id)) return {};
  if (pending_->kind != Load::Kind::Resume) latest_.opened = outcome.opened;
  if (!outcome.loaded) {
    fail(outcome.loaded.error());
    return {};
  }
  const Loaded& fresh = *outcome.loaded;
  // Saving over the shown preset changes only values, and must not cost it its history.
  if (shown_ && shown_on_device_ == OnDevice::Built && fresh->compiled == shown_->compiled) {
    fresh->values = shown_->values;
    *shown_ = std::move(*fresh);
    shown_->apply_values();
    pending_.reset();
    ++revision_;
    set_error(load_error_, std::nullopt);
    return {};
  }
  pending_->state = Load::State::Building;
  pending_->result = fresh;
  std::map<std::string, Diagnostic> refusals;
  fresh->apply_values(is_switching() ? &refusals : nullptr);
  Diagnostics warnings;
  for (const auto& [name, cause] : refusals) {
    // The value may have been meant for the preset that is still shown.
    if (shown_ && shown_->values->contains(name)) continue;
    warnings.emplace_back(cause).severity = Severity::Warning;
  }
  return warnings;
}

Loaded LoadTracker::wanted() const {
  if (Loaded next = candidate()) return next;
  return shown_ && shown_on_device_ != OnDevice::Refused && suits_device(*shown_) ? shown_
                                                                                  : nullptr;
}

bool LoadTracker::accept(const Loaded& built) {
  if (built == candidate()) {
    if (pending_->kind != Load::Kind::Resume) set_error(load_error_, std::nullopt);
    pending_.reset();
    show(built);
  }
  if (built == shown_) shown_on_device_ = OnDevice::Built;
  return built == shown_;
}

void LoadTracker::reject(const Loaded& failed, const Diagnostic& cause) {
  if (failed == candidate()) return fail(cause);
  if (failed != shown_) return;
  shown_on_device_ = OnDevice::Refused;
  set_error(draw_error_, cause);
}

void LoadTracker::fail(const Diagnostic& cause) {
  const bool was_resuming = std::exchange(pending_, std::nullopt)->kind == Load::Kind::Resume;
  if (was_resuming) return reject(shown_, cause);
  set_error(load_error_, cause);
}

void LoadTracker::go_back(const Loaded& earlier, const Diagnostic& cause) {
  if (!shown_) return;
  show(earlier);
  earlier->apply_values();
  shown_on_device_ = OnDevice::Built;
  if (!pending_) return set_error(load_error_, cause);
  if (earlier->version.source != latest_.source) pending_->kind = Load::Kind::Switch;
}

void LoadTracker::set_draw_error(const Diagnostic* cause) {
  if (shown_) set_error(draw_error_, cause != nullptr ? std::optional(*cause) : std::nullopt);
}

void LoadTracker::show(Loaded loaded) {
  if (shown_ != loaded) ++revision_;
  shown_ = std::move(loaded);
  set_error(draw_error_, std::nullopt);
}

void LoadTracker::set_error(std::optional<Diagnostic>& kept, std::optional<Diagnostic> cause) {
  if (kept != cause) ++revision_;
  kept = std::move(cause);
}

bool LoadTracker::suits_device(const LoadedPreset& loaded) const {
  return std::ranges::count(targets_, loaded.compiled->target) > 0;
}

}  // namespace halation::runtime
