// Tests, and parts of tests, that cannot run here. Catch2 version 2 would count them as passed.
#pragma once

#include <string>

namespace halation::test {

/// Records that the running test leaves something out. The program lists these when it ends, and
/// CTest then reports the suite as skipped. Call it on the test's own thread.
void note_skip(const std::string& reason);

}  // namespace halation::test

/// Leaves out the rest of a test on some systems.
#define SKIP_IF(condition, reason)         \
  do {                                     \
    if (condition) {                       \
      ::halation::test::note_skip(reason); \
      return;                              \
    }                                      \
  } while (false)
