#include "tests/support/random_program.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "tests/support/program_model.hpp"

namespace halation::test {
namespace {

using namespace model;
using Passing = Function::Passing;

// llvmpipe stops a shader after 65,535 rounds of its loops, in which all pixels go together.
constexpr std::size_t kMostSteps = 2000;

Statement sequence(const std::vector<Statement>& statements) {
  std::string text;
  for (const Statement& each : statements) text += each.text;
  return {text, [=](Machine& machine) {
            for (const Statement& each : statements) {
              if (const Flow flow = each.run(machine); flow != Flow::Next) return flow;
            }
            return Flow::Next;
          }};
}

Statement assign(const std::string& head, const Place& place, const Expression& value) {
  return {fmt::format("{} = {};\n", head, value.text), [=](Machine& machine) {
            const Value result = value.evaluate(machine);
            store(machine, place.address(machine), result);
            return Flow::Next;
          }};
}

class ProgramMaker {
 public:
  explicit ProgramMaker(std::uint32_t seed) : dice_(seed) {}

  // Returns nothing if the program would run for too long.
  std::optional<RandomProgram> make(Size size) {
    scope() = {{"x", &kInt, 0, false}, {"y", &kInt, 1, false}};
    std::vector<Statement> globals;
    for (int i = 1 + dice_.below(3); i > 0; --i) globals.push_back(declaration(1));
    global_count_ = scope().size();
    RandomProgram program{{}, {size}};
    program.shader.declarations =
        kStructs +
        ("int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);\n" + sequence(globals).text);
    for (int i = 1 + dice_.below(5); i > 0; --i) program.shader.declarations += define_function();

    std::vector<Statement> main;
    for (int i = 4 + dice_.below(4); i > 0; --i) main.push_back(statement({}));
    std::vector<Place> results;
    for (const Variable& each : scope()) list_scalars(whole(each), results);
    std::string& text = program.shader.main = "\n" + sequence(main).text + "uint h = 0u;\n";
    for (const Place& each : results)
      text += fmt::format("h = h * 31u + uint(int({}));\n", each.text);
    text += "FragColor = vec4((uvec4(h) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;";

    for (std::uint32_t i = 0; i < size.width * size.height; ++i) {
      Machine machine{Value(next_address_)};
      store(machine, 0, {static_cast<int>(i % size.width), static_cast<int>(i / size.width)});
      sequence(globals).run(machine);
      sequence(main).run(machine);
      if (machine.steps > kMostSteps) return std::nullopt;
      std::uint32_t hash = 0;
      for (const Place& each : results)
        hash = hash * 31 + static_cast<std::uint32_t>(each.read().evaluate(machine)[0]);
      for (const int shift : {0, 8, 16, 24})
        program.picture.pixels.push_back(static_cast<std::uint8_t>(hash >> shift));
    }
    return program;
  }

 private:
  // Where a statement stands decides how it may jump.
  struct Nesting {
    int depth = 0;
    bool can_break = false;
    bool can_continue = false;
  };

  std::vector<Variable>& scope() { return expressions_.variables; }
  Place whole(const Variable& variable) {
    return expressions_.place_in(variable, *variable.type, 0);
  }
  Variable new_variable(const Type& type, bool is_writable = true) {
    const std::size_t address = std::exchange(next_address_, next_address_ + type.size());
    return {fmt::format("v{}", address), &type, address, is_writable};
  }

  void list_scalars(const Place& place, std::vector<Place>& scalars) {
    if (place.type->parts.empty()) return scalars.push_back(place);
    Machine none;
    std::size_t address = place.address(none);
    for (std::size_t i = 0; const Type* part : place.type->parts) {
      const bool is_member = place.type->kind == Type::Kind::Struct;
      const std::string name =
          place.text + (is_member ? fmt::format(".m{}", i) : fmt::format("[{}]", i));
      list_scalars(whole({name, part, std::exchange(address, address + part->size())}), scalars);
      ++i;
    }
  }

  Statement declare(const Type& type, const Expression& value) {
    const Variable variable = scope().emplace_back(new_variable(type));
    return assign(type.name + " " + variable.name, whole(variable), value);
  }

  Statement declaration(int depth) {
    const Type& type = *dice_.pick(kTypes);
    return declare(type, expressions_.make(type, depth));
  }

  // A pure function leaves the globals alone, and an `out` argument is no global, which its callee
  // might also write.
  std::optional<Variable> writable(const Type* type, bool may_be_global) {
    std::vector<Variable> fitting;
    for (std::size_t i = may_be_global ? 0 : global_count_; i < scope().size(); ++i) {
      if (scope()[i].is_writable && (type == nullptr || holds(*scope()[i].type, *type)))
        fitting.push_back(scope()[i]);
    }
    return fitting.empty() ? std::nullopt : std::optional(dice_.pick(fitting));
  }

