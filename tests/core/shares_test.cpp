// These paths are only compared as text.
#include "core/files/shares.hpp"

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

TEST_CASE("A path on a network share needs a trusted path on that very share", "[core]") {
  const std::vector<std::string> trusted{"C:/shaders/p.slangp", "//nas/games/p.slangp"};
  for (const char* path : {"D:/a.slang", "/a/b.slang", "//nas/games/x/a.slang", "//NAS/Games/"})
    CHECK(check_share(path, trusted));
  for (const char* path : {"//other/games/a", "//nas/games2/a", "//nas/a.slang", "//nas/",
                           "//nas@80/games/a", "//?/UNC/other/games/a", "//./UNC/other/games/a"})
    CHECK(refusal(check_share(path, trusted)).code == "forbidden-path");
}

}  // namespace
}  // namespace halation::test
