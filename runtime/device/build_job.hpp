// Builds pipelines and textures on the scheduler's threads. HLSL is first compiled without FXC's
// optimiser, which is quick, and a later job replaces that code.
#pragma once

#include <map>

#include "loader/programs/bytecode.hpp"
#include "runtime/device/driver_cache.hpp"
#include "runtime/device/image_table.hpp"

namespace halation::runtime {

struct BuiltPipeline {
  Handle handle{};  ///< It is null until the pipeline is made.
  /// A job fetches these two from the cache, so that the thread that draws never reads a file.
  std::string binary{};
  std::function<void(std::string)> store_binary{};
  /// For a pipeline that is new to the driver, this is the time that it has taken from the drawing
  /// thread. It is unset again after the first draw.
  std::optional<Milliseconds> stall{};
  bool is_warm = false;  ///< It has drawn.
  bool has_label = false;
};

/// What a device has built from one program. Only the thread that draws touches it.
struct BuiltProgram {
  std::shared_ptr<const targets::AnyProgram> source{};
  AnyTarget target{};
  std::shared_ptr<const loader::Bytecode> bytecode{};
  std::map<PipelineState, BuiltPipeline> pipelines{};

  bool lacks_bytecode() const;
};

/// What all of a device's jobs work with. It outlives them.
struct Workshop {
  Backend& backend;
  loader::Services services;
  std::optional<DriverCache> cache;
  const std::function<void()>& wake;  ///< If it is not empty, call it when there is more to do.

  /// Sets a pipeline's `handle`, from its `binary` if that is good.
  Result<> make(BuiltPipeline& pipeline, const targets::AnyProgram& program,
                const loader::Bytecode* bytecode, PipelineState state) const;
};

class BuildJob {
 public:
  enum class Goal { Drawable, Optimized };

  BuildJob(const Workshop& workshop, Goal goal) : workshop_(workshop), goal_(goal) {}
  BuildJob(const BuildJob&) = delete;
  BuildJob& operator=(const BuildJob&) = delete;
  /// Waits for a driver's call that is under way, since the host may destroy its device next.
  ~BuildJob();

  /// Asks for a program's bytecode, and for its pipeline if `state` is given. The job leaves out
  /// what exists. If only the thread that draws can make a pipeline, the job fetches its binary.
  void add(std::uint32_t number, const std::shared_ptr<BuiltProgram>& program,
           std::optional<PipelineState> state);
  void add_textures(const FramePlan& plan, const ImageTable& images);

  void start(Priority priority);
  void cancel() { task_.cancel(); }
  bool is_done() const { return task_.is_done(); }

  /// Waits for the work, and hands over all that it made. If a program is at fault, the error's
  /// `pass` is the number that `add` was given.
  Result<> finish(ImageTable* images = nullptr);

 private:
  struct ProgramOrder {
    std::uint32_t number;
    std::shared_ptr<BuiltProgram> program;
    std::shared_ptr<const loader::Bytecode> bytecode;
    std::map<PipelineState, BuiltPipeline> pipelines{};
    Result<> outcome{};
  };
  struct TextureOrder {
    std::size_t number;
    ImageRequest request;
    std::shared_ptr<const Image> pixels;
    Result<Handle> texture = Handle();
  };

  Result<> run(const std::atomic<bool>& is_cancelled);
  Result<> compile(const std::atomic<bool>& is_cancelled);
  void make_pipelines(ProgramOrder& order) const;
  void hand_over(ProgramOrder& order) const;

  const Workshop& workshop_;
  Goal goal_;
  bool is_free_threaded_ = workshop_.backend.is_free_threaded();
  std::vector<ProgramOrder> programs_;
  std::vector<TextureOrder> textures_;
  Task<> task_;
};

/// Marks a failure as that of the program with this number in a plan.
Diagnostic in_program(std::uint32_t number, Diagnostic failure);

}  // namespace halation::runtime
