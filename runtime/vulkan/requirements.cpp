#include "runtime/vulkan/requirements.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "halation/spirv.hpp"
#include "runtime/device/device_limits.hpp"
#include "spirv/headers.hpp"

namespace halation::runtime::vulkan {
namespace {

using spv::Capability;

struct Feature {
  Capability capability;
  const char* name = nullptr;  // The feature's name, or null if every device has the capability.
  VkBool32 VkPhysicalDeviceFeatures::* flag = nullptr;
};

#define HALATION_FEATURE(name) #name, &VkPhysicalDeviceFeatures::name
// These are the capabilities of Vulkan 1.0 that a pass can use.
constexpr Feature kFeatures[] = {
    {Capability::Matrix},
    {Capability::Shader},
    {Capability::ImageQuery},
    {Capability::DerivativeControl},
    {Capability::Geometry, HALATION_FEATURE(geometryShader)},
    {Capability::Tessellation, HALATION_FEATURE(tessellationShader)},
    {Capability::Float64, HALATION_FEATURE(shaderFloat64)},
    {Capability::Int64, HALATION_FEATURE(shaderInt64)},
    {Capability::Int16, HALATION_FEATURE(shaderInt16)},
    {Capability::ImageGatherExtended, HALATION_FEATURE(shaderImageGatherExtended)},
    {Capability::ClipDistance, HALATION_FEATURE(shaderClipDistance)},
    {Capability::CullDistance, HALATION_FEATURE(shaderCullDistance)},
    {Capability::SampleRateShading, HALATION_FEATURE(sampleRateShading)},
    {Capability::InterpolationFunction, HALATION_FEATURE(sampleRateShading)},
    {Capability::SparseResidency, HALATION_FEATURE(shaderResourceResidency)},
    {Capability::MinLod, HALATION_FEATURE(shaderResourceMinLod)},
    {Capability::MultiViewport, HALATION_FEATURE(multiViewport)},
};
#undef HALATION_FEATURE

std::string describe_capability(Capability capability) {
  constexpr Named<Capability> kLikeliest[] = {
      {Capability::Float16, "Float16"},
      {Capability::Int8, "Int8"},
      {Capability::StorageInputOutput16, "StorageInputOutput16"},
      {Capability::DrawParameters, "DrawParameters"},
      {Capability::DemoteToHelperInvocationEXT, "DemoteToHelperInvocation"}};
  const std::string_view name = name_of(kLikeliest, capability);
  return name.empty() ? fmt::format("number {}", spirv::word(capability)) : std::string(name);
}

Result<> check_capabilities(const Device& device, const spirv::Module& module) {
  for (const spirv::Word number : module.capabilities()) {
    const auto capability = static_cast<Capability>(number);
    const Feature* feature = std::ranges::find(kFeatures, capability, &Feature::capability);
    if (feature == std::end(kFeatures)) {
      return error(
          Code::Unsupported,
          "the shader needs SPIR-V's capability {}, which is not part of Vulkan 1.0; a chain "
          "cannot tell whether the device has it turned on",
          describe_capability(capability));
    }
    if (feature->flag != nullptr && device.features.*feature->flag == VK_FALSE)
      return error(Code::Unsupported, "the shader needs the feature {}, which the device lacks",
                   feature->name);
  }
  return {};
}

std::uint64_t count_scalars(const spirv::TypeTable& types, spirv::TypeToken token) {
  const spirv::Type& type = types[token];
  std::uint64_t count = type.base ? type.count * count_scalars(types, *type.base) : 0;
  for (const spirv::TypeToken member : type.members) count += count_scalars(types, member);
  return std::max(count, std::uint64_t{1});
}

// A location takes four components, and built-in variables count too.
std::uint64_t count_components(const spirv::Module& module, spirv::StorageClass storage_class) {
  std::uint64_t locations = 0;
  std::uint64_t builtins = 0;
  for (const spirv::Variable& variable : module.variables()) {
    if (variable.storage_class != storage_class) continue;
    const auto location = module.decoration(variable.id, spirv::Decoration::Location);
    if (!location) {
      builtins += count_scalars(module.types(), variable.type);
      continue;
    }
    // Linking leaves only scalars and vectors.
    const spirv::Type& type = module.types()[variable.type];
    const bool is_wide =
        type.is_vector() && type.count > 2 && module.types().base_of(type).width > 32;
    locations = std::max(locations, std::uint64_t{*location} + (is_wide ? 2 : 1));
  }
  return 4 * locations + builtins;
}

}  // namespace

Result<> check_requirements(const Device& device, const CompiledProgram<AnyTarget>& program) {
  ASSIGN_OR_RETURN(const spirv::Module vertex, spirv::Module::read_bytes(program.vertex.code));
  ASSIGN_OR_RETURN(const spirv::Module fragment, spirv::Module::read_bytes(program.fragment.code));
  RETURN_IF_FAILED(check_capabilities(device, vertex));
  RETURN_IF_FAILED(check_capabilities(device, fragment));

  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  const BindingMap bindings = program.bindings();
  const auto size_of = [](const std::optional<BufferBinding>& block) {
    return block ? block->size : 0;
  };
#define HALATION_LIMIT(name) #name, limits.name
  const DeviceLimit needs[] = {
      {count_components(vertex, spirv::StorageClass::Output), "varying components",
       HALATION_LIMIT(maxVertexOutputComponents)},
      {count_components(fragment, spirv::StorageClass::Input), "varying components",
       HALATION_LIMIT(maxFragmentInputComponents)},
      {size_of(bindings.uniforms), "bytes of uniforms", HALATION_LIMIT(maxUniformBufferRange)},
      {size_of(bindings.push_constants), "bytes of push constants",
       HALATION_LIMIT(maxPushConstantsSize)},
      {bindings.textures.size(), "textures", HALATION_LIMIT(maxPerStageDescriptorSamplers)},
      {bindings.textures.size(), "textures", HALATION_LIMIT(maxPerStageDescriptorSampledImages)}};
#undef HALATION_LIMIT
  return check_device_limits(needs);
}

}  // namespace halation::runtime::vulkan
