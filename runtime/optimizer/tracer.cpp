#include "runtime/optimizer/tracer.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "spirv/flow_graph.hpp"

namespace halation::runtime::optimizer {
namespace {

using spirv::Block;
using spirv::Id;
using spirv::Index;
using spirv::Instruction;

constexpr std::size_t kMostExits = 64;
constexpr std::size_t kMostInstructions = 500'000;
// An array with a varying index makes many terms from one instruction.
constexpr TermId kMostNewTerms = 200'000;
constexpr std::uint64_t kStepsAnInstruction = 40;

// No block has this label, so it stands for the end of a function.
constexpr Id kReturn = 0;

// Functions that return a bool say whether any path has come out at the end. The other paths have
// left by `break`, `continue` or `return`, and wait in a Landing, or have ended in `discard`.
class Tracer {
 public:
  Tracer(Formula& formula, const spirv::Editor& module, Executor& executor, Budget& budget)
      : formula_(formula), code_(module.code), flow_(module), values_(executor), budget_(budget) {
    Id function = 0;
    for (const Instruction& each : code_) {
      if (each.op == Op::OpFunction) function = each.result;
      if (each.op == Op::OpFunctionParameter)
        functions_[function].parameters.push_back(each.result);
      if (each.op == Op::OpVariable || each.op == Op::OpPhi)
        functions_[function].locals.push_back(&each);
    }
  }

  Result<TermId> run(Id main) {
    run_function(main);
    if (values_.has_lost_track) give_up("it has an instruction that the optimiser cannot follow");
    if (obstacle_ != nullptr) return error(Code::Unsupported, "{}", obstacle_);
    return discards_;
  }

 private:
  struct Function {
    std::vector<Id> parameters;
    std::vector<const Instruction*> locals;
  };

  struct Exit {
    TermId condition;  // It may also hold where an earlier exit was taken.
    Memory memory;
  };

  // A label that paths may jump to from within nested branches.
  struct Landing {
    Id label;
    std::size_t depth;  // This many conditions were open when its construct began.
    std::vector<Exit> exits{};
  };

  bool give_up(const char* obstacle) {
    if (obstacle_ == nullptr) obstacle_ = obstacle;
    return false;
  }

  const Block& block_of(Id label) const { return flow_.blocks[flow_.block_of(label)]; }

  TermId both(TermId first, TermId second) {
    return formula_.select(first, second, formula_.literal(Scalar::Bool, 0), /*is_branch=*/true);
  }
  TermId negated(TermId condition) {
    return formula_.apply(Op::OpLogicalNot, Scalar::Bool, {condition});
  }

  // Where `condition` holds, the memory becomes `other`.
  void merge(TermId condition, const Memory& other) {
    Memory& memory = values_.memory;
    budget_.spend(memory.size());
    for (std::size_t i = 0; i < memory.size(); ++i) {
      if (memory[i] != other[i])
        memory[i] = formula_.select(condition, other[i], memory[i], /*is_branch=*/true);
    }
  }

  bool fork(TermId condition, const auto& if_true, const auto& if_false) {
    if (formula_[condition].is_constant())
      return formula_[condition].detail != 0 ? if_true() : if_false();
    Memory other = values_.memory;
    conditions_.push_back(condition);
    const bool has_first = if_true();
    std::swap(other, values_.memory);
    conditions_.back() = negated(condition);
    const bool has_second = if_false();
    conditions_.pop_back();
    if (has_first && has_second) merge(condition, other);
    if (!has_second) values_.memory = std::move(other);
    return has_first || has_second;
  }

  bool with_landing(Id label, const auto& body) {
    landings_.push_back({label, conditions_.size()});
    bool has_arrived = body();
    std::vector<Exit> exits = std::move(landings_.back().exits);
    landings_.pop_back();
    if (obstacle_ != nullptr) return false;
    for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit) {
      if (std::exchange(has_arrived, true)) {
        merge(exit->condition, exit->memory);
      } else {
        values_.memory = std::move(exit->memory);
      }
    }
    return has_arrived;
  }

  // Returns the condition of this path, from the start of the construct that has this many landings
  // around it.
  TermId path_condition(std::size_t outer_landings, std::size_t depth) {
    TermId condition = formula_.literal(Scalar::Bool, 1);
    for (std::size_t i = conditions_.size(); i-- > depth;)
      condition = both(conditions_[i], condition);
    for (const Landing& inner : std::span(landings_).subspan(outer_landings)) {
      budget_.spend(inner.exits.size() * kStepsAnInstruction);
      for (const Exit& earlier : inner.exits)
        condition = both(negated(earlier.condition), condition);
    }
    return condition;
  }

  // Returns false if the label is no landing.
  bool leave_for(Id label) {
    const auto landing =
        std::ranges::find(landings_.rbegin(), landings_.rend(), label, &Landing::label);
    if (landing == landings_.rend()) return false;
    const auto outer_landings = static_cast<std::size_t>(landings_.rend() - landing);
    landing->exits.push_back({path_condition(outer_landings, landing->depth), values_.memory});
    if (landing->exits.size() > kMostExits) give_up("it has a loop whose length is not known");
    return true;
  }

