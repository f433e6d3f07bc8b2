#include "reflect/reflection.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/builtins.hpp"

namespace halation::reflect {
namespace {

using spirv::Decoration;
using spirv::StorageClass;
using spirv::Type;
using spirv::Variable;
using spirv::Word;

class StageReflector {
 public:
  StageReflector(const spirv::Module& module, Stage stage, const Locator& locator)
      : module_(module), types_(module.types()), stage_(stage), locator_(locator) {}

  Result<StageReflection> reflect() {
    if (module_.memory_model() != spirv::MemoryModel::GLSL450) {
      return error(Code::Unsupported, "the {} memory model cannot be used in a preset",
                   to_string(module_.memory_model()));
    }
    for (const Variable& variable : module_.variables()) {
      const auto added = add(variable);
      if (!added) return locator_.at_name(name_of(variable), added.error());
      for (auto* block : {&reflection_.uniforms, &reflection_.push_constants}) {
        if (*block && (*block)->variable == variable.id)
          RETURN_IF_FAILED(add_members(variable, **block));
      }
    }
    if (stage_ == Stage::Fragment && outputs_ == 0) {
      return error(Code::BadInterface,
                   "the fragment stage needs an output: layout(location = 0) out vec4 FragColor;");
    }
    std::ranges::sort(reflection_.inputs, {}, &VertexInput::location);
    std::ranges::sort(reflection_.samplers, {},
                      [](const ReflectedSampler& s) { return s.binding.slot; });
    return std::move(reflection_);
  }

 private:
  // A block goes by its type's name, since its instance may have none.
  std::string name_of(const Variable& variable) const {
    const Type& type = types_[variable.type];
    return std::string(module_.name(type.is_structure() ? type.identity : variable.id));
  }

  Result<> add(const Variable& variable) {
    switch (variable.storage_class) {
      case StorageClass::Private:
      case StorageClass::Function: return {};
      case StorageClass::Input:
        return stage_ == Stage::Vertex && !is_built_in(module_, variable)
                   ? add_vertex_input(variable)
                   : Result<>();
      case StorageClass::Output:
        return stage_ == Stage::Fragment && !is_built_in(module_, variable)
                   ? add_fragment_output(variable)
                   : Result<>();
      case StorageClass::Uniform: return add_block(variable, reflection_.uniforms, "uniform");
      case StorageClass::PushConstant:
        return add_block(variable, reflection_.push_constants, "push constant");
      case StorageClass::UniformConstant: return add_sampler(variable);
      default:
        return error(Code::Unsupported,
                     "'{}' has the storage class {}, which a preset cannot supply",
                     name_of(variable), to_string(variable.storage_class));
    }
  }

  Result<> add_vertex_input(const Variable& variable) {
    const Word location = module_.decoration(variable.id, Decoration::Location).value_or(0);
    const Type& type = types_[variable.type];
    if (location > 1 || !(type.is_vector() ? types_.base_of(type) : type).is_float()) {
      return error(Code::BadInterface,
                   "the vertex input '{}' cannot be supplied: there is only a vec4 position at "
                   "location 0 and a vec2 texture coordinate at location 1",
                   name_of(variable));
    }
    reflection_.inputs.push_back({name_of(variable), location});
    return {};
  }

  Result<> add_fragment_output(const Variable& variable) {
    if (++outputs_ == 1 && module_.decoration(variable.id, Decoration::Location) == 0U &&
        !types_[variable.type].is_aggregate()) {
      return {};
    }
    return error(Code::BadInterface,
                 "the output '{}' has no render target: a pass has one output, at location 0",
                 name_of(variable));
  }

  Result<Word> binding_of(const Variable& variable) const {
    const Word set = module_.decoration(variable.id, Decoration::DescriptorSet).value_or(0);
    const Word binding = module_.decoration(variable.id, Decoration::Binding).value_or(0);
    if (set != 0)
      return error(Code::BadBinding, "'{}' is in set {}; only set 0 exists", name_of(variable),
                   set);
    if (binding >= limits::kBindings) {
      return error(Code::BadBinding, "'{}' has binding {}; the highest is {}", name_of(variable),
                   binding, limits::kBindings - 1);
    }
    return binding;
  }

