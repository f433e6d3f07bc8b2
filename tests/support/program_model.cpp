#include "tests/support/program_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace halation::test::model {

using Kind = Type::Kind;

const Type kInt{"int", Kind::Int};
const Type kBool{"bool", Kind::Bool};

namespace {

using std::int32_t;
using std::uint32_t;

const Type kFloat{"float", Kind::Float};
const Type kIvec3{"ivec3", Kind::Indexed, {&kInt, &kInt, &kInt}};
const Type kBvec2{"bvec2", Kind::Indexed, {&kBool, &kBool}};
const Type kVec2{"vec2", Kind::Indexed, {&kFloat, &kFloat}};
const Type kMat2{"mat2", Kind::Indexed, {&kVec2, &kVec2}};
const Type kRow{"int[(3)]", Kind::Indexed, {&kInt, &kInt, &kInt}};
const Type kGrid{"int[2][3]", Kind::Indexed, {&kRow, &kRow}};
const Type kFlags{"bool[2]", Kind::Indexed, {&kBool, &kBool}};
const Type kInner{"Inner", Kind::Struct, {&kInt, &kBvec2, &kFlags}};
const Type kInners{"Inner[2]", Kind::Indexed, {&kInner, &kInner}};
const Type kOuter{"Outer", Kind::Struct, {&kBool, &kInner, &kRow, &kIvec3}};

struct Operator {
  const char* format;
  int32_t (*apply)(int32_t, int32_t);
};

int32_t wrap(uint32_t value) { return static_cast<int32_t>(value); }

// Masks keep shifts and divisions within what GLSL defines. Sums and products wrap.
constexpr Operator kArithmetic[] = {
    {"({} + {})", [](int32_t a, int32_t b) { return wrap(uint32_t(a) + uint32_t(b)); }},
    {"({} - {})", [](int32_t a, int32_t b) { return wrap(uint32_t(a) - uint32_t(b)); }},
    {"({} * {})", [](int32_t a, int32_t b) { return wrap(uint32_t(a) * uint32_t(b)); }},
    {"({} ^ ~{})", [](int32_t a, int32_t b) { return a ^ ~b; }},
    {"({} | {})", [](int32_t a, int32_t b) { return a | b; }},
    {"({} << ({} & 7))", [](int32_t a, int32_t b) { return wrap(uint32_t(a) << (b & 7)); }},
    {"({} >> ({} & 7))", [](int32_t a, int32_t b) { return a >> (b & 7); }},
    {"int(uint({}) >> uint({} & 7))",
     [](int32_t a, int32_t b) { return wrap(uint32_t(a) >> (b & 7)); }},
    {"(({} & 255) / (({} & 7) + 1))",
     [](int32_t a, int32_t b) { return (a & 255) / ((b & 7) + 1); }},
    {"(({} & 255) % (({} & 7) + 1))",
     [](int32_t a, int32_t b) { return (a & 255) % ((b & 7) + 1); }},
    {"min({}, {})", [](int32_t a, int32_t b) { return std::min(a, b); }},
    {"clamp({}, -9, {} & 63)", [](int32_t a, int32_t b) { return std::clamp(a, -9, b & 63); }},
    {"int(fma(float({} & 15), 3.0, float({} & 15)) * 2.0)",
     [](int32_t a, int32_t b) { return ((a & 15) * 3 + (b & 15)) * 2; }},
    {"int(packUnorm4x8(unpackUnorm4x8(uint({} & {})).yxzw) >> 8u & 255u)",
     [](int32_t a, int32_t b) { return a & b & 255; }}};
constexpr Operator kComparisons[] = {
    {"({} < {})", [](int32_t a, int32_t b) -> int32_t { return a < b; }},
    {"(uint({}) >= uint({}))",
     [](int32_t a, int32_t b) -> int32_t { return uint32_t(a) >= uint32_t(b); }},
    {"(({} & 1) == ({} & 1))", [](int32_t a, int32_t b) -> int32_t { return (a & 1) == (b & 1); }}};
constexpr Operator kConnectives[] = {
    {"({} && {})", [](int32_t a, int32_t b) { return a & b; }},
    {"({} || !{})", [](int32_t a, int32_t b) { return a | (b ^ 1); }},
    {"({} ^^ {})", [](int32_t a, int32_t b) { return a ^ b; }}};

template <std::size_t N>
Expression apply_any(Dice& dice, const Operator (&table)[N], const Expression& a,
                     const Expression& b) {
  const Operator& chosen = table[dice.below(N)];
  return {fmt::format(fmt::runtime(chosen.format), a.text, b.text), [=](Machine& machine) {
            return Value{chosen.apply(a.evaluate(machine)[0], b.evaluate(machine)[0])};
          }};
}

Value load(const Machine& machine, std::size_t address, std::size_t size) {
  const auto first = machine.memory.begin() + static_cast<std::ptrdiff_t>(address);
  return {first, first + static_cast<std::ptrdiff_t>(size)};
}

}  // namespace

