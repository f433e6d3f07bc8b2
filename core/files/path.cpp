#include "core/files/path.hpp"

#include <algorithm>
#include <cctype>
#include <locale>

#include "core/text.hpp"

namespace halation::path {
namespace {

#ifdef _WIN32
constexpr bool kIsWindows = true;
#else
constexpr bool kIsWindows = false;
#endif

bool is_separator(char c) { return c == '/' || (kIsWindows && c == '\\'); }

std::size_t first_separator(std::string_view path, std::size_t from = 0) {
  return kIsWindows ? path.find_first_of("/\\", from) : path.find('/', from);
}

std::size_t last_separator(std::string_view path) {
  return kIsWindows ? path.find_last_of("/\\") : path.rfind('/');
}

}  // namespace

bool is_on_network(std::string_view path) {
  return kIsWindows && path.size() > 2 && is_separator(path[0]) && is_separator(path[1]) &&
         !is_separator(path[2]);
}

std::string_view root(std::string_view path) {
  if (is_on_network(path)) {
    const std::size_t server_end = std::min(first_separator(path, 2), path.size() - 1);
    return path.substr(0, std::min(first_separator(path, server_end + 1), path.size() - 1) + 1);
  }
  if (!path.empty() && is_separator(path[0])) return path.substr(0, 1);
  if (path.size() > 2 && is_word_character(path[0]) && path[1] == ':' && is_separator(path[2]))
    return path.substr(0, 3);
  return {};
}

bool is_absolute(std::string_view path) { return !root(path).empty(); }

std::string normalize(std::string_view path) {
  std::string result(root(path));
  std::string_view rest = path.substr(result.size());
  if (kIsWindows && !result.empty()) {
    std::ranges::replace(result, '\\', '/');
    if (result.back() != '/') result += '/';
    if (result.size() == 3) result[0] = std::toupper(result[0], std::locale::classic());
  }
  const std::size_t root_size = result.size();
  result.reserve(path.size());
  // This avoids `split`, which allocates, because a warm load normalizes thousands of paths.
  while (!rest.empty()) {
    const std::string_view part = rest.substr(0, first_separator(rest));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (part.empty() || part == ".") continue;
    if (part == ".." && result.size() > root_size && name(result) != "..") {
      result.resize(folder(result).size());
    } else if (part != ".." || root_size == 0) {
      if (result.size() > root_size) result += '/';
      result += part;
    }
  }
  return result;
}

std::string join(std::string_view folder, std::string_view path) {
  if (folder.empty() || is_absolute(path)) return normalize(path);
  // A doubled slash after the root would name a server on Windows.
  return normalize(std::string(folder).append(name(folder).empty() ? "" : "/").append(path));
}

std::string_view folder(std::string_view path) {
  const std::size_t slash = last_separator(path);
  if (slash == std::string_view::npos) return {};
  return path.substr(0, std::max(slash, root(path).size()));
}

std::string_view name(std::string_view path) { return path.substr(last_separator(path) + 1); }

std::string_view stem(std::string_view path) {
  const std::string_view file = name(path);
  return file.substr(0, file.rfind('.'));
}

std::string extension(std::string_view path) {
  // Every extension that we know is ASCII, and paging in Unicode's tables would slow a warm load.
  return lower_ascii(name(path).substr(stem(path).size()));
}

std::string relative(std::string_view folder, std::string_view path) {
  if (root(folder) != root(path)) return std::string(path);
  const auto from = split(folder, '/');
  const auto to = split(path, '/');
  const auto [up, down] = std::ranges::mismatch(from, to);
  std::string result;
  for (auto part = up; part != from.end(); ++part) result += "../";
  for (auto part = down; part != to.end(); ++part) result.append(*part).append("/");
  if (!result.empty()) result.pop_back();
  return result;
}

bool is_within(std::string_view folder, std::string_view path) {
  const std::string way = relative(folder, path);
  return !is_absolute(way) && root(folder) == root(path) && way != ".." && !way.starts_with("../");
}

}  // namespace halation::path
