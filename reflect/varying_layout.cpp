#include "reflect/varying_layout.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "reflect/reflection.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;

constexpr std::size_t kMostParts = 256;
// OpenGL 3.2 and ES 3.0 guarantee this many. Vulkan has 16, of which the position may take one.
constexpr Word kGuaranteedLocations = 15;

constexpr Decoration kQualifiers[] = {Decoration::Flat, Decoration::NoPerspective,
                                      Decoration::Centroid, Decoration::Sample};

// A 64-bit scalar takes two components.
Word components_per_scalar(const VaryingPart& part) { return part.scalar.width > 32 ? 2 : 1; }

Word locations_of(const VaryingPart& part, std::size_t count) {
  return count * components_per_scalar(part) > 4 ? 2 : 1;
}

class PartLister {
 public:
  explicit PartLister(const Module& module) : module_(module) {}

  void add(const Variable& variable) {
    location_ = 0;
    VaryingPart whole{variable.id};
    read_decorations(variable.id, Module::kWhole, whole);
    add_parts(module_.types()[variable.type], whole);
  }

  std::vector<VaryingPart> parts;

 private:
  void read_decorations(Id target, Word member, VaryingPart& part) {
    if (const auto location = module_.decoration(target, Decoration::Location, member))
      location_ = *location;
    component_ = module_.decoration(target, Decoration::Component, member).value_or(0);
    for (const Decoration qualifier : kQualifiers) {
      if (module_.decoration(target, qualifier, member)) part.qualifiers.insert(qualifier);
    }
  }

  void add_parts(const Type& type, VaryingPart part) {
    const TypeTable& types = module_.types();
    if (type.is_scalar() || type.is_vector()) {
      part.scalar = type.is_vector() ? types.base_of(type) : type;
      part.count = type.is_vector() ? type.count : 1;
      part.first_component = location_ * 4 + component_;
      location_ += locations_of(part, part.count);
      return parts.push_back(std::move(part));
    }
    const std::size_t count = type.is_structure() ? type.members.size() : type.count;
    for (Word i = 0; i < count && parts.size() <= kMostParts; ++i) {
      VaryingPart inner = part;
      inner.path.push_back(static_cast<int>(i));
      if (type.is_structure()) read_decorations(type.identity, i, inner);
      add_parts(type.is_structure() ? types[type.members[i]] : types.base_of(type), inner);
    }
  }

  const Module& module_;
  std::uint64_t location_ = 0;
  Word component_ = 0;
};

LinkedVarying match(const VaryingPart& input, std::span<const VaryingPart> outputs) {
  LinkedVarying varying;
  for (Word i = 0; i < input.count; ++i) {
    const std::uint64_t wanted = input.first_component + i * components_per_scalar(input);
    varying.inputs.push_back({&input, i});
    VaryingComponent& found = varying.outputs.emplace_back();
    for (const VaryingPart& output : outputs) {
      const std::uint64_t index = (wanted - output.first_component) / components_per_scalar(output);
      if (wanted >= output.first_component && index < output.count)
        found = {&output, static_cast<Word>(index)};
    }
  }
  return varying;
}

bool has_output(const LinkedVarying& varying) {
  return std::ranges::any_of(varying.outputs, &VaryingComponent::part);
}

// Packs short varyings of the same scalar type and interpolation into vectors of up to four.
std::vector<LinkedVarying> share_locations(const std::vector<LinkedVarying>& varyings,
                                           const std::set<Id>& kept_apart) {
  std::vector<LinkedVarying> packed;
  std::vector<LinkedVarying> shared;
  for (const LinkedVarying& varying : varyings) {
    const VaryingPart& part = varying.first_input();
    if (part.count == 4 || part.scalar.width != 32 || kept_apart.contains(part.variable)) {
      packed.push_back(varying);
      continue;
    }
    for (std::size_t i = 0; i < part.count; ++i) {
      const auto room = std::ranges::find_if(shared, [&](const LinkedVarying& each) {
        return each.inputs.size() < 4 && each.first_input().scalar == part.scalar &&
               each.first_input().qualifiers == part.qualifiers;
      });
      LinkedVarying& host = room != shared.end() ? *room : shared.emplace_back();
      host.inputs.push_back(varying.inputs[i]);
      host.outputs.push_back(varying.outputs[i]);
    }
  }
  packed.insert(packed.end(), shared.begin(), shared.end());
  return packed;
}

// Assigns consecutive locations, and returns how many were used.
Word number_locations(std::vector<LinkedVarying>& varyings) {
  Word next = 0;
  for (LinkedVarying& varying : varyings) {
    varying.location = next;
    next += locations_of(varying.first_input(), varying.inputs.size());
  }
  return next;
}

}  // namespace

Result<std::vector<VaryingPart>> list_varyings(const Module& module, StorageClass storage_class) {
  PartLister lister(module);
  for (const Variable& variable : module.variables()) {
    if (variable.storage_class == storage_class && !is_built_in(module, variable))
      lister.add(variable);
  }
  if (lister.parts.size() > kMostParts)
    return error(Code::Limit, "the varyings take more than the limit of {} locations", kMostParts);
  std::ranges::stable_sort(lister.parts, {}, &VaryingPart::first_component);
  return std::move(lister.parts);
}

bool is_written(const VaryingPart& input, std::span<const VaryingPart> outputs) {
  return has_output(match(input, outputs));
}

std::vector<LinkedVarying> lay_out_varyings(std::span<const VaryingPart> outputs,
                                            std::span<const VaryingPart> inputs,
                                            const std::set<Id>& kept_apart) {
  std::vector<LinkedVarying> varyings;
  for (const VaryingPart& input : inputs) {
    if (LinkedVarying varying = match(input, outputs); has_output(varying))
      varyings.push_back(std::move(varying));
  }
  if (number_locations(varyings) > kGuaranteedLocations) {
    varyings = share_locations(varyings, kept_apart);
    number_locations(varyings);
  }
  return varyings;
}

}  // namespace halation::reflect
