#include "core/files/path.hpp"

#include <algorithm>
#include <locale>

#include "core/text.hpp"

namespace halation::path {
namespace {

// Returns the path's root: "/", a drive such as "C:/", or an empty string.
std::string_view root(std::string_view path) {
  if (path.starts_with('/')) return path.substr(0, 1);
  if (path.size() > 2 && is_word_character(path[0]) && path.substr(1, 2) == ":/") {
    return path.substr(0, 3);
  }
  return {};
}

}  // namespace

bool is_absolute(std::string_view path) { return !root(path).empty(); }

std::string normalize(std::string_view path) {
  std::string result(root(path));
  const std::size_t root_size = result.size();
  result.reserve(path.size());
  // This avoids `split`, which allocates, because a warm load normalizes thousands of paths.
  for (std::string_view rest = path.substr(root_size); !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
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
  return normalize(std::string(folder).append("/").append(path));
}

std::string_view folder(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, std::max(slash, root(path).size()));
}

std::string_view name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem(std::string_view path) {
  const std::string_view file = name(path);
  return file.substr(0, file.rfind('.'));
}

std::string extension(std::string_view path) {
  // Every extension that we know is ASCII, and paging in Unicode's tables would slow a warm load.
  std::string text(name(path).substr(stem(path).size()));
  for (char& letter : text) letter = std::tolower(letter, std::locale::classic());
  return text;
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
