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
  Search(Formula& formula, Rates& rates, const Prices& prices, TableRoom given_room, Budget& budget,
         bool starts_with_changing)
      : room(given_room),
        formula_(formula),
        rates_(rates),
        prices_(prices),
        budget_(budget),
        starts_with_changing_(starts_with_changing) {}

  // A table may in turn have tables, as a row's taps may read linearised texels.
  void add(Shading shading, int depth) {
    for (std::size_t round = 0; round < kMostSplits && depth < kDeepestTable; ++round) {
      std::optional<Split> split =
          is_redrawn(formula_, shading) ? best_split(shading) : std::nullopt;
      if (!split) break;
      room.bytes -= bytes_in(split->tables);
      room.next_number += static_cast<std::uint32_t>(split->tables.size());
      for (const Shading& table : split->tables) add(table, depth + 1);
      shading = split->reader;
    }
    draws.push_back(shading);
  }

  double cost() const {
    double sum = 0;
    for (const Shading& draw : draws) sum += cost_to_keep(draw);
    return sum;
  }

  TableRoom room;
  std::vector<Shading> draws;

 private:
  bool fits(const Split& split) const {
    const auto is_drawable = [&](const Shading& each) {
      const Size size = each.output.size;
      return std::max(size.width, size.height) <= room.longest_side &&
             textures_of(formula_, each.color).size() <= kMostTextures;
    };
    return bytes_in(split.tables) <= room.bytes && is_drawable(split.reader) &&
           std::ranges::all_of(split.tables, is_drawable);
  }

  // Even a table that is drawn once must be compiled, and takes memory.
  double cost_to_keep(const Shading& draw) const {
    constexpr double kShareOfADraw = 0.1;
    return std::max(cost_of(formula_, draw, prices_), kShareOfADraw * prices_.draw);
  }

  double cost_with_tables(const Split& split) const {
    double cost = cost_to_keep(split.reader);
    for (const Shading& table : split.tables) cost += cost_to_keep(table);
    return cost;
  }

  std::optional<Split> best_split(const Shading& shading) {
    const std::size_t terms = cone_of(formula_, shading.color).size();
    Cutter cutter(formula_, rates_, shading, prices_, budget_);
    double least_cost = prices_.worthwhile_share * cost_of(formula_, shading, prices_);
    std::optional<Split> best;
    std::vector<Domain> domains = cutter.promising_domains();
    const auto others = std::ranges::stable_partition(
        domains, [&](const Domain& each) { return each.changes() == starts_with_changing_; });
    for (Domain& domain : domains) {
      if (best && !others.empty() && &domain == &others.front()) break;
      for (const std::vector<Loaded>& loaded : cutter.choices_for(domain)) {
        if (!budget_.spend(terms * kStepsATerm) || formula_.is_full()) return best;
        Split split = split_off(formula_, shading, domain, loaded, room.next_number);
        const double cost = fits(split) ? cost_with_tables(split) : least_cost;
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = std::move(split);
      }
    }
    return best;
  }

  Formula& formula_;
  Rates& rates_;
  const Prices& prices_;
  Budget& budget_;
  bool starts_with_changing_;
};

}  // namespace

std::vector<Shading> with_tables(Formula& formula, Profiles& profiles, const Shading& shading,
                                 const Prices& prices, TableRoom& room, Budget& budget) {
  // Each kind of table takes work away from the other, and neither order is always the better one.
  Rates rates(formula, profiles);
  Search first(formula, rates, prices, room, budget, /*starts_with_changing=*/true);
  Search second(formula, rates, prices, room, budget, /*starts_with_changing=*/false);
  first.add(shading, 0);
  if (first.draws.size() > 1) second.add(shading, 0);
  Search& best = !second.draws.empty() && second.cost() < first.cost() ? second : first;
  room = best.room;
  return std::move(best.draws);
}

}  // namespace halation::runtime::optimizer
