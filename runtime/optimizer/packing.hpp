// Gives loaded terms their places in tables, and rewrites the draw to read them there.
#pragma once

#include "runtime/optimizer/cut.hpp"

namespace halation::runtime::optimizer {

struct Split {
  std::vector<Shading> tables;
  Shading reader;
};

/// The tables hold 32-bit floats, so that they change no value. Bools share a float, a bit each.
/// The tables get numbers from `first_table` on.
Split split_off(Formula& formula, const Shading& shading, const Domain& domain,
                std::span<const Loaded> loaded, std::uint32_t first_table);

}  // namespace halation::runtime::optimizer
