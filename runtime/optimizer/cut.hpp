// Chooses the terms that a draw reads from tables, rather than computes.
#pragma once

#include <unordered_set>

#include "runtime/optimizer/costs.hpp"
#include "runtime/optimizer/domain.hpp"

namespace halation::runtime::optimizer {

struct Loaded {
  TermId term = 0;
  /// Terms with the same function can share a channel, which each reads at its own shift.
  TermId function = 0;
  Shift shift{};
};

/// Weighs each term's work against the price of reading it, as a minimum cut.
class Cutter {
 public:
  Cutter(Formula& formula, Rates& rates, const Shading& shading, const Prices& prices,
         Budget& budget);

  /// Returns the domains that could save the most work, best first.
  std::vector<Domain> promising_domains();

  /// Returns the best terms to load. Channels share a sample, so the price of reading one is only a
  /// guess. The result has a choice for each of a few guesses.
  std::vector<std::vector<Loaded>> choices_for(Domain& domain);

 private:
  struct Candidate {
    Loaded loaded;
    double readers;  // This many terms have the same function.
  };

  std::map<TermId, Candidate> candidates_for(Domain& domain);
  std::vector<Loaded> cut(const Domain& domain, const std::map<TermId, Candidate>& candidates,
                          double price_factor);
  double share_of(TermId id) const;

  Formula& formula_;
  Rates& rates_;
  const Shading& shading_;
  const Prices& prices_;
  Budget& budget_;
  Terms cone_;
  std::unordered_map<TermId, double> shares_;
  std::unordered_set<TermId> must_compute_;
};

}  // namespace halation::runtime::optimizer
