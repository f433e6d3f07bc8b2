#pragma once

#include <set>
#include <span>

#include "runtime/backend.hpp"
#include "runtime/gl/painter.hpp"
#include "runtime/gl/program.hpp"
#include "runtime/shared/object_pool.hpp"

namespace halation::runtime::gl {

/// What a backend shares with its program sets.
struct Resources {
  const Api& api;
  const ChainDescription& chain;
  const DriverCache* cache;  ///< It is null if the driver gives no binaries.
  std::uint32_t units = 0;   ///< It has a bit for each texture unit that a program uses.
  Painter painter{api};
  std::vector<GpuImage> images{};  ///< They are numbered as in the plan.
  ObjectPool<std::pair<const void*, Borders>, Program> programs{};

  /// Makes one of the images match `wanted`. A texture stays, even if a plan does not use it.
  Result<> update_image(std::size_t index, const PlannedImage& wanted);
};

/// Only the context's thread can build, so without waiting each call takes one program or texture
/// a step further.
class GlProgramSet final : public ProgramSet {
 public:
  GlProgramSet(Resources& resources, std::vector<FramePlan> samples, bool is_cached);

  Result<bool> prepare(Wait wait) override;
  void cancel() override { is_cancelled_ = true; }

  /// Returns the name of a draw's program, and builds it if need be. Call it while a StateGuard is
  /// in place.
  Result<GLuint> program(const FramePlan& plan, const Step& draw);

 private:
  struct Draw {
    const FramePlan& sample;
    const Step& step;

    std::span<const TextureInput> inputs() const {
      return std::span(sample.inputs).subspan(step.first_input, step.input_count);
    }
  };

  Program& program_for(const FramePlan& plan, const Step& draw);
  Result<bool> finish_next_draw(Wait wait);
  Result<GpuImage> make_stand_in(const PlannedImage& stand_in);
  Result<> warm_up(const Draw& draw, const std::vector<PlannedImage>& stand_ins, GLuint program);

  Resources& resources_;
  std::vector<FramePlan> samples_;
  std::vector<Draw> draws_;
  bool is_cached_;
  bool is_cancelled_ = false;
  std::map<std::pair<const void*, Borders>, std::shared_ptr<Program>> programs_;
  std::set<Format> drawable_formats_;
  std::size_t started_draws_ = 0;
  std::size_t finished_draws_ = 0;
  std::size_t finished_images_ = 0;
};

}  // namespace halation::runtime::gl
