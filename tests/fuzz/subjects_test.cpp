#include "tests/fuzz/subjects.hpp"

#include <random>

#include "tests/support/catch.hpp"

namespace halation::test {
namespace {

TEST_CASE("Each subject of the fuzzer accepts its seeds, and survives their damage", "[fuzz]") {
  std::mt19937 random(11);
  for (const Subject& subject : subjects()) {
    INFO(subject.name);
    int refused = 0;
    for (const std::string& seed : subject.seeds()) {
      CHECK(subject.feed(seed));
      for (int round = 0; round < 60; ++round) {
        std::string input = seed;
        const std::size_t at = random() % input.size();
        input.replace(at, random() % 8, seed.substr(random() % seed.size(), random() % 8));
        refused += subject.feed(input) ? 0 : 1;
      }
    }
    CHECK(refused > 0);
  }
}

}  // namespace
}  // namespace halation::test
