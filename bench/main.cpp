#include "bench/main.hpp"

#include <cstdio>

int main(int count, char** words) {
  const auto outcome =
      halation::catching([&] { return halation::bench::run({words, words + count}); });
  if (!outcome) std::fputs(to_string(outcome.error()).c_str(), stderr);
  return outcome ? 0 : 1;
}
