#include "core/text.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

TEST_CASE("halation.h keeps to its record, and each kind of break is caught", "[abi]") {
  constexpr int kHolds = 0;
  constexpr int kBreaks = 1;
  constexpr int kGrows = 2;
  const std::tuple<const char*, const char*, int> edits[] = {
      {"MIT licence", "MIT licence", kHolds},
      {"halation_job_cancel(", "halation_job_stop(", kBreaks},
      {"float halation_job_progress", "double halation_job_progress", kBreaks},
      {"HALATION_WRAP_REPEAT = 2", "HALATION_WRAP_REPEAT = 4", kBreaks},
      {"typedef uint32_t halation_wrap", "typedef int32_t halation_wrap", kBreaks},
      {"uint32_t jobs;", "uint32_t first; uint32_t jobs;", kBreaks},
      {"} halation_texture;", "bool in_padding; } halation_texture;", kBreaks},
      {"} halation_rect;", "int32_t z; } halation_rect;", kBreaks},
      // This fits into padding on 64 bits, and moves the next field on 32.
      {"bool passthrough;", "bool passthrough; uint32_t reserved;", kBreaks},
      {"} halation_chain_options;", "uint8_t more; } halation_chain_options;", kBreaks},
      {"} halation_chain_options;", "uint64_t more; } halation_chain_options;", kGrows},
      {"} halation_chain_options;", "uint8_t reserved[7]; uint32_t more; } halation_chain_options;",
       kGrows},
      {"HALATION_ERROR = 1", "HALATION_ERROR = 1, HALATION_NOTE = 2", kGrows}};
  const Sandbox box;
  box.run(fmt::format("cp '{}' original.h", source_path("capi/include/halation.h")));
  for (const auto& [from, to, status] : edits) {
    std::string header = box.read("original.h");
    REQUIRE(contains(header, from));
    replace_all(header, from, to);
    box.write("halation.h", header);
    const CommandResult result =
        box.run(fmt::format("'{}' --header halation.h", source_path("scripts/abi.py")));
    INFO(to << "\n" << result.out << result.err);
    CHECK(result.status == status);
    CHECK(result.err.empty());
  }
}

}  // namespace
}  // namespace halation::test
