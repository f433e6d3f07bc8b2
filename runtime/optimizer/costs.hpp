// Estimates what a GPU pays for a draw. The unit is one multiply-add for one pixel, and the prices
// are those of the Steam Deck, which does 16 of them for each sample and 9 for each byte.
#pragma once

#include <unordered_map>

#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

inline constexpr double kSamplePrice = 16;

struct Prices {
  double byte = 9;
  double draw = 8e6;
  /// A rewritten draw must cost less than this share of the cost that it had.
  double worthwhile_share = 0.95;
};

/// The terms that one draw computes, and where it writes them.
struct Shading {
  Color color{};
  PlannedImage output{};
  /// If the draw fills a table, this is the table's number.
  std::optional<std::uint32_t> table{};
  std::string_view name{};  ///< For a table, it says what each of the entries stands for.
  bool masks_alpha = false;
};

/// Returns the cost of computing one term for one pixel, without its operands.
double cost_of(const Formula& formula, const Term& term);

/// Returns the share of pixels that compute each term of `color`, or a guess within a branch.
std::unordered_map<TermId, double> shares_of(const Formula& formula, const Color& color);

/// Returns the distinct textures that `color` samples.
std::vector<Texture> textures_of(const Formula& formula, const Color& color);

/// Returns whether a steady frame draws it. A table that does not change is drawn once.
bool is_redrawn(const Formula& formula, const Shading& shading);

/// Returns the cost in a steady frame.
double cost_of(const Formula& formula, const Shading& shading, const Prices& prices);

}  // namespace halation::runtime::optimizer
