#include "runtime/optimizer/cut.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "runtime/optimizer/min_cut.hpp"

namespace halation::runtime::optimizer {
namespace {

constexpr std::size_t kMostDomains = 4;
constexpr std::array kPriceFactors{0.6, 1.2, 3.0};
constexpr std::uint64_t kStepsATerm = 100;
// Terms that are further apart than this would make a table much larger to share a channel.
constexpr std::int32_t kFarthestShift = 16;

std::int64_t capacity_of(double cost) { return std::llround(std::max(cost, 0.0) * 256); }

}  // namespace

Cutter::Cutter(Formula& formula, Rates& rates, const Shading& shading, const Prices& prices,
               Budget& budget)
    : formula_(formula),
      rates_(rates),
      shading_(shading),
      prices_(prices),
      budget_(budget),
      cone_(cone_of(formula, shading.color)),
      shares_(shares_of(formula, shading.color)) {
  for (const TermId id : cone_) rates.of(id);
  for (auto id = cone_.rbegin(); id != cone_.rend(); ++id) {
    if (!rates.of(*id).needs_own_operands && !must_compute_.contains(*id)) continue;
    for (const TermId operand : formula[*id].operands()) {
      if (!rates.of(operand).is_exact) must_compute_.insert(operand);
    }
  }
  budget.spend(cone_.size() * kStepsATerm);
}

double Cutter::share_of(TermId id) const {
  const auto found = shares_.find(id);
  return found != shares_.end() ? found->second : 0;
}

std::vector<Domain> Cutter::promising_domains() {
  std::vector<std::pair<Domain, double>> work;
  for (const TermId id : cone_) {
    const Term& term = formula_[id];
    if (must_compute_.contains(id) || !budget_.spend(kStepsATerm)) continue;
    const double cost =
        term.kind == Term::Kind::Channel ? kSamplePrice / 3 : cost_of(formula_, term);
    for (Domain& domain : Domain::for_term(formula_, rates_, id, shading_.output.size)) {
      auto known = std::ranges::find(work, domain, &std::pair<Domain, double>::first);
      if (known == work.end()) known = work.insert(known, {std::move(domain), 0});
      known->second += cost * share_of(id);
    }
  }
  std::ranges::stable_sort(work, std::greater{}, &std::pair<Domain, double>::second);
  std::vector<Domain> domains;
  std::array<std::size_t, 2> counts{};
  for (auto& [domain, cost] : work) {
    if (cost > 0 && counts.at(domain.changes() ? 1 : 0)++ < kMostDomains)
      domains.push_back(std::move(domain));
  }
  return domains;
}

std::map<TermId, Cutter::Candidate> Cutter::candidates_for(Domain& domain) {
  std::map<TermId, Candidate> candidates;
  std::map<Shift, Rewriter> writers;
  std::unordered_map<TermId, double> readers;
  std::optional<Shift> middle;
  for (const TermId id : cone_) {
    if (must_compute_.contains(id) || !domain.can_hold(id)) continue;
    const Shift shift = domain.shift_of(id);
    middle = middle.value_or(shift);
    // A further read costs more than the bit that it would save.
    const bool may_share =
        formula_[id].type == Scalar::Float && std::ranges::all_of(kAxes, [&](Axis axis) {
          return std::abs(shift.at(axis) - middle->at(axis)) <= kFarthestShift;
        });
    const Shift shared = may_share ? shift : *middle;
    Rewriter& writer =
        writers.try_emplace(shared, domain.writer(domain.size(), shared)).first->second;
    const std::size_t copies = writer.copy_count();
    const TermId function = writer(id);
    if (!budget_.spend((writer.copy_count() - copies + 1) * kStepsATerm) || formula_.is_full())
      return {};
    candidates[id].loaded = {id, function, shared};
    ++readers[function];
  }
  for (auto& [id, candidate] : candidates) candidate.readers = readers[candidate.loaded.function];
  return candidates;
}

// A term has two vertices, which say that the draw needs the term, and that it computes the term. A
// cut between them loads the term.
std::vector<Loaded> Cutter::cut(const Domain& domain, const std::map<TermId, Candidate>& candidates,
                                double price_factor) {
  const double table_share = area(domain.size()) / area(shading_.output.size);
  const double byte_price = prices_.byte * table_share * (domain.changes() ? 2 : 1);
  FlowNetwork network;
  std::unordered_map<TermId, FlowNetwork::Vertex> needed;
  std::unordered_set<TermId> computed(shading_.color.begin(), shading_.color.end());
  std::erase_if(computed, [&](TermId id) { return candidates.contains(id); });
  const auto need = [&](FlowNetwork::Vertex user, TermId id) {
    if (formula_[id].operands().empty()) return;
    const auto [entry, is_new] = needed.try_emplace(id);
    if (is_new) entry->second = (network.add_vertex(), network.add_vertex()) - 1;
    network.add_edge(user, entry->second, FlowNetwork::kUnlimited);
  };
  for (const TermId root : shading_.color) need(FlowNetwork::kSource, root);
  for (auto id = cone_.rbegin(); id != cone_.rend(); ++id) {
    const Term& term = formula_[*id];
    // A term that is computed in any case needs no vertices, which keeps the network small.
    if (computed.contains(*id)) {
      for (const TermId operand : term.operands())
        candidates.contains(operand) ? need(FlowNetwork::kSource, operand)
                                     : void(computed.insert(operand));
      continue;
    }
    if (term.operands().empty()) continue;
    const FlowNetwork::Vertex vertex = needed.at(*id);
    for (const TermId operand : term.operands()) need(vertex + 1, operand);
    double saving = share_of(*id);
    std::int64_t price = FlowNetwork::kUnlimited;
    if (const auto found = candidates.find(*id); found != candidates.end()) {
      const double readers = found->second.readers;
      const double channel = share_of(*id) * kSamplePrice / 4 + 4 * byte_price / readers;
      // A bit takes two operations to test.
      price =
          capacity_of(term.type == Scalar::Float ? price_factor * channel
                                                 : price_factor * channel / 24 + 2 * share_of(*id));
      if (domain.changes()) saving -= table_share / readers;
    }
    network.add_edge(vertex, vertex + 1, price);
    network.add_edge(vertex + 1, FlowNetwork::kSink, capacity_of(saving * cost_of(formula_, term)));
  }
  budget_.spend(cone_.size() * kStepsATerm / 4);
  const std::vector<bool> is_near_source = network.cut(budget_);

  std::vector<Loaded> loaded;
  std::unordered_set<TermId> reached(shading_.color.begin(), shading_.color.end());
  for (auto id = cone_.rbegin(); id != cone_.rend(); ++id) {
    if (!reached.contains(*id)) continue;
    if (candidates.contains(*id) && !is_near_source[needed.at(*id) + 1]) {
      loaded.push_back(candidates.at(*id).loaded);
    } else {
      reached.insert(formula_[*id].operands().begin(), formula_[*id].operands().end());
    }
  }
  std::ranges::reverse(loaded);
  return loaded;
}

std::vector<std::vector<Loaded>> Cutter::choices_for(Domain& domain) {
  const std::map<TermId, Candidate> candidates = candidates_for(domain);
  std::vector<std::vector<Loaded>> choices;
  for (const double factor : kPriceFactors) {
    std::vector<Loaded> loaded = cut(domain, candidates, factor);
    if (loaded.empty() || budget_.is_spent()) break;
    if (choices.empty() ||
        !std::ranges::equal(loaded, choices.back(), {}, &Loaded::term, &Loaded::term))
      choices.push_back(std::move(loaded));
  }
  return choices;
}

}  // namespace halation::runtime::optimizer
