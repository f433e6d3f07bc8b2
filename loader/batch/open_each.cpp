#include "loader/batch/open_each.hpp"

#include "core/errors.hpp"
#include "loader/batch/value_files.hpp"

namespace halation::loader {

void open_each(const Context& context, const std::vector<std::string>& paths,
               const OpenOptions& options, const std::function<void(const OpenedPreset&)>& visit) {
  Opener opener(ContextState::of(context));
  ValueFiles value_files(opener, paths, options);
  for (const std::string& path : paths) {
    for (const std::string& entry : opener.entries_to_open(path, options)) {
      OpenOptions chosen = options;
      if (!entry.empty()) chosen.entry = entry;
      Diagnostics warnings;
      const OpenedPreset opened{path, entry,
                                catching([&] { return opener.open(path, chosen, warnings); })};
      if (opened.preset || !value_files.explains(path, opened.preset.error())) visit(opened);
    }
  }
}

}  // namespace halation::loader
