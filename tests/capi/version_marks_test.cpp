#include "core/os/os.hpp"
#include "core/text.hpp"
#include "halation.h"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

TEST_CASE("Each function in halation.h says which version it came with", "[capi]") {
  const std::string header = must(os::native_files()->read(source_path("capi/include/halation.h")));
  // Released versions gain no functions. These counts are those of their own headers.
  constexpr int kReleased[] = {71, 54};
  std::array<int, HALATION_VERSION_MINOR + 1> counts{};
  std::optional<std::size_t> minor;
  for (Lines lines(header); lines.next();) {
    const std::string_view line = lines.text();
    if (line.empty()) minor.reset();
    for (std::size_t each = 0; each < counts.size(); ++each) {
      if (line.ends_with(fmt::format(" Since 1.{}. */", each))) minor = each;
    }
    if (!line.starts_with("HALATION_API ")) continue;
    INFO(line);
    CHECK(minor);
    if (minor) ++counts.at(*minor);
  }
  for (std::size_t each = 0; each < std::size(kReleased); ++each)
    CHECK(counts.at(each) == kReleased[each]);
}

}  // namespace
}  // namespace halation::test
