// Seeded choices for the tests that make their own inputs.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <random>
#include <vector>

namespace halation::test {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  /// Returns a number from 0 to `count` - 1.
  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[static_cast<std::size_t>(below(choices.size()))];
  }

 private:
  std::mt19937 engine_;
};

/// Returns `usual` seeds from 0 up, unless HALATION_FIRST_SEED or HALATION_SEED_COUNT says
/// otherwise.
inline std::vector<std::uint32_t> seeds(std::uint32_t usual) {
  const auto variable = [](const char* name, std::uint32_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? static_cast<std::uint32_t>(std::strtoul(text, nullptr, 10))
                           : otherwise;
  };
  std::vector<std::uint32_t> list(variable("HALATION_SEED_COUNT", usual));
  std::uint32_t next = variable("HALATION_FIRST_SEED", 0);
  for (std::uint32_t& seed : list) seed = next++;
  return list;
}

}  // namespace halation::test
