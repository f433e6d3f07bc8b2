#include "core/files/confinement.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/unicode.hpp"

namespace halation {
namespace {

class ConfinedFiles final : public FileSystem {
 public:
  ConfinedFiles(std::shared_ptr<const FileSystem> files, const std::vector<std::string>& folders)
      : files_(std::move(files)) {
    for (const std::string& folder : folders) {
      const auto real = resolved_path(folder);
      if (!real) continue;
      folders_.push_back(*real);
      roots_.insert({root_of(folder), root_of(*real)});
    }
  }

  FileStatus status(const std::string& path) const override {
    return allows(path) ? files_->status(path) : FileStatus{FileKind::Forbidden};
  }
  Result<std::string> read(const std::string& path) const override {
    if (!allows(path)) return forbidden_path(path);
    return files_->read(path);
  }
  Result<std::vector<std::string>> list(const std::string& folder) const override {
    return allows(folder) ? files_->list(folder) : std::vector<std::string>{};
  }
  std::string absolute(const std::string& path) const override { return files_->absolute(path); }
  std::string canonical(const std::string& path) const override {
    return is_on_other_server(path) ? "" : files_->canonical(path);
  }

 private:
  std::string root_of(const std::string& path) const {
    const std::string root(path::root(path::normalize(files_->absolute(path))));
    return os::kDisksIgnoreCase ? fold_case(root) : root;
  }

  // Even asking about such a path would make Windows log in to the server that it names.
  bool is_on_other_server(const std::string& path) const {
    return path::is_on_network(path) && !roots_.contains(root_of(path));
  }

  // In a host's file system, the empty path is the top folder, so it is not a failure.
  std::optional<std::string> resolved_path(const std::string& path) const {
    const std::string real = files_->canonical(path);
    if (real.empty() && !path.empty()) return std::nullopt;
    return path::normalize(real);
  }

  bool allows(const std::string& path) const {
    if (is_on_other_server(path)) return false;
    const auto real = resolved_path(path);
    return real && std::ranges::any_of(folders_, [&](const std::string& folder) {
             return path::is_within(folder, *real);
           });
  }

  std::shared_ptr<const FileSystem> files_;
  std::vector<std::string> folders_;
  std::set<std::string> roots_;
};

}  // namespace

std::shared_ptr<const FileSystem> confine(std::shared_ptr<const FileSystem> files,
                                          const std::vector<std::string>& folders) {
  return std::make_shared<ConfinedFiles>(std::move(files), folders);
}

Diagnostic forbidden_path(const std::string& path) {
  return error(Code::ForbiddenPath,
               "'{}' is outside the folders that may be read, or its links cannot be followed",
               path);
}

}  // namespace halation
