// The transitions of a player's loads. The tests stand in for the jobs and for the Screen, so no
// thread runs.
#include "runtime/player/load_tracker.hpp"

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using runtime::Load;
using runtime::Loaded;
using runtime::LoadOrder;
using runtime::PresetVersion;

// Its preset has one parameter, A, whose value the test may edit.
class FakeSource final : public runtime::PresetSource {
 public:
  using PresetSource::PresetSource;

  float value = 1;

 private:
  Result<Preset> read(Warnings /*warnings*/) const override {
    return Preset{.path = path, .parameters = {{.name = "A", .value = value}}};
  }
};

Diagnostic a_failure() { return error(Code::GlslError, "broken"); }

struct Loads : runtime::LoadTracker {
  Loads() { use_device({Spirv{}}); }

  std::shared_ptr<FakeSource> ask_for(const std::string& path) {
    auto source = std::make_shared<FakeSource>(path);
    load({source});
    return source;
  }
  static runtime::LoadOutcome outcome_of(LoadOrder order, bool draws_as_before = false) {
    PresetVersion& version = order.version;
    if (!version.opened) version.opened = version.source->open(FakeSource::Warnings::Ignore);
    const Chain::Compiled compiled = share(CompiledPreset<AnyTarget>{
        .preset = **version.opened, .target = order.targets.front(), .baked = {false}});
    return {version.opened,
            std::make_shared<runtime::LoadedPreset>(runtime::LoadedPreset{
                version, draws_as_before ? order.earlier : compiled, {}, {"", {1}}})};
  }
  Loaded compile(bool draws_as_before = false) {
    const LoadOrder order = start_compiling().value();
    CHECK(finish_compiling(order.id, outcome_of(order, draws_as_before)).empty());
    return wanted();
  }
  void fail_to_compile() {
    const LoadOrder order = start_compiling().value();
    finish_compiling(order.id, {outcome_of(order).opened, a_failure()});
  }
  std::shared_ptr<FakeSource> switch_to(const std::string& path) {
    auto source = ask_for(path);
    REQUIRE(accept(compile()));
    return source;
  }
  bool is(Load::Kind kind, Load::State state) const {
    return pending() && pending()->kind == kind && pending()->state == state;
  }
};

TEST_CASE("A load waits for a device, compiles, is built, and only then is shown", "[player]") {
  Loads loads;
  loads.use_device({});
  loads.ask_for("a");
  CHECK_FALSE(loads.start_compiling());
  CHECK(loads.is(Load::Kind::Switch, Load::State::Queued));
  CHECK(loads.status().is_loading);

  loads.use_device({Spirv{}});
  const LoadOrder order = loads.start_compiling().value();
  CHECK(loads.is(Load::Kind::Switch, Load::State::Compiling));
  CHECK_FALSE(loads.start_compiling());
  CHECK(loads.status(0.5F).progress == 0.5F);
  CHECK_FALSE(loads.wanted());

  loads.finish_compiling(order.id, Loads::outcome_of(order));
  CHECK(loads.is(Load::Kind::Switch, Load::State::Building));
  CHECK(loads.status().path.empty());
  CHECK(loads.accept(loads.wanted()));
  CHECK(loads.status().path == "a");
  CHECK(loads.status().revision == 1);
  CHECK_FALSE(loads.status().is_loading);
}

TEST_CASE("What a replaced load brings is ignored, in each of its states", "[player]") {
  Loads loads;
  loads.switch_to("a");
  loads.ask_for("b");
  const LoadOrder stale = loads.start_compiling().value();
  loads.ask_for("c");
  const LoadOrder order = loads.start_compiling().value();
  loads.finish_compiling(stale.id, {nullptr, a_failure()});
  loads.finish_compiling(stale.id, Loads::outcome_of(stale));
  CHECK(loads.is_compiling(order.id));

  loads.finish_compiling(order.id, Loads::outcome_of(order));
  const Loaded built = loads.wanted();
  loads.cancel();
  CHECK_FALSE(loads.accept(built));
  loads.reject(built, a_failure());
  CHECK(loads.status().path == "a");
  CHECK_FALSE(loads.status().error);
  CHECK(loads.watched() == loads.shown()->version);
}

