#include "runtime/optimizer/formula.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "spirv/hazards.hpp"

namespace halation::runtime::optimizer {
namespace {

using Kind = Term::Kind;
using spirv::Estimate;

constexpr std::size_t kFirstSlots = 1024;

auto identity_of(const Term& term) {
  return std::tie(term.kind, term.type, term.axis, term.operand_count, term.op, term.detail,
                  term.operand_ids);
}

std::size_t hash_of(const Term& term) {
  std::uint64_t hash = spirv::word(term.op) << 8 | spirv::word(term.kind) << 4 | term.axis;
  const auto mix = [&](Word word) { hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; };
  mix(term.detail);
  std::ranges::for_each(term.operands(), mix);
  return static_cast<std::size_t>(hash >> 32);
}

template <class T>
Word index_in(std::deque<T>& list, const T& value) {
  const auto index = std::ranges::find(list, value) - list.begin();
  if (index == std::ssize(list)) list.push_back(value);
  return static_cast<Word>(index);
}

bool is_commutative(Operation operation) {
  switch (operation.op) {
    case Op::OpFAdd:
    case Op::OpFMul:
    case Op::OpIAdd:
    case Op::OpIMul:
    case Op::OpFOrdEqual:
    case Op::OpFUnordNotEqual:
    case Op::OpLogicalAnd:
    case Op::OpLogicalOr: return true;
    default: return false;
  }
}

Estimate estimate_of_product(const Estimate& a, const Estimate& b) {
  return spirv::predict(Op::OpFMul, std::array{a, b}).result;
}

}  // namespace

Formula::Formula() : terms_{{.dependence = Term::kUnknown}}, slots_(kFirstSlots) {}

TermId& Formula::slot_for(const Term& term) {
  for (std::size_t at = hash_of(term);; ++at) {
    TermId& slot = slots_[at & (slots_.size() - 1)];
    if (slot == 0 || identity_of(terms_[slot]) == identity_of(term)) return slot;
  }
}

TermId Formula::intern(Term term, std::span<const TermId> operands) {
  for (const TermId operand : operands) {
    term.operand_ids.at(term.operand_count++) = operand;
    term.dependence |= terms_[operand].dependence;
    term.depth = std::max(term.depth, terms_[operand].depth + 1);
  }
  TermId& slot = slot_for(term);
  if (slot != 0) return slot;
  const TermId id = slot = size();
  term.rank = rank.value_or(id);
  if (term.estimate.symbol == 0) term.estimate.symbol = spirv::combine_symbols(2, id);
  terms_.push_back(term);
  if (2 * terms_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (TermId each = 1; each < size(); ++each) slot_for(terms_[each]) = each;
  }
  return id;
}

TermId Formula::constant(Kind kind, Scalar type, Word bits) {
  Term term{kind, type, 0, 0, Op::OpNop, bits};
  term.estimate = Estimate::of_constant(bits);
  term.estimate.is_foldable = kind != Kind::Pinned;
  return intern(term);
}

// Any term but a Known constant stays as it is.
TermId Formula::with_kind(TermId id, Kind kind) {
  const Term& term = terms_[id];
  return term.kind == Kind::Known ? constant(kind, term.type, term.detail) : id;
}

TermId Formula::uniform(const Uniform& uniform, bool changes) {
  Term term{.kind = Kind::Uniform, .detail = index_in(uniforms_, uniform)};
  if (uniform.type == UniformType::Int) term.type = Scalar::Int;
  if (uniform.type == UniformType::Uint) term.type = Scalar::Uint;
  if (uniform.source.kind == UniformSource::Kind::TextureSize)
    term.estimate.low = spirv::kLeastPositive;
  term.dependence = Term::kUniforms | (changes ? Term::kTime : 0);
  // The matrix and the position differ between a pass and its tables.
  if (uniform.type == UniformType::Mat4) term.dependence = Term::kUnknown;
  return intern(term);
}

TermId Formula::position(Word component) {
  return intern({.kind = Kind::Position, .detail = component, .dependence = Term::kUnknown});
}

TermId Formula::coordinate(Kind kind, Axis axis, std::uint32_t length) {
  Term term{.kind = kind, .axis = static_cast<std::uint8_t>(axis), .detail = length};
  term.dependence = static_cast<std::uint8_t>(length > 0 ? 1 << axis : Term::kX | Term::kY);
  term.estimate.low = kind == Kind::TexCoord ? 0 : 0.5F;
  if (kind == Kind::TexCoord) term.estimate.high = 1;
  return intern(term);
}

TermId Formula::varying(TermId of_vertex) {
  const Term& source = terms_[of_vertex];
  if (source.is_constant()) return constant(Kind::Known, source.type, source.detail);
  if (source.type != Scalar::Float) return of_vertex;
  Term term{.kind = Kind::Varying, .detail = of_vertex, .dependence = source.dependence};
  term.depth = source.depth + 1;
  term.estimate = source.estimate;
  term.estimate.is_foldable = false;
  return intern(term);
}

TermId Formula::tap(const Access& access, std::span<const TermId> operands) {
  Term term{.kind = Kind::Tap, .detail = index_in(accesses_, access)};
  term.dependence = Term::kTextures | (access.texture.changes ? Term::kTime : 0);
  Terms visible;
  for (const TermId operand : operands) visible.push_back(with_kind(operand, Kind::Literal));
  return intern(term, visible);
}

TermId Formula::channel(TermId tap, Word index) {
  // Baking makes the same assumption about an image's values.
  Term term{.kind = Kind::Channel, .detail = index, .estimate = {.low = 0, .high = 1}};
  if (terms_[tap].kind != Kind::Tap) return kUnknown;
  if (access_of(terms_[tap]).texture.table) term.estimate = {.may_be_nan = true};
  return intern(term, {&tap, 1});
}

TermId Formula::select(TermId condition, TermId if_true, TermId if_false, bool is_branch) {
  const Term& test = terms_[condition];
  if (test.is_constant()) return test.detail != 0 ? if_true : if_false;
  if (test.is(Op::OpLogicalNot)) return select(test[0], if_false, if_true, is_branch);
  // A branch may test the same condition again.
  const auto arm = [&](TermId id, std::size_t index) {
    const Term& term = terms_[id];
    const bool chooses = term.kind == Kind::Merge || term.is(Op::OpSelect);
    return chooses && term[0] == condition ? term[index] : id;
  };
  if (arm(if_true, 1) == arm(if_false, 2)) return arm(if_true, 1);
  const std::array operands{condition, with_kind(arm(if_true, 1), Kind::Literal),
                            with_kind(arm(if_false, 2), Kind::Literal)};
  const Term& first = terms_[operands[1]];
  const Term& second = terms_[operands[2]];
  if (&first == &second) return constant(Kind::Known, first.type, first.detail);
  if (first.type == Scalar::Bool && first.is_constant() && second.is_constant())
    return first.detail != 0 ? condition : apply(Op::OpLogicalNot, {condition});
  Term term{is_branch ? Kind::Merge : Kind::Operator,
            first.kind == Kind::Unknown ? second.type : first.type, 0, 0, Op::OpSelect};
  term.estimate = spirv::either_at_run_time(first.estimate, second.estimate);
  term.estimate.symbol = 0;
  return intern(term, operands);
}

std::optional<TermId> Formula::fold(Operation operation, Scalar type,
                                    std::span<const TermId> operands) {
  std::array<Word, std::tuple_size_v<decltype(Term::operand_ids)>> bits{};
  Kind kind = Kind::Literal;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Term& operand = terms_[operands[i]];
    if (!operand.is_constant()) return std::nullopt;
    if (operand.kind != Kind::Literal) kind = Kind::Known;
    bits.at(i) = operand.detail;
  }
  const Term term{Kind::Operator, type, 0, 0, operation.op, operation.function};
  const std::optional<Word> result =
      term.is_derivative() ? 0 : evaluate(term, std::span(bits).first(operands.size()));
  if (result) return constant(kind, type, *result);
  // The GPU must work this out as it did for the author's code.
  Terms pinned;
  for (const TermId operand : operands) pinned.push_back(with_kind(operand, Kind::Pinned));
  Term unfolded = term;
  unfolded.estimate.may_be_nan = unfolded.estimate.may_be_infinite = true;
  return intern(unfolded, pinned);
}

