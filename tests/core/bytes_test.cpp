#include "core/bytes.hpp"

#include "tests/support/catch.hpp"

namespace halation::test {
namespace {

using namespace std::string_literals;

TEST_CASE("Values are stored little-endian, at widths that no machine changes", "[core]") {
  CHECK(to_bytes(std::uint32_t{0x01020304}, true, 1.0F) == "\4\3\2\1\1\0\0\x80\x3f"s);
  CHECK(to_bytes(std::vector{"ab"s}, std::optional<std::int32_t>(-2)) ==
        "\1\0\0\0\2\0\0\0ab\1\xfe\xff\xff\xff"s);
}

TEST_CASE("Bytes that are cut short, left over or out of range give no value", "[core]") {
  const std::vector<std::string> names{"one", "", "three"};
  const std::string bytes = to_bytes(names);
  CHECK(from_bytes<std::vector<std::string>>(bytes) == names);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_FALSE(from_bytes<std::vector<std::string>>(bytes.substr(0, size)));
  CHECK_FALSE(from_bytes<std::vector<std::string>>(bytes + '\0'));
  CHECK_FALSE(from_bytes<std::vector<std::uint32_t>>("\xff\xff\xff\xff"));
  CHECK_FALSE(from_bytes<bool>("\2").has_value());
}

}  // namespace
}  // namespace halation::test
