// stalls PRESET OTHER_PRESET REPEATS
//
// Prints the longest that four things took, in milliseconds. For switching a player's preset,
// cancelling its load and setting a value, that is the caller's processor time. The fourth is how
// long baking goes on after it has been cancelled.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <future>
#include <thread>

#include "bench/main.hpp"
#include "core/errors.hpp"
#include "halation/player.hpp"

namespace halation::bench {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;
using Clock = std::chrono::steady_clock;

double thread_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

void time_into(double& longest, const std::function<void()>& call) {
  const double start = thread_milliseconds();
  call();
  longest = std::max(longest, thread_milliseconds() - start);
}

// The pauses grow, so that the calls meet every stage of a load.
Result<> time_player(const std::string& path, const std::string& other, int repeats) {
  Player player(Context({.no_cache = true}));
  RETURN_IF_FAILED(player.attach(DeviceTraits{}, Spirv{}));
  player.load(path);
  RETURN_IF_FAILED(player.wait());
  const MenuEntry slider = player.menu().at(player.menu().size() - 1);
  double switching = 0;
  double cancelling = 0;
  double setting = 0;
  for (int turn = 0; turn < repeats; ++turn) {
    for (const std::string& next : {other, path}) {
      time_into(switching, [&] { player.load(next); });
      std::this_thread::sleep_for(Milliseconds(300.0 * turn / repeats));
      RETURN_IF_FAILED(player.update());
    }
    time_into(cancelling, [&] { player.cancel(); });
    time_into(setting, [&] { (void)player.set_parameter(slider.name, slider.maximum); });
  }
  fmt::print("{} {} {} ", switching, cancelling, setting);
  return {};
}

Result<> time_stopping(const std::string& path, int repeats) {
  const Context context({.no_cache = true});
  ASSIGN_OR_RETURN(const Preset preset, context.open(path));
  std::atomic<bool> is_cancelled = false;
  const auto bake = [&] {
    return context.compile(preset, Spirv{}, {.bake = true, .cancel = &is_cancelled});
  };
  RETURN_IF_FAILED(bake());
  const auto start = Clock::now();
  RETURN_IF_FAILED(bake());
  const auto whole = Clock::now() - start;
  Milliseconds longest{};
  for (int turn = 0; turn < repeats; ++turn) {
    is_cancelled = false;
    const auto baking = std::async(std::launch::async, bake);
    std::this_thread::sleep_for(whole * turn / repeats);
    const auto cancelled = Clock::now();
    is_cancelled = true;
    baking.wait();
    longest = std::max<Milliseconds>(longest, Clock::now() - cancelled);
  }
  fmt::print("{}\n", longest.count());
  return {};
}

}  // namespace

Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 4) return error(Code::Usage, "usage: stalls PRESET OTHER_PRESET REPEATS");
  RETURN_IF_FAILED(time_player(words[1], words[2], std::stoi(words[3])));
  return time_stopping(words[1], std::stoi(words[3]));
}

}  // namespace halation::bench
