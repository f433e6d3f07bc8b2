#include "cli/depfile.hpp"

#include <algorithm>
#include <set>

#include "cli/common.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"

namespace halation::cli {
namespace {

std::string absolute(const std::string& path) { return path::normalize(os::absolute_path(path)); }

// A rule that names a missing file never counts as up to date. The folder stands in for the file,
// since its modification time changes when the file appears.
std::string nearest_folder(std::string missing) {
  while (os::native_files()->status(missing).kind != FileKind::Folder &&
         path::folder(missing) != missing)
    missing = std::string(path::folder(missing));
  return missing;
}

// Escapes a path in the way that Make, Ninja and CMake all read.
Result<std::string> escape(const std::string& path) {
  // Make has no escape for these, and would silently drop the rule or the path.
  if (path.find_first_of("\n\r\t=;") != std::string::npos || path.ends_with('\\')) {
    return in_file(path, error(Code::CannotSave,
                               "a depfile cannot name a path that has a line break, a tab, '=' or "
                               "';', or that ends in a backslash"));
  }
  std::string escaped;
  std::size_t backslashes = 0;
  for (const char c : path) {
    // Backslashes are plain characters, except directly before a space.
    if (c == ' ') escaped.append(backslashes + 1, '\\');
    const bool ends_drive = escaped.size() == 1 && path::root(path).size() == 3;
    if (c == '#' || (c == ':' && !ends_drive)) escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

}  // namespace

void Depfile::declare(Arguments& arguments) {
  arguments.add("--depfile", "FILE", path_, "Gets a rule for Make or Ninja that lists the inputs");
}

void Depfile::add(const Paths& inputs) const {
  if (path_.empty()) return;
  for (const std::string& input : inputs) files_->note_read(input);
}

Result<> Depfile::write(const std::string& output, const Paths& searched) const {
  if (path_.empty()) return {};
  if (os::canonical_path(path_) == os::canonical_path(output))
    return in_file(path_, error(Code::CannotSave, "the depfile would overwrite the output"));
  return write_rule(output, searched);
}

Result<> Depfile::write_as_stamp(const Paths& searched) const {
  return path_.empty() ? Result<>() : write_rule(path_, searched);
}

Result<> Depfile::write_rule(const std::string& output, const Paths& searched) const {
  const std::string real_path = os::canonical_path(path_);
  std::set<std::string> inputs;
  for (const auto& [path, visit] : files_->visits()) {
    if (visit.status.kind == FileKind::Missing) inputs.insert(nearest_folder(absolute(path)));
    if (visit.status.kind == FileKind::Missing || !visit.was_read) continue;
    // Looking for a missing file in another letter case lists every folder up to the root.
    const auto holds_path = [&, full = absolute(path)](const std::string& root) {
      return path::is_within(absolute(root), full);
    };
    if (visit.status.kind == FileKind::Folder && std::ranges::none_of(searched, holds_path))
      continue;
    if (!real_path.empty() && os::canonical_path(path) == real_path)
      return in_file(path_, error(Code::CannotSave, "the depfile would overwrite an input"));
    inputs.insert(absolute(path));
  }

  ASSIGN_OR_RETURN(std::string rule, escape(output));
  rule += ':';
  // Make stops at an input that has since been deleted, unless it has an empty rule of its own.
  std::string empty_rules;
  for (const std::string& input : inputs) {
    ASSIGN_OR_RETURN(const std::string escaped, escape(input));
    rule += " \\\n  " + escaped;
    empty_rules += escaped + ":\n";
  }
  RETURN_IF_FAILED(write_output(path_, rule + "\n" + empty_rules));
  // Writing the depfile changed its folder's modification time. That folder may be an input, so the
  // output is touched to stay newer than it.
  os::touch(output);
  return {};
}

}  // namespace halation::cli
