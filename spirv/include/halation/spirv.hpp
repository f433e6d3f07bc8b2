// A typed view of SPIR-V: its enumerations, its types, and a reader of modules.
//
//   auto module = halation::spirv::Module::read(program.fragment.code);
//   for (const auto& variable : module->variables())
//     std::cout << variable.storage_class << ' ' << module->types().describe(variable.type) <<
//     '\n';
//
// Values are those of the SPIR-V specification. SPIRV-Headers is not needed.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "halation/result.hpp"

// Xlib defines this name as a macro.
#pragma push_macro("Bool")
#undef Bool

namespace halation::spirv {

using Word = std::uint32_t;
using Id = std::uint32_t;
using Words = std::vector<Word>;

/// Returns the number that stands for an enumeration's value in a module.
template <class Enum>
constexpr Word word(Enum value) {
  return static_cast<Word>(value);
}

enum class StorageClass : Word {
  UniformConstant = 0,
  Input = 1,
  Uniform = 2,
  Output = 3,
  Workgroup = 4,
  CrossWorkgroup = 5,
  Private = 6,
  Function = 7,
  Generic = 8,
  PushConstant = 9,
  AtomicCounter = 10,
  Image = 11,
  StorageBuffer = 12,
  CallableDataKHR = 5328,
  IncomingCallableDataKHR = 5329,
  RayPayloadKHR = 5338,
  HitAttributeKHR = 5339,
  IncomingRayPayloadKHR = 5342,
  ShaderRecordBufferKHR = 5343,
  PhysicalStorageBuffer = 5349,
  HitObjectAttributeNV = 5385,
  TaskPayloadWorkgroupEXT = 5402,
  CodeSectionINTEL = 5605,
  DeviceOnlyINTEL = 5936,
  HostOnlyINTEL = 5937,
  TileImageEXT = 4172,
  TileAttachmentQCOM = 4491,
  NodePayloadAMDX = 5068,
  HitObjectAttributeEXT = 5411,
};

enum class MemoryModel : Word {
  Simple = 0,
  GLSL450 = 1,
  OpenCL = 2,
  Vulkan = 3,
  VulkanKHR = 3,
};

/// These return nothing for an unknown number or name. They also accept the specification's
/// aliases.
HALATION_CXX_API std::optional<StorageClass> to_storage_class(Word value);
HALATION_CXX_API std::optional<StorageClass> to_storage_class(std::string_view name);
HALATION_CXX_API std::optional<MemoryModel> to_memory_model(Word value);
HALATION_CXX_API std::optional<MemoryModel> to_memory_model(std::string_view name);

HALATION_CXX_API std::string_view to_string(StorageClass value);
HALATION_CXX_API std::string_view to_string(MemoryModel value);
HALATION_CXX_API std::ostream& operator<<(std::ostream& stream, StorageClass value);
HALATION_CXX_API std::ostream& operator<<(std::ostream& stream, MemoryModel value);

/// The flags of a load or a store.
class MemoryAccess {
 public:
  static const MemoryAccess Volatile, Aligned, Nontemporal, MakePointerAvailable,
      MakePointerVisible, NonPrivatePointer;

  constexpr MemoryAccess() = default;

  static constexpr MemoryAccess empty() { return {}; }
  static constexpr MemoryAccess all();
  /// Returns nothing if an unknown bit is set. `from_bits_truncate` drops such bits instead.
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
  constexpr explicit MemoryAccess(Word bits) : bits_(bits) {}

