// For HALATION_COMPILER=OFF. Only packs open then, so no job ever gets here.
#include "core/errors.hpp"
#include "loader/programs/compiler.hpp"

namespace halation {

bool has_compiler() { return false; }
std::string_view compiler_versions() { return {}; }
void start_up_compiler() {}
void guard_compilers_at_exit() {}

bool run_compiler(const Workers& workers, const CompilerRun& run) {
  workers.for_each(run.side_tasks.size(), [&](std::size_t i) { run.side_tasks[i](); });
  return true;
}

Diagnostic locate_in_shader(ShaderReader& /*reader*/, const std::string& path,
                            Diagnostic diagnostic) {
  return in_file(path, std::move(diagnostic));
}

}  // namespace halation
