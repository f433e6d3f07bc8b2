// Saving through symbolic links.
#include <filesystem>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("A preset that is saved through a link loads by either name", "[presets]") {
  const Sandbox box;
  box.write("pack/s.slang", Shader{.header = "#pragma parameter A \"A\" 1 0 9 1"});
  const std::string text = "shaders = 1\nshader0 = s.slang\n";
  box.write("pack/p.slangp", text);
  box.write("store/old.slangp", "#reference ../pack/p.slangp\n");
  fs::create_directories(box.path("home/user"));
  fs::create_symlink("../../pack/p.slangp", box.path("home/user/p.slangp"));
  fs::create_symlink("../../store/old.slangp", box.path("home/user/old.slangp"));
  fs::create_directory_symlink("../../store", box.path("home/user/config"));

  const auto [from, link, real] = GENERATE(table<std::string, std::string, std::string>(
      {{"home/user/p.slangp", "home/user/p.slangp", "pack/p.slangp"},
       {"pack/p.slangp", "home/user/p.slangp", "pack/p.slangp"},
       {"pack/s.slang", "home/user/old.slangp", "store/old.slangp"},
       {"home/user/p.slangp", "home/user/old.slangp", "store/old.slangp"},
       {"pack/p.slangp", "home/user/config/new.slangp", "store/new.slangp"},
       {"home/user/old.slangp", "home/user/config/new/er.slangp", "store/new/er.slangp"}}));
  // From beside the links, the relative path that is right for the store finds these instead.
  const bool has_decoys = GENERATE(false, true) && from.starts_with("pack");
  if (has_decoys) {
    box.write("home/pack/s.slang", Shader{});
    box.write("home/pack/p.slangp", text);
  }
  Preset preset = must(box.open(from));
  must(preset.set_parameter("A", 7));
  must(uncached_context().save(preset, box.path(link), GENERATE(SaveForm::Simple, SaveForm::Full)));

  INFO(box.read(real));
  for (const std::string& name : {link, real}) {
    const Preset again = must(box.open(name));
    CHECK(fs::equivalent(again.passes.at(0).path, box.path("pack/s.slang")));
    CHECK(again.parameters.at(0).value == 7);
  }
  CHECK(fs::equivalent(box.path(link), box.path(real)));
  if (!has_decoys) CHECK_FALSE(contains(box.read(real), box.path()));
}

TEST_CASE("A link whose target is missing is not replaced by a file", "[presets]") {
  const Sandbox box;
  box.write_preset({{}});
  fs::create_symlink("unmounted/mine.slangp", box.path("link.slangp"));
  CHECK(refusal(uncached_context().save(must(box.open()), box.path("link.slangp"))).code ==
        "io-error");
  CHECK(fs::is_symlink(box.path("link.slangp")));
}

}  // namespace
}  // namespace halation::test
