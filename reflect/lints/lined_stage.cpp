#include "reflect/lints/lined_stage.hpp"

#include "core/errors.hpp"
#include "spirv/reader.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;

std::vector<bool> find_reachable(const Editor& module, const FlowGraph& graph) {
  std::vector<bool> is_reachable(graph.blocks.size());
  std::vector<Index> to_visit;
  const auto reach = [&](Id target) {
    const Index block = graph.block_of(target);
    if (!is_reachable[block]) to_visit.push_back(block);
    is_reachable[block] = true;
  };
  for (const Block& block : graph.blocks) reach(block.function);
  while (!to_visit.empty()) {
    const Instruction& terminator = module.code[graph.blocks[to_visit.back()].terminator];
    to_visit.pop_back();
    const auto value = constant_condition(module, terminator);
    value ? reach(successor_for(terminator, *value)) : for_each_successor(terminator, reach);
  }
  return is_reachable;
}

}  // namespace

std::optional<Word> constant_condition(const Editor& module, const Instruction& terminator) {
  if (terminator.op != Op::OpBranchConditional && terminator.op != Op::OpSwitch)
    return std::nullopt;
  const Instruction* condition = module.global(terminator[0]);
  if (condition != nullptr && condition->op == Op::OpConstantTrue) return 1;
  if (condition != nullptr && condition->op == Op::OpConstantFalse) return 0;
  return module.constant_value(terminator[0]);
}

Result<LinedStage> LinedStage::parse(const Words& words) {
  Words plain(words.begin(), words.begin() + kHeaderWords);
  std::vector<int> lines;
  int line = 0;
  for (auto rest = std::span(words).subspan(kHeaderWords); !rest.empty();) {
    const auto instruction = rest.first(rest[0] >> spv::WordCountShift);
    rest = rest.subspan(instruction.size());
    const auto op = static_cast<Op>(instruction[0] & spv::OpCodeMask);
    if (op == Op::OpLine) line = static_cast<int>(instruction[2]);
    if (op == Op::OpLine || op == Op::OpNoLine) continue;
    plain.insert(plain.end(), instruction.begin(), instruction.end());
    if (op == Op::OpFunction || !lines.empty()) lines.push_back(line);
  }
  ASSIGN_OR_RETURN(Editor module, Editor::parse(plain));
  FlowGraph graph(module);
  std::vector<bool> is_reachable = find_reachable(module, graph);
  return LinedStage{std::move(module), std::move(lines), std::move(graph), std::move(is_reachable)};
}

}  // namespace halation::reflect
