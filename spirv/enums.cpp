#include "halation/spirv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "core/names.hpp"

namespace halation::spirv {
namespace {

// A value's own name comes before its aliases.
constexpr Named<StorageClass> kStorageClasses[] = {
    {StorageClass::UniformConstant, "UniformConstant"},
    {StorageClass::Input, "Input"},
    {StorageClass::Uniform, "Uniform"},
    {StorageClass::Output, "Output"},
    {StorageClass::Workgroup, "Workgroup"},
    {StorageClass::CrossWorkgroup, "CrossWorkgroup"},
    {StorageClass::Private, "Private"},
    {StorageClass::Function, "Function"},
    {StorageClass::Generic, "Generic"},
    {StorageClass::PushConstant, "PushConstant"},
    {StorageClass::AtomicCounter, "AtomicCounter"},
    {StorageClass::Image, "Image"},
    {StorageClass::StorageBuffer, "StorageBuffer"},
    {StorageClass::CallableDataKHR, "CallableDataKHR"},
    {StorageClass::IncomingCallableDataKHR, "IncomingCallableDataKHR"},
    {StorageClass::RayPayloadKHR, "RayPayloadKHR"},
    {StorageClass::HitAttributeKHR, "HitAttributeKHR"},
    {StorageClass::IncomingRayPayloadKHR, "IncomingRayPayloadKHR"},
    {StorageClass::ShaderRecordBufferKHR, "ShaderRecordBufferKHR"},
    {StorageClass::PhysicalStorageBuffer, "PhysicalStorageBuffer"},
    {StorageClass::HitObjectAttributeNV, "HitObjectAttributeNV"},
    {StorageClass::TaskPayloadWorkgroupEXT, "TaskPayloadWorkgroupEXT"},
    {StorageClass::CodeSectionINTEL, "CodeSectionINTEL"},
    {StorageClass::DeviceOnlyINTEL, "DeviceOnlyINTEL"},
    {StorageClass::HostOnlyINTEL, "HostOnlyINTEL"},
    {StorageClass::TileImageEXT, "TileImageEXT"},
    {StorageClass::TileAttachmentQCOM, "TileAttachmentQCOM"},
    {StorageClass::NodePayloadAMDX, "NodePayloadAMDX"},
    {StorageClass::HitObjectAttributeEXT, "HitObjectAttributeEXT"},
    {StorageClass::CallableDataKHR, "CallableDataNV"},
    {StorageClass::IncomingCallableDataKHR, "IncomingCallableDataNV"},
    {StorageClass::RayPayloadKHR, "RayPayloadNV"},
    {StorageClass::HitAttributeKHR, "HitAttributeNV"},
    {StorageClass::IncomingRayPayloadKHR, "IncomingRayPayloadNV"},
    {StorageClass::ShaderRecordBufferKHR, "ShaderRecordBufferNV"},
    {StorageClass::PhysicalStorageBuffer, "PhysicalStorageBufferEXT"},
    {StorageClass::DeviceOnlyINTEL, "DeviceOnlyALTERA"},
    {StorageClass::HostOnlyINTEL, "HostOnlyALTERA"},
};

constexpr Named<MemoryModel> kMemoryModels[] = {
    {MemoryModel::Simple, "Simple"},       {MemoryModel::GLSL450, "GLSL450"},
    {MemoryModel::OpenCL, "OpenCL"},       {MemoryModel::Vulkan, "Vulkan"},
    {MemoryModel::VulkanKHR, "VulkanKHR"},
};

constexpr Named<MemoryAccess> kMemoryAccesses[] = {
    {MemoryAccess::Volatile, "Volatile"},
    {MemoryAccess::Aligned, "Aligned"},
    {MemoryAccess::Nontemporal, "Nontemporal"},
    {MemoryAccess::MakePointerAvailable, "MakePointerAvailable"},
    {MemoryAccess::MakePointerVisible, "MakePointerVisible"},
    {MemoryAccess::NonPrivatePointer, "NonPrivatePointer"},
};

template <class Enum, std::size_t N>
std::optional<Enum> checked(const Named<Enum> (&table)[N], Word value) {
  if (name_of(table, static_cast<Enum>(value)).empty()) return std::nullopt;
  return static_cast<Enum>(value);
}

}  // namespace

std::optional<StorageClass> to_storage_class(Word value) { return checked(kStorageClasses, value); }
std::optional<StorageClass> to_storage_class(std::string_view name) {
  return value_of(kStorageClasses, name);
}
std::optional<MemoryModel> to_memory_model(Word value) { return checked(kMemoryModels, value); }
std::optional<MemoryModel> to_memory_model(std::string_view name) {
  return value_of(kMemoryModels, name);
}

std::string_view to_string(StorageClass value) { return name_of(kStorageClasses, value); }
std::string_view to_string(MemoryModel value) { return name_of(kMemoryModels, value); }

std::ostream& operator<<(std::ostream& stream, StorageClass value) {
  return stream << to_string(value);
}
std::ostream& operator<<(std::ostream& stream, MemoryModel value) {
  return stream << to_string(value);
}

std::string to_string(MemoryAccess access) {
  std::vector<std::string_view> names;
  for (const auto& [flag, name] : kMemoryAccesses) {
    if (access.contains(flag)) names.push_back(name);
  }
  return names.empty() ? "None" : fmt::format("{}", fmt::join(names, "|"));
}

}  // namespace halation::spirv
