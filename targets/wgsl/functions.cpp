// Turns a function's blocks back into nested statements.
#include "targets/wgsl/functions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/wgsl/statements.hpp"

namespace halation::targets::wgsl {
namespace {

// WGSL allows 127 levels. Dawn counts a statement and its braces as one each.
constexpr int kDeepestNesting = 126;

struct Body {
  void add_nested(const std::string& head, const Body& inner) {
    lines.push_back(head + " {");
    for (const std::string& line : inner.lines) lines.push_back("  " + line);
    lines.emplace_back("}");
    depth = std::max(depth, inner.depth + 2);
  }
  void add(const Body& next) {
    lines.insert(lines.end(), next.lines.begin(), next.lines.end());
    depth = std::max(depth, next.depth);
  }
  bool ends_in_jump() const {
    return !lines.empty() && (lines.back() == "break;" || lines.back() == "continue;" ||
                              lines.back().starts_with("return ") || lines.back() == "return;");
  }
  bool is_one_if() const {
    const auto is_within = [](const std::string& line) {
      return line.starts_with(' ') || line.starts_with("} else");
    };
    return lines.size() > 1 && lines[0].starts_with("if ") &&
           std::all_of(lines.begin() + 1, lines.end() - 1, is_within);
  }

  Lines lines{};
  int depth = 0;
};

// The labels at which a run of blocks stops.
struct Exits {
  bool is_jump(Id label) const {
    return label != end && (label == by_break || label == by_continue);
  }

  Id end = 0;
  Id by_break = 0;
  Id by_continue = 0;
  bool is_continuing = false;
};

class FunctionWriter {
 public:
  FunctionWriter(Symbols& symbols, const FlowGraph& graph, std::span<const Instruction> function,
                 const std::set<Id>& hoisted)
      : symbols_(symbols),
        code_(symbols.module.code),
        graph_(graph),
        function_(function.front()),
        statements_(symbols, function, hoisted) {}

  std::string text() {
    Body body =
        blocks_from(code_[graph_.blocks[graph_.block_of(function_.result)].label].result, {});
    if (!body.ends_in_jump()) body.lines.push_back(plain_return());
    if (body.lines.back() == "return;") body.lines.pop_back();
    if (body.depth > kDeepestNesting) throw Inexpressible("statements that are nested so deeply");
    body.lines.insert(body.lines.begin(), statements_.variables.begin(),
                      statements_.variables.end());
    std::string text =
        fmt::format("\nfn {}({}){} {{\n", symbols_.name(function_.result), statements_.parameters,
                    returns_nothing() ? "" : " -> " + symbols_.type(function_.type));
    for (const std::string& line : body.lines) text += "  " + line + "\n";
    return text + "}\n";
  }

  const std::set<Id>& escaped() const { return statements_.escaped; }

 private:
  bool returns_nothing() const {
    return symbols_.module.declaration(function_.type).op == Op::OpTypeVoid;
  }
  std::string plain_return() const {
    return returns_nothing() ? "return;" : "return " + symbols_.type(function_.type) + "();";
  }

  // A loop's body starts with the loop's own header.
  Body blocks_from(Id label, const Exits& exits, bool is_loop_body = false) {
    Body body;
    statements_.open_scope();
    if (is_loop_body) label = write_block(label, exits, body);
    while (label != 0 && label != exits.end && !exits.is_jump(label)) {
      const Block& block = graph_.blocks[graph_.block_of(label)];
      label =
          block.is_loop_header() ? write_loop(label, block, body) : write_block(label, exits, body);
    }
    if (label != 0 && label != exits.end)
      body.lines.emplace_back(label == exits.by_break ? "break;" : "continue;");
    statements_.close_scope();
    return body;
  }

  // These return the label that follows, or 0 if none does.
  Id write_loop(Id header, const Block& block, Body& body) {
    Body inner =
        blocks_from(header, {block.continue_target, block.merge, block.continue_target}, true);
    const Body continuing = blocks_from(block.continue_target, {header, block.merge, 0, true});
    if (!continuing.lines.empty()) inner.add_nested("continuing", continuing);
    body.add_nested("loop", inner);
    return block.merge;
  }

