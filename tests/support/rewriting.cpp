#include "tests/support/rewriting.hpp"

#include <cstring>

namespace halation::test {
namespace {

spirv::Editor editor_of(std::string_view bytes) {
  spirv::Words words(bytes.size() / sizeof(spirv::Word));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(spirv::Word));
  return must(spirv::Editor::parse(words));
}

}  // namespace

Shader seeing(std::string_view lines, const std::string& declarations) {
  return {
      .main = fmt::format(
          "int one = int(uv.x) + 1; vec4 seen = vec4(0);\n{}\nFragColor = seen / 255.0;", lines),
      .declarations = declarations,
      .header = "#extension GL_EXT_control_flow_attributes : require"};
}

std::string bytes_of(const spirv::Editor& module) {
  const spirv::Words words = module.write();
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(spirv::Word)};
}

reflect::VariantStage fragment_of(const std::vector<Shader>& passes) {
  const CompiledAst<AnyTarget> stage = must(Sandbox().load(passes)).passes.back().program->fragment;
  return {editor_of(stage.code), stage.bindings};
}

Rewritten draw_rewritten(const std::vector<Shader>& passes, const Rewrite& rewrite,
                         std::string_view keys) {
  TestStage stage(Host::Vulkan);
  Compiled compiled = must(stage.load(passes, keys));
  AnyProgram program = *compiled.passes.back().program;
  spirv::Editor before = editor_of(program.fragment.code);
  for (std::string* code : {&program.vertex.code, &program.fragment.code}) {
    spirv::Editor module = editor_of(*code);
    rewrite(module);
    *code = bytes_of(module);
    REQUIRE(validation_errors(*code) == "");
  }
  compiled.passes.back().program = std::make_shared<const AnyProgram>(program);
  stage.chain =
      must(stage.gpu->create_chain(uncached_context(), std::move(compiled), stage.chain_options));
  stage.draw(gradient({4, 4}));
  return {std::move(before), editor_of(program.fragment.code), pixel(stage.picture(), 0, 0)};
}

}  // namespace halation::test
