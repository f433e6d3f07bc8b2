#include <algorithm>

#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "core/os/windows/libraries.hpp"
#include "targets/bytecode/windows/microsoft.hpp"

namespace halation::targets {

// MinGW has no dxcapi.h, so these declare the first methods of IDxcResult and IDxcCompiler3. They
// have external linkage, or the optimiser would conclude that nothing implements them.
struct DxcResult : IUnknown {
  virtual HRESULT STDMETHODCALLTYPE status(HRESULT* out) = 0;
  virtual HRESULT STDMETHODCALLTYPE code(ID3DBlob** out) = 0;
  virtual HRESULT STDMETHODCALLTYPE messages(ID3DBlob** out) = 0;
};

struct DxcSource {
  const char* text;
  std::size_t size;
  UINT code_page;
};

struct DxcCompiler : IUnknown {
  virtual HRESULT STDMETHODCALLTYPE compile(const DxcSource* source,
                                            const wchar_t* const* arguments, UINT32 count,
                                            IUnknown* includer, REFIID kind, DxcResult** out) = 0;
};

namespace {

// These are CLSID_DxcCompiler, and the IDs of IDxcCompiler3 and IDxcResult.
constexpr GUID kCompilerClass{
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID kCompilerInterface{
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr GUID kResultInterface{
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

using CreateInstance = HRESULT(WINAPI*)(REFCLSID kind, REFIID wanted, DxcCompiler** out);

// A DXC that cannot sign its output leaves the hash as zeros, and Direct3D refuses such code.
bool is_signed(ID3DBlob& code) {
  constexpr std::size_t kHashOffset = 4;
  constexpr std::size_t kHashBytes = 16;
  const auto* bytes = static_cast<const char*>(code.GetBufferPointer());
  return code.GetBufferSize() >= kHashOffset + kHashBytes &&
         std::count(bytes + kHashOffset, bytes + kHashOffset + kHashBytes, 0) < int{kHashBytes};
}

}  // namespace

Result<CompilerOutput> run_dxc(const HlslStage& stage, const std::string& profile,
                               const std::string& library) {
  if (library.empty()) {
    return error(Code::NoCompiler, "{} needs DXC; name a dxcompiler.dll as dxc_library (--dxc)",
                 to_string(stage.target));
  }
  std::wstring path = os::to_wide(os::absolute_path(library));
  std::ranges::replace(path, L'/', L'\\');
  // Older releases load their signer by its bare name, which finds a DLL that is already loaded.
  const std::wstring signer = path.substr(0, path.rfind(L'\\') + 1) + L"dxil.dll";
  LoadLibraryExW(signer.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const auto create = os::function_in<CreateInstance>(path.c_str(), "DxcCreateInstance",
                                                      LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
  Microsoft::WRL::ComPtr<DxcCompiler> compiler;
  if (create == nullptr || FAILED(create(kCompilerClass, kCompilerInterface, &compiler)))
    return error(Code::NoCompiler, "'{}' cannot be loaded as DXC's dxcompiler.dll", library);

  const std::wstring wide_profile = os::to_wide(profile);
  // HLSL 2021 changes operators that SPIRV-Cross applies to vectors.
  std::vector<const wchar_t*> arguments{L"-T", wide_profile.c_str(), L"-HV", L"2018"};
  if (stage.needs_strict_floats) arguments.push_back(L"-Gis");
  const DxcSource source{stage.code.data(), stage.code.size(), CP_UTF8};
  Microsoft::WRL::ComPtr<DxcResult> result;
  CompilerOutput output;
  output.status =
      compiler->compile(&source, arguments.data(), static_cast<UINT32>(arguments.size()), nullptr,
                        kResultInterface, &result);
  if (FAILED(output.status)) return output;
  result->status(&output.status);
  result->code(&output.code);
  result->messages(&output.messages);
  if (FAILED(output.status) || !output.code || is_signed(*output.code.Get())) return output;
  return error(Code::NoCompiler, "'{}' cannot sign its code; put its dxil.dll beside it", library);
}

}  // namespace halation::targets
