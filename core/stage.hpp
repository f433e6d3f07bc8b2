#pragma once

#include <cstddef>

namespace halation {

enum class Stage { Vertex, Fragment };

inline constexpr Stage kStages[] = {Stage::Vertex, Stage::Fragment};

constexpr std::size_t index_of(Stage stage) { return static_cast<std::size_t>(stage); }
constexpr const char* name_of(Stage stage) {
  return stage == Stage::Vertex ? "vertex" : "fragment";
}

}  // namespace halation
