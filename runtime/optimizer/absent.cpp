// Replaces this folder's other files when HALATION_COMPILER=OFF.
#include "core/errors.hpp"
#include "runtime/optimizer/optimizer.hpp"

namespace halation::runtime::optimizer {

Result<std::vector<Decision>> optimize(const Problem& /*problem*/) {
  return error(Code::NoCompiler, "this build of Halation has no optimiser");
}

}  // namespace halation::runtime::optimizer
