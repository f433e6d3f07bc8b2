#include "runtime/baking/shipping.hpp"

#include "core/errors.hpp"
#include "loader/origin.hpp"
#include "loader/programs/border_emulation.hpp"
#include "runtime/baking/optimizing.hpp"
#include "runtime/baking/size_memory.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {
namespace {

using loader::Extra;

const std::atomic<bool> kNeverCancelled = false;

Result<OptimizeOrder> order_for(const Chain::Compiled& compiled, ShippedSizes sizes) {
  if (!loader::has_sources(compiled->preset)) {
    return in_file(
        compiled->preset.path,
        error(Code::BakedParameter, "a pack's code is finished, so it cannot be optimised"));
  }
  const DeviceTraits device{.no_border_clamp = compiled->border_emulation.has_value(),
                            .runs_any_program = true};
  const ChainOptions options{.memory_budget = UINT64_MAX, .auto_bake = true};
  const Settings settings(*compiled);
  return OptimizeOrder{{compiled, PassGraph(compiled->passes), device, options},
                       settings.values,
                       {sizes.input, sizes.viewport, settings.active_passes}};
}

// Returns an order for each kind of device that the target's API has.
Result<std::vector<OptimizeOrder>> orders_for(const Context& context, const Preset& preset,
                                              AnyTarget target, CompileOptions options,
                                              ShippedSizes sizes) {
  options.decode_textures = true;
  options.progress = nullptr;
  ASSIGN_OR_RETURN(auto compiled, context.compile(preset, target, options));
  ASSIGN_OR_RETURN(const OptimizeOrder order, order_for(share(std::move(compiled)), sizes));
  if (!targets::may_lack_border_clamp(target)) return std::vector{order};
  ASSIGN_OR_RETURN(const auto bordered,
                   loader::with_border_emulation(context, order.chain.compiled, BorderEmulation{}));
  ASSIGN_OR_RETURN(const OptimizeOrder other, order_for(bordered, sizes));
  return std::vector{order, other};
}

Extra draws_entry(const Context& context, const Digest& key, const OptimizeOrder& order) {
  return {key, [context, order]() -> Result<std::string> {
            const auto optimized = find_or_make_draws(context, order, kNeverCancelled);
            if (!optimized)
              return in_file_unless_placed(order.chain.compiled->preset.path, optimized.error());
            return encode_draws(*optimized);
          }};
}

Extra fixed_entry(const Digest& key, const std::string& bytes) {
  return {key, [bytes]() -> Result<std::string> { return bytes; }};
}

}  // namespace

const OptimizedDraw* OptimizedChain::draw_of(const Node& node) const {
  if (node.program <= graph.copy_program) return nullptr;
  return &optimized.draws[node.program - graph.copy_program - 1];
}

Result<OptimizedChain> optimize_for_sizes(const Context& context, const Chain::Compiled& compiled,
                                          ShippedSizes sizes) {
  ASSIGN_OR_RETURN(const OptimizeOrder order, order_for(compiled, sizes));
  // The cache has no explanations, and only the cache's way gives bytecode.
  auto optimized = targets::is_bytecode(compiled->target)
                       ? find_or_make_draws(context, order, kNeverCancelled)
                       : make_draws(context, order, kNeverCancelled);
  if (!optimized) return in_file_unless_placed(compiled->preset.path, optimized.error());
  Planner planner(compiled, order.chain.device, order.chain.options);
  planner.use(compiled->passes, std::make_shared<const OptimizedDraws>(*optimized));
  RETURN_IF_FAILED(planner.plan({sizes.input, sizes.viewport}, Settings(*compiled)));
  return OptimizedChain{*std::move(optimized), planner.graph()};
}

loader::Extras optimized_cache_entries(const Context& context, const CompileOptions& options,
                                       ShippedSizes sizes) {
  return [=](const Preset& preset, AnyTarget target) -> Result<std::vector<Extra>> {
    ASSIGN_OR_RETURN(const auto orders,
                     orders_for(context, preset, targets::text_of(target), options, sizes));
    std::vector<Extra> entries;
    for (const OptimizeOrder& order : orders) {
      ASSIGN_OR_RETURN(const Digest key, cache_key_of(order));
      entries.push_back(draws_entry(context, key, order));
    }
    const OptimizeOrder& order = orders.front();
    for (const auto& [key, bytes] :
         SizeMemory(context, *order.chain.compiled).entries_for(order.values, order.sizes))
      entries.push_back(fixed_entry(key, bytes));
    return entries;
  };
}

loader::Extras optimized_pack_entries(const Context& context, const CompileOptions& options,
                                      ShippedSizes sizes) {
  return [=](const Preset& preset, AnyTarget target) -> Result<std::vector<Extra>> {
    ASSIGN_OR_RETURN(const auto orders, orders_for(context, preset, target, options, sizes));
    std::vector entries{fixed_entry(packed_sizes_key(), encode_sizes(orders.front().sizes))};
    for (const OptimizeOrder& order : orders) {
      ASSIGN_OR_RETURN(const Digest key, pack_key_of(order, target));
      entries.push_back(draws_entry(context, key, order));
    }
    return entries;
  };
}

}  // namespace halation::runtime