// Applies the identities that a driver would. The caller has ruled out the hazards.
std::optional<TermId> Formula::simplify(Operation operation, Scalar type,
                                        std::span<const TermId> operands) {
  const auto equals = [&](std::size_t i, float value) {
    const Term& term = terms_[operands[i]];
    return (term.kind == Kind::Literal || term.kind == Kind::Known) &&
           (term.type == Scalar::Float ? term.number() == value
                                       : term.detail == static_cast<Word>(value));
  };
  const TermId first = operands.front();
  if (terms_[first].type != type) return std::nullopt;
  switch (operation.op) {
    case Op::OpFAdd:
    case Op::OpFSub:
    case Op::OpIAdd:
    case Op::OpISub: return equals(1, 0) ? std::optional(first) : std::nullopt;
    case Op::OpFMul:
    case Op::OpIMul:
    case Op::OpLogicalAnd:
      if (equals(1, 0)) return operands[1];
      return equals(1, 1) ? std::optional(first) : std::nullopt;
    case Op::OpLogicalOr:
      if (equals(1, 1)) return operands[1];
      return equals(1, 0) ? std::optional(first) : std::nullopt;
    case Op::OpFDiv: return equals(0, 0) || equals(1, 1) ? std::optional(first) : std::nullopt;
    case Op::OpLogicalNot:
      return terms_[first].is(Op::OpLogicalNot) ? std::optional(terms_[first][0]) : std::nullopt;
    default: break;
  }
  if (operation.function == GLSLstd450Pow && equals(1, 1)) return first;
  if (operation.function != GLSLstd450FMix) return std::nullopt;
  if (equals(2, 1)) return operands[1];
  const bool is_same = first == operands[1] && terms_[first].estimate.is_finite() &&
                       terms_[operands[2]].estimate.is_finite();
  return equals(2, 0) || is_same ? std::optional(first) : std::nullopt;
}

