// How WGSL spells a module's types, constants and global variables.
#pragma once

#include <stdexcept>

#include "spirv/editor.hpp"

namespace halation::targets::wgsl {

using namespace spirv;

/// The message names what WGSL lacks.
struct Inexpressible : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Expression {
  /// Returns the text as the operand of an operator.
  std::string enclosed() const { return has_operator ? "(" + text + ")" : text; }

  std::string text{};
  bool has_operator = false;
  /// WGSL evaluates it while compiling, and refuses the shader if a result is out of range.
  bool is_constant = false;
  int depth = 0;  ///< Of its brackets.
};

class Symbols {
 public:
  explicit Symbols(const Editor& edited);

  /// Returns the id's own name, with a number after it if `taken` or the module has that name.
  std::string claim(Id id, std::set<std::string>& taken) const;
  const std::string& name(Id global) const { return names_.at(global); }
  std::string member(Id structure, Word index) const;
  std::optional<Word> member_decoration(Id structure, Word index, Decoration kind) const;

  std::string type(Id type) const;
  /// Returns the type that has the width of `type`, and components of `scalar`.
  std::string shaped_like(Id type, const std::string& scalar) const;
  std::string scalar_of(Id type) const;
  /// Returns whether a type is a texture, or points to one.
  bool is_texture(Id type) const;

  /// `id` must be a constant or a global variable.
  const Expression& global(Id id) const { return globals_.at(id); }
  /// Returns the components of a scalar or vector constant, or none for any other id.
  std::vector<double> numbers(Id id) const;

  /// Adds a function once for each type, and returns its name. In `definition`, which starts with
  /// the parameters, $T is the type.
  std::string helper(const char* stem, const std::string& type, std::string definition);
  /// Returns the module's declarations, with the helpers so far.
  std::string declarations() const;

  const Editor& module;
  const std::vector<Id> types;

 private:
  void declare(const Instruction& global);
  void declare_struct(const Instruction& structure);
  void declare_variable(const Instruction& variable);
  Expression scalar_constant(const Instruction& constant);
  Expression composite_constant(const Instruction& constant);

  std::set<std::string> taken_{"main"};
  std::map<Id, std::string> names_;
  std::map<Id, Expression> globals_;
  std::map<std::string, std::string> helpers_;
  std::string structs_;
  std::string variables_;
};

/// Returns the name of the sampler that goes with a texture.
inline std::string sampler_of(const std::string& texture) { return texture + "Sampler"; }

/// Appends an item to a list that commas divide.
inline void append_item(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

}  // namespace halation::targets::wgsl