  Result<> add_sampler(const Variable& variable) {
    const Type& type = types_[variable.type];
    const spirv::ImageTraits plain{.sampled = 1};
    if (!type.is_sampled_image() || types_.base_of(type).image != plain) {
      return error(
          Code::Unsupported,
          "'{}' is of type {}; a preset can supply only a sampler2D, isampler2D or usampler2D",
          name_of(variable), types_.describe(variable.type));
    }
    if (stage_ == Stage::Vertex) {
      return error(
          Code::BadInterface,
          "the vertex stage cannot have a sampler; declare '{}' after '#pragma stage fragment'",
          name_of(variable));
    }
    ASSIGN_OR_RETURN(const Word binding, binding_of(variable));
    const Type& texel = types_.base_of(types_.base_of(type));
    const SampleType sample_type = texel.is_float()  ? SampleType::Float
                                   : texel.is_signed ? SampleType::Int
                                                     : SampleType::Uint;
    reflection_.samplers.push_back(
        {variable.id, {name_of(variable), name_of(variable), binding, binding, sample_type}});
    return {};
  }

  Result<> add_block(const Variable& variable, std::optional<ReflectedBlock>& block,
                     const char* kind) {
    const Type& type = types_[variable.type];
    if (!type.is_structure())
      return error(Code::Unsupported, "'{}' is an array of blocks, which a preset cannot supply",
                   name_of(variable));
    if (module_.decoration(type.identity, Decoration::BufferBlock)) {
      return error(Code::Unsupported, "'{}' is a storage buffer, which a preset cannot supply",
                   name_of(variable));
    }
    if (block)
      return error(Code::BadInterface, "'{}' is a second {} block; move its members into '{}'",
                   name_of(variable), kind, block->name);
    if (variable.storage_class == StorageClass::PushConstant &&
        size_of(type) > limits::kPushConstantBytes) {
      return error(Code::BadInterface,
                   "the push constant block '{}' takes {} bytes, but the limit is {}; move members "
                   "to the uniform block",
                   name_of(variable), size_of(type), limits::kPushConstantBytes);
    }
    ASSIGN_OR_RETURN(const Word binding, binding_of(variable));
    block = {variable.id, name_of(variable), binding, {}};
    return {};
  }

  Result<> add_members(const Variable& variable, ReflectedBlock& block) const {
    const Type& type = types_[variable.type];
    // glslang emits only the functions that main reaches, so any access counts.
    std::set<Word> used;
    for (const spirv::AccessChain& chain : module_.access_chains()) {
      if (chain.base == variable.id && chain.first_index) used.insert(*chain.first_index);
    }
    for (const Word index : used) {
      const std::string name(module_.name(type.identity, index));
      const std::string type_name = types_.describe(type.members.at(index));
      const auto known = value_of(kUniformTypes, type_name);
      if (!known) {
        return locator_.at_name(
            name,
            error(Code::WrongType,
                  "'{}' is of type {}, which no built-in has; parameters are float and sizes vec4",
                  name, type_name));
      }
      const Word offset = module_.decoration(type.identity, Decoration::Offset, index).value_or(0);
      block.members.push_back(
          {{name, *known, offset},
           index,
           module_.decoration(type.identity, Decoration::RowMajor, index).has_value()});
    }
    return {};
  }

  // Returns a type's size by std430's rules. A vec3 is padded only inside an array or a matrix.
  std::uint64_t size_of(const Type& type) const {
    if (type.is_structure()) {
      if (type.members.empty()) return 0;
      const auto last = static_cast<Word>(type.members.size() - 1);
      return module_.decoration(type.identity, Decoration::Offset, last).value_or(0) +
             size_of(types_[type.members.back()]);
    }
    if (!type.is_composite()) return type.is_numerical() ? type.width / 8 : 4;
    const Type& element = types_.base_of(type);
    const std::uint64_t size = size_of(element);
    return type.count * (element.is_vector() && element.count == 3 ? size / 3 * 4 : size);
  }