const std::vector<const Type*> kTypes{&kInt,  &kInt, &kInt,  &kBool,  &kIvec3, &kBvec2,  &kVec2,
                                      &kMat2, &kRow, &kGrid, &kFlags, &kInner, &kInners, &kOuter};
const char* const kStructs =
    "struct Inner { int m0; bvec2 m1; bool m2[2]; };\n"
    "struct Outer { bool m0; Inner m1; int m2[3]; ivec3 m3; };\n";

std::size_t Type::size() const {
  std::size_t sum = parts.empty() ? 1 : 0;
  for (const Type* part : parts) sum += part->size();
  return sum;
}

bool holds(const Type& outer, const Type& inner) {
  return &outer == &inner ||
         std::ranges::any_of(outer.parts, [&](const Type* part) { return holds(*part, inner); });
}

void store(Machine& machine, std::size_t address, const Value& value) {
  std::ranges::copy(value, machine.memory.begin() + static_cast<std::ptrdiff_t>(address));
}

Expression Place::read() const {
  return {text,
          [*this](Machine& machine) { return load(machine, address(machine), type->size()); }};
}

void ExpressionMaker::step_into(Place& place, const Type& type, int depth) {
  const std::vector<const Type*>& parts = place.type->parts;
  std::size_t index = 0;
  do {
    index = static_cast<std::size_t>(dice_.below(parts.size()));
  } while (!holds(*parts[index], type));
  const auto base = place.address;
  if (place.type->kind == Kind::Indexed && depth > 0 && dice_.one_in(2)) {
    const Expression chooser = make(kInt, depth - 1);
    place.text += fmt::format("[({} & 15) % {}]", chooser.text, parts.size());
    place.address = [=](Machine& machine) {
      return base(machine) + static_cast<std::size_t>(chooser.evaluate(machine)[0] & 15) %
                                 parts.size() * parts[0]->size();
    };
  } else {
    std::size_t offset = 0;
    for (std::size_t i = 0; i < index; ++i) offset += parts[i]->size();
    place.text +=
        place.type->kind == Kind::Struct ? fmt::format(".m{}", index) : fmt::format("[{}]", index);
    place.address = [=](Machine& machine) { return base(machine) + offset; };
  }
  place.type = parts[index];
}

Place ExpressionMaker::place_in(const Variable& variable, const Type& type, int depth) {
  Place place{variable.name, variable.type,
              [address = variable.address](Machine&) { return address; }};
  while (place.type != &type) step_into(place, type, depth);
  return place;
}

// A part of a value that is in no variable, as in `f().m1[i]`.
Expression ExpressionMaker::part_of_value(const Type& type, int depth) {
  const Type* outer = dice_.pick(kTypes);
  if (!holds(*outer, type)) return construct(type, depth);
  const Expression whole = make(*outer, depth - 1);
  const Place part = place_in({whole.text, outer, 0}, type, depth - 1);
  return {part.text, [=](Machine& machine) {
            return load({whole.evaluate(machine)}, part.address(machine), part.type->size());
          }};
}

