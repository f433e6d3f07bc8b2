#include <nlohmann/json.hpp>

#include "halation.h"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

int column_of_error(const std::string& declarations) {
  return refusal(Sandbox().load({{.declarations = "\n" + declarations}})).column;
}

TEST_CASE("A diagnostic about a token has the token's column", "[glsl]") {
  CHECK(column_of_error("layout(binding = 2) uniform sampler2D Nowhere;") == 39);
  CHECK(column_of_error("/* \xc3\xa9 */\tlayout(binding = 2) uniform sampler2D Nowhere;") == 47);
  CHECK(column_of_error("layout(binding = 2) uniform \\\r\n  sampler2D Nowhere;") == 13);
}

TEST_CASE("An error from glslang has no column", "[glsl]") {
  CHECK(refusal(Sandbox().load({{.main = "FragColor = nothing;"}})).column == 0);
}

TEST_CASE("The C ABI gives a diagnostic's column", "[capi]") {
  const Sandbox box;
  const std::string path =
      box.write_preset({{.declarations = "\nlayout(binding = 2) uniform sampler2D Nowhere;"}});
  const halation_context_options options{.size = sizeof options, .no_cache = true};
  halation_context* context = nullptr;
  REQUIRE(halation_context_create(&options, &context) == nullptr);
  halation_compiled* compiled = nullptr;
  halation_error* error =
      halation_load(context, path.c_str(), "spirv", nullptr, nullptr, &compiled);
  REQUIRE(error != nullptr);
  CHECK(halation_error_diagnostic(error)->column == 39);
  halation_error_free(error);
  halation_context_free(context);
}

TEST_CASE("The reports of check give a diagnostic's column", "[cli]") {
  const Sandbox box;
  box.write_preset({{.declarations = "\nlayout(binding = 2) uniform sampler2D Nowhere;"}});
  const auto report = [&](const std::string& format) {
    return box.run("halation check p.slangp --target spirv --format " + format).out;
  };
  CHECK(nlohmann::json::parse(report("json"))["diagnostics"][0]["column"] == 39);
  CHECK(contains(report("github"), ",col=39,"));
  const auto result = nlohmann::json::parse(report("sarif"))["runs"][0]["results"][0];
  CHECK(result["locations"][0]["physicalLocation"]["region"]["startColumn"] == 39);
}

}  // namespace
}  // namespace halation::test
