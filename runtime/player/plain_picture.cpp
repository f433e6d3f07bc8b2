#include "runtime/player/plain_picture.hpp"

#include "core/errors.hpp"
#include "loader/programs/compiler.hpp"
#include "loader/programs/copy_program.hpp"
#include "loader/programs/copy_shader.hpp"
#include "loader/services.hpp"

namespace halation::runtime {
namespace {

Chain::Compiled copy_alone(const CompiledPreset<AnyTarget>& from) {
  return share(CompiledPreset<AnyTarget>{.preset = {.passes = {{loader::kCopyShaderName}}},
                                         .target = from.target,
                                         .passes = {from.copy},
                                         .copy = from.copy});
}

}  // namespace

PlainPicture::PlainPicture(const Context& context, std::vector<AnyTarget> targets) {
  if (!loader::has_compiler()) return;
  const AnyTarget target = targets.front();
  std::erase_if(targets, [&](AnyTarget each) { return each.language != target.language; });
  loader::guard_compilers_at_exit();
  compiler_ = loader::Services::of(context).scheduler->start(
      Priority::Normal, [=](const std::atomic<bool>& is_cancelled) -> Result<Chain::Compiled> {
        ASSIGN_OR_RETURN(const auto compiled,
                         loader::compile_copy_program(context, targets, is_cancelled));
        return copy_alone(compiled);
      });
}

void PlainPicture::borrow_from(const CompiledPreset<AnyTarget>& compiled) {
  if (!borrowed_) borrowed_ = copy_alone(compiled);
}

bool PlainPicture::is_available() const { return borrowed_ || compiler_; }

Result<Chain::Compiled> PlainPicture::compiled() {
  if (borrowed_) return borrowed_;
  if (compiler_) return compiler_.wait();
  return error(Code::NoCompiler,
               "this build of Halation has no code to draw with until a pack has loaded");
}

}  // namespace halation::runtime
