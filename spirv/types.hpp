// SPIR-V's types, held in a table in which a derived type names its base by a token.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "spirv/enums.hpp"

namespace halation::spirv {

/// A place in a TypeTable.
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
  Extension,  ///< Any type that an extension adds.
};

struct ImageTraits {
  spv::Dim dim = spv::Dim::Dim2D;
  Word depth = 0;
  bool arrayed = false;
  bool multisampled = false;
  Word sampled = 0;  ///< 1 for use with a sampler, 2 for a storage image.
  Word format = 0;

  bool operator==(const ImageTraits&) const = default;
};

/// Each kind uses only the fields that name it; the others keep their defaults.
struct Type {
  TypeKind kind = TypeKind::Void;
  /// Vector, Matrix, arrays: the element. Image: the sampled type. SampledImage: the image.
  /// Pointer: the pointee. Function: the return type.
  std::optional<TypeToken> base{};
  Word width = 0;                    ///< Int, Float: bits.
  bool is_signed = false;            ///< Int.
  Word count = 0;                    ///< Vector, Matrix, Array. 0 if a specialisation decides.
  std::vector<TypeToken> members{};  ///< Structure: members. Function: parameters.
  StorageClass storage_class = StorageClass::UniformConstant;  ///< Pointer, ForwardPointer.
  ImageTraits image{};                                         ///< Image.
  Word access = 0;                                             ///< Pipe: the access qualifier.
  std::string name{};                                          ///< Opaque.
  Id identity = 0;  ///< Structure, ForwardPointer, Extension: these differ even if they look alike.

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
  TypeToken insert(Type type);
  const Type& operator[](TypeToken token) const { return types_[word(token)]; }
  const Type& base_of(const Type& type) const { return (*this)[type.base.value()]; }
  std::size_t size() const { return types_.size(); }

  /// As GLSL would write it, where it can: "vec4", "float[3]", "sampler2D".
  std::string describe(TypeToken token) const { return describe((*this)[token], 0); }

 private:
  std::string describe(const Type& type, int depth) const;

  std::vector<Type> types_;
  std::unordered_multimap<std::size_t, TypeToken> by_hash_;
};

}  // namespace halation::spirv
