#include "tests/support/random_directives.hpp"

#include <map>

#include "tests/support/dice.hpp"

namespace halation::test {
namespace {

// A braced list is evaluated in order, unlike the operands of +. Every compiler must make the same
// text of a seed, since glslang's answers to these texts are recorded.
std::string in_order(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

// So few names are used that macros often meet themselves and each other.
class DirectiveWriter {
 public:
  explicit DirectiveWriter(std::uint32_t seed) : dice_(seed), is_careless_(dice_.one_in(4)) {}

  std::string write() {
    // ES refuses every paste, so it is rare.
    text_ = dice_.one_in(16)
                ? "#version 310 es\n"
                : dice_.pick({"#version 450\n", "#version 450 core\n", "#version 460\n"});
    lines(4 + dice_.below(12), 0);
    return text_ + code(6, 0) + "\n";
  }

 private:
  // A careless input breaks the rules now and then, so that errors are compared too.
  bool slips() { return is_careless_ && dice_.one_in(24); }

  std::string blank() {
    if (dice_.one_in(12))
      return dice_.pick({"/**/", " /* a\n// b */ ", " \\\n ", "\t", "  ", "\\\n "});
    return " ";
  }
  std::string gap() { return dice_.one_in(3) ? "" : blank(); }
  std::string object() { return dice_.pick({"A", "B", "C", "AB", "A1", "xy"}); }
  std::string function() { return dice_.pick({"F", "G", "H", "AF"}); }
  static int arity(const std::string& name) { return name == "H" ? 0 : name == "G" ? 2 : 1; }

  std::string number() {
    if (slips())
      return dice_.pick(
          {"09", "1e", "0x", "4294967296", "1f", "\"\\q\"", "\"open", "'", "#", "1.e+"});
    return dice_.pick({"0", "1", "2", "7", "010", "0x1F", "1u", "1.5", "2.f", ".5e-3", "1E+2",
                       "3px", "0xe+1", "1.2.3", "1.0lf"});
  }

  std::string word() {
    if (!parameters_.empty() && dice_.one_in(2)) return dice_.pick(parameters_);
    if (dice_.one_in(10)) {
      return dice_.pick({"VULKAN", "__VERSION__", "GL_core_profile", "GL_ES", "GL_NONE",
                         "_HAS_SENSOR_UNIFORMS", "__FILE__",
                         has_line_directives_ ? "z" : "__LINE__"});
    }
    return dice_.one_in(3) ? dice_.pick({"x", "y", "z"}) : dice_.one_in(5) ? function() : object();
  }

  std::string call(int depth, std::string (DirectiveWriter::*argument)(int, int)) {
    const std::string name = function();
    std::string text = in_order({name, gap(), is_in_code_ && dice_.one_in(8) ? "\n(" : "("});
    for (int i = 0, count = arity(name) + (slips() ? 1 : 0); i < count; ++i) {
      text += i > 0 ? "," : "";
      text += is_in_code_ && dice_.one_in(8) ? "\n" : gap();
      text += (this->*argument)(dice_.one_in(24) ? 0 : 1 + dice_.below(2), depth + 1);
    }
    return text + (slips() ? "" : ")");
  }

  std::string paste() {
    if (dice_.one_in(6)) return dice_.pick({"+ ## +", "< ## < ## =", "-##=", "&## &"});
    std::string text = slips() ? number() : word();
    do {
      text += in_order({gap(), "##", gap()});
      text += dice_.one_in(4) ? dice_.pick({"1", "3px", "B", "y"}) : word();
    } while (dice_.one_in(4));
    return text;
  }

  std::string code(int count, int depth) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      if (i > 0) text += blank();
      switch (dice_.below(depth > 2 ? 5 : 10)) {
        case 0: text += number(); break;
        case 1:
          text += dice_.pick({"+", "-", "++", "<<=", "^^", ";", "::", ".", "?", "!=", "+-", "&&&"});
          break;
        case 5:
          text += in_order({"(", code(dice_.below(3), depth + 1), dice_.pick({")", ", x)"})});
          break;
        case 6:
        case 7: text += call(depth, &DirectiveWriter::code); break;
        case 8: text += is_in_code_ ? word() : paste(); break;
        default: text += word();
      }
    }
    return text;
  }

