#include "tests/support/hlsl_round_trip.hpp"

#include <algorithm>
#include <cstring>

#include "spirv/editor.hpp"
#include "tests/support/judges.hpp"

namespace halation::test {
namespace {

using namespace spirv;

// Vulkan lets a separate image and sampler share a combined descriptor, so both go to the
// texture's slot plus one; b0 goes to binding 0, and b1 becomes the push constants.
constexpr Word kFirstTexture = 1;

enum class Register { Buffer, Texture, Sampler };

// Both compilers' output is decorated with, or named after, the registers.
std::optional<std::pair<Register, Word>> register_of(const Editor& editor, const Module& module,
                                                     const Variable& variable) {
  const Type& type = module.types()[variable.type];
  if (variable.storage_class != StorageClass::Uniform &&
      variable.storage_class != StorageClass::UniformConstant)
    return std::nullopt;
  const Register kind = type.is_sampler() ? Register::Sampler
                        : type.is_image() ? Register::Texture
                                          : Register::Buffer;
  const std::string name = editor.name(variable.id);
  if (has_vkd3d()) return {{kind, std::stoul(name.substr(name.find_first_of("0123456789")))}};
  return {{kind, module.decoration(variable.id, Decoration::Binding).value()}};
}

void make_push_constants(Editor& editor, Id block) {
  const auto retype = [&](Instruction& pointer) {
    pointer.type = editor.pointer_type(StorageClass::PushConstant, editor.pointee(pointer.type));
  };
  editor.declaration(block).operands[0] = literal(StorageClass::PushConstant);
  retype(editor.declaration(block));
  for (Instruction& instruction : editor.code) {
    if (instruction.is_access_chain() && instruction[0] == block) retype(instruction);
  }
}

void convert(CompiledAst<AnyTarget>& stage, Stage which) {
  const std::string bytes = must(compile_hlsl(stage.code, which));
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  const Module module = must(Module::read(words));
  Editor editor = must(Editor::parse(words));
  BindingMap& map = stage.bindings;
  for (const Variable& variable : module.variables()) {
    const auto found = register_of(editor, module, variable);
    if (!found) continue;
    const auto [kind, number] = *found;
    editor.remove_decorations(variable.id);
    if (kind == Register::Buffer && map.push_constants && map.push_constants->slot == number) {
      make_push_constants(editor, variable.id);
      continue;
    }
    const auto texture = std::ranges::find(
        map.textures, number,
        kind == Register::Sampler ? &TextureBinding::sampler_slot : &TextureBinding::slot);
    if (kind == Register::Buffer ? !map.uniforms || map.uniforms->slot != number
                                 : texture == map.textures.end()) {
      throw std::runtime_error("the code uses a register that the binding map lacks");
    }
    editor.decorate(variable.id, Decoration::DescriptorSet, 0);
    editor.decorate(variable.id, Decoration::Binding,
                    kind == Register::Buffer ? 0 : kFirstTexture + texture->slot);
  }
  for (TextureBinding& texture : map.textures) texture.slot += kFirstTexture;
  if (map.uniforms) map.uniforms->slot = 0;
  // The compiler drops an input that is not read.
  std::erase_if(map.inputs, [&](const VertexInput& input) {
    return std::ranges::none_of(module.variables(), [&](const Variable& each) {
      return each.storage_class == StorageClass::Input &&
             module.decoration(each.id, Decoration::Location) == input.location;
    });
  });
  words = editor.write();
  stage.code.assign(reinterpret_cast<const char*>(words.data()), words.size() * 4);
}

void convert(CompiledPass<AnyTarget>& pass) {
  CompiledProgram<AnyTarget> program = *pass.program;
  convert(program.vertex, Stage::Vertex);
  convert(program.fragment, Stage::Fragment);
  pass.program = std::make_shared<const CompiledProgram<AnyTarget>>(std::move(program));
}

}  // namespace

Compiled hlsl_to_spirv(Compiled compiled) {
  for (auto& pass : compiled.passes) convert(pass);
  convert(compiled.copy);
  compiled.target = Spirv{};
  return compiled;
}

}  // namespace halation::test
