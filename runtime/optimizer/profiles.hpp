// A term that depends on one axis alone can be computed for every column, or every row. That proves
// what algebra cannot, such as that a tap is always at the centre of a texel.
#pragma once

#include <map>
#include <unordered_map>

#include "runtime/optimizer/budget.hpp"
#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

/// A GPU interpolates with small errors, so a profile has two probes for each pixel: one a little
/// before the centre, and one a little after. A constant's profile has one probe in all.
struct Profile {
  Axis axis = 0;
  std::vector<Word> probes{};

  bool is_constant() const { return probes.size() == 1; }
  std::size_t pixels() const { return probes.size() / 2; }
  Word bits(std::size_t probe) const { return probes[is_constant() ? 0 : probe]; }
  float number(std::size_t probe) const { return std::bit_cast<float>(bits(probe)); }
};

/// Returns whether the term rounds a float to a whole number.
bool is_rounding(const Term& term);
/// Returns whether the term is the remainder of such a rounding.
bool is_periodic(const Term& term);
/// Returns whether the least change to a float operand can change the term by a step.
bool is_discontinuous(const Term& term);

/// Computes terms at one point, and remembers the results.
class Evaluator {
 public:
  /// It gives the bits of a term that has no operands, or is a tap's channel.
  using Leaf = std::function<std::optional<Word>(TermId)>;

  Evaluator(const Formula& formula, Leaf leaf) : formula_(&formula), leaf_(std::move(leaf)) {}

  /// Returns nothing if a leaf is unknown, or GPUs may disagree.
  std::optional<Word> operator()(TermId id);
  std::size_t count() const { return known_.size(); }

 private:
  const Formula* formula_;
  Leaf leaf_;
  std::unordered_map<TermId, std::optional<Word>> known_;
};

class Profiles {
 public:
  Profiles(const Formula& formula, Budget& budget) : formula_(formula), budget_(budget) {}

  /// Returns null if the term depends on more than one axis, or GPUs may disagree about its value.
  const Profile* of(TermId id);

  /// Returns a term's bits at one probe of each axis, whichever axes the term depends on.
  std::optional<Word> at(TermId id, std::array<std::size_t, 2> probes);

  /// Returns whether a discontinuous term steps exactly at some pixel's centre, where the errors of
  /// interpolation decide its value. The term must have a profile.
  bool has_ties(TermId id);

 private:
  std::optional<Profile> compute(const Term& term);
  std::optional<Profile> interpolate(TermId of_vertex, Axis axis);

  const Formula& formula_;
  Budget& budget_;
  std::unordered_map<TermId, std::optional<Profile>> known_;
  std::map<std::array<std::size_t, 2>, Evaluator> points_;
  std::size_t probes_ = 0;
};

}  // namespace halation::runtime::optimizer
