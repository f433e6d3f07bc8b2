// Paths as text: UTF-8, with `/` between components. Nothing here touches the disk.
#pragma once

#include <string>
#include <string_view>

namespace halation::path {

bool is_absolute(std::string_view path);

/// Removes `.`, doubled separators, and each `..` that follows a name.
std::string normalize(std::string_view path);

/// `path` as seen from `folder`, normalized. An absolute `path` stands for itself.
std::string join(std::string_view folder, std::string_view path);

std::string_view folder(std::string_view path);
std::string_view name(std::string_view path);
std::string_view stem(std::string_view path);

/// With its dot, in lower case.
std::string extension(std::string_view path);

/// The way from `folder` to `path`, by whole components; `path` itself if there is none.
std::string relative(std::string_view folder, std::string_view path);

/// Whether `path` is `folder` or lies below it. Both are normalized.
bool is_within(std::string_view folder, std::string_view path);

}  // namespace halation::path
