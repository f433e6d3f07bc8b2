#include "runtime/baking/bake_order.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "runtime/baking/optimizing.hpp"

namespace halation::runtime {
namespace {

using AnyPass = CompiledPass<AnyTarget>;

// History and feedback are kept for the preset's own programs, which a host may have replaced.
bool binds_no_more_than(const AnyPass& baked, const AnyPass& own) {
  const auto fits = [](const auto& block, const auto& room) {
    return !block || (room && block->size <= room->size && block->slot == room->slot);
  };
  const BindingMap ours = baked.program->bindings();
  const BindingMap theirs = own.program->bindings();
  const auto is_bound = [&](const TextureBinding& texture) {
    const auto found = std::ranges::find(theirs.textures, texture.slot, &TextureBinding::slot);
    return found != theirs.textures.end() && found->name == texture.name &&
           (found->is_filtered || !texture.is_filtered);
  };
  return fits(ours.uniforms, theirs.uniforms) && fits(ours.push_constants, theirs.push_constants) &&
         std::ranges::all_of(ours.textures, is_bound) &&
         std::ranges::all_of(baked.inputs.textures, [&](TextureSource source) {
           return std::ranges::count(own.inputs.textures, source) > 0;
         });
}

}  // namespace

std::set<std::uint32_t> textures_read_by(const Passes& passes) {
  std::set<std::uint32_t> textures;
  for (const AnyPass& pass : passes) {
    for (const auto [kind, index] : pass.inputs.textures) {
      if (kind == TextureSource::Kind::Texture) textures.insert(index);
    }
  }
  return textures;
}

Result<BakeOutcome> carry_out(const Context& context, BakeOrder order,
                              const std::atomic<bool>& is_cancelled) {
  const Preset& preset = order.compiled->preset;
  const auto compile =
      [&](const reflect::BakedValues& values,
          const loader::PassSelection& selection) -> Result<loader::RebakedPasses> {
    if (selection.passes.empty()) return loader::RebakedPasses();
    return loader::rebake(context, preset, order.compiled->target, values, selection,
                          &is_cancelled);
  };
  BakeOutcome outcome;
  ASSIGN_OR_RETURN(outcome.baked, compile(order.values, order.to_bake));
  for (auto& [pass, baked] : outcome.baked) {
    if (!baked) continue;
    AnyPass& drawn = order.passes[pass];
    if (loader::is_outline(*drawn.program) || binds_no_more_than(*baked, drawn)) drawn = *baked;
    baked = drawn;
  }

  loader::PassSelection outlines{.border = order.to_bake.border};
  for (std::uint32_t pass = 0; pass < order.passes.size(); ++pass) {
    if (loader::is_outline(*order.passes[pass].program)) outlines.passes[pass] = {};
  }
  ASSIGN_OR_RETURN(const loader::RebakedPasses unbaked, compile({}, outlines));
  for (const auto& [pass, own] : unbaked) {
    if (!own) {
      Diagnostic failure = own.error();
      failure.pass = static_cast<int>(pass);
      return failure;
    }
    order.passes[pass] = outcome.own[pass] = *own;
  }

  if (order.textures) {
    ASSIGN_OR_RETURN(outcome.textures,
                     order.textures->decode(context, preset, textures_read_by(order.passes)));
  }
  return outcome;
}

Result<OptimizeOutcome> carry_out(const Context& context, const OptimizeOrder& order,
                                  loader::TextureStore* textures,
                                  const std::atomic<bool>& is_cancelled) {
  OptimizeOutcome outcome;
  ASSIGN_OR_RETURN(outcome.optimized, loader::has_sources(order.chain.compiled->preset)
                                          ? find_or_make_draws(context, order, is_cancelled)
                                          : read_packed_draws(order));
  if (textures == nullptr) return outcome;
  Passes programs;
  for (const OptimizedDraw& draw : outcome.optimized.draws) programs.push_back(draw.program);
  ASSIGN_OR_RETURN(outcome.textures, textures->decode(context, order.chain.compiled->preset,
                                                      textures_read_by(programs)));
  return outcome;
}

}  // namespace halation::runtime
