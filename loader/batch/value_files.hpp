#pragma once

#include <set>

#include "loader/open/opener.hpp"

namespace halation::loader {

/// Tells a broken preset from a file of values alone that another preset of the batch refers to.
/// Both end in .slangp, so a search finds both.
class ValueFiles {
 public:
  /// All three must outlive this.
  ValueFiles(Opener& opener, const std::vector<std::string>& paths, const OpenOptions& options)
      : opener_(opener), paths_(paths), options_(options) {}

  /// Returns whether opening `path` gave `failure` only because it is such a file.
  bool explains(const std::string& path, const Diagnostic& failure);

 private:
  Opener& opener_;
  const std::vector<std::string>& paths_;
  const OpenOptions& options_;
  std::optional<std::set<std::string>> referred_;  // Most batches never need these real paths.
};

}  // namespace halation::loader
