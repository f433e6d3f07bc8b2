#include "loader/batch/check.hpp"

#include "core/errors.hpp"
#include "loader/batch/batch.hpp"

namespace halation::loader {

Result<BatchSummary> check_found(const Context& context, const std::vector<std::string>& found,
                                 const std::vector<std::string>& given_paths,
                                 BatchOptions options) {
  return catching([&] {
    options.compile.whole_source = options.compile.decode_textures = true;
    Batch batch(ContextState::of(context), options, Batch::Depth::Check);
    batch.withhold_files_outside(given_paths);
    return batch.run(found);
  });
}

}  // namespace halation::loader
