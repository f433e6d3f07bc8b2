#include "core/os/windows/libraries.hpp"

#include <process.h>

#include <atomic>

#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "core/tasks/scheduler.hpp"

namespace halation::os {
namespace {

constexpr DWORD kPollMilliseconds = 10;

// These calls belong to no context any more, so the process counts them.
std::atomic<unsigned> calls_left_alone = 0;

// The caller and its thread share this, and whichever ends last destroys it.
struct Call {
  ~Call() { calls_left_alone -= is_left_alone ? 1 : 0; }

  std::function<void()> body;
  bool is_left_alone = false;
};
using SharedCall = std::shared_ptr<Call>;

unsigned __stdcall run_call(void* argument) {
  const std::unique_ptr<SharedCall> call(static_cast<SharedCall*>(argument));
  in_plain_locale((*call)->body);
  return 0;
}

void leave_alone(Call& call, HANDLE thread) {
  call.is_left_alone = true;
  ++calls_left_alone;
  SetThreadPriority(thread, THREAD_PRIORITY_LOWEST);
  // A host may unload Halation's DLL, which must stay while a thread can return into it.
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&run_call), &module);
}

}  // namespace

Result<> run_until_cancelled(std::function<void()> body,
                             const std::function<bool()>& is_cancelled) {
  // A player who skims through heavy presets must not fill the memory with unwanted work.
  while (calls_left_alone >= 2 * core_count() && !is_cancelled()) Sleep(kPollMilliseconds);
  if (is_cancelled()) return error(Code::Cancelled, "cancelled");
  const SharedCall call = std::make_shared<Call>();
  call->body = std::move(body);
  auto* const argument = new SharedCall(call);
  const std::unique_ptr<void, decltype(&CloseHandle)> thread(
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library returns the handle as a number.
      reinterpret_cast<HANDLE>(_beginthreadex(nullptr, Scheduler::kStackBytes, run_call, argument,
                                              STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr)),
      CloseHandle);
  if (!thread) {
    delete argument;
    return error(Code::OutOfMemory, "the system cannot start a thread");
  }
  SetThreadPriority(thread.get(), GetThreadPriority(GetCurrentThread()));
  while (WaitForSingleObject(thread.get(), kPollMilliseconds) == WAIT_TIMEOUT) {
    if (!is_cancelled()) continue;
    leave_alone(*call, thread.get());
    return error(Code::Cancelled, "cancelled");
  }
  return {};
}

}  // namespace halation::os
