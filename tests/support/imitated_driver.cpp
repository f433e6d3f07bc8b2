#include "tests/support/imitated_driver.hpp"

#include <array>
#include <thread>

#include "runtime/device/image_table.hpp"

namespace halation::test {
namespace {

using runtime::Compiling;
using runtime::Handle;
using runtime::Milliseconds;

constexpr std::int64_t kCompileMilliseconds = 500;

class ImitatedDriver final : public runtime::Backend {
 public:
  ImitatedDriver(DriverKind kind, DriverLog& log) : kind_(kind), log_(log) {}

  DeviceTraits traits() const override { return {}; }
  std::vector<AnyTarget> runnable_targets() const override { return {Glsl{330}}; }
  std::string driver_identity() const override { return is_direct3d() ? "" : "imitation"; }
  runtime::Clock::time_point now() const override {
    return runtime::Clock::time_point(std::chrono::milliseconds(log_.milliseconds));
  }
  bool is_free_threaded() const override {
    return kind_ == DriverKind::OnWorkers || kind_ == DriverKind::AtFirstDraw || is_direct3d();
  }
  Compiling compiling() const override {
    if (kind_ == DriverKind::Serial) return Compiling::OnDrawingThread;
    return is_direct3d() ? Compiling::Unobservable : Compiling::InBackground;
  }

  Result<> accept_targets(const Frame& /*frame*/, const runtime::HostTargets& /*host*/) override {
    return {};
  }
  Result<Handle> make_image(const runtime::ImageRequest& /*request*/) override {
    return Handle(std::make_shared<int>());
  }

  Result<Handle> make_pipeline(const runtime::PipelineRequest& request) override {
    ++log_.pipelines;
    if (request.store_binary && request.binary.empty()) request.store_binary("binary");
    if (kind_ == DriverKind::Serial || kind_ == DriverKind::SerialInSecret)
      stall_until(log_.milliseconds + kCompileMilliseconds);
    const bool is_later = kind_ == DriverKind::Parallel || kind_ == DriverKind::Queued;
    return Handle(std::make_shared<Pipeline>(
        Pipeline{is_later ? log_.milliseconds + kCompileMilliseconds : 0}));
  }
  bool is_compiling(const Handle& pipeline) const override {
    return kind_ == DriverKind::Parallel && of(pipeline).ready_at > log_.milliseconds;
  }
  Result<> finish_pipeline(const Handle& pipeline) override {
    if (kind_ == DriverKind::Parallel) stall_until(of(pipeline).ready_at);
    return {};
  }

  Result<> record(const runtime::Recording& frame) override {
    Milliseconds gpu_time(2);
    for (const Handle& pipeline : frame.pipelines) {
      if (kind_ == DriverKind::Queued) stall_until(of(pipeline).ready_at);
      const bool is_first_draw = !std::exchange(of(pipeline).has_drawn, true);
      if (!is_first_draw ||
          (kind_ != DriverKind::AtFirstDraw && kind_ != DriverKind::QueuedUntilDraw))
        continue;
      ++log_.stalls;
      gpu_time += Milliseconds(kCompileMilliseconds);
    }
    if (frame.frame_timer) timers_.at(*frame.frame_timer) = gpu_time;
    return {};
  }
  std::optional<Milliseconds> frame_time(std::uint32_t timer) override { return timers_.at(timer); }

 private:
  struct Pipeline {
    std::int64_t ready_at;
    bool has_drawn = false;
  };

  static Pipeline& of(const Handle& pipeline) { return *static_cast<Pipeline*>(pipeline.get()); }
  bool is_direct3d() const {
    return kind_ == DriverKind::Queued || kind_ == DriverKind::QueuedUntilDraw;
  }
  void stall_until(std::int64_t time) {
    if (time <= log_.milliseconds) return;
    ++log_.stalls;
    log_.milliseconds = time;
  }

  DriverKind kind_;
  DriverLog& log_;
  std::array<Milliseconds, runtime::kMostFramesInFlight> timers_{};
};

}  // namespace

std::unique_ptr<runtime::Backend> imitate(DriverKind kind, DriverLog& log) {
  return std::make_unique<ImitatedDriver>(kind, log);
}

ImitatedGame::ImitatedGame(const Sandbox& box, DriverKind kind, const std::string& preset)
    : context(box.cached_context({.jobs = 1})),
      chain(must(runtime::ChainState::create(
          context, share(must(context.load(preset, AnyTarget(Glsl{330})))),
          must(runtime::Device::open(context, imitate(kind, log))), {.auto_bake = true}))) {}

// With one job, an idle task starts only after all earlier work.
void finish_background_work(const Context& context) {
  const Task<> last = loader::Services::of(context).scheduler->start(
      Priority::Idle, [](const std::atomic<bool>& /*is_cancelled*/) { return Result<>(); });
  while (!last.is_done()) std::this_thread::yield();
}

int ImitatedGame::play(int frames) {
  int late = 0;
  for (; frames > 0; --frames) {
    const int before = log.stalls;
    must(chain->draw(frame, ImitatedTargets{}));
    late += log.stalls > before ? 1 : 0;
    log.milliseconds += frame.frame_time_delta / 1000;
    finish_background_work(context);
  }
  return late;
}

}  // namespace halation::test