  std::string condition(int count, int depth) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      if (i > 0) {
        text += blank();
        text += dice_.pick({"+", "-", "*", "==", "!=", "<", ">=", "&&", "||", "&", "|", "^", "<<",
                            ">>", "/", "%"});
        text += blank();
      }
      if (dice_.one_in(5)) text += dice_.pick({"!", "- ", "~", "+ "});
      switch (dice_.below(depth > 2 ? 6 : 9)) {
        case 0: text += in_order({"defined", gap(), "(", word(), ")"}); break;
        case 1: text += "defined " + word(); break;
        case 2:
          text += dice_.pick({"N", "M", "VULKAN", "__VERSION__", "GL_core_profile", "nothing"});
          break;
        case 6: text += "(" + condition(1 + dice_.below(3), depth + 1) + ")"; break;
        case 7: text += slips() ? object() : "ID(" + condition(1, depth + 1) + ")"; break;
        case 8:
          text +=
              slips() ? number() : dice_.pick({"JOIN(N, M)", "1", "(JOIN(N, M))", "(SUM(N, M))"});
          break;
        default: text += dice_.pick({"1", "2", "3", "0", "010", "0x7fffffff", "0x80000000", "31"});
      }
    }
    return text;
  }

  void define() {
    const bool takes_arguments = dice_.one_in(2);
    const std::string name = takes_arguments ? function() : object();
    if (!slips()) directive("undef", name);
    std::string head = name;
    if (takes_arguments) {
      parameters_ = {"x", slips() ? "x" : dice_.pick({"y", "A"})};
      parameters_.resize(static_cast<std::size_t>(arity(name)));
      head += "(";
      for (const std::string& each : parameters_)
        head += (&each == parameters_.data() ? "" : ",") + gap() + each;
      head += ")";
    }
    is_in_code_ = false;
    std::string body = code(dice_.below(4), 0);
    // A call may start in one macro and end outside it.
    if (dice_.one_in(16)) body += " " + function() + (is_careless_ ? "(" : "");
    head += dice_.one_in(24) ? "" : blank();
    directive("define", head + body);
    if (dice_.one_in(12)) directive("define", head + body + (slips() ? "+" : " "));
    is_in_code_ = true;
    parameters_.clear();
  }

  void directive(const std::string& name, const std::string& rest = "") {
    text_ += dice_.one_in(8) ? dice_.pick({" # ", "/**/#", "#\t", "/*\n*/ #"})
             : slips()       ? "##"
                             : "#";
    text_ += name + (rest.empty() ? "" : blank() + rest);
    text_ += slips()
                 ? " x\n"
                 : dice_.pick({"\n", "\n", "\n", " // note\n", "\r\n", " // \\\n still a note\n"});
  }

  void conditional(int depth) {
    if (dice_.one_in(3)) {
      const std::string name = dice_.pick({"ifdef", "ifndef"});
      directive(name, word());
    } else {
      directive("if", condition(1 + dice_.below(3), 0));
    }
    lines(dice_.below(3), depth + 1);
    while (dice_.one_in(3)) {
      directive("elif", condition(1 + dice_.below(2), 0));
      lines(dice_.below(3), depth + 1);
    }
    for (bool has_else = dice_.one_in(2); has_else; has_else = slips()) {
      directive("else");
      lines(dice_.below(3), depth + 1);
    }
    if (!slips()) directive("endif");
  }

  void define_for_conditions() {
    static const std::map<std::string, std::string> kHelpers{
        {"ID", "(x) x"}, {"JOIN", "(a, b) (a ## b)"}, {"SUM", "(a, b) a + b"}};
    for (const auto& [name, rest] : kHelpers) directive("define", name + rest);
    for (const char* name : {"N", "M", "NM"}) {
      if (dice_.one_in(4)) continue;
      directive("undef", name);
      directive("define", name + (" " + (slips() ? condition(2, 2)
                                                 : dice_.pick({"1", "2 + 1", "(0)", "-1"}))));
    }
  }

  void lines(int count, int depth) {
    if (depth == 0) define_for_conditions();
    for (int i = 0; i < count; ++i) {
      switch (dice_.below(depth > 2 ? 8 : 11)) {
        case 0:
        case 1:
        case 2:
        case 3: define(); break;
        case 4:
          if (slips())
            directive(dice_.pick(
                {"error", "warning", "else", "endif", "undef", "define GL_x", "define defined"}));
          if (has_line_directives_)
            directive("line", dice_.pick({"100", "N + 200", "300 2", "400 \"a\\b.inc\""}));
          directive(
              dice_.pick({"undef VULKAN", "pragma A B", "", "undef A", "define __VERSION__"}));
          break;
        case 8:
        case 9:
        case 10: conditional(depth); break;
        default: text_ += in_order({code(1 + dice_.below(4), 0), slips() ? "\n" : ";\n"});
      }
    }
  }

  Dice dice_;
  bool is_careless_;
  // RetroArch resets the numbers after an #endif and glslang alone does not, so an input has either
  // #line or __LINE__.
  bool has_line_directives_ = dice_.one_in(4);
  bool is_in_code_ = true;
  std::vector<std::string> parameters_;
  std::string text_;
};

}  // namespace

std::string random_directives(std::uint32_t seed) { return DirectiveWriter(seed).write(); }

}  // namespace halation::test
