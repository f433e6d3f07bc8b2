#pragma once

#include <functional>
#include <unordered_map>

#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

/// Copies terms with some of their parts replaced. It recurses, so it needs a worker's stack.
class Rewriter {
 public:
  /// Returns a term's copy. To keep a term, return `rewriter.rebuild(id)`.
  using Rule = std::function<TermId(Rewriter& rewriter, TermId id)>;

  Rewriter(Formula& formula, Rule rule) : formula_(formula), rule_(std::move(rule)) {}

  TermId operator()(TermId id) {
    if (const auto copy = copies_.find(id); copy != copies_.end()) return copy->second;
    const auto outer_rank = std::exchange(formula_.rank, formula_[id].rank);
    const TermId copy = rule_(*this, id);
    formula_.rank = outer_rank;
    return copies_[id] = copy;
  }

  Color operator()(Color color) {
    for (TermId& channel : color) channel = (*this)(channel);
    return color;
  }

  /// Returns the term with the copies of its operands.
  TermId rebuild(TermId id) {
    const Term& term = formula_[id];
    auto operands = term.operand_ids;
    for (std::size_t i = 0; i < term.operand_count; ++i) operands.at(i) = (*this)(term[i]);
    return formula_.rebuild(id, std::span(operands).first(term.operand_count));
  }

  std::size_t copy_count() const { return copies_.size(); }

 private:
  Formula& formula_;
  Rule rule_;
  std::unordered_map<TermId, TermId> copies_;
};

}  // namespace halation::runtime::optimizer
