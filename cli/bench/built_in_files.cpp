#include "cli/bench/built_in_files.hpp"

#include <string_view>

namespace halation::cli {
namespace {

using namespace std::string_view_literals;

// The build makes this list from examples/crt.
constexpr std::pair<std::string_view, std::string_view> kExampleFiles[] = {
#include "bench/example.inc"
};

}  // namespace

BuiltInFiles::BuiltInFiles(std::map<std::string, std::string> files) : files_(std::move(files)) {
  for (const auto& [name, bytes] : kExampleFiles) files_["/example/" + std::string(name)] = bytes;
}

FileStatus BuiltInFiles::status(const std::string& path) const {
  const auto found = files_.find(path);
  return found != files_.end() ? FileStatus{FileKind::Regular, found->second.size()} : FileStatus{};
}

}  // namespace halation::cli