  const spirv::Module& module_;
  const spirv::TypeTable& types_;
  Stage stage_;
  const Locator& locator_;
  StageReflection reflection_;
  int outputs_ = 0;
};

Result<> check_same_offsets(const std::optional<ReflectedBlock>& vertex,
                            const std::optional<ReflectedBlock>& fragment, const Locator& locator) {
  if (!vertex || !fragment) return {};
  if (vertex->binding != fragment->binding) {
    return locator.at_name(
        fragment->name,
        error(Code::BadBinding,
              "the uniform block has binding {} in the vertex stage but {} in the fragment stage",
              vertex->binding, fragment->binding));
  }
  std::map<std::string_view, std::uint32_t> offsets;
  for (const ReflectedMember& each : vertex->members)
    offsets[each.member.name] = each.member.offset;
  for (const ReflectedMember& each : fragment->members) {
    const auto other = offsets.find(each.member.name);
    if (other == offsets.end() || other->second == each.member.offset) continue;
    return locator.at_name(each.member.name,
                           error(Code::BadInterface,
                                 "'{}' is at offset {} in the vertex stage but {} in the fragment "
                                 "stage; declare the block once, before both stages",
                                 each.member.name, other->second, each.member.offset));
  }
  return {};
}

}  // namespace

bool is_built_in(const spirv::Module& module, const Variable& variable) {
  const Type& type = module.types()[variable.type];
  return module.decoration(variable.id, Decoration::BuiltIn) ||
         (type.is_structure() && module.decoration(type.identity, Decoration::BuiltIn, 0));
}

Result<StageReflection> reflect_stage(const spirv::Module& module, Stage stage,
                                      const Locator& locator) {
  return StageReflector(module, stage, locator).reflect();
}

Result<ShaderInterface> reflect_interface(const StageReflection& vertex,
                                          const StageReflection& fragment, const Locator& locator) {
  RETURN_IF_FAILED(check_same_offsets(vertex.uniforms, fragment.uniforms, locator));
  RETURN_IF_FAILED(check_same_offsets(vertex.push_constants, fragment.push_constants, locator));

  ShaderInterface shader_interface;
  shader_interface.has_both_vertex_inputs = vertex.inputs.size() == 2;
  std::array<std::string_view, limits::kBindings> owners{};
  if (const auto& block = vertex.uniforms ? vertex.uniforms : fragment.uniforms)
    owners.at(block->binding) = block->name;
  for (const ReflectedSampler& sampler : fragment.samplers) {
    const TextureBinding& binding = sampler.binding;
    if (const auto owner = std::exchange(owners.at(binding.slot), binding.name); !owner.empty()) {
      return locator.at_name(binding.name,
                             error(Code::BadBinding, "'{}' and '{}' both have binding {}", owner,
                                   binding.name, binding.slot));
    }
    shader_interface.samplers.push_back(binding.name);
  }

  std::map<std::string, UniformType> types;
  for (const auto* block :
       {&vertex.uniforms, &vertex.push_constants, &fragment.uniforms, &fragment.push_constants}) {
    if (!*block) continue;
    for (const ReflectedMember& each : (*block)->members) {
      const UniformType earlier =
          types.try_emplace(each.member.name, each.member.type).first->second;
      if (earlier == each.member.type) continue;
      return locator.at_name(
          each.member.name,
          error(Code::WrongType, "'{}' is declared both as {} and as {}", each.member.name,
                name_of(kUniformTypes, earlier), name_of(kUniformTypes, each.member.type)));
    }
  }
  for (const auto& [name, type] : types) shader_interface.members.push_back({name, type});
  return shader_interface;
}

}  // namespace halation::reflect
