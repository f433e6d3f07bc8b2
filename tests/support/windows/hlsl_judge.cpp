// hlsl_judge.exe fxc|dxc LIBRARY SECONDS FILE...
//
// Compiles each file with one of Microsoft's compilers, and writes the complaint, or nothing, to
// FILE.verdict. A file that has a verdict is skipped, so after a time-out or a crash the same
// command goes on with the rest. The tests build this with MinGW and run it under Wine.
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <thread>

// These few declarations stand in for the Windows headers, so that the file can be linted anywhere.
extern "C" {
void* LoadLibraryExA(const char* path, void* reserved, std::uint32_t flags);
void* GetProcAddress(void* library, const char* name);
void* GetCurrentProcess();
int GetProcessTimes(void* process, std::uint64_t* made, std::uint64_t* ended, std::uint64_t* kernel,
                    std::uint64_t* user);
int TerminateProcess(void* process, unsigned status);
}

// A COM object's methods, in the order of its table. They have external linkage, or the compiler
// would conclude that nothing implements them.
struct ComObject {
  virtual int query(const void* interface_id, void** out) = 0;
  virtual unsigned retain() = 0;
  virtual unsigned release() = 0;
};
struct Blob : ComObject {
  virtual const char* data() = 0;
  virtual std::size_t size() = 0;
};
struct DxcOutcome : ComObject {
  virtual int status(int* out) = 0;
  virtual int code(Blob** out) = 0;
  virtual int messages(Blob** out) = 0;
};
struct DxcSource {
  const char* data;
  std::size_t size;
  unsigned code_page;
};
struct DxcCompiler : ComObject {
  virtual int compile(const DxcSource* source, const wchar_t* const* arguments, unsigned count,
                      void* includer, const void* interface_id, DxcOutcome** out) = 0;
};

namespace {

struct Guid {
  std::uint32_t first;
  std::uint16_t second, third;
  std::uint8_t rest[8];
};

// These are CLSID_DxcCompiler, IDxcCompiler3 and IDxcResult, from dxcapi.h.
constexpr Guid kDxcClass{
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr Guid kDxcCompiler{
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr Guid kDxcOutcome{
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
constexpr unsigned kUtf8 = 65001;
constexpr std::uint32_t kSearchBesideLibrary = 8;

std::string complaint(int status, Blob* messages) {
  if (status >= 0) return "";
  return "rejected: " +
         (messages != nullptr ? std::string(messages->data(), messages->size()) : "");
}

std::string by_fxc(void* library, const std::string& text, bool is_vertex) {
  using Compile = int(const char*, std::size_t, const char*, void*, void*, const char*, const char*,
                      unsigned, unsigned, Blob**, Blob**);
  Blob* code = nullptr;
  Blob* messages = nullptr;
  const int status = reinterpret_cast<Compile*>(GetProcAddress(library, "D3DCompile"))(
      text.data(), text.size(), "hlsl", nullptr, nullptr, "main", is_vertex ? "vs_5_0" : "ps_5_0",
      0, 0, &code, &messages);
  // Wine has a library of the same name, and may load that instead.
  if (status >= 0 &&
      std::string(code->data(), code->size()).find("Microsoft (R) HLSL") == std::string::npos)
    return "error: this compiler is not Microsoft's";
  return complaint(status, messages);
}

std::string by_dxc(void* library, const std::string& text, bool is_vertex) {
  using Create = int(const Guid*, const Guid*, DxcCompiler**);
  DxcCompiler* compiler = nullptr;
  reinterpret_cast<Create*>(GetProcAddress(library, "DxcCreateInstance"))(&kDxcClass, &kDxcCompiler,
                                                                          &compiler);
  const wchar_t* const arguments[] = {L"-E", L"main", L"-T", is_vertex ? L"vs_6_0" : L"ps_6_0"};
  const DxcSource source{text.data(), text.size(), kUtf8};
  DxcOutcome* outcome = nullptr;
  Blob* messages = nullptr;
  int status =
      compiler->compile(&source, arguments, std::size(arguments), nullptr, &kDxcOutcome, &outcome);
  if (status >= 0) {
    outcome->status(&status);
    outcome->messages(&messages);
  }
  return complaint(status, messages);
}

double processor_seconds() {
  std::uint64_t unused = 0;
  std::uint64_t kernel = 0;
  std::uint64_t user = 0;
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  return static_cast<double>(kernel + user) / 1e7;
}

void write_verdict(const std::string& file, const std::string& verdict) {
  std::ofstream(file + ".verdict", std::ios::binary) << verdict;
}

}  // namespace

int main(int count, char** words) {
  constexpr int kGoOn = 10;
  void* library = count > 3 ? LoadLibraryExA(words[2], nullptr, kSearchBesideLibrary) : nullptr;
  if (library == nullptr) return 2;
  const auto compile = std::string(words[1]) == "fxc" ? by_fxc : by_dxc;
  for (const std::string file : std::span(words + 4, words + count)) {
    if (std::ifstream(file + ".verdict")) continue;
    write_verdict(file, "error: the compiler crashed");
    std::ifstream stream(file, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(stream), {});
    const double deadline = processor_seconds() + std::atof(words[3]);
    std::atomic<bool> is_done = false;
    std::thread watchdog([&] {
      for (; !is_done; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        if (processor_seconds() < deadline) continue;
        write_verdict(file, "timed out");
        TerminateProcess(GetCurrentProcess(), kGoOn);
      }
    });
    const std::string verdict = compile(library, text, file.ends_with(".vert"));
    is_done = true;
    watchdog.join();
    write_verdict(file, verdict);
  }
  return 0;
}
