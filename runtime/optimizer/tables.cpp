#include "runtime/optimizer/tables.hpp"

#include <algorithm>

#include "runtime/graph/formats.hpp"
#include "runtime/optimizer/packing.hpp"

namespace halation::runtime::optimizer {
namespace {

constexpr std::size_t kMostSplits = 6;
constexpr int kDeepestTable = 2;
constexpr std::uint64_t kStepsATerm = 300;

double bytes_in(const std::vector<Shading>& tables) {
  double bytes = 0;
  for (const Shading& table : tables) bytes += static_cast<double>(bytes_of(table.output));
  return bytes;
}

class Search {
 public:
  Search(Formula& formula, Profiles& profiles, const Prices& prices, TableRoom& room, Budget& budget)
      : formula_(formula), rates_(formula, profiles), prices_(prices), room_(room), budget_(budget) {}

  // A table may in turn have tables, as a row's taps may read linearised texels.
  void add(Shading shading, int depth) {
    for (std::size_t round = 0; round < kMostSplits && depth < kDeepestTable; ++round) {
      std::optional<Split> split = is_redrawn(formula_, shading) ? best_split(shading) : std::nullopt;
      if (!split) break;
      room_.bytes -= bytes_in(split->tables);
      room_.next_number += static_cast<std::uint32_t>(split->tables.size());
      for (const Shading& table : split->tables) add(table, depth + 1);
      shading = split->reader;
    }
    draws.push_back(shading);
  }

  std::vector<Shading> draws;

 private:
  bool fits(const Split& split) const {
    const auto is_drawable = [&](const Shading& each) {
      const Size size = each.output.size;
      return std::max(size.width, size.height) <= room_.longest_side &&
             textures_of(formula_, each.color).size() <= kMostTextures;
    };
    return bytes_in(split.tables) <= room_.bytes && is_drawable(split.reader) &&
           std::ranges::all_of(split.tables, is_drawable);
  }

  // Even a table that is drawn once must be compiled, and takes memory.
  double cost_with_tables(const Split& split) const {
    constexpr double kShareOfADraw = 0.1;
    double cost = cost_of(formula_, split.reader, prices_);
    for (const Shading& table : split.tables)
      cost += std::max(cost_of(formula_, table, prices_), kShareOfADraw * prices_.draw);
    return cost;
  }

  std::optional<Split> best_split(const Shading& shading) {
    const std::size_t terms = cone_of(formula_, shading.color).size();
    Cutter cutter(formula_, rates_, shading, prices_, budget_);
    double least_cost = prices_.worthwhile_share * cost_of(formula_, shading, prices_);
    std::optional<Split> best;
    for (Domain& domain : cutter.promising_domains()) {
      if (best && is_redrawn(formula_, best->tables.front()) && !domain.changes()) break;
      for (const std::vector<Loaded>& loaded : cutter.choices_for(domain)) {
        if (!budget_.spend(terms * kStepsATerm)) return best;
        Split split = split_off(formula_, shading, domain, loaded, room_.next_number);
        const double cost = fits(split) ? cost_with_tables(split) : least_cost;
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = std::move(split);
      }
    }
    return best;
  }

  Formula& formula_;
  Rates rates_;
  const Prices& prices_;
  TableRoom& room_;
  Budget& budget_;
};

}  // namespace

std::vector<Shading> with_tables(Formula& formula, Profiles& profiles, const Shading& shading,
                                 const Prices& prices, TableRoom& room, Budget& budget) {
  Search search(formula, profiles, prices, room, budget);
  search.add(shading, 0);
  return std::move(search.draws);
}

}  // namespace halation::runtime::optimizer
