// The parts of a random program. Each has its GLSL, and a function that does what that GLSL must.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/dice.hpp"

namespace halation::test::model {

/// Every scalar, bools and floats too, is a whole number. A composite is its scalars in a row.
using Value = std::vector<std::int32_t>;

/// No function recurses, so each variable has one fixed address.
struct Machine {
  Value memory;
  Value returned{};
  std::size_t steps = 0;
};

struct Type {
  enum class Kind { Int, Bool, Float, Indexed, Struct };

  std::string name;
  Kind kind;
  std::vector<const Type*> parts{};  ///< A struct's members are called m0, m1 and so on.

  std::size_t size() const;
};

extern const Type kInt;
extern const Type kBool;
/// All types, with the declaration of the structs among them.
extern const std::vector<const Type*> kTypes;
extern const char* const kStructs;

struct Expression {
  std::string text;
  std::function<Value(Machine&)> evaluate;
};

struct Variable {
  std::string name;
  const Type* type;
  std::size_t address;
  bool is_writable = true;
};

/// A variable, or a part of one.
struct Place {
  std::string text;
  const Type* type;
  std::function<std::size_t(Machine&)> address;

  Expression read() const;
};

enum class Flow { Next, Break, Continue, Return };

struct Statement {
  std::string text;
  std::function<Flow(Machine&)> run;
};

struct Function {
  enum class Passing { In, Out, InOut };

  std::string name;
  const Type* result;
  bool is_pure;  ///< It writes no global, and has no `out` or `inout` parameter.
  std::vector<std::pair<Variable, Passing>> parameters{};
  Statement body{};
};

void store(Machine& machine, std::size_t address, const Value& value);

/// Makes expressions that have no side effect, and no result that GLSL leaves undefined.
class ExpressionMaker {
 public:
  explicit ExpressionMaker(Dice& dice) : dice_(dice) {}

  Expression make(const Type& type, int depth);
  /// Returns `variable`, or a part of it that is of `type`, which it must have.
  Place place_in(const Variable& variable, const Type& type, int depth);
  /// `places` has one for each parameter that is not `In`.
  Expression call(const Function& function, const std::vector<Place>& places, int depth);

  std::vector<Variable> variables;  ///< Those in scope.
  std::vector<const Function*> functions;

 private:
  Expression construct(const Type& type, int depth);
  Expression arithmetic(int depth);
  Expression logic(int depth);
  Expression part_of_value(const Type& type, int depth);
  void step_into(Place& place, const Type& type, int depth);

  Dice& dice_;
};

/// Whether a value of `outer` is, or has a part, of the type `inner`.
bool holds(const Type& outer, const Type& inner);

}  // namespace halation::test::model
