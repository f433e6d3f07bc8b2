#include "reflect/varyings.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "reflect/reflection.hpp"

namespace halation {
namespace {

using namespace spirv;
using spv::Decoration;

constexpr std::size_t kMostLocations = 256;
constexpr Decoration kQualifiers[] = {Decoration::Flat, Decoration::NoPerspective,
                                      Decoration::Centroid, Decoration::Sample};

using Place = std::pair<Word, Word>;  // Location and component.

// A scalar or a vector within a varying.
struct Slot {
  Id variable = 0;
  std::vector<int> path;  // Empty if it is the whole variable.
  Type scalar;
  Word count = 1;
  std::set<Decoration> qualifiers;
};

// One stage's side of the interface.
class Side {
 public:
  Side(StageModule& module, StorageClass storage_class)
      : declared_(module.declared), editor_(module.editor), storage_class_(storage_class) {
    for (const Variable& variable : declared_.variables()) {
      if (variable.storage_class != storage_class || is_built_in(declared_, variable)) continue;
      Place place{0, 0};
      Slot whole;
      whole.variable = variable.id;
      read_decorations(variable.id, Module::kWhole, place, whole);
      add_slots(declared_.types()[variable.type], place, whole);
      demoted_.insert(variable.id);
    }
  }

  const std::map<Place, Slot>& slots() const { return slots_; }
  bool is_too_large() const { return visited_ > kMostLocations; }
  std::string name_of(const Slot& slot) const { return editor_.name(slot.variable); }

  // Puts `slot` on the interface at `place`, in the shape of `shape`.
  void connect(const Slot& slot, Place place, const Slot& shape) {
    Id variable = slot.variable;
    if (slot.path.empty() && slot.count == shape.count && slot.scalar == shape.scalar) {
      demoted_.erase(variable);
      editor_.remove_decorations(variable);
    } else {
      variable = editor_.add_global({Op::OpVariable,
                                     editor_.pointer_type(storage_class_, type_of(shape)),
                                     0,
                                     {literal(storage_class_)}});
      copies_.push_back({&slot, &shape, variable});
    }
    editor_.set_name(variable,
                     fmt::format("hal_varying{:02}{}", place.first,
                                 place.second == 0 ? "" : fmt::format("c{}", place.second)));
    editor_.decorate(variable, Decoration::Location, place.first);
    if (place.second != 0) editor_.decorate(variable, Decoration::Component, place.second);
    for (const Decoration qualifier : shape.qualifiers) editor_.decorate(variable, qualifier);
  }

  Result<> finish() {
    RETURN_IF_FAILED(redirect_interpolants());
    demote();
    const auto [body, end] = editor_.main_body();
    std::vector<Instruction>& code = editor_.code;
    for (std::size_t at = end; at-- > body && !copies_.empty();) {
      if (storage_class_ == StorageClass::Input ? at != body : code[at].op != Op::OpReturn)
        continue;
      std::vector<Instruction> copying;
      for (const Copy& copy : copies_) emit_copy(copying, copy);
      code.insert(code.begin() + static_cast<std::ptrdiff_t>(at), copying.begin(), copying.end());
    }
    editor_.update_interface();
    return {};
  }

 private:
  struct Copy {
    const Slot* slot;
    const Slot* shape;
    Id interface;
  };

  void read_decorations(Id target, Word member, Place& place, Slot& slot) const {
    place.first = declared_.decoration(target, Decoration::Location, member).value_or(place.first);
    place.second = declared_.decoration(target, Decoration::Component, member).value_or(0);
    for (const Decoration qualifier : kQualifiers) {
      if (declared_.decoration(target, qualifier, member)) slot.qualifiers.insert(qualifier);
    }
  }

  void add_slots(const Type& type, Place& place, Slot slot) {
    const TypeTable& types = declared_.types();
    if (type.is_scalar() || type.is_vector()) {
      slot.scalar = type.is_vector() ? types.base_of(type) : type;
      slot.count = type.is_vector() ? type.count : 1;
      slots_[place] = slot;
      place.first += slot.scalar.width * slot.count > 128 ? 2 : 1;
      ++visited_;
      return;
    }
    const std::size_t count = type.is_structure() ? type.members.size() : type.count;
    for (Word i = 0; i < count && !is_too_large(); ++i) {
      Slot part = slot;
      part.path.push_back(static_cast<int>(i));
      if (type.is_structure()) read_decorations(type.identity, i, place, part);
      add_slots(type.is_structure() ? types[type.members[i]] : types.base_of(type), place, part);
    }
  }

  Id scalar_of(const Slot& slot) {
    const Type& scalar = slot.scalar;
    if (scalar.is_float()) return editor_.declare({Op::OpTypeFloat, 0, 0, {literal(scalar.width)}});
    return editor_.declare(
        {Op::OpTypeInt, 0, 0, {literal(scalar.width), literal(scalar.is_signed)}});
  }
  Id type_of(const Slot& slot) { return editor_.vector_type(scalar_of(slot), slot.count); }

