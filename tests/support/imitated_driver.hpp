// A backend that draws nothing, and counts the frames that each kind of driver would hold up.
#pragma once

#include <atomic>

#include "runtime/chain_state.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {

enum class DriverKind {
  OnWorkers,        ///< It compiles in the call that makes a pipeline, as Vulkan's should.
  Parallel,         ///< OpenGL that really has KHR_parallel_shader_compile.
  Queued,           ///< Direct3D 11 that compiles on its own threads, for which a draw waits.
  Serial,           ///< OpenGL without the extension.
  SerialInSecret,   ///< OpenGL that names the extension, and links on the calling thread.
  AtFirstDraw,      ///< lavapipe.
  QueuedUntilDraw,  ///< Direct3D 11 on top of such a driver.
};

/// The driver's time passes only when a test says so, and when the driver makes a frame wait.
struct DriverLog {
  std::atomic<int> pipelines = 0;
  int stalls = 0;  ///< Counts the calls and draws that have held up the drawing thread or the GPU.
  std::atomic<std::int64_t> milliseconds = 0;
};

struct ImitatedTargets {};

std::unique_ptr<runtime::Backend> imitate(DriverKind kind, DriverLog& log);

/// A chain that bakes itself on an imitated driver, with a cache in `box`.
class ImitatedGame {
 public:
  ImitatedGame(const Sandbox& box, DriverKind kind, const std::string& preset);

  /// Draws frames of a tenth of a second. Halation's own threads finish their work after each.
  /// Returns how many of the frames the driver held up.
  int play(int frames);

  DriverLog log;
  Context context;
  std::unique_ptr<runtime::ChainState> chain;
  Frame frame{.input_size = {4, 4}, .output_size = {8, 8}, .frame_time_delta = 100'000};
};

/// The context must have one job.
void finish_background_work(const Context& context);

}  // namespace halation::test