Expression ExpressionMaker::call(const Function& function, const std::vector<Place>& places,
                                 int depth) {
  std::vector<Expression> arguments;
  std::string list;
  auto next_place = places.begin();
  for (const auto& [parameter, passing] : function.parameters) {
    arguments.push_back(passing == Function::Passing::In ? make(*parameter.type, depth - 1)
                                                         : next_place++->read());
    list += (list.empty() ? "" : ", ") + arguments.back().text;
  }
  return {fmt::format("{}({})", function.name, list), [=, &function](Machine& machine) {
            std::vector<Value> values;
            for (const Expression& argument : arguments)
              values.push_back(argument.evaluate(machine));
            std::vector<std::size_t> addresses;
            for (const Place& place : places) addresses.push_back(place.address(machine));
            for (std::size_t i = 0; i < values.size(); ++i)
              store(machine, function.parameters[i].first.address, values[i]);
            function.body.run(machine);
            auto address = addresses.begin();
            for (const auto& [parameter, passing] : function.parameters) {
              if (passing != Function::Passing::In)
                store(machine, *address++,
                      load(machine, parameter.address, parameter.type->size()));
            }
            return machine.returned;
          }};
}

Expression ExpressionMaker::arithmetic(int depth) {
  if (dice_.one_in(5)) {
    const Expression other = make(dice_.one_in(2) ? kBool : kFloat, depth - 1);
    return {"int(" + other.text + ")", other.evaluate};
  }
  const Expression left = make(kInt, depth - 1);
  return apply_any(dice_, kArithmetic, left, make(kInt, depth - 1));
}

Expression ExpressionMaker::logic(int depth) {
  const int form = dice_.below(5);
  const Type& operands = form == 0 ? *dice_.pick(kTypes) : form == 1 ? kBool : kInt;
  const Expression left = make(operands, depth - 1);
  const Expression right = make(operands, depth - 1);
  if (form > 0) return apply_any(dice_, form == 1 ? kConnectives : kComparisons, left, right);
  return {fmt::format("({} == {})", left.text, right.text), [=](Machine& machine) {
            return Value{left.evaluate(machine) == right.evaluate(machine)};
          }};
}

Expression ExpressionMaker::construct(const Type& type, int depth) {
  if (type.kind == Kind::Float) {
    const Expression integer = make(kInt, depth - 1);
    return {fmt::format("float({} & 63)", integer.text),
            [=](Machine& machine) { return Value{integer.evaluate(machine)[0] & 63}; }};
  }
  if (type.parts.empty() && depth > 0)
    return type.kind == Kind::Int ? arithmetic(depth) : logic(depth);
  if (type.parts.empty()) {
    const int value =
        type.kind == Kind::Bool ? dice_.below(2) : dice_.pick({0, 1, 2, 3, 5, -7, 100, 65521});
    return {type.kind == Kind::Int ? fmt::format("({})", value)
            : value != 0           ? "true"
                                   : "false",
            [=](Machine&) { return Value{value}; }};
  }
  std::vector<Expression> parts;
  std::string list;
  for (const Type* part : type.parts) {
    parts.push_back(make(*part, depth - 1));
    list += (list.empty() ? "" : ", ") + parts.back().text;
  }
  return {fmt::format("{}({})", type.name, list), [=](Machine& machine) {
            Value value;
            for (const Expression& part : parts)
              std::ranges::copy(part.evaluate(machine), std::back_inserter(value));
            return value;
          }};
}

Expression ExpressionMaker::make(const Type& type, int depth) {
  const int form = dice_.below(depth > 0 ? 12 : 5);
  if (form == 5) return part_of_value(type, depth);
  if (form == 6) {
    const Expression test = make(kBool, depth - 1);
    const Expression yes = make(type, depth - 1);
    const Expression no = make(type, depth - 1);
    return {fmt::format("({} ? {} : {})", test.text, yes.text, no.text), [=](Machine& machine) {
              return (test.evaluate(machine)[0] != 0 ? yes : no).evaluate(machine);
            }};
  }
  for (int tries = 0; tries < 4; ++tries) {
    if (form < 4 && !variables.empty()) {
      const Variable variable = dice_.pick(variables);
      if (holds(*variable.type, type)) return place_in(variable, type, depth).read();
    } else if ((form == 7 || form == 8) && !functions.empty()) {
      const Function& function = *dice_.pick(functions);
      if (function.is_pure && function.result == &type) return call(function, {}, depth);
    }
  }
  return construct(type, depth);
}

}  // namespace halation::test::model
