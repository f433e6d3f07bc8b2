// Changes the entries of a preset file, and keeps every other byte of it.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <set>

#include "presets/config_file.hpp"

namespace halation::presets {

/// Comments, order, spacing, line endings and encoding survive an edit. The format has no escapes,
/// so a key or a value that it cannot express makes `bytes` fail.
class ConfigEditor {
 public:
  /// `included_keys` are the keys that the file takes from its #includes.
  explicit ConfigEditor(std::string_view bytes, std::set<std::string> included_keys = {});
  ConfigEditor(const ConfigEditor&) = delete;
  ConfigEditor& operator=(const ConfigEditor&) = delete;

  bool has(const std::string& key) const { return entries_.contains(key); }
  /// Changes the value of the entry that counts, or adds an entry.
  void set(const std::string& key, std::string_view value);
  void set_path(const std::string& key, std::string_view path);
  /// These remove duplicates too. A comment at the end of a removed line stays.
  void erase(const std::string& key);
  void erase_if(const std::function<bool(const std::string& key)>& is_unwanted);

  /// Makes `path` the only #reference.
  void set_reference(std::string_view path);
  void erase_references();

  /// In a file that was empty, puts a blank line before the next added entry.
  void start_paragraph() { needs_gap_ = is_new_; }
  /// Makes `bytes` fail, since `what` cannot be written.
  void refuse(std::string_view what, std::string_view why);

  Result<std::string> bytes() const;

 private:
  struct Line {
    std::optional<ConfigLine::Kind> kind{};  // A comment or a skipped line has none.
    std::string head{};
    std::string value{};
    std::string tail{};  // It includes the line break.
  };
  using Position = std::list<Line>::iterator;

  Position first(ConfigLine::Kind kind);
  Position insert(Position before, ConfigLine::Kind kind, std::string_view head);
  void set_value(Line& line, std::string_view value);
  void check_path(std::string_view path);
  static void remove(Line& line);

  std::string_view byte_order_mark_;
  std::string_view line_break_ = "\n";
  std::list<Line> lines_;
  std::multimap<std::string, Position> entries_;  // Duplicates are in file order.
  std::set<std::string> included_keys_;
  bool is_new_;
  bool needs_gap_ = false;
  std::optional<Diagnostic> error_;
};

}  // namespace halation::presets