// A dot product stays one term, since the driver decides the order of its sum.
TermId Formula::dot(std::span<const TermId> operands) {
  const std::size_t width = operands.size() / 2;
  std::array<Terms, 2> vectors;
  std::optional<Estimate> sum;
  for (std::size_t i = 0; i < width; ++i) {
    const std::array pair{operands[i], operands[width + i]};
    const std::array estimates{terms_[pair[0]].estimate, terms_[pair[1]].estimate};
    const auto [product, hazards] = spirv::predict(Op::OpFMul, estimates);
    if (product.folds_to(0)) continue;
    for (std::size_t side = 0; side < pair.size(); ++side) {
      const bool is_hazard = (hazards >> side & 1) != 0;
      vectors.at(side).push_back(
          with_kind(pair.at(side), is_hazard ? Kind::Pinned : Kind::Literal));
    }
    const Estimate next = estimate_of_product(estimates[0], estimates[1]);
    sum = sum ? spirv::predict(Op::OpFAdd, std::array{*sum, next}).result : next;
  }
  if (!sum) return known(0);
  if (vectors[0].size() == 1) return apply(Op::OpFMul, {vectors[0][0], vectors[1][0]});
  vectors[0].insert(vectors[0].end(), vectors[1].begin(), vectors[1].end());
  Term term{.kind = Kind::Operator, .op = Op::OpDot, .estimate = *sum};
  term.estimate.is_foldable = false;
  return intern(term, vectors[0]);
}

