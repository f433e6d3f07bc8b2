// Calls FXC and DXC on the current thread.
#pragma once

#include <d3dcommon.h>
#include <wrl/client.h>

#include "targets/bytecode/bytecode.hpp"

namespace halation::targets {

/// What a compiler gave back. Either blob may be null.
struct CompilerOutput {
  HRESULT status = E_FAIL;
  Microsoft::WRL::ComPtr<ID3DBlob> code;
  Microsoft::WRL::ComPtr<ID3DBlob> messages;
};

/// These fail only if the compiler cannot be loaded. A `profile` is a name such as "ps_5_0".
Result<CompilerOutput> run_fxc(const HlslStage& stage, const std::string& profile);
Result<CompilerOutput> run_dxc(const HlslStage& stage, const std::string& profile,
                               const std::string& library);

}  // namespace halation::targets
