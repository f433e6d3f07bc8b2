#include "runtime/optimizer/profiles.hpp"

#include <algorithm>
#include <cmath>

namespace halation::runtime::optimizer {
namespace {

using Kind = Term::Kind;
using Operands = std::array<Word, std::tuple_size_v<decltype(Term::operand_ids)>>;

// This is a few units in the last place of a float near 1.
constexpr double kInterpolationError = 4e-7;
constexpr std::size_t kMostProbes = std::size_t{16} << 20;
constexpr std::uint64_t kStepsAProbe = 3;
// An entry of a hash table takes about this many times a probe's memory and time.
constexpr std::size_t kProbesAnEntry = 12;

}  // namespace

bool is_rounding(const Term& term) {
  return term.is(GLSLstd450Floor) || term.is(GLSLstd450Ceil) || term.is(GLSLstd450Trunc) ||
         term.is(GLSLstd450Round) || term.is(GLSLstd450RoundEven) || term.is(Op::OpConvertFToS) ||
         term.is(Op::OpConvertFToU);
}

bool is_periodic(const Term& term) {
  return term.is(GLSLstd450Fract) || term.is(Op::OpFMod) || term.is(Op::OpFRem);
}

bool is_discontinuous(const Term& term) {
  return is_rounding(term) || is_periodic(term) || spirv::is_float_comparison(term.op) ||
         term.is(GLSLstd450FSign);
}

std::optional<Word> Evaluator::operator()(TermId id) {
  const Term& term = (*formula_)[id];
  if (term.is_constant()) return term.detail;
  if (term.operands().empty() || term.kind == Kind::Channel) return leaf_(id);
  if (const auto found = known_.find(id); found != known_.end()) return found->second;
  if (term.op == Op::OpSelect) {
    const std::optional<Word> condition = (*this)(term[0]);
    return known_[id] = condition ? (*this)(term[*condition != 0 ? 1 : 2]) : std::nullopt;
  }
  Operands operands{};
  for (std::size_t i = 0; i < term.operand_count; ++i) {
    const std::optional<Word> operand = (*this)(term[i]);
    if (!operand) return known_[id] = std::nullopt;
    operands.at(i) = *operand;
  }
  return known_[id] = evaluate(term, std::span(operands).first(term.operand_count));
}

std::optional<Word> Profiles::at(TermId id, std::array<std::size_t, 2> probes) {
  if (probes_ > kMostProbes || budget_.is_spent()) return std::nullopt;
  const auto leaf = [this, probes](TermId each) -> std::optional<Word> {
    const Profile* const profile = of(each);
    return profile != nullptr ? std::optional(profile->bits(probes.at(profile->axis)))
                              : std::nullopt;
  };
  Evaluator& evaluator = points_.try_emplace(probes, formula_, leaf).first->second;
  const std::size_t known = evaluator.count();
  const std::optional<Word> bits = evaluator(id);
  const std::size_t added = (evaluator.count() - known + 1) * kProbesAnEntry;
  probes_ += added;
  budget_.spend(added * kStepsAProbe);
  return bits;
}

const Profile* Profiles::of(TermId id) {
  const Term& term = formula_[id];
  if (term.dependence > Term::kY) return nullptr;
  auto found = known_.find(id);
  if (found == known_.end()) found = known_.emplace(id, compute(term)).first;
  const std::optional<Profile>& profile = found->second;
  return profile ? &*profile : nullptr;
}

std::optional<Profile> Profiles::interpolate(TermId of_vertex, Axis axis) {
  std::uint32_t pixels = 0;
  const auto at_corner = [&](float corner) {
    return Evaluator(formula_, [&](TermId coordinate) {
      pixels = formula_[coordinate].detail;
      return std::bit_cast<Word>(corner);
    })(of_vertex);
  };
  const std::optional<Word> first_bits = at_corner(0);
  const std::optional<Word> last_bits = at_corner(1);
  if (!first_bits || !last_bits) return std::nullopt;
  const double first = std::bit_cast<float>(*first_bits);
  const double last = std::bit_cast<float>(*last_bits);
  const double error = kInterpolationError * std::max(std::abs(first), std::abs(last));
  Profile profile{axis};
  for (std::uint32_t pixel = 0; pixel < pixels; ++pixel) {
    const double value = first + (last - first) * (pixel + 0.5) / pixels;
    for (const double probe : {value - error, value + error})
      profile.probes.push_back(std::bit_cast<Word>(static_cast<float>(probe)));
  }
  return profile;
}

std::optional<Profile> Profiles::compute(const Term& term) {
  Profile profile{term.depends_on(Term::kY) ? 1U : 0U};
  if (term.is_constant()) return Profile{0, {term.detail}};
  if (term.kind == Kind::Varying) return interpolate(term.detail, profile.axis);
  if (term.kind == Kind::FragCoord) {
    for (std::uint32_t pixel = 0; pixel < term.detail; ++pixel)
      profile.probes.insert(profile.probes.end(), 2,
                            std::bit_cast<Word>(static_cast<float>(pixel) + 0.5F));
    return profile;
  }
  std::vector<const Profile*> sources;
  std::size_t count = 1;
  for (const TermId operand : term.operands()) {
    if (sources.emplace_back(of(operand)) == nullptr) return std::nullopt;
    count = std::max(count, sources.back()->probes.size());
  }
  if (sources.empty() || probes_ > kMostProbes || !budget_.spend(count * kStepsAProbe))
    return std::nullopt;
  profile.probes.reserve(count);
  Operands operands{};
  for (std::size_t probe = 0; probe < count; ++probe) {
    for (std::size_t i = 0; i < sources.size(); ++i) operands[i] = sources[i]->bits(probe);
    const std::optional<Word> bits = evaluate(term, std::span(operands).first(sources.size()));
    if (!bits) return std::nullopt;
    profile.probes.push_back(*bits);
  }
  probes_ += count;
  return profile;
}

bool Profiles::has_ties(TermId id) {
  const Term& term = formula_[id];
  const Profile& result = *of(id);
  const Profile& first = *of(term[0]);
  const Profile& last = *of(term.operands().back());
  // Returns a number for the continuous piece of the function that a probe falls on.
  const auto piece_at = [&](std::size_t probe) -> double {
    const float a = first.number(probe);
    const float b = last.number(probe);
    if (term.is(GLSLstd450Fract)) return std::floor(a);
    if (term.op == Op::OpFMod || term.op == Op::OpFRem) return std::floor(a / b);
    if (spirv::is_float_comparison(term.op)) return a < b ? -1 : a > b ? 1 : 0;
    return result.bits(probe) == std::bit_cast<Word>(-0.0F) ? 0 : result.bits(probe);
  };
  for (std::size_t pixel = 0; pixel < result.pixels(); ++pixel) {
    if (piece_at(2 * pixel) != piece_at(2 * pixel + 1)) return true;
  }
  return false;
}

}  // namespace halation::runtime::optimizer
