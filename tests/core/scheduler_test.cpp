// No test here depends on timing: each holds work at a known point with a Signal.
#include "core/tasks/scheduler.hpp"

#include <future>
#include <mutex>
#include <thread>

#include "core/os/os.hpp"
#include "tests/support/sandbox.hpp"

#ifdef __linux__
#include <sys/resource.h>
#endif

namespace halation::test {
namespace {

using CancelFlag = const std::atomic<bool>&;

#define NEEDS_THREADS SKIP_IF(!os::has_threads(), "this build has no threads")

class Signal {
 public:
  void send() { promise_.set_value(); }
  void wait() const { future_.wait(); }

 private:
  std::promise<void> promise_;
  std::shared_future<void> future_ = promise_.get_future();
};

// Holds a thread inside `pass` until the test opens it.
struct Turnstile {
  void pass() {
    reached.send();
    opened.wait();
  }

  Signal reached;
  Signal opened;
};

class Trace {
 public:
  void add(char event) {
    const std::lock_guard lock(mutex_);
    text_ += event;
  }
  std::string text() {
    const std::lock_guard lock(mutex_);
    return text_;
  }

 private:
  std::mutex mutex_;
  std::string text_;
};

// Records the most threads that were inside `visit` at once.
struct Crowd {
  void visit() {
    const int now = ++inside;
    for (int seen = most; seen < now && !most.compare_exchange_weak(seen, now);) continue;
    std::this_thread::yield();
    --inside;
    ++visits;
  }

