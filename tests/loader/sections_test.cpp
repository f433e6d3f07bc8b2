// The sections that follow a pack's catalog. The bytes here are written from the manual's grammar.
#include "cache/container.hpp"
#include "core/bytes.hpp"
#include "loader/pack/format_v1.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

// Returns a pack of one preset for HLSL. `sections` is given the blobs of its programs.
std::string pack_with(
    const std::function<std::string(const std::vector<std::uint32_t>&)>& sections) {
  const Sandbox box;
  must(uncached_context().pack({box.write_preset({{}})}, box.path("p.halpack"),
                               {.targets = {Hlsl{}}}));
  const auto old = must(cache::Container::open(box.read("p.halpack")));
  CHECK(old.size_of(old.root() + 1) == 0);
  cache::ContainerWriter writer;
  for (std::uint32_t i = 0; i <= old.root(); ++i) writer.add(must(old.blob(i, SIZE_MAX)));
  const auto preset = loader::format_v1::decode_preset(must(old.blob(old.root() - 1, SIZE_MAX)));
  writer.add(sections(preset.value().targets.at(0).programs));
  return must(writer.finish(old.root()));
}

TEST_CASE("A pack's sections add targets, and what is unknown in them is skipped", "[loader]") {
  const std::string pack = pack_with([](const std::vector<std::uint32_t>& programs) {
    const std::string targets =
        to_bytes(3U, "p.slangp", "dxbc:40", programs, "p.slangp", "not-yet:1", programs,
                 "other.slangp", "dxil:60", programs);
    return to_bytes(2U, "not-yet", "anything", "targets", targets);
  });
  const Context context = uncached_context();
  const Preset preset = must(context.open_pack(pack));
  CHECK(preset.packed_targets == std::vector<AnyTarget>{Hlsl{}, Dxbc{40}});
  const auto bytes = must(context.compile(preset, Dxbc{40})).passes.at(0).program->fragment.code;
  CHECK(std::string(bytes.begin(), bytes.end()) ==
        must(context.compile(preset, Hlsl{})).passes.at(0).program->fragment.code);
}

TEST_CASE("Damaged sections are refused", "[loader]") {
  const std::string targets = GENERATE(to_bytes(1U), to_bytes(1U, "p.slangp", "dxbc:50", 1U, 0U));
  const std::string pack =
      pack_with([&](const auto& /*programs*/) { return to_bytes(1U, "targets", targets); });
  CHECK(refusal(uncached_context().open_pack(pack)).code == "bad-pack");
}

TEST_CASE("Without Microsoft's compilers, bytecode is a clear error", "[loader]") {
  const Diagnostic failure = refusal(Sandbox().load({{}}, "", Dxil{}));
  CHECK(failure.code == "no-compiler");
  CHECK(contains(failure.message, kOnWindows ? "--dxc" : "Halation for Windows"));
}

}  // namespace
}  // namespace halation::test