  Word bits_ = 0;
};

inline constexpr MemoryAccess MemoryAccess::Volatile{0x1};
inline constexpr MemoryAccess MemoryAccess::Aligned{0x2};
inline constexpr MemoryAccess MemoryAccess::Nontemporal{0x4};
inline constexpr MemoryAccess MemoryAccess::MakePointerAvailable{0x8};
inline constexpr MemoryAccess MemoryAccess::MakePointerVisible{0x10};
inline constexpr MemoryAccess MemoryAccess::NonPrivatePointer{0x20};

constexpr MemoryAccess MemoryAccess::all() {
  return Volatile | Aligned | Nontemporal | MakePointerAvailable | MakePointerVisible |
         NonPrivatePointer;
}

/// Returns text such as "Volatile|Aligned", or "None".
HALATION_CXX_API std::string to_string(MemoryAccess access);

/// The decorations that vertex and fragment shaders use. For any other decoration, cast its number.
enum class Decoration : Word {
  RelaxedPrecision = 0,
  SpecId = 1,
  Block = 2,
  BufferBlock = 3,
  RowMajor = 4,
  ColMajor = 5,
  ArrayStride = 6,
  MatrixStride = 7,
  BuiltIn = 11,
  NoPerspective = 13,
  Flat = 14,
  Centroid = 16,
  Sample = 17,
  Invariant = 18,
  Location = 30,
  Component = 31,
  Index = 32,
  Binding = 33,
  DescriptorSet = 34,
  Offset = 35,
  NonUniform = 5300,
};

enum class Dim : Word {
  Dim1D = 0,
  Dim2D = 1,
  Dim3D = 2,
  Cube = 3,
  Rect = 4,
  Buffer = 5,
  SubpassData = 6,
};

/// Identifies a type within the TypeTable of one module.
enum class TypeToken : std::uint32_t {};

enum class TypeKind {
  Void,
  Bool,
  Int,
  Float,
  Vector,
  Matrix,
  Image,
  Sampler,
  SampledImage,
  Array,
  RuntimeArray,
  Structure,
  Opaque,
  Pointer,
  Function,
  Event,
  DeviceEvent,
  ReserveId,
  Queue,
  Pipe,
  ForwardPointer,
  PipeStorage,
  NamedBarrier,
  Extension,  ///< An acceleration structure, a ray query, or an NVIDIA hit object or matrix.
};

struct ImageTraits {
  Dim dim = Dim::Dim2D;
  Word depth = 0;
  bool arrayed = false;
  bool multisampled = false;
  Word sampled = 0;  ///< 1 for use with a sampler, 2 for a storage image.
  Word format = 0;

  bool operator==(const ImageTraits&) const = default;
};

/// Each field's comment names the kinds that use it. For other kinds, the field keeps its default.
struct Type {
  TypeKind kind = TypeKind::Void;
  /// Vector, Matrix, arrays: the element. Image: the sampled type. SampledImage: the image.
  /// Pointer: the pointee. Function: the return type.
  std::optional<TypeToken> base{};
  Word width = 0;                    ///< Int, Float: bits.
  bool is_signed = false;            ///< Int.
  Word count = 0;                    ///< Vector, Matrix, Array. 0 if specialisation computes it.
  std::vector<TypeToken> members{};  ///< Structure: members. Function: parameters.
  StorageClass storage_class = StorageClass::UniformConstant;  ///< Pointer, ForwardPointer.
  ImageTraits image{};                                         ///< Image.
  Word access = 0;                                             ///< Pipe: the access qualifier.
  std::string name{};                                          ///< Opaque.
  Id identity = 0;  ///< Structure, ForwardPointer, Extension: distinguishes identical declarations.

  bool operator==(const Type&) const = default;

  bool is_void() const { return kind == TypeKind::Void; }
  bool is_bool() const { return kind == TypeKind::Bool; }
  bool is_int() const { return kind == TypeKind::Int; }
  bool is_float() const { return kind == TypeKind::Float; }
  bool is_vector() const { return kind == TypeKind::Vector; }
  bool is_matrix() const { return kind == TypeKind::Matrix; }
  bool is_image() const { return kind == TypeKind::Image; }
  bool is_sampler() const { return kind == TypeKind::Sampler; }
  bool is_sampled_image() const { return kind == TypeKind::SampledImage; }
  bool is_array() const { return kind == TypeKind::Array; }
  bool is_runtime_array() const { return kind == TypeKind::RuntimeArray; }
  bool is_structure() const { return kind == TypeKind::Structure; }
  bool is_opaque() const { return kind == TypeKind::Opaque; }
  bool is_pointer() const { return kind == TypeKind::Pointer; }
  bool is_function() const { return kind == TypeKind::Function; }
  bool is_event() const { return kind == TypeKind::Event; }
  bool is_device_event() const { return kind == TypeKind::DeviceEvent; }
  bool is_reserve_id() const { return kind == TypeKind::ReserveId; }
  bool is_queue() const { return kind == TypeKind::Queue; }
  bool is_pipe() const { return kind == TypeKind::Pipe; }
  bool is_forward_pointer() const { return kind == TypeKind::ForwardPointer; }
  bool is_pipe_storage() const { return kind == TypeKind::PipeStorage; }
  bool is_named_barrier() const { return kind == TypeKind::NamedBarrier; }

