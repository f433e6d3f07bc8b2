// SPIR-V's enumerations as checked types.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "spirv/headers.hpp"

namespace halation::spirv {

using Word = std::uint32_t;
using Id = std::uint32_t;

template <class Enum>
constexpr Word word(Enum value) {
  return static_cast<Word>(value);
}

enum class StorageClass : Word {
  UniformConstant = word(spv::StorageClass::UniformConstant),
  Input = word(spv::StorageClass::Input),
  Uniform = word(spv::StorageClass::Uniform),
  Output = word(spv::StorageClass::Output),
  Workgroup = word(spv::StorageClass::Workgroup),
  CrossWorkgroup = word(spv::StorageClass::CrossWorkgroup),
  Private = word(spv::StorageClass::Private),
  Function = word(spv::StorageClass::Function),
  Generic = word(spv::StorageClass::Generic),
  PushConstant = word(spv::StorageClass::PushConstant),
  AtomicCounter = word(spv::StorageClass::AtomicCounter),
  Image = word(spv::StorageClass::Image),
  StorageBuffer = word(spv::StorageClass::StorageBuffer),
  CallableDataKHR = word(spv::StorageClass::CallableDataKHR),
  IncomingCallableDataKHR = word(spv::StorageClass::IncomingCallableDataKHR),
  RayPayloadKHR = word(spv::StorageClass::RayPayloadKHR),
  HitAttributeKHR = word(spv::StorageClass::HitAttributeKHR),
  IncomingRayPayloadKHR = word(spv::StorageClass::IncomingRayPayloadKHR),
  ShaderRecordBufferKHR = word(spv::StorageClass::ShaderRecordBufferKHR),
  PhysicalStorageBuffer = word(spv::StorageClass::PhysicalStorageBuffer),
  HitObjectAttributeNV = word(spv::StorageClass::HitObjectAttributeNV),
  TaskPayloadWorkgroupEXT = word(spv::StorageClass::TaskPayloadWorkgroupEXT),
  CodeSectionINTEL = word(spv::StorageClass::CodeSectionINTEL),
  DeviceOnlyINTEL = word(spv::StorageClass::DeviceOnlyINTEL),
  HostOnlyINTEL = word(spv::StorageClass::HostOnlyINTEL),
  // Newer than Debian 12's SPIRV-Headers. A test holds these to the installed headers' grammar.
  TileImageEXT = 4172,
  TileAttachmentQCOM = 4491,
  NodePayloadAMDX = 5068,
  HitObjectAttributeEXT = 5411,
};

enum class MemoryModel : Word {
  Simple = word(spv::MemoryModel::Simple),
  GLSL450 = word(spv::MemoryModel::GLSL450),
  OpenCL = word(spv::MemoryModel::OpenCL),
  Vulkan = word(spv::MemoryModel::Vulkan),
  VulkanKHR = word(spv::MemoryModel::VulkanKHR),
};

/// These take the specification's aliases too.
std::optional<StorageClass> to_storage_class(Word value);
std::optional<StorageClass> to_storage_class(std::string_view name);
std::optional<MemoryModel> to_memory_model(Word value);
std::optional<MemoryModel> to_memory_model(std::string_view name);

std::string_view to_string(StorageClass value);
std::string_view to_string(MemoryModel value);
std::ostream& operator<<(std::ostream& stream, StorageClass value);
std::ostream& operator<<(std::ostream& stream, MemoryModel value);

/// The flags of a load or a store.
class MemoryAccess {
 public:
  static const MemoryAccess Volatile, Aligned, Nontemporal, MakePointerAvailable,
      MakePointerVisible, NonPrivatePointer;

  constexpr MemoryAccess() = default;

  static constexpr MemoryAccess empty() { return {}; }
  static constexpr MemoryAccess all();
  /// Nothing if an unknown bit is set.
  static constexpr std::optional<MemoryAccess> from_bits(Word bits) {
    if (from_bits_truncate(bits).bits_ != bits) return std::nullopt;
    return MemoryAccess(bits);
  }
  static constexpr MemoryAccess from_bits_truncate(Word bits) { return MemoryAccess(bits) & all(); }

  constexpr Word bits() const { return bits_; }
  constexpr bool is_empty() const { return bits_ == 0; }
  constexpr bool is_all() const { return *this == all(); }
  constexpr bool contains(MemoryAccess other) const { return (*this & other) == other; }
  constexpr bool intersects(MemoryAccess other) const { return !(*this & other).is_empty(); }

  constexpr void insert(MemoryAccess other) { *this |= other; }
  constexpr void remove(MemoryAccess other) { *this -= other; }
  constexpr void toggle(MemoryAccess other) { *this ^= other; }
  constexpr void set(MemoryAccess other, bool on) { on ? insert(other) : remove(other); }

  constexpr MemoryAccess operator|(MemoryAccess b) const { return MemoryAccess(bits_ | b.bits_); }
  constexpr MemoryAccess operator&(MemoryAccess b) const { return MemoryAccess(bits_ & b.bits_); }
  constexpr MemoryAccess operator^(MemoryAccess b) const { return MemoryAccess(bits_ ^ b.bits_); }
  constexpr MemoryAccess operator-(MemoryAccess b) const { return MemoryAccess(bits_ & ~b.bits_); }
  constexpr MemoryAccess operator~() const { return all() - *this; }
  constexpr MemoryAccess& operator|=(MemoryAccess b) { return *this = *this | b; }
  constexpr MemoryAccess& operator&=(MemoryAccess b) { return *this = *this & b; }
  constexpr MemoryAccess& operator^=(MemoryAccess b) { return *this = *this ^ b; }
  constexpr MemoryAccess& operator-=(MemoryAccess b) { return *this = *this - b; }
  constexpr bool operator==(const MemoryAccess&) const = default;

 private:
  template <class Bits>
  constexpr explicit MemoryAccess(Bits bits) : bits_(word(bits)) {}

  Word bits_ = 0;
};

inline constexpr MemoryAccess MemoryAccess::Volatile{spv::MemoryAccessMask::Volatile};
inline constexpr MemoryAccess MemoryAccess::Aligned{spv::MemoryAccessMask::Aligned};
inline constexpr MemoryAccess MemoryAccess::Nontemporal{spv::MemoryAccessMask::Nontemporal};
inline constexpr MemoryAccess MemoryAccess::MakePointerAvailable{
    spv::MemoryAccessMask::MakePointerAvailable};
inline constexpr MemoryAccess MemoryAccess::MakePointerVisible{
    spv::MemoryAccessMask::MakePointerVisible};
inline constexpr MemoryAccess MemoryAccess::NonPrivatePointer{
    spv::MemoryAccessMask::NonPrivatePointer};

constexpr MemoryAccess MemoryAccess::all() {
  return Volatile | Aligned | Nontemporal | MakePointerAvailable | MakePointerVisible |
         NonPrivatePointer;
}

/// "Volatile|Aligned", or "None".
std::string to_string(MemoryAccess access);

}  // namespace halation::spirv
