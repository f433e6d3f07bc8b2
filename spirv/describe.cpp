#include "spirv/describe.hpp"

#include "core/errors.hpp"
#include "core/unicode.hpp"

namespace halation::spirv {
namespace {

std::string label_of(const Module& module, Id id) {
  return module.name(id).empty() ? fmt::format("%{}", id)
                                 : fmt::format("%{} {}", id, printable(module.name(id)));
}

}  // namespace

std::vector<std::string> describe(const Module& module) {
  std::vector<std::string> lines{fmt::format("Memory model: {}", to_string(module.memory_model())),
                                 "", "Variables:"};
  for (const Variable& variable : module.variables()) {
    lines.push_back(fmt::format("  {:<28} {:<16} {}", label_of(module, variable.id),
                                to_string(variable.storage_class),
                                printable(module.types().describe(variable.type))));
  }
  lines.insert(lines.end(), {"", "Memory accesses:"});
  for (const MemoryOperation& each : module.memory_operations()) {
    std::string operands = to_string(each.access);
    if (each.alignment) operands += fmt::format(", alignment {}", *each.alignment);
    if (each.available_scope)
      operands += fmt::format(", available to scope %{}", *each.available_scope);
    if (each.visible_scope) operands += fmt::format(", visible to scope %{}", *each.visible_scope);
    lines.push_back(fmt::format("  {:<5} {:<28} {}", each.is_store ? "store" : "load",
                                label_of(module, each.pointer), operands));
  }
  return lines;
}

}  // namespace halation::spirv
