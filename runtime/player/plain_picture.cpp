#include "runtime/player/plain_picture.hpp"

#include "core/errors.hpp"
#include "loader/programs/compile.hpp"

namespace halation::runtime {
namespace {

Chain::Compiled copy_alone(const CompiledPreset<AnyTarget>& from) {
  return share(CompiledPreset<AnyTarget>{.preset = {.passes = {{loader::kCopyShaderName}}},
                                         .target = from.target,
                                         .passes = {from.copy},
                                         .copy = from.copy});
}

}  // namespace

PlainPicture::PlainPicture(const Context& context, AnyTarget target) {
  if (!loader::has_compiler()) {
    started_ = error(Code::NoCompiler,
                     "this build of Halation has no code to draw with until a pack has loaded");
    return;
  }
  loader::guard_compilers_at_exit();
  started_ = compiler_.start([=, this](const std::atomic<bool>& is_cancelled) -> Result<> {
    ASSIGN_OR_RETURN(const auto compiled,
                     loader::compile_copy_program(loader::Services::state_of(context), target,
                                                  {.cancel = &is_cancelled}));
    own_ = copy_alone(compiled);
    return {};
  });
}

void PlainPicture::borrow_from(const CompiledPreset<AnyTarget>& compiled) {
  if (!borrowed_) borrowed_ = copy_alone(compiled);
}

bool PlainPicture::is_available() const { return borrowed_ || started_; }

Result<Chain::Compiled> PlainPicture::compiled() {
  if (borrowed_) return borrowed_;
  RETURN_IF_FAILED(started_);
  RETURN_IF_FAILED(compiler_.wait());
  return own_;
}

}  // namespace halation::runtime
