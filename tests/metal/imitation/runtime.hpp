// Imitates the Objective-C runtime: counted objects, autorelease pools, and messages by selector.
#pragma once

#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <typeindex>
#include <utility>

namespace imitation {

using UInt = std::size_t;

/// Metal's validation would end the program for this.
struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* rule) {
  if (!holds) throw Violation(rule);
}

/// Ends the program, unless a test collects the violations.
void report(const std::string& violation);

/// Every message holds this while it runs.
std::recursive_mutex& world_mutex();

struct Shell;
/// An object's address. It stays valid after the object is freed, so that a late use is caught.
using Id = Shell*;

struct Body {
  Body() = default;
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  virtual ~Body() = default;

  Id self = nullptr;
};

/// Returns a new object with one reference.
Id adopt(std::unique_ptr<Body> body);
Id retain(Id object);
void release(Id object);
Id autorelease(Id object);
/// Throws if the object is null, or was freed.
Body& body_of(Id object);
std::size_t live_objects();

template <class T>
T& create() {
  auto body = std::make_unique<T>();
  T& made = *body;
  adopt(std::move(body));
  return made;
}

template <class T>
T& as(Id object) {
  auto* const body = dynamic_cast<T*>(&body_of(object));
  require(body != nullptr, "an argument is of the wrong class");
  return *body;
}

/// A strong reference, which may be null.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(Id object) : body_(object != nullptr ? &as<T>(retain(object)) : nullptr) {}
  Ref(const Ref& other) : Ref(other.id()) {}
  Ref& operator=(Ref other) {
    std::swap(body_, other.body_);
    return *this;
  }
  ~Ref() { release(id()); }

  static Ref made() {
    Ref ref;
    ref.body_ = &create<T>();
    return ref;
  }

  Id id() const { return body_ != nullptr ? body_->self : nullptr; }
  explicit operator bool() const { return body_ != nullptr; }
  T& operator*() const { return *body_; }
  T* operator->() const { return body_; }

 private:
  T* body_ = nullptr;
};

/// The receiver of T's class methods.
template <class T>
struct ClassOf : Body {};

void add_class(const char* name, std::unique_ptr<Body> body);
void add_method(std::type_index receiver, const char* selector, void* function);

template <class Lambda, class Signature = decltype(&Lambda::operator())>
struct Method;

template <class Lambda, class Returned, class Receiver, class... Arguments>
struct Method<Lambda, Returned (Lambda::*)(Receiver&, Arguments...) const> {
  using Class = std::remove_const_t<Receiver>;

  static Returned call(Id receiver, const char* selector, Arguments... arguments) {
    const std::lock_guard lock(world_mutex());
    try {
      return Lambda()(as<Class>(receiver), arguments...);
    } catch (const Violation& violation) {
      report(std::string(selector) + ": " + violation.what());
      return Returned();
    }
  }
};

/// Defines a method of the class that the lambda takes first.
template <class Lambda>
void method(const char* selector, Lambda /*body*/) {
  add_method(typeid(typename Method<Lambda>::Class), selector,
             reinterpret_cast<void*>(&Method<Lambda>::call));
}

template <class T>
void class_with_new(const char* name) {
  add_class(name, std::make_unique<ClassOf<T>>());
  method("new", [](ClassOf<T>& /*unused*/) { return create<T>().self; });
}

template <auto Member>
struct Property;

template <class T, class Type, Type T::* Member>
struct Property<Member> {
  static void getter(const char* selector) {
    method(selector, [](const T& self) {
      if constexpr (requires { (self.*Member).id(); })
        return (self.*Member).id();
      else
        return self.*Member;
    });
  }
  static void setter(const char* selector) {
    using Argument = std::conditional_t<requires(Type ref) { ref.id(); }, Id, Type>;
    method(selector, [](T& self, Argument value) { self.*Member = value; });
  }
};

/// An array of descriptors, which makes each when it is first asked for.
template <class T, std::size_t Count>
struct Slots : Body {
  static void define() {
    method("objectAtIndexedSubscript:", [](Slots& self, UInt index) {
      require(index < Count, "the index is out of range");
      if (!self.items[index]) self.items[index] = Ref<T>::made();
      return self.items[index].id();
    });
  }

  Ref<T> items[Count];
};

struct String : Body {
  std::string text;
};

Id autoreleased_string(std::string text);
Id autoreleased_error(const std::string& description);

// Each of these files adds its classes and methods.
void define_foundation();
void define_resources();
void define_pipelines();
void define_commands();

}  // namespace imitation

#define IMITATION_EXPORT extern "C" __attribute__((visibility("default")))