  bool is_pure() const { return function_ != nullptr && function_->is_pure; }

  Statement assignment() {
    const auto variable = writable(nullptr, !is_pure());
    if (!variable) return declaration(2);
    const Type* type = variable->type;
    while (!type->parts.empty() && !dice_.one_in(4)) type = dice_.pick(type->parts);
    const Place place = expressions_.place_in(*variable, *type, 2);
    const Expression value = expressions_.make(*type, 3);
    if (type != &kInt || dice_.one_in(2)) return assign(place.text, place, value);
    return {fmt::format("{} ^= {};\n", place.text, value.text), [=](Machine& machine) {
              const std::int32_t bits = value.evaluate(machine)[0];
              machine.memory[place.address(machine)] ^= bits;
              return Flow::Next;
            }};
  }

  // The call is the only side effect of its statement, since GLSL leaves their order open.
  Statement impure_call() {
    if (is_pure() || expressions_.functions.empty()) return assignment();
    const Function& callee = *dice_.pick(expressions_.functions);
    std::vector<Statement> statements;
    std::vector<Place> places;
    std::set<std::size_t> written;
    for (const auto& [parameter, passing] : callee.parameters) {
      if (passing == Passing::In) continue;
      auto variable = writable(parameter.type, false);
      if (!variable || written.contains(variable->address)) {
        statements.push_back(declare(*parameter.type, expressions_.make(*parameter.type, 1)));
        variable = scope().back();
      }
      written.insert(variable->address);
      places.push_back(expressions_.place_in(*variable, *parameter.type, 1));
    }
    Expression call = expressions_.call(callee, places, 2);
    if (dice_.one_in(2)) {
      const Expression test = expressions_.make(kBool, 2);
      const Expression other = expressions_.make(*callee.result, 0);
      call = {fmt::format("{} ? {} : {}", test.text, call.text, other.text), [=](Machine& machine) {
                return (test.evaluate(machine)[0] != 0 ? call : other).evaluate(machine);
              }};
    }
    statements.push_back(declare(*callee.result, call));
    return sequence(statements);
  }

  Statement return_statement() {
    const Expression value = expressions_.make(*function_->result, 2);
    return {fmt::format("return {};\n", value.text), [=](Machine& machine) {
              machine.returned = value.evaluate(machine);
              return Flow::Return;
            }};
  }

  std::optional<Statement> jump(Nesting nesting) {
    const int kind = dice_.below(6);
    if (kind == 0 && nesting.can_break)
      return Statement{"break;\n", [](Machine&) { return Flow::Break; }};
    if (kind == 1 && nesting.can_continue)
      return Statement{"continue;\n", [](Machine&) { return Flow::Continue; }};
    return kind == 2 && function_ != nullptr ? std::optional(return_statement()) : std::nullopt;
  }

  Statement block(Nesting nesting, bool may_jump) {
    const std::size_t outer = scope().size();
    ++nesting.depth;
    std::vector<Statement> statements;
    for (int i = 1 + dice_.below(2); i > 0; --i) statements.push_back(statement(nesting));
    if (const auto last = may_jump ? jump(nesting) : std::nullopt) statements.push_back(*last);
    scope().resize(outer);
    Statement all = sequence(statements);
    return {"{\n" + all.text + "}\n", all.run};
  }

  Statement branch(Nesting nesting) {
    const Expression test = expressions_.make(kBool, 2);
    const Statement yes = block(nesting, true);
    const Statement no = dice_.one_in(2) ? block(nesting, true) : sequence({});
    return {
        fmt::format("if ({}) {}{}{}", test.text, yes.text, no.text.empty() ? "" : "else ", no.text),
        [=](Machine& machine) { return (test.evaluate(machine)[0] != 0 ? yes : no).run(machine); }};
  }

