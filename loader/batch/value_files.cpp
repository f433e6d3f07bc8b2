#include "loader/batch/value_files.hpp"

#include "core/errors.hpp"
#include "core/files/path.hpp"

namespace halation::loader {

bool ValueFiles::explains(const std::string& path, const Diagnostic& failure) {
  // An error with a line is about a wrong 'shaders' key, and not about a missing one.
  if (failure.code != Code::NoPasses || failure.location.line > 0) return false;
  Snapshot& files = opener_.files();
  if (!referred_) {
    referred_.emplace();
    for (const std::string& preset : paths_) {
      for (const std::string& file : opener_.preset_files(preset, options_))
        referred_->insert(files.real_path(file));
    }
  }
  return referred_->contains(files.real_path(path::normalize(files.files()->absolute(path))));
}

}  // namespace halation::loader
