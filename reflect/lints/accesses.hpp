// Lists the reads and writes of a stage's variables, in the order of a first run through the code.
#pragma once

#include "reflect/lints/lined_stage.hpp"

namespace halation::reflect {

/// The indices that lead from a variable to a part of it. One that is not constant is kAnyIndex.
using Path = std::vector<int>;
inline constexpr int kAnyIndex = -1;

struct Access {
  bool is_write = false;
  std::vector<Path> parts;
  spirv::Index block = 0;
  int line = 0;
  bool is_selected = false;  ///< A `?:` chooses between this read's value and another.

  bool touches(const Path& part) const;
  bool overlaps(const Access& other) const;
};

/// The accesses of each variable. A function's are listed where it is first called.
using Accesses = std::map<spirv::Id, std::vector<Access>>;

Accesses list_accesses(const LinedStage& stage);

}  // namespace halation::reflect
