#pragma once

#include "core/tasks/background_task.hpp"
#include "runtime/backend.hpp"
#include "runtime/shared/driver_cache.hpp"
#include "runtime/shared/object_pool.hpp"
#include "runtime/vulkan/images.hpp"

namespace halation::runtime::vulkan {

/// The objects of one program, which all sets with its code share. It has a layout of its own,
/// since some drivers read even those descriptors of a layout that the code does not use.
struct SharedProgram {
  explicit SharedProgram(std::shared_ptr<const CompiledProgram<AnyTarget>> given)
      : code(std::move(given)) {}

  std::shared_ptr<const CompiledProgram<AnyTarget>> code;
  ProgramLayout layout;
  std::mutex mutex;  ///< It guards `pipelines`.
  std::map<TargetState, Owned<VkPipeline>> pipelines;
};

/// What a backend's pipeline sets share.
struct PipelineFactory {
  const Device& device;
  Pipelines& pipelines;
  Images& images;
  std::shared_ptr<Scheduler> scheduler;
  DriverCache cache;
  std::size_t frames_in_flight;
  const ChainDescription* chain = nullptr;
  ObjectPool<const void*, SharedProgram> programs{};
};

/// Builds its pipelines on all workers, in the background, with a VkPipelineCache of its own.
class PipelineSet final : public ProgramSet {
 public:
  PipelineSet(PipelineFactory& factory, FramePlan sample, bool is_cached)
      : factory_(factory), sample_(std::move(sample)), is_cached_(is_cached) {}

  /// With VK_FORMAT_UNDEFINED, the output's pipeline is left to the first frame.
  Result<> start(VkFormat output_format);
  Result<bool> prepare(Wait wait) override;
  void cancel() override { builder_.cancel(); }

  /// Makes `code` the copy program of a prepared set. It must bind what the set's own does.
  Result<> use_copy_program(const std::shared_ptr<const CompiledProgram<AnyTarget>>& code);

  /// Returns a pipeline of a prepared set. If it does not exist yet, this builds it.
  Result<VkPipeline> pipeline(std::uint32_t program, TargetState target);

  VkPipelineLayout layout(std::uint32_t program) const {
    return programs_[program]->layout.pipeline;
  }
  /// Returns the descriptor set for one of a program's draws in a frame that uses `slot`.
  VkDescriptorSet descriptor_set(std::size_t slot, std::uint32_t program, std::size_t draw) const {
    return sets_[first_sets_[program] + draw * factory_.frames_in_flight + slot];
  }

 private:
  using Draw = std::pair<std::uint32_t, TargetState>;

  Result<std::shared_ptr<SharedProgram>> share_program(
      const std::shared_ptr<const CompiledProgram<AnyTarget>>& code);
  Result<> make_descriptor_sets();
  Result<> open_driver_cache();
  void store_driver_cache();
  Result<VkPipeline> build(Draw draw);
  Result<> build_all(VkFormat output_format, const std::atomic<bool>& is_cancelled);

  PipelineFactory& factory_;
  FramePlan sample_;
  bool is_cached_;
  Digest cache_key_;
  std::size_t stored_bytes_ = 0;
  Owned<VkPipelineCache> driver_cache_;
  std::vector<std::shared_ptr<SharedProgram>> programs_;
  std::shared_ptr<SharedProgram> replaced_copy_;  // Frames in flight may still draw with it.
  std::map<Draw, VkPipeline> pipelines_;          // Frames find these without a lock.
  Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  std::vector<std::size_t> first_sets_;  // Says where in `sets_` each program's sets begin.
  BackgroundTask builder_;               // It comes last, so that it ends before what it uses.
};

/// Returns the bytes that tell this driver's caches from another's.
std::string identity_of(const VkPhysicalDeviceProperties& driver);

}  // namespace halation::runtime::vulkan
