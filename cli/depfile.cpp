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

// Make and Ninja share no escape for these. Make would drop the rule or take it for a pattern, and
// Ninja would split the path, and so build every time.
constexpr std::string_view kUnwritable = "\"%&'*;<=>?^`|";

bool is_writable(std::string_view path) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  const auto holds = [&](std::string_view part) { return path.find(part) != path.npos; };
  const bool names_archive_member = path.ends_with(')') && holds("(");
  return path.find_first_of(kUnwritable) == path.npos && std::ranges::none_of(path, is_control) &&
         !holds("\\#") && !holds("\\:") && !holds("\\$") && !path.ends_with('\\') &&
         !path.ends_with(':') && !path.ends_with(' ') && !path.starts_with('~') &&
         !names_archive_member;
}

// The trouble may be only in the folders above the project, which a relative path leaves out.
std::string writable_spelling(const std::string& whole_path) {
  if (is_writable(whole_path)) return whole_path;
  const std::string relative = path::relative(absolute("."), whole_path);
  return relative.empty() ? "." : relative;
}

// Escapes a path in the way that Make, Ninja and CMake all read.
Result<std::string> escape(const std::string& path) {
  if (!is_writable(path)) {
    return in_file(path, error(Code::CannotSave,
                               "a depfile cannot name this path so that both Make and Ninja read "
                               "it; avoid {} and control characters, and end it in a letter",
                               kUnwritable));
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

Result<std::string> rule_text(const std::string& output, const std::set<std::string>& inputs) {
  ASSIGN_OR_RETURN(std::string rule, escape(output));
  rule += ':';
  // Make stops at an input that has since been deleted, unless it has an empty rule of its own.
  std::string empty_rules;
  for (const std::string& input : inputs) {
    ASSIGN_OR_RETURN(const std::string escaped, escape(writable_spelling(input)));
    rule += " \\\n  " + escaped;
    empty_rules += escaped + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace

void Depfile::declare(Arguments& arguments) {
  arguments.add("--depfile", "FILE", path_, "Write a Make or Ninja rule that lists the inputs");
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

  const Result<std::string> rule = rule_text(output, inputs);
  if (!rule) {
    // Make would take an output without its rule as up to date from now on.
    os::remove_file(output);
    return rule.error();
  }
  RETURN_IF_FAILED(write_output(path_, *rule));
  // Writing the depfile changed its folder's modification time. That folder may be an input, so the
  // output is touched to stay newer than it.
  os::touch(output);
  return {};
}

}  // namespace halation::cli
