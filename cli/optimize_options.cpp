#include "cli/optimize_options.hpp"

namespace halation::cli {

void OptimizeOptions::declare(Arguments& arguments) {
  arguments.add_flag("--optimize", is_wanted,
                     "Optimise the whole chain for its values, --input-size and --size");
  arguments.add("--input-size", "WxH", input_size, "The game's size");
  arguments.add("--size", "WxH", size, "The viewport's size");
  arguments.needs("--optimize", "--input-size");
  arguments.needs("--input-size", "--size");
  arguments.needs("--size", "--input-size");
}

Result<runtime::ShippedSizes> OptimizeOptions::sizes() const {
  ASSIGN_OR_RETURN(const Size input, parse_size(input_size));
  ASSIGN_OR_RETURN(const Size viewport, parse_size(size));
  return runtime::ShippedSizes{input, viewport};
}

}  // namespace halation::cli
