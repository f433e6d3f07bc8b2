#include "halation/spirv.hpp"

#include <fmt/core.h>

#include "core/names.hpp"

namespace halation::spirv {
namespace {

constexpr Named<Dim> kDims[] = {
    {Dim::Dim1D, "1D"},  {Dim::Dim2D, "2D"},    {Dim::Dim3D, "3D"},
    {Dim::Cube, "Cube"}, {Dim::Rect, "2DRect"}, {Dim::Buffer, "Buffer"},
};

constexpr Named<TypeKind> kPlainKinds[] = {
    {TypeKind::Void, "void"},
    {TypeKind::Bool, "bool"},
    {TypeKind::Sampler, "sampler"},
    {TypeKind::Event, "event"},
    {TypeKind::DeviceEvent, "device event"},
    {TypeKind::ReserveId, "reserve id"},
    {TypeKind::Queue, "queue"},
    {TypeKind::Pipe, "pipe"},
    {TypeKind::ForwardPointer, "forward pointer"},
    {TypeKind::PipeStorage, "pipe storage"},
    {TypeKind::NamedBarrier, "named barrier"},
    {TypeKind::Extension, "extension type"},
};

// Returns the prefix that GLSL gives a scalar type, such as the "i" of ivec4 and isampler2D.
std::string prefix_of(const Type& scalar) {
  if (scalar.is_bool()) return "b";
  const char* letter = scalar.is_float() ? "f" : scalar.is_signed ? "i" : "u";
  if (scalar.width == 32) return scalar.is_float() ? "" : letter;
  return scalar.is_float() && scalar.width == 64 ? "d" : fmt::format("{}{}", letter, scalar.width);
}

std::string describe_image(const Type& scalar, const ImageTraits& image, std::string_view noun) {
  if (image.dim == Dim::SubpassData) return prefix_of(scalar) + "subpassInput";
  return fmt::format("{}{}{}{}{}{}", prefix_of(scalar), noun, name_of(kDims, image.dim),
                     image.multisampled ? "MS" : "", image.arrayed ? "Array" : "",
                     image.depth == 1 ? "Shadow" : "");
}

std::size_t hash_of(const Type& type) {
  std::size_t hash = std::hash<std::string>{}(type.name);
  const auto mix = [&](Word value) { hash = (hash ^ value) * 0x100000001b3; };
  for (const Word value : {word(type.kind), word(type.base.value_or(TypeToken{})), type.width,
                           type.count, type.identity, type.access, type.image.format,
                           type.image.depth, type.image.sampled, word(type.image.dim)}) {
    mix(value);
  }
  for (const TypeToken member : type.members) mix(word(member));
  return hash;
}

}  // namespace

TypeToken TypeTable::insert(Type type) {
  const std::size_t hash = hash_of(type);
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    if ((*this)[entry->second] == type) return entry->second;
  }
  const auto token = static_cast<TypeToken>(types_.size());
  types_.push_back(std::move(type));
  by_hash_.emplace(hash, token);
  return token;
}

std::string TypeTable::describe(TypeToken token) const { return describe((*this)[token], 0); }

std::string TypeTable::describe(const Type& type, int depth) const {
  constexpr int kDeepestShown = 8;  // A damaged module can nest types without end.
  if (depth > kDeepestShown) return "...";
  const auto base = [&] { return describe(base_of(type), depth + 1); };
  switch (type.kind) {
    case TypeKind::Int:
    case TypeKind::Float: {
      const char* name = type.is_float() ? "float" : type.is_signed ? "int" : "uint";
      if (type.is_float() && type.width == 64) return "double";
      return type.width == 32 ? name : fmt::format("{}{}_t", name, type.width);
    }
    case TypeKind::Vector: return fmt::format("{}vec{}", prefix_of(base_of(type)), type.count);
    case TypeKind::Matrix: {
      const Type& column = base_of(type);
      const std::string name = fmt::format("{}mat{}", prefix_of(base_of(column)), type.count);
      return column.count == type.count ? name : fmt::format("{}x{}", name, column.count);
    }
    case TypeKind::Image:
      return describe_image(base_of(type), type.image,
                            type.image.sampled == 2 ? "image" : "texture");
    case TypeKind::SampledImage:
      return describe_image(base_of(base_of(type)), base_of(type).image, "sampler");
    case TypeKind::Array: return fmt::format("{}[{}]", base(), type.count);
    case TypeKind::RuntimeArray: return base() + "[]";
    case TypeKind::Structure: return fmt::format("struct of {}", type.members.size());
    case TypeKind::Opaque: return "opaque " + type.name;
    case TypeKind::Pointer:
      return fmt::format("{} pointer to {}", to_string(type.storage_class), base());
    case TypeKind::Function: return "function returning " + base();
    default: return std::string(name_of(kPlainKinds, type.kind));
  }
}

}  // namespace halation::spirv
