#include "reflect/validation.hpp"
#include "tests/support/rewriting.hpp"

namespace halation::test {
namespace {

constexpr const char* kConstants = R"(
    layout(constant_id = 0) const int kSeven = 7;
    layout(constant_id = 1) const uint kTwo = 2u;
    layout(constant_id = 2) const bool kIsOn = true;
    layout(constant_id = 3) const float kGain = 5.0;
    const ivec2 kPair = ivec2(kSeven, 3);
    const ivec2 kSwapped = (kPair + ivec2(1)).yx;
)";

TEST_CASE("An expression of specialisation constants is folded", "[spirv]") {
  const auto [expression, expected] = GENERATE(table<const char*, int>({
      {"kSeven * 2 - 3", 11},
      {"kSeven / 2 + kSeven % 4", 6},
      {"int(kTwo << 3) | 1", 17},
      {"-(~kSeven)", 8},
      {"kIsOn && kSeven > 6 ? 4 : 9", 4},
      {"int(!kIsOn) + int(kTwo == 2u)", 1},
      {"kSwapped.x * 10 + kSwapped.y", 48},
  }));
  INFO(expression);
  const Rewritten result = draw_rewritten(
      {seeing(fmt::format(
                  "float list[{0}]; list[0] = kGain; seen.xyz = vec3(list.length(), list[one - 1], "
                  "kSwapped[one]);",
                  expression),
              kConstants)},
      [](spirv::Editor& /*module*/) {});
  CHECK_FALSE(contains(disassemble(bytes_of(result.after)), "Spec"));
  CHECK(result.color == Color{expected, 5, 8, 0});
}

TEST_CASE("An undefined expression of specialisation constants is left to the driver", "[spirv]") {
  const std::string constants = std::string(kConstants) + "const int kNone = 1 / (kSeven - 7);";
  const std::string code = bytes_of(
      fragment_of({seeing("const ivec2 both = ivec2(kNone, kSeven); seen.xy = vec2(both[one]);",
                          constants)})
          .module);
  CHECK(validation_errors(code) == "");
  CHECK(contains(disassemble(code), "OpSpecConstantOp"));
  CHECK_FALSE(contains(disassemble(code), "SpecId"));
}

TEST_CASE("A shader with specialisation constants keeps its unused samplers", "[spirv]") {
  const Shader shader =
      seeing("seen.x = kGain;",
             std::string(kConstants) + "layout(binding = 2) uniform sampler2D Nowhere;");
  CHECK(refusal(Sandbox().load({shader})).code == "unknown-sampler");
}

TEST_CASE("The validator blames Halation only for a module that was valid before", "[spirv]") {
  const reflect::VariantStage valid = fragment_of({Shader{}});
  reflect::VariantStage broken = valid;
  std::erase_if(broken.module.code,
                [](const spirv::Instruction& each) { return each.op == spirv::Op::OpReturn; });
  const spirv::Words words = valid.module.write();
  CHECK(reflect::validate({valid, valid, {}}, {words, words}));
  const Diagnostic failure = refusal(reflect::validate({valid, broken, {}}, {words, words}));
  CHECK(failure.code == "internal-error");
  CHECK(contains(failure.message, "fragment stage"));
  CHECK(reflect::validate({valid, broken, {}}, {words, broken.module.write()}));
}

}  // namespace
}  // namespace halation::test
