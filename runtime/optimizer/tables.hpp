// Moves work out of a draw into tables, for as long as the cost model sees a gain.
#pragma once

#include "runtime/optimizer/costs.hpp"
#include "runtime/optimizer/profiles.hpp"

namespace halation::runtime::optimizer {

/// One binding is the uniform block's.
inline constexpr std::size_t kMostTextures = 15;

/// What the tables of all passes share.
struct TableRoom {
  double bytes = 0;
  std::uint32_t longest_side = 0;
  std::uint32_t next_number = 0;
};

/// Returns the draws that replace `shading`, in the order of drawing. The last has its output.
std::vector<Shading> with_tables(Formula& formula, Profiles& profiles, const Shading& shading,
                                 const Prices& prices, TableRoom& room, Budget& budget);

}  // namespace halation::runtime::optimizer
