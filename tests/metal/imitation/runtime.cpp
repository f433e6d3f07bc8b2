#include "runtime.hpp"

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>
#include <vector>

namespace imitation {

struct Shell {
  std::unique_ptr<Body> body;
  std::size_t references = 1;
};

namespace {

struct World {
  std::deque<Shell> shells;
  std::size_t live = 0;
  std::map<std::string, Shell> classes;
  std::set<std::string> selectors;
  std::map<std::pair<std::type_index, const char*>, void*> methods;
  void (*collect)(const char*) = nullptr;
};

// Threads may send messages while the program exits, so this is never destroyed.
World& world() {
  static auto* const kWorld = new World;
  return *kWorld;
}

thread_local std::vector<std::vector<Id>> pools;

const char* selector_named(const char* name) {
  return world().selectors.insert(name).first->c_str();
}

template <class Call>
auto reporting(const char* name, const Call& call) {
  const std::lock_guard lock(world_mutex());
  try {
    return call();
  } catch (const Violation& violation) {
    report(std::string(name) + ": " + violation.what());
    return decltype(call())();
  }
}

struct Error : Body {
  Ref<String> description = Ref<String>::made();
};

[[gnu::constructor]] void define_everything() {
  define_foundation();
  define_resources();
  define_pipelines();
  define_commands();
}

}  // namespace

std::recursive_mutex& world_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

void report(const std::string& violation) {
  if (world().collect != nullptr) return world().collect(violation.c_str());
  std::fprintf(stderr, "A rule of Metal is broken. %s\n", violation.c_str());
  std::abort();
}

Id adopt(std::unique_ptr<Body> body) {
  Shell& shell = world().shells.emplace_back(Shell{std::move(body)});
  ++world().live;
  return shell.body->self = &shell;
}

Body& body_of(Id object) {
  require(object != nullptr, "an argument is null");
  require(object->references > 0, "an object is used after it was freed");
  return *object->body;
}

Id retain(Id object) {
  if (object != nullptr) ++body_of(object).self->references;
  return object;
}

void release(Id object) {
  if (object == nullptr) return;
  if (object->references == 0) return report("an object is released after it was freed");
  if (--object->references > 0) return;
  object->body.reset();
  --world().live;
}

Id autorelease(Id object) {
  require(!pools.empty(), "an object is autoreleased on a thread with no pool, and leaks");
  pools.back().push_back(object);
  return object;
}

std::size_t live_objects() { return world().live; }

void add_class(const char* name, std::unique_ptr<Body> body) {
  Shell& shell = world().classes[name] = {std::move(body)};
  shell.body->self = &shell;
}

void add_method(std::type_index receiver, const char* selector, void* function) {
  world().methods[{receiver, selector_named(selector)}] = function;
}

Id autoreleased_string(std::string text) {
  auto& string = create<String>();
  string.text = std::move(text);
  return autorelease(string.self);
}

Id autoreleased_error(const std::string& description) {
  const auto& error = create<Error>();
  error.description->text = description;
  return autorelease(error.self);
}

void define_foundation() {
  add_class("NSString", std::make_unique<ClassOf<String>>());
  method("stringWithUTF8String:",
         [](ClassOf<String>& /*unused*/, const char* text) { return autoreleased_string(text); });
  method("UTF8String", [](const String& self) { return self.text.c_str(); });
  Property<&Error::description>::getter("localizedDescription");
}

// Returns the function for a message, or null if the message is to return zero.
extern "C" [[gnu::used]] void* imitation_find_method(Id receiver, const char* selector) {
  return reporting(selector, [&]() -> void* {
    if (receiver == nullptr) return nullptr;
    const Body& body = body_of(receiver);
    const auto found = world().methods.find({typeid(body), selector});
    require(found != world().methods.end(), "unrecognized selector");
    return found->second;
  });
}

// The method must get the arguments where the caller put them. Those in registers are the first six
// integers, since no method here takes a float. Seven pushes keep the stack aligned.
asm(R"(
  .pushsection .text
  .globl objc_msgSend
  .type objc_msgSend, @function
objc_msgSend:
  .irp name, rdi, rsi, rdx, rcx, r8, r9, r10
  push %\name
  .endr
  call imitation_find_method
  .irp name, r10, r9, r8, rcx, rdx, rsi, rdi
  pop %\name
  .endr
  pxor %xmm0, %xmm0
  test %rax, %rax
  jz 1f
  jmp *%rax
1:
  ret
  .popsection
)");

IMITATION_EXPORT const char* sel_registerName(const char* name) {
  return reporting(__func__, [&] { return selector_named(name); });
}

IMITATION_EXPORT Id objc_getClass(const char* name) {
  const auto found = world().classes.find(name);
  return found != world().classes.end() ? &found->second : nullptr;
}

IMITATION_EXPORT Id objc_retain(Id object) {
  return reporting(__func__, [&] { return retain(object); });
}

IMITATION_EXPORT void objc_release(Id object) {
  reporting(__func__, [&] { release(object); });
}

IMITATION_EXPORT std::size_t objc_autoreleasePoolPush() {
  pools.emplace_back();
  return pools.size();
}

IMITATION_EXPORT void objc_autoreleasePoolPop(std::size_t pool) {
  reporting(__func__, [&] {
    require(pool == pools.size(), "pools are popped out of order");
    for (Id object : pools.back()) release(object);
    pools.pop_back();
  });
}

/// Has `collect` get each violation. With null, a violation ends the program again.
IMITATION_EXPORT void imitation_collect_violations(void (*collect)(const char*)) {
  reporting(__func__, [&] { world().collect = collect; });
}

}  // namespace imitation