TEST_CASE("A failed load leaves the shown preset, and is tried again after an edit", "[player]") {
  Loads loads;
  loads.switch_to("a");
  const auto source = loads.ask_for("b");
  if (GENERATE(true, false)) {
    loads.fail_to_compile();
  } else {
    loads.reject(loads.compile(), a_failure());
  }
  CHECK(loads.status().error == a_failure());
  CHECK(loads.wanted()->opened().path == "a");
  CHECK(loads.watched().source == source);

  loads.reload(loads.watched());
  CHECK(loads.is(Load::Kind::Switch, Load::State::Queued));
  const Loaded fixed = loads.compile();
  CHECK(loads.status().error);
  CHECK(loads.accept(fixed));
  CHECK(loads.status().path == "b");
  CHECK_FALSE(loads.status().error);
}

TEST_CASE("An edit that is found too late starts no load", "[player]") {
  Loads loads;
  loads.switch_to("a");
  const PresetVersion checked = loads.watched();
  loads.switch_to("b");
  loads.reload(checked);
  CHECK_FALSE(loads.pending());
}

TEST_CASE("A reload of values alone keeps the chain and its store", "[player]") {
  Loads loads;
  loads.switch_to("a")->value = 5;
  const Loaded shown = loads.shown();
  const auto store = shown->values;
  loads.reload(loads.watched());
  CHECK(loads.is(Load::Kind::Reload, Load::State::Queued));
  CHECK(loads.compile(/*draws_as_before=*/true) == shown);
  CHECK_FALSE(loads.pending());
  CHECK((*store)[0] == 5);
  CHECK(loads.status().revision == 2);

  loads.reload(loads.watched());
  CHECK(loads.compile() != shown);
  CHECK(loads.is(Load::Kind::Reload, Load::State::Building));
}

TEST_CASE("A new device builds the shown preset again, or compiles it again", "[player]") {
  Loads loads;
  loads.switch_to("a")->value = 5;
  loads.use_device({Spirv{}});
  CHECK(loads.status().is_loading);
  CHECK_FALSE(loads.start_compiling());
  CHECK(loads.accept(loads.wanted()));
  CHECK_FALSE(loads.status().is_loading);

  loads.use_device({Glsl{330}});
  CHECK_FALSE(loads.wanted());
  SECTION("It resumes the version that was shown, and not the files as they now stand") {
    const Loaded resumed = loads.compile();
    CHECK(loads.is(Load::Kind::Resume, Load::State::Building));
    CHECK(resumed->compiled->target == AnyTarget(Glsl{330}));
    CHECK((*resumed->values)[0] == 1);
  }
  SECTION("A failure is reported once, and lasts until the next device") {
    loads.fail_to_compile();
    CHECK(loads.status().error);
    CHECK_FALSE(loads.start_compiling());
    CHECK_FALSE(loads.status().is_loading);
    loads.use_device({Spirv{}});
    CHECK_FALSE(loads.status().error);
    CHECK(loads.wanted() == loads.shown());
  }
  SECTION("The first kind of device needs no load when it returns") {
    CHECK(loads.start_compiling());
    loads.use_device({Spirv{}});
    CHECK_FALSE(loads.pending());
  }
}

TEST_CASE("A load starts over only for a device with other targets", "[player]") {
  Loads loads;
  loads.ask_for("a");
  const LoadOrder first = loads.start_compiling().value();
  loads.use_device({Spirv{}});
  CHECK(loads.is_compiling(first.id));
  loads.use_device({Glsl{330}});
  CHECK(loads.compile()->compiled->target == AnyTarget(Glsl{330}));
  loads.use_device({Spirv{}});
  CHECK(loads.is(Load::Kind::Switch, Load::State::Queued));
}

TEST_CASE("Going back to an earlier preset turns a reload into a switch", "[player]") {
  Loads loads;
  loads.switch_to("a");
  const Loaded earlier = loads.shown();
  loads.switch_to("b");
  const bool is_reloading = GENERATE(false, true);
  if (is_reloading) loads.reload(loads.watched());
  loads.go_back(earlier, a_failure());
  CHECK(loads.status().path == "a");
  CHECK(loads.is_switching() == is_reloading);
  CHECK(loads.status().error.has_value() != is_reloading);

  loads.unload();
  CHECK_FALSE(loads.wanted());
  CHECK_FALSE(loads.watched().source);
  CHECK_FALSE(loads.status().error);
}

}  // namespace
}  // namespace halation::test