  Id write_block(Id label, const Exits& exits, Body& body) {
    if (!written_.insert(label).second)
      throw Inexpressible("a jump that is no break, continue or return");
    const Block& block = graph_.blocks[graph_.block_of(label)];
    statements_.write(std::span(code_).subspan(block.label + 1, block.terminator - block.label - 1),
                      body.lines);
    const Instruction& last = code_[block.terminator];
    const Id merge = block.is_loop_header() ? 0 : block.merge;
    switch (last.op) {
      case Op::OpBranch: return last[0];
      case Op::OpBranchConditional:
        return merge != 0 ? write_if(last, merge, exits, body) : write_exit(last, exits, body);
      case Op::OpSwitch: return write_switch(last, merge, exits, body);
      case Op::OpReturnValue:
        body.lines.push_back("return " + statements_.value(last[0]).text + ";");
        return 0;
      case Op::OpUnreachable: return 0;
      case Op::OpKill:
      case Op::OpTerminateInvocation: body.lines.emplace_back("discard;"); break;
      default: break;
    }
    body.lines.push_back(plain_return());
    return 0;
  }

  Id write_if(const Instruction& branch, Id merge, Exits exits, Body& body) {
    const Expression condition = statements_.value(branch[0]);
    exits.end = merge;
    const Body taken = blocks_from(branch[1], exits);
    Body other = blocks_from(branch[2], exits);
    if (taken.lines.empty()) {
      if (!other.lines.empty()) body.add_nested("if !" + condition.enclosed(), other);
      return merge;
    }
    body.add_nested("if " + condition.text, taken);
    if (other.lines.empty() || taken.ends_in_jump()) {
      body.add(other);
      return merge;
    }
    body.lines.pop_back();
    if (other.is_one_if()) {
      other.lines[0].insert(0, "} else ");
      ++other.depth;
      body.add(other);
    } else {
      body.add_nested("} else", other);
    }
    return merge;
  }

  // One side of this branch leaves the construct, or both do.
  Id write_exit(const Instruction& branch, const Exits& exits, Body& body) {
    if (branch[1] == branch[2]) return branch[1];
    const Expression condition = statements_.value(branch[0]);
    const bool is_first_nested =
        exits.is_jump(branch[1]) || (!exits.is_jump(branch[2]) && branch[2] == exits.end);
    const std::string test = is_first_nested ? condition.text : "!" + condition.enclosed();
    const Id nested = branch[is_first_nested ? 1 : 2];
    const Id onward = branch[is_first_nested ? 2 : 1];
    if (exits.is_continuing) {
      body.lines.push_back("break if " + test + ";");
    } else {
      Body inner = blocks_from(nested, exits);
      if (onward != exits.end && !inner.ends_in_jump())
        throw Inexpressible("a branch without an end");
      body.add_nested("if " + test, inner);
    }
    return onward;
  }

  Id write_switch(const Instruction& dispatch, Id merge, Exits exits, Body& body) {
    const std::string selector = statements_.value(dispatch[0]).text;
    const bool is_signed = symbols_.type(symbols_.types[dispatch[0]]) == "i32";
    std::map<Id, std::string> cases;
    for (std::size_t i = 2; i < dispatch.operands.size(); i += 2)
      append_item(cases[dispatch[i + 1]], is_signed ? std::to_string(static_cast<int>(dispatch[i]))
                                                    : std::to_string(dispatch[i]));
    append_item(cases[dispatch[1]], "default");
    exits.by_break = merge;
    Body inner;
    for (const auto& [label, values] : cases)
      inner.add_nested("case " + values, case_from(label, exits));
    --inner.depth;
    body.add_nested("switch " + selector, inner);
    return merge;
  }

  Body case_from(Id label, Exits exits) {
    exits.end = kNowhere;
    Body body = blocks_from(label, exits);
    if (!body.lines.empty() && body.lines.back() == "break;") body.lines.pop_back();
    return body;
  }

  Symbols& symbols_;
  const std::vector<Instruction>& code_;
  const FlowGraph& graph_;
  const Instruction& function_;
  Statements statements_;
  std::set<Id> written_;
};

}  // namespace

std::string function_text(Symbols& symbols, const FlowGraph& graph,
                          std::span<const Instruction> function) {
  for (std::set<Id> hoisted;;) {
    FunctionWriter writer(symbols, graph, function, hoisted);
    std::string text = writer.text();
    if (std::ranges::includes(hoisted, writer.escaped())) return text;
    hoisted.insert(writer.escaped().begin(), writer.escaped().end());
  }
}

}  // namespace halation::targets::wgsl