  std::atomic<int> inside = 0;
  std::atomic<int> most = 0;
  std::atomic<int> visits = 0;
};

template <class Body>
Task<> start_plain(Scheduler& scheduler, Priority priority, Body body) {
  return scheduler.start(priority, [body](CancelFlag) {
    body();
    return Result<>();
  });
}

TEST_CASE("A task gives its value, its error, or its exception as an error", "[core]") {
  Scheduler scheduler(2);
  auto value = scheduler.start(Priority::Idle, [owned = std::make_unique<int>(7)](CancelFlag) {
    return Result<int>(*owned);
  });
  auto failure = scheduler.start(
      Priority::Normal, [](CancelFlag) -> Result<int> { return error(Code::Limit, "too much"); });
  Task<> thrown = start_plain(scheduler, Priority::Urgent, [] { throw std::bad_alloc(); });
  CHECK(must(value.wait()) == 7);
  CHECK(value.is_done());
  CHECK(refusal(failure.wait()).code == "limit");
  CHECK(refusal(thrown.wait()).code == "out-of-memory");
  CHECK_FALSE(Task<>());
}

TEST_CASE("The first exception of a for_each stops it, and reaches the caller", "[core]") {
  Scheduler scheduler(1);
  Trace trace;
  const auto body = [&](std::size_t i) {
    trace.add(static_cast<char>('0' + i));
    if (i == 2) throw std::runtime_error("third");
  };
  CHECK_THROWS_AS(scheduler.for_each(9, body), std::runtime_error);
  CHECK(trace.text() == "012");
}

TEST_CASE("Nested loops and waits finish, with no more threads at work than jobs", "[core]") {
  const int jobs = GENERATE(1, 2, 5);
  Scheduler scheduler(static_cast<unsigned>(jobs), 4);
  Crowd crowd;
  const auto fan_out = [&] {
    scheduler.for_each(
        4, [&](std::size_t) { scheduler.for_each(5, [&](std::size_t) { crowd.visit(); }); });
  };
  std::vector<Task<>> tasks;
  for (int i = 0; i < 30; ++i) {
    tasks.push_back(scheduler.start(static_cast<Priority>(i % 3), [&, i](CancelFlag) {
      Task<> inner = start_plain(scheduler, static_cast<Priority>(i / 3 % 3), fan_out);
      fan_out();
      return inner.wait();
    }));
  }
  fan_out();
  for (Task<>& each : tasks) CHECK(each.wait());
  CHECK(crowd.visits == 61 * 20);
  CHECK(crowd.most <= jobs);
}

TEST_CASE("A for_each uses every job, and none is the host's thread", "[core]") {
  NEEDS_THREADS;
  Scheduler scheduler(3);
  Signal all_inside;
  std::atomic<int> inside = 0;
  std::atomic<int> on_host = 0;
  const auto host = std::this_thread::get_id();
  scheduler.for_each(3, [&](std::size_t) {
    on_host += std::this_thread::get_id() == host ? 1 : 0;
    if (++inside == 3) all_inside.send();
    all_inside.wait();
  });
  CHECK(on_host == 0);
}

TEST_CASE("Queued tasks start by priority, and then in order", "[core]") {
  NEEDS_THREADS;
  Turnstile busy;
  Signal last_ran;
  Trace trace;
  Scheduler scheduler(1);
  const Task<> blocker = start_plain(scheduler, Priority::Urgent, [&] { busy.pass(); });
  busy.reached.wait();
  const Task<> tasks[] = {start_plain(scheduler, Priority::Idle, [&] { trace.add('d'); }),
                          start_plain(scheduler, Priority::Idle, [&] { last_ran.send(); }),
                          start_plain(scheduler, Priority::Normal, [&] { trace.add('b'); }),
                          start_plain(scheduler, Priority::Normal, [&] { trace.add('c'); }),
                          start_plain(scheduler, Priority::Urgent, [&] { trace.add('a'); })};
  busy.opened.send();
  last_ran.wait();
  CHECK(trace.text() == "abcd");
}

TEST_CASE("Urgent work waits for only one step of less urgent work", "[core]") {
  NEEDS_THREADS;
  const Priority priority = GENERATE(Priority::Normal, Priority::Idle);
  Turnstile first_step;
  Trace trace;
  Scheduler scheduler(1);
  Task<> slow = start_plain(scheduler, priority, [&] {
    scheduler.for_each(3, [&](std::size_t i) {
      if (i == 0) first_step.pass();
      trace.add('s');
    });
  });
  first_step.reached.wait();
  Task<> urgent = start_plain(scheduler, Priority::Urgent,
                              [&] { scheduler.for_each(2, [&](std::size_t) { trace.add('U'); }); });
  first_step.opened.send();
  CHECK(urgent.wait());
  CHECK(slow.wait());
  CHECK(trace.text() == "sUUss");
}

TEST_CASE("Idle work leaves a core free, which a task gets once it is waited for", "[core]") {
  NEEDS_THREADS;
  Turnstile busy;
  Trace trace;
  Scheduler scheduler(2, 2);
  Task<> first = start_plain(scheduler, Priority::Idle, [&] { busy.pass(); });
  busy.reached.wait();
  Task<> second = start_plain(scheduler, Priority::Idle, [&] { trace.add('2'); });
  Task<> third = start_plain(scheduler, Priority::Idle, [&] { trace.add('3'); });
  CHECK(third.wait());
  CHECK(trace.text() == "3");
  busy.opened.send();
  CHECK(second.wait());
}

TEST_CASE("Dropping a task cancels it without waiting", "[core]") {
  NEEDS_THREADS;
  Turnstile busy;
  std::atomic<bool> saw_cancel = false;
  auto state = std::make_shared<int>();
  const std::weak_ptr<int> watched = state;
  Scheduler scheduler(1);
  auto running = scheduler.start(Priority::Idle, [&, state](CancelFlag is_cancelled) {
    busy.pass();
    saw_cancel = is_cancelled.load();
    return Result<std::shared_ptr<int>>(state);
  });
  busy.reached.wait();

  Task<> queued = start_plain(scheduler, Priority::Urgent, [state] { ++*state; });
  const long users = state.use_count();
  queued.cancel();
  CHECK(queued.is_done());
  CHECK(state.use_count() == users - 1);
  CHECK(refusal(queued.wait()).code == "cancelled");
  CHECK(*state == 0);

  state.reset();
  running = {};
  CHECK_FALSE(watched.expired());
  busy.opened.send();
  scheduler.wait_for_cancelled();
  CHECK(saw_cancel);
  CHECK(watched.expired());
}

TEST_CASE("A task is done when it says so, and a cancelled one says nothing", "[core]") {
  SKIP_IF(!os::has_threads(), "this build has no threads");
  Scheduler scheduler(1);
  std::promise<void> release;
  std::promise<bool> was_done;
  const std::shared_future<void> released = release.get_future();
  std::future<bool> answer = was_done.get_future();
  Task<> first;
  first = scheduler.start(
      Priority::Normal,
      [&](const std::atomic<bool>& /*is_cancelled*/) {
        released.wait();
        return Result<>();
      },
      [&] { was_done.set_value(first.is_done()); });
  std::atomic<bool> has_spoken = false;
  scheduler
      .start(
          Priority::Idle, [](const std::atomic<bool>& /*is_cancelled*/) { return Result<>(); },
          [&] { has_spoken = true; })
      .cancel();
  release.set_value();
  CHECK(answer.get());
  first.cancel();
  scheduler.wait_for_cancelled();
  CHECK_FALSE(has_spoken);
}

TEST_CASE("A task may hold the last reference to its scheduler", "[core]") {
  NEEDS_THREADS;
  Turnstile busy;
  auto scheduler = std::make_shared<Scheduler>(1);
  const std::weak_ptr<Scheduler> watched = scheduler;
  Task<> running = start_plain(*scheduler, Priority::Normal, [&busy, scheduler] { busy.pass(); });
  busy.reached.wait();
  Task<> queued = start_plain(*scheduler, Priority::Idle, [] {});
  scheduler.reset();
  busy.opened.send();
  CHECK(running.wait());
  CHECK(watched.expired());
  CHECK(refusal(queued.wait()).code == "cancelled");
}

TEST_CASE("Destroying a scheduler cancels its tasks, and waits for them", "[core]") {
  NEEDS_THREADS;
  Signal started;
  std::optional<Scheduler> scheduler(std::in_place, 1U);
  const Task<> task = scheduler->start(Priority::Normal, [&](CancelFlag is_cancelled) {
    started.send();
    while (!is_cancelled) std::this_thread::yield();
    return Result<>();
  });
  started.wait();
  scheduler.reset();
  CHECK(task.is_done());
}

#ifdef __linux__
TEST_CASE("Only idle work runs at a low priority, even if it began as idle", "[core]") {
  NEEDS_THREADS;
  const auto niceness = [] { return ::getpriority(PRIO_PROCESS, 0); };
  const int hosts = niceness();
  SKIP_IF(hosts >= 10, "the tests already run at a low priority");
  Signal started;
  int while_idle = 0;
  Scheduler scheduler(GENERATE(1U, 3U), 4);
  Task<> task = start_plain(scheduler, Priority::Idle, [&] {
    scheduler.for_each(1, [&](std::size_t) { while_idle = niceness(); });
    started.send();
    // This ends only if the steps move to other threads, once the host waits.
    for (int seen = while_idle; seen != hosts;)
      scheduler.for_each(1, [&](std::size_t) { seen = niceness(); });
  });
  started.wait();
  CHECK(task.wait());
  CHECK(while_idle > hosts);
  CHECK(niceness() == hosts);
}
#endif

}  // namespace
}  // namespace halation::test
