#include <fmt/format.h>

#include <algorithm>

#include "targets/wgsl/functions.hpp"

namespace halation::targets::wgsl {
namespace {

// Collects the fields of a stage's inputs or of its outputs. WGSL passes only scalars and vectors.
class Interface {
 public:
  Interface(const Symbols& symbols, bool is_input, bool is_vertex)
      : symbols_(symbols), is_input_(is_input), is_vertex_(is_vertex) {}

  void add(const Instruction& variable) {
    const Editor& module = symbols_.module;
    const Id type = module.pointee(variable.type);
    const std::string& name = symbols_.name(variable.result);
    const auto has = [&](Decoration kind) {
      return module.decoration(variable.result, kind).has_value();
    };
    if (const auto built_in = module.decoration(variable.result, Decoration::BuiltIn))
      return add_built_in(*built_in, name, type);
    interpolation_ = has(Decoration::Flat)            ? "flat"
                     : has(Decoration::NoPerspective) ? "linear"
                                                      : "";
    location_ = module.decoration(variable.result, Decoration::Location).value_or(0);
    component_ = module.decoration(variable.result, Decoration::Component).value_or(0);
    add_parts(name, type);
  }

  /// Returns the struct, or nothing if it has no field.
  std::string declaration(const char* name) const {
    std::string fields = built_ins_;
    for (const auto& [location, field] : locations_) {
      const std::string type =
          field.width == 1 ? field.scalar : fmt::format("vec{}{}", field.width, field.scalar[0]);
      const bool is_varying = is_input_ != is_vertex_;
      const std::string how = field.scalar == "f32" ? field.interpolation : "flat";
      fields += fmt::format("  @location({0}) {1}at{0}: {2},\n", location,
                            is_varying && !how.empty() ? "@interpolate(" + how + ") " : "", type);
    }
    return fields.empty() ? "" : fmt::format("\nstruct {} {{\n{}}}\n", name, fields);
  }

  std::string copies() const {
    std::string text = built_in_copies_;
    for (const auto& [location, field] : locations_) {
      for (const Part& part : field.parts) text += copy(fmt::format("at{}", location), field, part);
    }
    return text;
  }

 private:
  struct Part {
    std::string name;
    Word first;
    Word width;
  };
  struct Field {
    std::string scalar;
    std::string interpolation;
    Word width = 0;
    std::vector<Part> parts;
  };

  std::string copy(const std::string& name, const Field& field, const Part& part) const {
    const std::string letters = std::string("xyzw").substr(part.first, part.width);
    const std::string swizzle = part.width == field.width ? "" : "." + letters;
    if (is_input_) return fmt::format("  {} = input.{}{};\n", part.name, name, swizzle);
    if (swizzle.empty() || part.width == 1)
      return fmt::format("  output.{}{} = {};\n", name, swizzle, part.name);
    // WGSL cannot assign to several components at once.
    std::string text;
    for (Word i = 0; i < part.width; ++i)
      text += fmt::format("  output.{}.{} = {}.{};\n", name, letters[i], part.name, "xyzw"[i]);
    return text;
  }

  void add_parts(const std::string& name, Id type) {
    const Editor& module = symbols_.module;
    const Instruction& declared = module.declaration(type);
    if (declared.op == Op::OpTypeStruct) {
      for (Word i = 0; i < declared.operands.size(); ++i) {
        const std::string member = name + "." + symbols_.member(type, i);
        if (const auto built_in = symbols_.member_decoration(type, i, Decoration::BuiltIn))
          add_built_in(*built_in, member, declared[i]);
        else
          add_parts(member, declared[i]);
      }
    } else if (declared.op == Op::OpTypeArray || declared.op == Op::OpTypeMatrix) {
      const Word count =
          declared.op == Op::OpTypeArray ? module.declaration(declared[1])[0] : declared[1];
      for (Word i = 0; i < count; ++i) add_parts(fmt::format("{}[{}]", name, i), declared[0]);
    } else {
      Field& field = locations_[location_++];
      field.scalar = symbols_.scalar_of(type);
      field.interpolation = interpolation_;
      // WebGPU refuses a colour with fewer components than its target.
      field.width = std::max(
          {field.width, component_ + module.width_of(type), is_input_ || is_vertex_ ? 0U : 4U});
      field.parts.push_back({name, component_, module.width_of(type)});
    }
  }

  // The others, such as a point's size and a fragment's depth, change nothing in a pass.
  void add_built_in(Word built_in, const std::string& name, Id type) {
    const auto add = [&](const char* field, const char* field_type) {
      built_ins_ += fmt::format("  @builtin({0}) {0}: {1},\n", field, field_type);
      built_in_copies_ +=
          is_input_ ? fmt::format("  {} = {}(input.{});\n", name, symbols_.type(type), field)
                    : fmt::format("  output.{} = {};\n", field, name);
    };
    switch (static_cast<spv::BuiltIn>(built_in)) {
      case spv::BuiltIn::Position:
      case spv::BuiltIn::FragCoord: return add("position", "vec4f");
      case spv::BuiltIn::FrontFacing: return add("front_facing", "bool");
      case spv::BuiltIn::VertexIndex: return add("vertex_index", "u32");
      default: return;
    }
  }

  const Symbols& symbols_;
  bool is_input_;
  bool is_vertex_;
  std::string built_ins_;
  std::string built_in_copies_;
  std::map<Word, Field> locations_;
  // These describe the variable that is being added.
  std::string interpolation_;
  Word location_ = 0;
  Word component_ = 0;
};

}  // namespace

std::string entry_point_text(Symbols& symbols, bool is_vertex) {
  Interface inputs(symbols, true, is_vertex);
  Interface outputs(symbols, false, is_vertex);
  std::string first_values;
  for (const auto& [id, global] : symbols.module.globals()) {
    if (global.op != Op::OpVariable) continue;
    if (global[0] == word(StorageClass::Input)) inputs.add(global);
    if (global[0] == word(StorageClass::Output)) outputs.add(global);
    if (global.operands.size() > 1)
      first_values += fmt::format("  {} = {};\n", symbols.name(id), symbols.global(global[1]).text);
  }
  const std::string input = inputs.declaration("hal_Input");
  const std::string output = outputs.declaration("hal_Output");
  return fmt::format("{}{}\n@{}\nfn main({}){} {{\n{}{}  hal_main();\n{}}}\n", input, output,
                     is_vertex ? "vertex" : "fragment", input.empty() ? "" : "input: hal_Input",
                     output.empty() ? "" : " -> hal_Output", inputs.copies(), first_values,
                     output.empty()
                         ? ""
                         : "  var output: hal_Output;\n" + outputs.copies() + "  return output;\n");
}

}  // namespace halation::targets::wgsl
