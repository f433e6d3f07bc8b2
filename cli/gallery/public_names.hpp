#pragma once

#include <map>
#include <set>

#include "halation/file_system.hpp"

namespace halation::cli {

/// Names presets and their files for a page that may be published, and so must show no folder above
/// the ones that the user gave.
class PublicNames {
 public:
  /// `files` must outlive this. `given_paths` are presets, or folders of presets.
  PublicNames(const FileSystem& files, const std::vector<std::string>& given_paths);

  const std::string& title() const { return title_; }
  /// Returns a path from its given folder down. Of any other file, it returns ".../" and the name.
  std::string name_of(const std::string& path) const;
  /// Replaces each absolute path in a message by its public name.
  std::string without_folders(std::string_view message) const;

 private:
  std::size_t path_length(std::string_view text) const;

  const FileSystem& files_;
  // The key is a given folder, and the value is what the page shows in its place.
  std::map<std::string, std::string, std::less<>> labels_;
  std::set<std::string> private_folders_;  // Not even the last name of these is shown.
  std::string title_;
};

}  // namespace halation::cli
