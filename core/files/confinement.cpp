#include "core/files/confinement.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"

namespace halation {
namespace {

class ConfinedFiles final : public FileSystem {
 public:
  ConfinedFiles(std::shared_ptr<const FileSystem> files, const std::vector<std::string>& folders)
      : files_(std::move(files)) {
    for (const std::string& folder : folders) {
      if (const auto real = resolved_path(folder)) folders_.push_back(*real);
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
  std::string canonical(const std::string& path) const override { return files_->canonical(path); }

 private:
  // In a host's file system, the empty path is the top folder, so it is not a failure.
  std::optional<std::string> resolved_path(const std::string& path) const {
    const std::string real = files_->canonical(path);
    if (real.empty() && !path.empty()) return std::nullopt;
    return path::normalize(real);
  }

  bool allows(const std::string& path) const {
    const auto real = resolved_path(path);
    return real && std::ranges::any_of(folders_, [&](const std::string& folder) {
             return path::is_within(folder, *real);
           });
  }

  std::shared_ptr<const FileSystem> files_;
  std::vector<std::string> folders_;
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
