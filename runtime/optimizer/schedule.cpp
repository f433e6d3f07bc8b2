#include "runtime/optimizer/schedule.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>

#include "runtime/optimizer/costs.hpp"

namespace halation::runtime::optimizer {
namespace {

// A branch around less work than this costs about as much as it saves.
constexpr double kLeastBranchCost = 16;
// FXC refuses branches that are nested much deeper.
constexpr std::size_t kDeepestRegion = 12;

// Works backwards from the roots. A term is ready once all its users have their places.
class Scheduler {
 public:
  Scheduler(const Formula& formula, std::span<const TermId> roots) : formula_(formula) {
    for (const TermId id : cone_of(formula, roots)) {
      for (const TermId operand : formula[id].operands()) ++uses_[operand].unplaced;
    }
    for (const TermId root : roots) ++uses_[root].unplaced;
    for (const TermId root : roots) place_use(root, 0);
  }

  Statements run() { return fill(0).first; }

 private:
  using Ready = std::set<std::pair<std::uint32_t, TermId>, std::greater<>>;

  // The whole function, or one side of a branch.
  struct Region {
    std::size_t parent = 0;
    std::size_t depth = 0;
    Ready ready{};
  };

  struct Uses {
    std::size_t unplaced = 0;
    std::optional<std::size_t> region{};
  };

  std::size_t add_region(std::size_t parent) {
    regions_.push_back({parent, regions_[parent].depth + 1});
    return regions_.size() - 1;
  }

  void place_use(TermId id, std::size_t region) {
    const Term& term = formula_[id];
    if (term.operands().empty()) return;
    Uses& uses = uses_[id];
    // Neighbouring pixels must all run a derivative.
    std::size_t other = takes_derivatives(formula_, term) ? 0 : uses.region.value_or(region);
    while (region != other) {
      if (region < other) std::swap(region, other);
      region = regions_[region].parent;
    }
    uses.region = region;
    if (--uses.unplaced == 0) regions_[region].ready.emplace(term.rank, id);
  }

  Terms take_merges(std::size_t region, TermId condition) {
    Terms merges;
    std::erase_if(regions_[region].ready, [&](const auto& entry) {
      const Term& term = formula_[entry.second];
      const bool belongs = term.kind == Term::Kind::Merge && term[0] == condition;
      if (belongs) merges.push_back(entry.second);
      return belongs;
    });
    return merges;
  }

  // Appends the branch on `condition` in reverse order, and returns its cost.
  double add_branch(std::size_t region, TermId condition, Statements& reversed) {
    const Terms merges = take_merges(region, condition);
    const std::array sides{add_region(region), add_region(region)};
    for (const TermId merge : merges) {
      place_use(condition, region);
      for (const std::size_t side : {0, 1}) place_use(formula_[merge][1 + side], sides.at(side));
    }
    auto [if_true, true_cost] = fill(sides[0]);
    auto [if_false, false_cost] = fill(sides[1]);
    if (true_cost + false_cost >= kLeastBranchCost) {
      reversed.push_back({condition, merges, std::move(if_true), std::move(if_false)});
    } else {
      for (const TermId merge : merges) reversed.push_back({merge});
      for (Statements* side : {&if_false, &if_true})
        std::move(side->rbegin(), side->rend(), std::back_inserter(reversed));
    }
    return true_cost + false_cost;
  }

  std::pair<Statements, double> fill(std::size_t region) {
    Statements statements;
    double cost = 0;
    while (!regions_[region].ready.empty()) {
      const TermId id = regions_[region].ready.begin()->second;
      const Term& term = formula_[id];
      if (term.kind == Term::Kind::Merge && regions_[region].depth < kDeepestRegion) {
        cost += add_branch(region, term[0], statements);
        continue;
      }
      regions_[region].ready.erase(regions_[region].ready.begin());
      statements.push_back({id});
      cost += cost_of(formula_, term);
      for (const TermId operand : term.operands()) place_use(operand, region);
    }
    std::ranges::reverse(statements);
    return {std::move(statements), cost};
  }

  const Formula& formula_;
  std::vector<Region> regions_{1};  // A region comes after its parent.
  std::unordered_map<TermId, Uses> uses_;
};

}  // namespace

Statements schedule(const Formula& formula, std::span<const TermId> roots) {
  return Scheduler(formula, roots).run();
}

}  // namespace halation::runtime::optimizer
