#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "reflect/builtins.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

bool is_safe_as_it_is(std::string_view name) {
  return name.empty() || name.starts_with("gl_") || name == "main" ||
         reflect::find_builtin_uniform(name) != nullptr || reflect::find_builtin_texture(name) ||
         reflect::find_builtin_size(name);
}

// Returns a legal name that ends in an underscore. It drops doubled and leading underscores, which
// are reserved, and the signature that glslang appends to a function's name.
std::string protect(std::string_view name) {
  std::string result;
  for (const std::string_view part : split(name.substr(0, name.find('(')), '_'))
    result.append(part).append("_");
  return result.empty() || is_digit(result[0]) || result.starts_with("gl_")
             ? "u" + result + (result.empty() ? "_" : "")
             : result;
}

// Hands out names that differ even where `protect` makes two alike.
class Scope {
 public:
  std::string claim(const std::string& name) {
    const std::string stem = protect(name);
    std::string candidate = stem;
    while (!taken_.insert(candidate).second) candidate = stem + std::to_string(++suffix_) + "_";
    return candidate;
  }

 private:
  std::set<std::string> taken_;
  int suffix_ = 0;
};

bool is_named_by_linker(const Editor& module, Id target, std::string_view name) {
  const Instruction* global = module.global(target);
  return global != nullptr &&
         (name == "hal_Uniforms" || name == "hal_Push" || name == "hal_uniforms" ||
          name == "hal_push" || name.starts_with("hal_varying"));
}

}  // namespace

void protect_names(reflect::VariantStage& stage) {
  Editor& module = stage.module;
  // The names that a host binds by are chosen first, so that no other name can affect them.
  Scope globals;
  std::map<std::string, std::string> bound;
  const auto bind = [&](std::string& name) {
    if (!is_safe_as_it_is(name)) name = bound[name] = globals.claim(name);
  };
  for (TextureBinding& texture : stage.bindings.textures) bind(texture.code_name);
  for (VertexInput& input : stage.bindings.inputs) bind(input.code_name);

  for (auto& [target, notes] : module.notes) {
    // glslang gives this name to the copy of every argument. SPIRV-Cross would number them in
    // quadratic time, whereas it calls a nameless one by its id.
    std::erase_if(notes, [&, variable = target](const Instruction& note) {
      return note.op == Op::OpName && note.text(1) == "param" && module.global(variable) == nullptr;
    });
    Scope members;
    for (Instruction& note : notes) {
      if (note.op != Op::OpName && note.op != Op::OpMemberName) continue;
      const std::string name = note.text(note.op == Op::OpName ? 1 : 2);
      if (is_safe_as_it_is(name) || is_named_by_linker(module, target, name)) continue;
      const Instruction* global = module.global(target);
      if (note.op == Op::OpMemberName) {
        note.set_text(2, members.claim(name));
      } else if (global != nullptr && global->op == Op::OpVariable &&
                 (*global)[0] != word(StorageClass::Private) && bound.contains(name)) {
        note.set_text(1, bound[name]);
      } else {
        const std::string plain = protect(name);
        const bool is_bound =
            std::ranges::any_of(bound, [&](const auto& entry) { return entry.second == plain; });
        note.set_text(1, is_bound ? plain + "0_" : plain);
      }
    }
  }
}

}  // namespace halation::targets::rewrites
