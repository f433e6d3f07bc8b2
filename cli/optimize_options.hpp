#pragma once

#include "cli/common.hpp"
#include "runtime/baking/shipping.hpp"

namespace halation::cli {

/// `--optimize`, and the sizes that it needs.
struct OptimizeOptions {
  void declare(Arguments& arguments);
  Result<runtime::ShippedSizes> sizes() const;

  bool is_wanted = false;
  std::string input_size;
  std::string size;
};

}  // namespace halation::cli
