// compile PRESET: compiles a preset for Direct3D, and lists each pass's registers.
#include <halation/context.hpp>
#include <iostream>

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "usage: compile PRESET\n";
    return 2;
  }
  const halation::Context context;
  const auto compiled = context.load(words[1], halation::Hlsl{.shader_model = 50});
  if (!compiled) {
    std::cerr << to_string(compiled.error());
    return 1;
  }
  std::cout << compiled->passes.size() << " passes\n";
  for (const auto& pass : compiled->passes) {
    const halation::CompiledAst<halation::Hlsl>& fragment = pass.program->fragment;
    for (const auto& texture : fragment.bindings.textures)
      std::cout << texture.name << " in t" << texture.slot << "; ";
    std::cout << fragment.code.size() << " bytes of HLSL\n";
  }
}
