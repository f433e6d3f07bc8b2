#include "tests/support/every_target.hpp"

#include "runtime/device/headless.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/microsoft_judges.hpp"
#include "tests/support/spirv_tools.hpp"
#include "tests/support/stage.hpp"
#include "tests/support/wgpu_host.hpp"

namespace halation::test {

AnyProgram program_of(const Shader& shader, AnyTarget target) {
  return *must(Sandbox().load({shader}, "", target)).passes[0].program;
}

std::vector<std::string> verdicts(const AnyProgram& program, AnyTarget target) {
  constexpr int kSeconds = 60;
  if (target.language == Language::Spirv)
    return {validation_errors(program.vertex.code) + validation_errors(program.fragment.code)};
  if (target.language == Language::Msl) return {clang_verdict(program)};
  std::vector<std::string> found{glslang_verdict(program, target.language)};
  if (target.language != Language::Hlsl) {
    const auto gpu = must(headless::Gpu::open(
        target.language == Language::Glsl ? headless::Api::Gl : headless::Api::Gles));
    found.push_back(mesa_verdict(gpu->handles().gl, program));
    return found;
  }
  if (has_vkd3d()) found.push_back(vkd3d_verdict(program, kSeconds));
  for (const MicrosoftCompiler& compiler : microsoft_compilers())
    found.push_back(microsoft_verdicts(compiler, {&program, 1}, kSeconds).front());
  return found;
}

void check_everywhere(const Shader& shader) {
  if (chosen_or({}) == std::vector{Host::Wgpu}) {
    const AnyProgram program = program_of(shader, Wgsl{});
    for (const auto& stage : {program.vertex, program.fragment}) CHECK(WgpuHost::takes(stage.code));
    return;
  }
  for (const AnyTarget target :
       std::vector<AnyTarget>{Spirv{}, Glsl{150}, Glsl{330}, Glsl{450}, Glsl{300, true},
                              Glsl{320, true}, Hlsl{}, Msl{}}) {
    const AnyProgram program = program_of(shader, target);
    INFO(to_string(target) << "\n" << (target == Spirv{} ? "" : program.fragment.code));
    CHECK_FALSE(contains(program.fragment.code, "#extension"));
    for (const std::string& verdict : verdicts(program, target)) CHECK(verdict == "");
  }
}

}  // namespace halation::test
