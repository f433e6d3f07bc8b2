#include "runtime/device/driver_habits.hpp"

#include <algorithm>
#include <utility>

#include "core/bytes.hpp"

namespace halation::runtime {
namespace {

// A driver that compiles on the drawing thread, or at a first draw, takes several times as long for
// even a small shader.
constexpr float kHarmlessStallMilliseconds = 3;

// Older evidence fades, so that one disturbed measurement does not decide for ever.
constexpr float kWeightOfOlderEvidence = 0.75F;

}  // namespace

Digest DriverHabits::key() const {
  return digest_of("driver habits", std::string(typeid(backend_).name()),
                   backend_.driver_identity());
}

void DriverHabits::recall() {
  if (std::exchange(has_recalled_, true) || !services_.cache->is_writable()) return;
  recall_ = services_.scheduler->start(
      Priority::Normal, [cache = services_.cache, key = key()](const std::atomic<bool>& /*stop*/) {
        const std::string bytes = cache->get(key).value_or("");
        ByteReader reader(bytes);
        Evidence stored;
        reader(stored.programs, stored.stall_milliseconds);
        return Result<Evidence>(reader.ok() ? stored : Evidence{});
      });
}

void DriverHabits::add_recalled() {
  if (!recall_ || !recall_.is_done()) return;
  if (const Result<Evidence>& stored = recall_.wait()) {
    known_.programs += stored->programs;
    known_.stall_milliseconds += stored->stall_milliseconds;
  }
  recall_ = {};
}

bool DriverHabits::builds_in_background() {
  add_recalled();
  const Compiling compiling = backend_.compiling();
  if (compiling == Compiling::OnDrawingThread || recall_) return false;
  // Without earlier evidence, OpenGL's own disk cache would make a stalling driver look quick.
  if (!backend_.is_free_threaded() && !services_.cache->is_writable()) return false;
  // Only a program that has been left to settle can show what such a driver does.
  if (known_.programs == 0) return compiling == Compiling::Unobservable;
  return known_.stall_milliseconds < kHarmlessStallMilliseconds * known_.programs;
}

void DriverHabits::count_program(Milliseconds stall) {
  ++latest_.programs;
  latest_.stall_milliseconds += static_cast<float>(stall.count());
}

void DriverHabits::count_frame(Milliseconds cost, bool drew_new_program) {
  if (drew_new_program) {
    first_frames_cost_ += cost;
    ++first_frames_;
    return;
  }
  if (first_frames_ == 0) return;
  const Milliseconds extra =
      std::exchange(first_frames_cost_, {}) - std::exchange(first_frames_, 0) * cost;
  add_recalled();
  known_ = {known_.programs * kWeightOfOlderEvidence + latest_.programs,
            known_.stall_milliseconds * kWeightOfOlderEvidence + latest_.stall_milliseconds +
                std::max(static_cast<float>(extra.count()), 0.0F)};
  latest_ = {};
  services_.cache->put_in_background(key(), to_bytes(known_.programs, known_.stall_milliseconds));
}

}  // namespace halation::runtime
