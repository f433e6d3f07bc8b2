#include <algorithm>

#include "cache/storage.hpp"
#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cache {
namespace {

std::int64_t age_of(const FileStatus& status) {
  return os::nanoseconds_since_1970() - std::max<std::int64_t>(status.modified, 0);
}

// Returns what follows the entry name at the start of `name`, or nothing if the file is not ours.
std::optional<std::string_view> after_entry_name(std::string_view name) {
  const std::string example = entry_name({});
  const std::size_t digits = example.find('.');
  if (name.find_first_not_of("0123456789abcdef") != digits) return std::nullopt;
  name.remove_prefix(digits);
  return consume(name, std::string_view(example).substr(digits)) ? std::optional(name)
                                                                 : std::nullopt;
}

class FolderStorage final : public Storage {
 public:
  explicit FolderStorage(const std::string& folder) : folder_(files_->absolute(folder)) {}

  const std::string& location() const override { return folder_; }

  bool contains(const std::string& name) const override {
    return files_->status(path_of(name)).kind == FileKind::Regular;
  }

  std::optional<Content> read(const std::string& name) const override {
    auto file = os::read_if_present(path_of(name), limits::kPackBytes);
    if (!file) return std::nullopt;
    return Content{std::move(file->bytes), age_of(file->status)};
  }

  Result<std::vector<Item>> list() const override {
    std::vector<Item> items;
    if (files_->status(folder_).kind == FileKind::Missing) return items;
    ASSIGN_OR_RETURN(const auto names, files_->list(folder_));
    for (const std::string& name : names) {
      auto rest = after_entry_name(name);
      if (!rest) continue;
      const bool is_finished = rest->empty();
      if (!is_finished && !(consume(*rest, os::kUnfinishedMark) && parse_index(*rest))) continue;
      const FileStatus status = files_->status(path_of(name));
      if (status.kind == FileKind::Regular)
        items.push_back({name, status.size, age_of(status), is_finished});
    }
    return items;
  }

  // The write need not survive a power cut, since an entry's checksum shows when it is torn.
  Result<> write(const std::string& name, std::string_view bytes) override {
    return os::write_atomically(path_of(name), bytes, /*durable=*/false);
  }

  void mark_used(const std::string& name) override { os::touch(path_of(name)); }

  bool remove(const std::string& name) override {
    return os::remove_file(path_of(name)) ||
           files_->status(path_of(name)).kind == FileKind::Missing;
  }

 private:
  std::string path_of(const std::string& name) const { return folder_ + "/" + name; }

  std::shared_ptr<const FileSystem> files_ = os::native_files();
  std::string folder_;
};

}  // namespace

std::unique_ptr<Storage> folder_storage(const std::string& folder) {
  return std::make_unique<FolderStorage>(folder);
}

}  // namespace halation::cache
