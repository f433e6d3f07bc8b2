// Runs the tests, and reports those that were skipped.
#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#endif

#include <cstdio>
#include <cstdlib>
#include <set>

#include "tests/support/skips.hpp"

namespace {

std::set<std::string> skipped;

}  // namespace

void halation::test::note_skip(const std::string& reason) {
  skipped.insert('"' + Catch::getResultCapture().getCurrentTestName() + "\": " + reason);
}

// Catch2's own status is the count of failures, which could equal the status for a skip.
int main(int count, char** words) {
  const bool has_failed = Catch::Session().run(count, words) != 0;
  for (const std::string& each : skipped) std::printf("Skipped %s\n", each.c_str());
  if (has_failed) return EXIT_FAILURE;
  const char* skip_status = std::getenv("HALATION_SKIP_STATUS");
  return skip_status != nullptr && !skipped.empty() ? std::atoi(skip_status) : EXIT_SUCCESS;
}
