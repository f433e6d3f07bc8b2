#include "runtime/optimizer/costs.hpp"

#include <algorithm>

#include "runtime/graph/formats.hpp"
#include "runtime/optimizer/schedule.hpp"

namespace halation::runtime::optimizer {
namespace {

// Many GPUs filter the wider formats at half their rate.
constexpr double kFilterFactor = 1.5;
// A GPU computes a value that all pixels share once for many of them.
constexpr double kUniformFactor = 0.25;
// Nothing tells how often a branch is taken. A low guess keeps work that may never run from paying
// for a table.
constexpr double kBranchShare = 0.6;
constexpr double kUniformBranchShare = 0.25;

double function_cost(Word function) {
  switch (function) {
    case GLSLstd450FAbs: return 0;
    case GLSLstd450FSign:
    case GLSLstd450FMix: return 2;
    case GLSLstd450Sqrt:
    case GLSLstd450InverseSqrt:
    case GLSLstd450Exp2:
    case GLSLstd450Log2: return 4;
    case GLSLstd450SmoothStep:
    case GLSLstd450Exp:
    case GLSLstd450Log:
    case GLSLstd450Sin:
    case GLSLstd450Cos: return 5;
    case GLSLstd450Pow: return 9;
    default: return function >= GLSLstd450Tan && function <= GLSLstd450Atan2 ? 16 : 1;
  }
}

double operator_cost(const Formula& formula, const Term& term) {
  switch (term.op) {
    case Op::OpFNegate:
    case Op::OpBitcast:
    case Op::OpLogicalNot: return 0;
    case Op::OpLogicalAnd:
    case Op::OpLogicalOr: return 0.25;
    // About half of these fuse with a neighbour.
    case Op::OpFAdd:
    case Op::OpFSub:
    case Op::OpFMul: return 0.7;
    case Op::OpFDiv: return formula[term[1]].is_constant() ? 1 : 3;
    case Op::OpFMod: return formula[term[1]].is_constant() ? 3 : 7;
    case Op::OpSDiv:
    case Op::OpUDiv:
    case Op::OpSMod:
    case Op::OpUMod: return formula[term[1]].is_constant() ? 6 : 20;
    case Op::OpDot: return term.operand_count / 2.0;
    case Op::OpExtInst: return function_cost(term.detail);
    default: return term.is_derivative() ? 3 : 1;
  }
}

void add_shares(const Formula& formula, const Statements& statements, double share,
                std::unordered_map<TermId, double>& shares) {
  for (const Statement& statement : statements) {
    if (statement.merges.empty()) shares[statement.term] = share;
    for (const TermId merge : statement.merges) shares[merge] = share;
    const bool is_uniform = !formula[statement.term].depends_on(Term::kX | Term::kY);
    for (const Statements* side : {&statement.if_true, &statement.if_false})
      add_shares(formula, *side, share * (is_uniform ? kUniformBranchShare : kBranchShare), shares);
  }
}

double bytes_a_texel(const PlannedImage& image) {
  return static_cast<double>(bytes_of({.size = {1, 1}, .format = image.format}));
}

}  // namespace

double cost_of(const Formula& formula, const Term& term) {
  double cost = 0;
  if (term.kind == Term::Kind::Tap) {
    const Sampler& sampler = formula.access_of(term).texture.sampler;
    cost = kSamplePrice * (sampler.linear ? kFilterFactor : 1) *
           (sampler.mip == MipFilter::Off ? 1 : kFilterFactor);
  }
  if (term.kind >= Term::Kind::Merge) cost = operator_cost(formula, term);
  return term.depends_on(Term::kX | Term::kY | Term::kTextures) ? cost : cost * kUniformFactor;
}

std::unordered_map<TermId, double> shares_of(const Formula& formula, const Color& color) {
  std::unordered_map<TermId, double> shares;
  add_shares(formula, schedule(formula, color), 1, shares);
  return shares;
}

std::vector<Texture> textures_of(const Formula& formula, const Color& color) {
  std::vector<Texture> textures;
  for (const TermId id : cone_of(formula, color)) {
    if (formula[id].kind != Term::Kind::Tap) continue;
    const Texture& texture = formula.access_of(formula[id]).texture;
    if (std::ranges::count(textures, texture) == 0) textures.push_back(texture);
  }
  return textures;
}

bool is_redrawn(const Formula& formula, const Shading& shading) {
  return !shading.table || std::ranges::any_of(shading.color, [&](TermId channel) {
    return formula[channel].depends_on(Term::kTime);
  });
}

// With perfect caches, a draw reads each texel once, and a sample touches at most four.
double cost_of(const Formula& formula, const Shading& shading, const Prices& prices) {
  if (!is_redrawn(formula, shading)) return 0;
  const double pixels = area(shading.output.size);
  const auto shares = shares_of(formula, shading.color);
  double work = 0;
  std::vector<std::pair<Texture, double>> texels;
  // The order of the sum must not depend on a hash table, or machines could disagree.
  for (const TermId id : cone_of(formula, shading.color)) {
    const Term& term = formula[id];
    if (term.operands().empty()) continue;
    work += shares.at(id) * cost_of(formula, term);
    if (term.kind != Term::Kind::Tap) continue;
    const Texture& texture = formula.access_of(term).texture;
    auto read = std::ranges::find_if(
        texels, [&](const auto& entry) { return entry.first.is_same_image(texture); });
    if (read == texels.end()) read = texels.insert(read, {texture, 0});
    read->second += term.depends_on(Term::kX | Term::kY) ? 4 * pixels * shares.at(id) : 4;
  }
  double bytes = pixels * bytes_a_texel(shading.output) * (shading.masks_alpha ? 2 : 1);
  for (const auto& [texture, count] : texels)
    bytes += std::min(count, area(texture.image.size)) * bytes_a_texel(texture.image);
  return prices.draw + work * pixels + bytes * prices.byte;
}

}  // namespace halation::runtime::optimizer