TermId Formula::apply(Operation operation, Scalar type, std::span<const TermId> given) {
  if (operation.op == Op::OpSelect) return select(given[0], given[1], given[2]);
  if (const std::optional<TermId> folded = fold(operation, type, given)) return *folded;
  if (operation.op == Op::OpDot) return dot(given);

  std::array<TermId, 3> storage{};
  std::array<Estimate, 3> estimates;
  if (given.size() > storage.size()) return kUnknown;
  const std::span operands = std::span(storage).first(given.size());
  std::ranges::copy(given, operands.begin());
  // A constant goes last, where `simplify` looks for it.
  const auto place_of = [&](TermId id) { return std::pair(terms_[id].is_constant(), id); };
  if (is_commutative(operation) && place_of(operands[0]) > place_of(operands[1]))
    std::swap(operands[0], operands[1]);
  for (std::size_t i = 0; i < operands.size(); ++i) estimates.at(i) = terms_[operands[i]].estimate;
  const auto [result, hazards] =
      spirv::predict(operation, std::span(estimates).first(operands.size()));
  if (const auto simpler = hazards == 0 ? simplify(operation, type, operands) : std::nullopt)
    return *simpler;
  for (std::size_t i = 0; i < operands.size(); ++i)
    operands[i] = with_kind(operands[i], (hazards >> i & 1) != 0 ? Kind::Pinned : Kind::Literal);
  Term term{Kind::Operator, type, 0, 0, operation.op, operation.function};
  if (type != Scalar::Bool) term.estimate = result;
  term.estimate.is_foldable = false;
  return intern(term, operands);
}

TermId Formula::rebuild(TermId id, std::span<const TermId> operands) {
  const Term& term = terms_[id];
  if (std::ranges::equal(operands, term.operands())) return id;
  switch (term.kind) {
    case Kind::Tap: return tap(access_of(term), operands);
    case Kind::Channel: return channel(operands[0], term.detail);
    case Kind::Merge: return select(operands[0], operands[1], operands[2], /*is_branch=*/true);
    default: return apply(term.operation(), term.type, operands);
  }
}

std::optional<Word> evaluate(const Term& term, std::span<const Word> operands) {
  if (term.op == Op::OpSelect) return operands[operands[0] != 0 ? 1 : 2];
  if (term.op != Op::OpDot) return spirv::compute(term.operation(), operands);
  const std::size_t width = operands.size() / 2;
  std::optional<Word> sum = 0;
  for (std::size_t i = 0; sum && i < width; ++i)
    sum = spirv::compute(GLSLstd450Fma, std::array{operands[i], operands[width + i], *sum});
  return sum;
}

bool takes_derivatives(const Formula& formula, const Term& term) {
  if (term.kind != Kind::Tap) return term.is_derivative();
  const Access& access = formula.access_of(term);
  return access.kind == Access::Kind::Sample && access.texture.sampler.mip != MipFilter::Off;
}

Terms cone_of(const Formula& formula, std::span<const TermId> roots) {
  Terms cone;
  std::priority_queue<TermId> waiting(roots.begin(), roots.end());
  while (!waiting.empty()) {
    const TermId id = waiting.top();
    waiting.pop();
    if (!cone.empty() && cone.back() == id) continue;
    cone.push_back(id);
    for (const TermId operand : formula[id].operands()) waiting.push(operand);
  }
  std::ranges::reverse(cone);
  return cone;
}

bool is_too_long(const Formula& formula, const Color& color) {
  constexpr std::size_t kMostTerms = 20'000;
  constexpr std::uint32_t kDeepest = 4'000;
  const Terms cone = cone_of(formula, color);
  Terms of_vertex;
  for (const TermId id : cone) {
    if (formula[id].depth > kDeepest) return true;
    if (formula[id].kind == Kind::Varying) of_vertex.push_back(formula[id].detail);
  }
  return cone.size() + cone_of(formula, of_vertex).size() > kMostTerms;
}

}  // namespace halation::runtime::optimizer
