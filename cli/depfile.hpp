#pragma once

#include "cli/arguments.hpp"
#include "cli/recording_files.hpp"

namespace halation::cli {

/// The option `--depfile`, which writes a rule for Make or Ninja that names what a command read.
class Depfile {
 public:
  using Paths = std::vector<std::string>;

  void declare(Arguments& arguments);

  /// Returns the file system for the command's context, or null if no depfile was asked for.
  std::shared_ptr<const FileSystem> files() const { return path_.empty() ? nullptr : files_; }

  /// Adds inputs that the command names but has no need to read.
  void add(const Paths& inputs) const;
  /// Writes the rule that makes `output`, if a depfile was asked for. Call it last. `searched` are
  /// the paths that were searched for presets, below which any new file may be one.
  Result<> write(const std::string& output, const Paths& searched = {}) const;
  /// Like `write`, for a command with no one output. The depfile is then its own rule's output.
  Result<> write_as_stamp(const Paths& searched) const;

 private:
  Result<> write_rule(const std::string& output, const Paths& searched) const;

  std::string path_;
  std::shared_ptr<RecordingFiles> files_ = std::make_shared<RecordingFiles>();
};

}  // namespace halation::cli
