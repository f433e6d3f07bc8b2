#include "core/os/windows/libraries.hpp"

#include <process.h>

#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "core/tasks/workers.hpp"

namespace halation::os {
namespace {

constexpr DWORD kPollMilliseconds = 10;

unsigned __stdcall run_and_delete(void* body) {
  in_plain_locale(
      *std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(body)));
  return 0;
}

// A host may unload Halation's DLL, which must stay while a thread can return into it.
void keep_this_module_loaded() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&run_and_delete), &module);
}

}  // namespace

Result<> run_until_cancelled(std::function<void()> body,
                             const std::function<bool()>& is_cancelled) {
  if (is_cancelled()) return error(Code::Cancelled, "cancelled");
  auto* const owned = new std::function<void()>(std::move(body));
  const std::unique_ptr<void, decltype(&CloseHandle)> thread(
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library returns the handle as a number.
      reinterpret_cast<HANDLE>(_beginthreadex(nullptr, Workers::kStackBytes, run_and_delete, owned,
                                              STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr)),
      CloseHandle);
  if (!thread) {
    delete owned;
    return error(Code::OutOfMemory, "the system cannot start a thread");
  }
  while (WaitForSingleObject(thread.get(), kPollMilliseconds) == WAIT_TIMEOUT) {
    if (!is_cancelled()) continue;
    keep_this_module_loaded();
    SetThreadPriority(thread.get(), THREAD_PRIORITY_LOWEST);
    return error(Code::Cancelled, "cancelled");
  }
  return {};
}

}  // namespace halation::os
