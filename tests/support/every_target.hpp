// One shader before the judges of every target.
#pragma once

#include "targets/target_program.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {

AnyProgram program_of(const Shader& shader, AnyTarget target);

/// Returns each judge's complaint, or nothing, for the judges of `target` that are installed.
std::vector<std::string> verdicts(const AnyProgram& program, AnyTarget target);

/// Fails the test unless every judge takes the shader, and no target needs an extension for it.
/// If the suite's backend is wgpu, that is the only judge.
void check_everywhere(const Shader& shader);

}  // namespace halation::test
