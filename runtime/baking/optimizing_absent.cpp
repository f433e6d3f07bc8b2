// Replaces optimizing.cpp and the optimiser when HALATION_COMPILER=OFF.
#include "core/errors.hpp"
#include "runtime/baking/optimizing.hpp"

namespace halation::runtime {

Result<OptimizedDraws> make_draws(const Context& /*context*/, const OptimizeOrder& /*order*/,
                                  const std::atomic<bool>& /*is_cancelled*/,
                                  const optimizer::Prices& /*prices*/) {
  return error(Code::NoCompiler, "this build of Halation has no optimiser");
}

Result<OptimizedDraws> find_or_make_draws(const Context& context, const OptimizeOrder& order,
                                          const std::atomic<bool>& is_cancelled) {
  return make_draws(context, order, is_cancelled);
}

}  // namespace halation::runtime
