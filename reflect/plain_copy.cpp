#include "reflect/plain_copy.hpp"

#include <algorithm>

namespace halation::reflect {
namespace {

using namespace spirv;

// Follows the values of a stage that is one block of loads, stores and at most one `operation`.
class StraightCode {
 public:
  StraightCode(const Editor& module, Op operation) : module_(module) {
    for (const Instruction& each : module.code) {
      if (each.op == Op::OpLoad) {
        origins_[each.result] = origin_of(each[0]);
      } else if (each.op == Op::OpStore) {
        origins_[each[0]] = origin_of(each[1]);
        stored_.push_back(each[0]);
      } else if (each.is_access_chain() && each.operands.size() == 2 && is_block(each[0])) {
        members_[each.result] = &each;
      } else if (each.op == operation && operation_ == nullptr && each.operands.size() == 2) {
        operation_ = &each;
      } else if (each.op != Op::OpFunction && each.op != Op::OpLabel && each.op != Op::OpVariable &&
                 each.op != Op::OpReturn && each.op != Op::OpFunctionEnd) {
        operation_ = nullptr;
        return;
      }
    }
  }

  /// Returns the operation, if its result is the last thing stored in a pointer that `is_wanted`.
  const Instruction* operation_stored_in(const auto& is_wanted) const {
    const auto found = std::ranges::find_if(stored_.rbegin(), stored_.rend(), is_wanted);
    return operation_ != nullptr && found != stored_.rend() &&
                   origin_of(*found) == operation_->result
               ? operation_
               : nullptr;
  }

  /// Returns the variable, member or instruction that an id's value was copied from.
  Id origin_of(Id id) const { return origins_.contains(id) ? origins_.at(id) : id; }

  std::optional<Word> location(Id variable, StorageClass storage_class) const {
    const Instruction* declared = module_.global(variable);
    if (declared == nullptr || declared->op != Op::OpVariable ||
        (*declared)[0] != word(storage_class))
      return std::nullopt;
    const bool is_plain = std::ranges::none_of(
        std::array{Decoration::Flat, Decoration::Component},
        [&](Decoration kind) { return module_.decoration(variable, kind).has_value(); });
    return is_plain ? module_.decoration(variable, Decoration::Location) : std::nullopt;
  }

  /// Returns the access chain that defines a pointer to a block's member, or null.
  const Instruction* member(Id pointer) const {
    return members_.contains(pointer) ? members_.at(pointer) : nullptr;
  }
  const std::vector<Id>& stored() const { return stored_; }

 private:
  bool is_block(Id variable) const {
    const Instruction* declared = module_.global(variable);
    return declared != nullptr && (*declared)[0] != word(StorageClass::Private) &&
           module_.declaration(module_.pointee(declared->type)).op == Op::OpTypeStruct;
  }

  const Editor& module_;
  std::map<Id, Id> origins_;
  std::map<Id, const Instruction*> members_;
  std::vector<Id> stored_;
  const Instruction* operation_ = nullptr;
};

bool is_mvp(const ReflectedStage& stage, const Instruction* chain) {
  for (const auto* block : {&stage.reflection.uniforms, &stage.reflection.push_constants}) {
    if (chain == nullptr || !*block || (*block)->variable != (*chain)[0]) continue;
    for (const ReflectedMember& each : (*block)->members) {
      if (each.index == stage.module.constant_value((*chain)[1]))
        return each.member.name == "MVP" && !each.is_row_major;
    }
  }
  return false;
}

// Returns whether the stage draws the quad, and passes its coordinates on at `location`.
bool passes_quad_on(const ReflectedStage& stage, Word location) {
  const StraightCode code(stage.module, Op::OpMatrixTimesVector);
  // gl_Position is the first member of gl_PerVertex.
  const Instruction* product = code.operation_stored_in([&](Id pointer) {
    const Instruction* chain = code.member(pointer);
    return chain != nullptr && stage.module.constant_value((*chain)[1]) == 0 &&
           stage.module.name(stage.module.pointee(stage.module.declaration((*chain)[0]).type)) ==
               "gl_PerVertex";
  });
  return product != nullptr && is_mvp(stage, code.member(code.origin_of((*product)[0]))) &&
         code.location(code.origin_of((*product)[1]), StorageClass::Input) == 0 &&
         std::ranges::any_of(code.stored(), [&](Id output) {
           return code.location(output, StorageClass::Output) == location &&
                  code.location(code.origin_of(output), StorageClass::Input) == 1;
         });
}

}  // namespace

bool is_plain_copy(const LinkedShader& shader) {
  const Editor& module = shader.fragment.module;
  const StraightCode code(module, Op::OpImageSampleImplicitLod);
  const Instruction* sample = code.operation_stored_in(
      [&](Id pointer) { return code.location(pointer, StorageClass::Output) == 0; });
  if (sample == nullptr || module.name(code.origin_of((*sample)[0])) != "Source") return false;
  const std::optional<Word> location =
      code.location(code.origin_of((*sample)[1]), StorageClass::Input);
  return location && passes_quad_on(shader.vertex, *location);
}

}  // namespace halation::reflect