  bool is_numerical() const { return is_int() || is_float(); }
  bool is_scalar() const { return is_numerical() || is_bool(); }
  bool is_aggregate() const { return is_structure() || is_array() || is_runtime_array(); }
  bool is_composite() const { return is_aggregate() || is_matrix() || is_vector(); }
};

/// Holds each distinct type once, so that equal tokens mean equal types.
class TypeTable {
 public:
  /// Returns the token of `type`, and adds it to the table if it is new.
  HALATION_CXX_API TypeToken insert(Type type);
  const Type& operator[](TypeToken token) const { return types_[word(token)]; }
  const Type& base_of(const Type& type) const { return (*this)[type.base.value()]; }
  std::size_t size() const { return types_.size(); }

  /// Spells a type as GLSL would, where it can: "vec4", "float[3]", "sampler2D".
  HALATION_CXX_API std::string describe(TypeToken token) const;

 private:
  std::string describe(const Type& type, int depth) const;

  std::vector<Type> types_;
  std::unordered_multimap<std::size_t, TypeToken> by_hash_;
};

struct Variable {
  Id id = 0;
  StorageClass storage_class = StorageClass::Private;
  TypeToken type{};  ///< The type of the value, not of the pointer to the value.
};

/// A load or a store, with the operands that its flags call for.
struct MemoryOperation {
  bool is_store = false;
  Id pointer = 0;
  MemoryAccess access{};
  std::optional<Word> alignment{};
  std::optional<Id> available_scope{};
  std::optional<Id> visible_scope{};
};

/// Describes a pointer to a part of `base`. Only the chain's first index is kept.
struct AccessChain {
  Id result = 0;
  Id base = 0;
  std::optional<Word> first_index{};  ///< Absent unless the index is a constant.
};

/// Holds what a SPIR-V binary declares. It is plain data, and keeps no pointer into the binary.
class Module {
 public:
  /// Pass this as `member` to mean the id itself rather than one of its members.
  static constexpr Word kWhole = ~Word{0};

  /// Reads a module of any SPIR-V version. Every bound is checked, and a damaged module is the
  /// error `bad-spirv`. The reader is not a validator: it does not check the rules of the
  /// instructions.
  HALATION_CXX_API static Result<Module> read(std::span<const Word> words);
  /// Reads a module from a file's bytes, in either byte order.
  HALATION_CXX_API static Result<Module> read_bytes(std::string_view bytes);

  MemoryModel memory_model() const { return memory_model_; }
  /// Returns the number of each declared capability.
  const std::vector<Word>& capabilities() const { return capabilities_; }
  const TypeTable& types() const { return types_; }
  const std::vector<Variable>& variables() const { return variables_; }
  const std::vector<MemoryOperation>& memory_operations() const { return memory_operations_; }
  const std::vector<AccessChain>& access_chains() const { return access_chains_; }
  /// For each instruction that samples with a filter, returns the variable or parameter that its
  /// texture was loaded from.
  const std::vector<Id>& sampled_variables() const { return sampled_variables_; }

  /// Returns the arguments of every function call.
  const std::vector<Id>& call_arguments() const { return call_arguments_; }

  /// Returns the name of an id, or of a struct's member. The name is empty if none is declared.
  HALATION_CXX_API std::string_view name(Id id, Word member = kWhole) const;
  /// Returns the decoration's first operand, 0 if it takes none, or nothing if it is absent.
  HALATION_CXX_API std::optional<Word> decoration(Id id, Decoration kind,
                                                  Word member = kWhole) const;

 private:
  friend class ModuleReader;

  MemoryModel memory_model_ = MemoryModel::Simple;
  std::vector<Word> capabilities_;
  TypeTable types_;
  std::vector<Variable> variables_;
  std::vector<MemoryOperation> memory_operations_;
  std::vector<AccessChain> access_chains_;
  std::vector<Id> sampled_variables_;
  std::vector<Id> call_arguments_;
  std::map<std::pair<Id, Word>, std::string> names_;
  std::map<std::tuple<Id, Word, Decoration>, Word> decorations_;
};

}  // namespace halation::spirv

#pragma pop_macro("Bool")
