// The sections that follow a pack's catalog. The bytes here are written from the manual's grammar.
#include "cache/container.hpp"
#include "core/bytes.hpp"
#include "loader/pack/format_v1.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

// Returns a pack of one preset for HLSL. `sections` is given the blobs of its programs.
std::string pack_with(const std::function<std::string(const std::vector<std::uint32_t>&)>& sections,
                      const std::vector<Shader>& passes = {Shader{}}) {
  const Sandbox box;
  must(uncached_context().pack({box.write_preset(passes)}, box.path("p.halpack"),
                               {.targets = {Hlsl{}}}));
  const auto old = must(cache::Container::open(box.read("p.halpack")));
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

TEST_CASE("Packed bytecode refuses a change of the sampling that is compiled into it", "[loader]") {
  const Shader writer{.main = "FragColor = uvec4(texture(Source, uv));",
                      .header = "#pragma name Counts\n#pragma format R32_UINT",
                      .output_type = "uvec4"};
  const Shader reader{.main = "FragColor = vec4(texture(Counts, uv));",
                      .declarations = "layout(binding = 2) uniform usampler2D Counts;"};
  const std::string pack = pack_with(
      [](const std::vector<std::uint32_t>& programs) {
        return to_bytes(1U, "targets", to_bytes(1U, "p.slangp", "dxbc:50", programs));
      },
      {writer, reader, {}});
  const Context context = uncached_context();
  const auto changed = [&](std::size_t pass, const auto& change) {
    Preset preset = must(context.open_pack(pack));
    change(preset.passes.at(pass).settings);
    CHECK(context.compile(preset, Hlsl{}));
    return context.compile(preset, Dxbc{50});
  };
  const auto repeat = [](PassSettings& settings) { settings.wrap = Wrap::Repeat; };
  const auto add_mipmaps = [](PassSettings& settings) { settings.mipmap_input = true; };
  CHECK(contains(refusal(changed(1, repeat)).message, "wrap mode of 'Counts' in pass 1"));
  CHECK(contains(refusal(changed(2, add_mipmaps)).message, "mipmaps of 'Source' in pass 2"));
  // A sampler does the wrapping of any other texture.
  CHECK(changed(2, repeat));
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
