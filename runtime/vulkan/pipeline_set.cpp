#include "runtime/vulkan/pipeline_set.hpp"

#include <algorithm>
#include <utility>

#include "core/bytes.hpp"
#include "core/limits.hpp"

namespace halation::runtime::vulkan {

std::string identity_of(const VkPhysicalDeviceProperties& driver) {
  return to_bytes(
      "vulkan", driver.vendorID, driver.deviceID, driver.driverVersion,
      std::string_view(reinterpret_cast<const char*>(driver.pipelineCacheUUID), VK_UUID_SIZE));
}

Result<std::shared_ptr<SharedProgram>> PipelineSet::share_program(
    const std::shared_ptr<const CompiledProgram<AnyTarget>>& code) {
  std::shared_ptr<SharedProgram> program = factory_.programs.get(code.get(), code);
  if (program->layout.pipeline == VK_NULL_HANDLE) {
    ASSIGN_OR_RETURN(program->layout, factory_.pipelines.make_layout(code->bindings()));
  }
  return program;
}

Result<> PipelineSet::start(VkFormat output_format) {
  for (const CompiledPass<AnyTarget>& each : sample_.programs) {
    ASSIGN_OR_RETURN(auto program, share_program(each.program));
    programs_.push_back(std::move(program));
  }
  RETURN_IF_FAILED(make_descriptor_sets());
  return builder_.start([this, output_format](const std::atomic<bool>& is_cancelled) -> Result<> {
    RETURN_IF_FAILED(open_driver_cache());
    RETURN_IF_FAILED(factory_.images.stage_textures(*factory_.chain, sample_.images));
    return build_all(output_format, is_cancelled);
  });
}

Result<bool> PipelineSet::prepare(Wait wait) {
  if (wait == Wait::Never && !builder_.is_done()) return false;
  RETURN_IF_FAILED(builder_.wait());
  return true;
}

Result<> PipelineSet::use_copy_program(
    const std::shared_ptr<const CompiledProgram<AnyTarget>>& code) {
  if (programs_.back()->code == code) return {};
  ASSIGN_OR_RETURN(auto program, share_program(code));
  replaced_copy_ = std::exchange(programs_.back(), std::move(program));
  std::erase_if(pipelines_,
                [&](const auto& entry) { return entry.first.first + 1 == programs_.size(); });
  return {};
}

Result<VkPipeline> PipelineSet::pipeline(std::uint32_t program, TargetState target) {
  const Draw draw{program, target};
  if (const auto found = pipelines_.find(draw); found != pipelines_.end()) return found->second;
  ASSIGN_OR_RETURN(VkPipeline built, build(draw));
  store_driver_cache();
  return pipelines_[draw] = built;
}

Result<> PipelineSet::make_descriptor_sets() {
  std::vector<VkDescriptorSetLayout> layouts;
  for (std::size_t program = 0; program < programs_.size(); ++program) {
    first_sets_.push_back(layouts.size());
    layouts.insert(layouts.end(),
                   factory_.chain->programs[program].most_draws * factory_.frames_in_flight,
                   programs_[program]->layout.set);
  }
  const Device& device = factory_.device;
  const auto count = static_cast<std::uint32_t>(layouts.size());
  const VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count},
      {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, count * limits::kBindings}};
  ASSIGN_OR_RETURN(pool_, device.make(device.CreateDescriptorPool, device.DestroyDescriptorPool,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = count,
                                       .poolSizeCount = 2,
                                       .pPoolSizes = sizes}));
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = count,
                                         .pSetLayouts = layouts.data()};
  sets_.resize(count);
  return check(device.AllocateDescriptorSets(device.handle, &info, sets_.data()),
               "allocate descriptor sets");
}

Result<> PipelineSet::open_driver_cache() {
  std::vector<const CompiledProgram<AnyTarget>*> programs;
  for (const CompiledPass<AnyTarget>& each : sample_.programs)
    programs.push_back(each.program.get());
  cache_key_ = factory_.cache.key_of(programs);
  const Device& device = factory_.device;
  // Some Android drivers read through the pointer even when the size is 0.
  const auto open = [&](std::string_view data) {
    return device.make(device.CreatePipelineCache, device.DestroyPipelineCache,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                        .initialDataSize = data.size(),
                        .pInitialData = data.empty() ? nullptr : data.data()});
  };
  const std::string stored = factory_.cache.get(cache_key_);
  auto cache = open(stored);
  // A driver may reject its own data. The cache then starts empty, and the next store replaces it.
  if (cache) stored_bytes_ = stored.size();
  if (!cache && !stored.empty()) cache = open({});
  ASSIGN_OR_RETURN(driver_cache_, std::move(cache));
  return {};
}

void PipelineSet::store_driver_cache() {
  const Device& device = factory_.device;
  std::size_t size = 0;
  if (!is_cached_ ||
      device.GetPipelineCacheData(device.handle, driver_cache_, &size, nullptr) != VK_SUCCESS ||
      size <= stored_bytes_)
    return;
  std::string bytes(size, '\0');
  if (device.GetPipelineCacheData(device.handle, driver_cache_, &size, bytes.data()) != VK_SUCCESS)
    return;
  stored_bytes_ = size;
  factory_.cache.put(cache_key_, std::string_view(bytes).substr(0, size));
}

Result<VkPipeline> PipelineSet::build(Draw draw) {
  const auto [number, target] = draw;
  SharedProgram& program = *programs_[number];
  const std::lock_guard lock(program.mutex);
  Owned<VkPipeline>& pipeline = program.pipelines[target];
  if (pipeline == VK_NULL_HANDLE) {
    auto made = factory_.pipelines.make_pipeline(*program.code, program.layout.pipeline, target,
                                                 driver_cache_);
    if (!made) return factory_.chain->in_program(number, made.error());
    pipeline = *std::move(made);
  }
  return VkPipeline{pipeline};
}

Result<> PipelineSet::build_all(VkFormat output_format, const std::atomic<bool>& is_cancelled) {
  std::vector<Draw> draws;
  for (const Step& step : sample_.steps) {
    const VkFormat format = step.image == FramePlan::kOutput
                                ? output_format
                                : to_vulkan(sample_.images[step.image].format);
    if (step.kind == Step::Kind::Draw && format != VK_FORMAT_UNDEFINED)
      draws.emplace_back(step.program, TargetState{format, step.masks_alpha});
  }
  // The largest go first, so that none is left to run alone at the end. A program's second draw
  // goes last, or a worker would only wait for its first.
  std::ranges::stable_sort(draws, std::greater{}, [&](Draw draw) {
    const auto& program = programs_[draw.first];
    const bool is_first = &*std::ranges::find(programs_, program) == &program;
    return std::pair(is_first, program->code->fragment.code.size());
  });
  std::vector<Result<VkPipeline>> built(draws.size());
  factory_.scheduler->for_each(draws.size(), [&](std::size_t i) {
    if (!is_cancelled) built[i] = build(draws[i]);
  });
  if (is_cancelled) return error(Code::Cancelled, "cancelled");
  for (std::size_t i = 0; i < draws.size(); ++i) {
    ASSIGN_OR_RETURN(pipelines_[draws[i]], built[i]);
  }
  store_driver_cache();
  return {};
}

}  // namespace halation::runtime::vulkan