  Statement loop(Nesting nesting) {
    const Variable counter = scope().emplace_back(new_variable(kInt, false));
    const Expression bound = expressions_.make(kInt, dice_.below(2));
    const Expression guard = dice_.one_in(3) ? expressions_.make(kBool, 2) : Expression{};
    const Statement body = block({nesting.depth, true, true}, dice_.one_in(4));
    scope().pop_back();
    const std::string test = fmt::format("{} <= ({} & 3){}", counter.name, bound.text,
                                         guard.text.empty() ? "" : " && " + guard.text);
    const int form = dice_.below(3);
    const char* const forms[] = {"{3}for (int {0} = 0; {1}; ++{0}) {2}",
                                 "{{ int {0} = -1; {3}while (++{0}, {1}) {2}}}\n",
                                 "{{ int {0} = 0; {3}do {2}while (++{0}, {1}); }}\n"};
    const char* hint = dice_.pick({"", "", "", "[[unroll]] ", "[[dont_unroll]] "});
    return {fmt::format(fmt::runtime(forms[form]), counter.name, test, body.text, hint),
            [=](Machine& machine) {
              const auto goes_on = [&](std::int32_t round) {
                return (form == 2 && round == 0) ||
                       (round <= (bound.evaluate(machine)[0] & 3) &&
                        (guard.text.empty() || guard.evaluate(machine)[0] != 0));
              };
              for (std::int32_t round = 0; machine.memory[counter.address] = round, goes_on(round);
                   ++round) {
                if (++machine.steps > kMostSteps) break;
                const Flow flow = body.run(machine);
                if (flow == Flow::Return) return flow;
                if (flow == Flow::Break) break;
              }
              return Flow::Next;
            }};
  }

  Statement switch_statement(Nesting nesting) {
    const Expression selector = expressions_.make(kInt, 2);
    const int count = 2 + dice_.below(2);
    const int default_case = dice_.below(static_cast<std::size_t>(count) + 1);
    nesting.can_break = true;
    std::vector<Statement> cases;
    std::string text = fmt::format("switch ({} & 3) {{\n", selector.text);
    for (int i = 0; i < count; ++i) {
      cases.push_back(block(nesting, true));
      if (!dice_.one_in(3))
        cases.back() = sequence({cases.back(), {"break;\n", [](Machine&) { return Flow::Break; }}});
      text += (i == default_case ? "default: " : fmt::format("case {}: ", i)) + cases.back().text;
    }
    return {text + "}\n", [=](Machine& machine) {
              const int value = selector.evaluate(machine)[0] & 3;
              const Flow flow =
                  sequence({cases.begin() + (value < count ? value : default_case), cases.end()})
                      .run(machine);
              return flow == Flow::Break ? Flow::Next : flow;
            }};
  }

  Statement statement(Nesting nesting) {
    switch (dice_.below(nesting.depth > 2 ? 6 : nesting.depth > 0 ? 9 : 11)) {
      case 0: return declaration(3);
      case 1:
      case 2: return impure_call();
      case 6:
      case 9: return branch(nesting);
      case 7:
      case 10: return loop(nesting);
      case 8: return switch_statement(nesting);
      default: return assignment();
    }
  }

  std::string define_function() {
    Function& function = functions_.emplace_back(
        Function{dice_.pick({"f", "g"}), dice_.pick(kTypes), dice_.one_in(2)});
    std::string signature = function.name;
    std::string list;
    for (int i = 1 + dice_.below(3); i > 0; --i) {
      const Passing passing =
          function.is_pure ? Passing::In : dice_.pick({Passing::In, Passing::Out, Passing::InOut});
      const Variable parameter = new_variable(*dice_.pick(kTypes));
      function.parameters.emplace_back(parameter, passing);
      signature += parameter.type->name;
      list += fmt::format("{}{} {} {}", list.empty() ? "" : ", ",
                          passing == Passing::In    ? "in"
                          : passing == Passing::Out ? "out"
                                                    : "inout",
                          parameter.type->name, parameter.name);
    }
    if (!signatures_.insert(signature).second) return "";

    function_ = &function;
    std::vector<Statement> body;
    for (const auto& [parameter, passing] : function.parameters) {
      if (passing == Passing::Out)
        body.push_back(
            assign(parameter.name, whole(parameter), expressions_.make(*parameter.type, 1)));
      scope().push_back(parameter);
    }
    for (int i = dice_.below(3); i > 0; --i) body.push_back(statement({1}));
    body.push_back(return_statement());
    function.body = sequence(body);
    function_ = nullptr;
    scope().resize(global_count_);
    expressions_.functions.push_back(&function);
    const std::string head = fmt::format("{} {}({})", function.result->name, function.name, list);
    return fmt::format("{}{} {{\n{}}}\n", dice_.one_in(4) ? head + ";\n" : "", head,
                       function.body.text);
  }

  Dice dice_;
  ExpressionMaker expressions_{dice_};
  std::deque<Function> functions_;
  std::set<std::string> signatures_;
  const Function* function_ = nullptr;  // The one that is being written; null in `main`.
  std::size_t global_count_ = 0;
  std::size_t next_address_ = 2;
};

}  // namespace

RandomProgram random_program(std::uint32_t seed, Size size) {
  for (std::mt19937 retries(seed);; seed = static_cast<std::uint32_t>(retries())) {
    auto program = ProgramMaker(seed).make(size);
    if (!program) continue;
    program->shader.header = "#extension GL_EXT_control_flow_attributes : require";
    return *std::move(program);
  }
}

}  // namespace halation::test
