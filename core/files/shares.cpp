#include "core/files/shares.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace halation {
namespace {

// Returns "//server/share", or an empty string for a local path.
std::string share_of(std::string_view path) {
  if (!path.starts_with("//")) return {};
  const std::size_t server_end = std::min(path.find('/', 2), path.size());
  return lower_ascii(path.substr(0, path.find('/', server_end + 1)));
}

}  // namespace

Result<> check_share(const std::string& path, std::span<const std::string> trusted) {
  const std::string share = share_of(path);
  if (share.empty() || std::ranges::count(trusted, share, share_of) > 0) return {};
  return error(Code::ForbiddenPath,
               "'{}' is on a network share that the preset is not on; if you trust that server, "
               "name a folder of the share with --root or --confine, or in the context's options",
               path);
}

}  // namespace halation
