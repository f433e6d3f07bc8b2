#pragma once

#include <functional>
#include <string_view>

#include "core/errors.hpp"

namespace halation::reflect {

/// Attaches a source location to diagnostics. Compiled code has names but no lines, so a subclass
/// that has the source looks the name up. This class knows only the file.
class Locator {
 public:
  using IdentifierTest = std::function<bool(std::string_view identifier)>;

  explicit Locator(std::string path) : path_(std::move(path)) {}
  virtual ~Locator() = default;

  /// Places a diagnostic on the first line with an identifier that `matches` accepts.
  virtual Diagnostic at_first(const IdentifierTest& /*matches*/, Diagnostic diagnostic) const {
    return in_shader(std::move(diagnostic));
  }

  /// Places a diagnostic on the first line that holds `name`, which is usually its declaration.
  Diagnostic at_name(std::string_view name, Diagnostic diagnostic) const {
    return at_first([name](std::string_view each) { return each == name; }, std::move(diagnostic));
  }

  /// Places a diagnostic on the shader as a whole, unless it has a line already.
  Diagnostic in_shader(Diagnostic diagnostic) const {
    return in_file_unless_placed(path_, std::move(diagnostic));
  }

 protected:
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace halation::reflect
