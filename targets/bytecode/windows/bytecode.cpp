#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/os/windows/libraries.hpp"
#include "core/text.hpp"
#include "targets/bytecode/windows/microsoft.hpp"

namespace halation::targets {
namespace {

std::string_view bytes_of(ID3DBlob* blob) {
  if (blob == nullptr) return {};
  return {static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

// Generated code draws many warnings, which would bury the cause.
std::string cause_of(const CompilerOutput& output) {
  constexpr std::size_t kMostLines = 3;
  std::vector<std::string_view> lines;
  for (std::string_view line : split(bytes_of(output.messages.Get()), '\n')) {
    const std::size_t start = line.find("error");
    if (start != std::string_view::npos && lines.size() < kMostLines)
      lines.push_back(trim(line.substr(start, line.find('\0') - start)));
  }
  return lines.empty() ? fmt::format("status {:#x}", static_cast<std::uint32_t>(output.status))
                       : fmt::format("{}", fmt::join(lines, "; "));
}

Result<std::string> compile_here(const HlslStage& stage, const std::string& dxc_library) {
  const std::string profile = fmt::format("{}_{}_{}", stage.is_vertex ? "vs" : "ps",
                                          stage.target.version / 10, stage.target.version % 10);
  const bool is_dxil = stage.target.language == Language::Dxil;
  ASSIGN_OR_RETURN(const CompilerOutput output,
                   is_dxil ? run_dxc(stage, profile, dxc_library) : run_fxc(stage, profile));
  if (SUCCEEDED(output.status) && output.code) return std::string(bytes_of(output.code.Get()));
  if (output.status == E_OUTOFMEMORY) throw std::bad_alloc();
  return error(Code::TargetError, "for {}: {} refuses the {} stage: {}", to_string(stage.target),
               is_dxil ? "DXC" : "FXC", stage.is_vertex ? "vertex" : "fragment", cause_of(output));
}

}  // namespace

Result<std::string> compile_hlsl(const HlslStage& stage, const std::string& dxc_library,
                                 const std::function<bool()>& is_cancelled) {
  // The thread may outlive this call, so it has its own copy of everything.
  const auto outcome = std::make_shared<Result<std::string>>();
  const auto compile = [=, own = stage, code = std::string(stage.code)]() mutable {
    own.code = code;
    *outcome = catching([&] { return compile_here(own, dxc_library); });
  };
  RETURN_IF_FAILED(os::run_until_cancelled(compile, is_cancelled));
  return std::move(*outcome);
}

}  // namespace halation::targets