  // interpolateAt takes the input itself, and no copy of it.
  Result<> redirect_interpolants() {
    std::map<Id, Slot> pointers;
    for (const Id variable : demoted_) pointers[variable].variable = variable;
    for (Instruction& instruction : editor_.code) {
      if (instruction.is_access_chain() && pointers.contains(instruction[0])) {
        Slot& part = pointers[instruction.result] = pointers[instruction[0]];
        for (std::size_t i = 1; i < instruction.operands.size(); ++i)
          part.path.push_back(
              static_cast<int>(editor_.constant_value(instruction[i]).value_or(Module::kWhole)));
      }
      if (!instruction.is_interpolation() || !pointers.contains(instruction[2])) continue;
      const Slot& part = pointers[instruction[2]];
      const auto is_of_variable = [&](const Copy& each) {
        return each.slot->variable == part.variable;
      };
      const auto copy = std::ranges::find_if(copies_, [&](const Copy& each) {
        return is_of_variable(each) && each.slot->path == part.path;
      });
      if (copy != copies_.end()) {
        instruction.operands[2] = id(copy->interface);
      } else if (std::ranges::none_of(copies_, is_of_variable)) {
        instruction = {Op::OpLoad, instruction.type, instruction.result, {instruction.operands[2]}};
      } else {
        return about(name_of(part),
                     error("unsupported",
                           "interpolateAt can take '{}' only by a whole element that a constant "
                           "index picks, and that the vertex stage writes",
                           name_of(part)));
      }
    }
    return {};
  }

  // Turns every varying that is not on the interface itself into a private variable.
  void demote() {
    const auto make_private = [&](Instruction& pointer) {
      pointer.type = editor_.pointer_type(StorageClass::Private, editor_.pointee(pointer.type));
    };
    for (const Id result : demoted_) {
      Instruction& variable = *editor_.global(result);
      const Id type = editor_.pointee(variable.type);
      make_private(variable);
      variable.operands = {literal(StorageClass::Private), id(editor_.null_constant(type))};
      editor_.remove_decorations(result);
      Id element = type;
      while (editor_.global(element)->op == Op::OpTypeArray)
        element = (*editor_.global(element))[0];
      editor_.remove_decorations(element);
    }
    for (Instruction& instruction : editor_.code) {
      if (!instruction.is_access_chain() || !demoted_.contains(instruction[0])) continue;
      make_private(instruction);
      demoted_.insert(instruction.result);
    }
  }

  void emit_copy(std::vector<Instruction>& code, const Copy& copy) {
    const Slot& slot = *copy.slot;
    Id pointer = slot.variable;
    if (!slot.path.empty()) {
      std::vector<Operand> chain{id(pointer)};
      for (const int index : slot.path) chain.push_back(id(editor_.int_constant(index)));
      pointer = editor_.emit(code, Op::OpAccessChain,
                             editor_.pointer_type(StorageClass::Private, type_of(slot)), chain);
    }
    const bool is_input = storage_class_ == StorageClass::Input;
    Id value =
        editor_.emit(code, Op::OpLoad, type_of(slot), {id(is_input ? copy.interface : pointer)});
    if (!is_input) value = reshape(code, value, slot, *copy.shape);
    code.push_back({Op::OpStore, 0, 0, {id(is_input ? pointer : copy.interface), id(value)}});
  }

  // Drops components, or adds zeros.
  Id reshape(std::vector<Instruction>& code, Id value, const Slot& from, const Slot& to) {
    if (from.scalar != to.scalar) {
      value = editor_.emit(code, Op::OpBitcast, editor_.vector_type(scalar_of(to), from.count),
                           {id(value)});
    }
    if (from.count == to.count) return value;
    const Id scalar = scalar_of(to);
    std::vector<Operand> components;
    for (Word i = 0; i < to.count; ++i) {
      components.push_back(id(i >= from.count   ? editor_.null_constant(scalar)
                              : from.count == 1 ? value
                                                : editor_.emit(code, Op::OpCompositeExtract, scalar,
                                                               {id(value), literal(i)})));
    }
    return to.count == 1 ? components[0].value
                         : editor_.emit(code, Op::OpCompositeConstruct, type_of(to), components);
  }

  const Module& declared_;
  Editor& editor_;
  StorageClass storage_class_;
  std::map<Place, Slot> slots_;
  std::size_t visited_ = 0;
  std::set<Id> demoted_;
  std::vector<Copy> copies_;
};

}  // namespace

Result<> link_varyings(StageModule& vertex, StageModule& fragment,
                       const std::vector<bool>& used_by_fragment) {
  Side outputs(vertex, StorageClass::Output);
  Side inputs(fragment, StorageClass::Input);
  if (outputs.is_too_large() || inputs.is_too_large()) {
    return error("limit", "the varyings take more than the limit of {} locations", kMostLocations);
  }
  for (const auto& [place, input] : inputs.slots()) {
    const auto output = outputs.slots().find(place);
    if (!used_by_fragment[input.variable] || output == outputs.slots().end()) continue;
    if (output->second.scalar.width != input.scalar.width) {
      return about(inputs.name_of(input),
                   error("bad-interface",
                         "'{}' and the vertex stage's '{}' share location {} but differ in type",
                         inputs.name_of(input), outputs.name_of(output->second), place.first));
    }
    outputs.connect(output->second, place, input);
    inputs.connect(input, place, input);
  }
  RETURN_IF_FAILED(outputs.finish());
  return inputs.finish();
}

}  // namespace halation