  void set_phis(const Block& from, Id label) {
    for (Index at = block_of(label).label + 1; code_[at].op == Op::OpPhi; ++at) {
      const Instruction& phi = code_[at];
      for (std::size_t i = 0; i < phi.operands.size(); i += 2) {
        if (phi[i + 1] == code_[from.label].result)
          std::ranges::copy(values_[phi[i]], values_.scalars_of(phi.result).begin());
      }
    }
  }

  bool jump(const Block& from, Id label, Id end) {
    set_phis(from, label);
    return run_to(label, end);
  }

  bool run_to(Id label, Id end) {
    while (label != end) {
      if (obstacle_ != nullptr || leave_for(label)) return false;
      const Block& block = block_of(label);
      const std::optional<Id> next =
          block.is_loop_header() ? run_loop(block) : run_block(block, end);
      if (!next) return false;
      label = *next;
    }
    return true;
  }

  // Returns the label that the remaining paths go on at.
  std::optional<Id> run_block(const Block& block, Id end) {
    const std::size_t length = block.terminator - block.label;
    if ((executed_ += length) > kMostInstructions || !budget_.spend(length * kStepsAnInstruction))
      give_up("it is too long");
    for (Index at = block.label + 1; at < block.terminator && obstacle_ == nullptr; ++at) {
      code_[at].op == Op::OpFunctionCall ? call(code_[at]) : values_.execute(code_[at]);
      if (formula_.size() > last_term_) give_up("it is too long");
    }
    if (obstacle_ != nullptr) return std::nullopt;

    const Instruction& last = code_[block.terminator];
    const Id join = block.merge != 0 && !block.is_loop_header() ? block.merge : end;
    bool goes_on = false;
    switch (last.op) {
      case Op::OpBranch: set_phis(block, last[0]); return last[0];
      case Op::OpBranchConditional:
        goes_on = fork(
            values_[last[0]].at(0), [&] { return jump(block, last[1], join); },
            [&] { return jump(block, last[2], join); });
        break;
      case Op::OpSwitch: goes_on = with_landing(join, [&] { return run_cases(block, 2); }); break;
      case Op::OpReturnValue:
        std::ranges::copy(values_[last[0]], values_.memory.begin() + result_place_);
        [[fallthrough]];
      case Op::OpReturn: leave_for(kReturn); break;
      case Op::OpKill:
        discards_ = formula_.apply(Op::OpLogicalOr, {discards_, path_condition(0, 0)});
        break;
      default: give_up("one of its functions may end without a result");
    }
    return goes_on ? std::optional(join) : std::nullopt;
  }

  bool run_cases(const Block& block, std::size_t operand) {
    const Instruction& last = code_[block.terminator];
    if (operand >= last.operands.size()) return jump(block, last[1], block.merge);
    const TermId selector = values_[last[0]].at(0);
    const TermId value = formula_.literal(formula_[selector].type, last[operand]);
    return fork(
        formula_.apply(Op::OpIEqual, Scalar::Bool, {selector, value}),
        [&] { return jump(block, last[operand + 1], block.merge); },
        [&] { return run_cases(block, operand + 2); });
  }

  std::optional<Id> run_loop(const Block& header) {
    const Id again = header.continue_target;
    const auto run_body = [&] {
      const std::optional<Id> next = run_block(header, again);
      return next && run_to(*next, again);
    };
    const auto run_rounds = [&] {
      while (with_landing(again, run_body) && run_to(again, code_[header.label].result)) {
      }
      return false;
    };
    return with_landing(header.merge, run_rounds) ? std::optional(header.merge) : std::nullopt;
  }

  void run_function(Id function) {
    const std::size_t scalars = values_.memory.size();
    for (const Instruction* local : functions_[function].locals) values_.allocate(*local);
    budget_.spend(values_.memory.size() - scalars);
    with_landing(kReturn, [&] { return run_to(code_[block_of(function).label].result, kReturn); });
    values_.memory.resize(scalars);
  }

  void call(const Instruction& instruction) {
    Memory& memory = values_.memory;
    std::size_t argument = 1;
    for (const Id parameter : functions_[instruction[0]].parameters)
      values_[parameter] = values_[instruction[argument++]];
    const auto outer_place = std::exchange(result_place_, std::ssize(memory));
    memory.resize(memory.size() + values_.layouts[instruction.type].scalars);
    run_function(instruction[0]);
    values_[instruction.result].assign(memory.begin() + result_place_, memory.end());
    memory.erase(memory.begin() + std::exchange(result_place_, outer_place), memory.end());
  }

  Formula& formula_;
  const std::vector<Instruction>& code_;
  spirv::FlowGraph flow_;
  Executor& values_;
  Budget& budget_;
  std::unordered_map<Id, Function> functions_;
  Terms conditions_;  // These hold on the path that is being followed.
  std::vector<Landing> landings_;
  TermId discards_ = formula_.literal(Scalar::Bool, 0);
  std::ptrdiff_t result_place_ = 0;
  std::size_t executed_ = 0;
  TermId last_term_ = formula_.size() + kMostNewTerms;
  const char* obstacle_ = nullptr;
};

}  // namespace

Result<TermId> trace(Formula& formula, const spirv::Editor& module, Executor& executor,
                     Budget& budget) {
  return Tracer(formula, module, executor, budget).run(module.main_function());
}

}  // namespace halation::runtime::optimizer
