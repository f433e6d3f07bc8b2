// What whoever ships presets does: exporting them, and judging pictures and upgrades.
#include "tests/cli/rendering.hpp"

namespace halation::test {
namespace {

struct Repository : Rendering {
  Repository() {
    write("repo/include/gain.inc", "const float GAIN = 0.5;\n");
    write("repo/crt/shaders/tube.slang",
          Shader{.main = "FragColor = GAIN * texture(Source, uv) * texture(Mask, vec2(0.5));",
                 .declarations = "#include \"../../include/gain.inc\"\nlayout(binding = 2) uniform "
                                 "sampler2D Mask;"});
    write("repo/crt/mask.png", solid_image({1, 1}, {255, 255, 255, 255}));
    write("repo/crt/tube.slangp",
          "shaders = 1\nshader0 = shaders/tube.slang\ntextures = Mask\nMask = mask.png\n");
    write("repo/presets/mine.slangp", "#reference ../crt/tube.slangp\n");
    write("repo/crt/unused.slang", Shader{});
  }
};

TEST_CASE("export copies what a preset needs, in its layout, and nothing else", "[cli]") {
  const Repository box;
  box.output_of(
      "halation export repo/presets/mine.slangp --out out && halation export repo/crt --out out && "
      "rm -r repo");
  CHECK(box.files("out") == std::vector<std::string>{"out/crt/mask.png",
                                                     "out/crt/shaders/tube.slang",
                                                     "out/crt/tube.slangp", "out/include/gain.inc",
                                                     "out/presets/mine.slangp"});
  box.output_of(
      "timeout 100 halation render out/presets/mine.slangp --input in.png --output shaded.png");
  CHECK(box.red_of("shaded.png") == 50);
}

TEST_CASE("export writes nothing if a file differs, or cannot be placed", "[cli]") {
  const Repository box;
  box.write("out/include/gain.inc", "mine");
  const CommandResult clash = box.run("halation export repo/crt/tube.slangp --out out");
  CHECK(clash.status == 1);
  CHECK(contains(clash.err, "gain.inc: error: this differs from"));
  CHECK(box.read("out/include/gain.inc") == "mine");

  box.write("repo/presets/fixed.slangp",
            "#reference ../crt/tube.slangp\nMask = \"" + box.path("repo/crt/mask.png") + "\"\n");
  box.write("repo/presets/included.slangp", "#reference ../crt/tube.slangp\n#include \"" +
                                                box.write("far.cfg", "A = 1\n") + "\"\n");
  const CommandResult absolute = box.run("halation export repo/presets --out other");
  CHECK(absolute.status == 1);
  CHECK(contains(
      absolute.err,
      "repo/presets/fixed.slangp:2: error: the file that this line names cannot be placed"));
  CHECK(contains(absolute.err, "far.cfg' cannot be placed"));
  CHECK(box.files("out").size() == 1);
  CHECK_FALSE(box.exists("other"));
}

TEST_CASE("compare judges by the signal to noise ratio", "[cli]") {
  const Rendering box;
  // One error of 3 in six channels has a mean square of 1.5, and 10 log(255 * 255 / 1.5) is 46.37.
  box.write("near.png", Image{{2, 1}, {100, 0, 0, 255, 203, 0, 0, 255}});
  CHECK(box.output_of("halation compare in.png in.png --min-psnr inf") == "identical\n");
  const CommandResult result = box.run("halation compare in.png near.png --out errors.png");
  CHECK(result.status == 1);
  CHECK(result.out == "FAIL, 46.3 dB, with errors of up to 3 levels in 1 pixel\n");
  CHECK(box.picture("errors.png").pixels.at(0) == 0);
  CHECK(box.picture("errors.png").pixels.at(4) > 64);
  CHECK(box.run("halation compare in.png near.png --min-psnr 46.3").status == 0);
  CHECK(box.run("halation compare in.png near.png --min-psnr 46.4").status == 1);
  CHECK(box.run("halation compare in.png near.png --min-psnr loud").status == 2);
  CHECK(box.run("halation compare in.png near.png --out ./near.png").status == 2);

  box.output_of(
      "mkdir -p a/sub b/sub empty && cp in.png a && cp in.png b && cp in.png a/sub/x.png && cp "
      "in.png b/sub/x.png");
  CHECK(box.run("halation compare a b").status == 0);
  box.write("a/wide.png", solid_image({3, 1}, {}));
  box.output_of("cp near.png b/sub/x.png && cp in.png b/new.png && cp in.png b/wide.png");
  const CommandResult folders = box.run("halation compare a b --out errors");
  CHECK(folders.status == 1);
  CHECK(folders.out == "in.png: identical\nnew.png: FAIL, only in b\nsub/x.png: " + result.out +
                           "wide.png: FAIL, 3x1 against 2x1\n1 of 4 pictures reach 50 dB\n");
  CHECK(box.files("errors") == std::vector<std::string>{"errors/sub/x.png"});
  CHECK(box.run("halation compare empty empty").status == 1);
}

TEST_CASE("compare refuses pictures whose lower bits it would lose", "[cli]") {
  const Rendering box;
  box.write("a.ppm", "P6 1 1 65535\n\x80\x01\x80\x01\x80\x01");
  box.write("b.ppm", "P6 1 1 65535\n\x80\x70\x80\x01\x80\x01");
  box.write_preset({{}});
  box.rendered("--input in.png --color-space hdr10 --output deep.png");
  for (const std::string pair : {"a.ppm b.ppm", "deep.png deep.png"})
    CHECK(contains(box.run("halation compare --min-psnr inf " + pair).err, "this has 16"));
}

TEST_CASE("export takes a folder's packs, and leaves out its own output", "[cli]") {
  const Repository box;
  box.output_of("halation pack repo/crt repo/presets --target spirv --out repo/all.halpack");
  box.output_of("halation export repo --out repo/out && halation export repo --out repo/out");
  CHECK(box.read("repo/out/all.halpack") == box.read("repo/all.halpack"));
  CHECK_FALSE(box.exists("repo/out/out"));
  box.output_of("halation export repo/all.halpack --out alone");
  CHECK(box.exists("alone/all.halpack"));
  CHECK(contains(box.run("halation export repo --root nowhere --out other").err, "--root"));
}

TEST_CASE("diff says whose pixels an upgrade changes", "[cli]") {
  const Repository box;
  for (const std::string name : {"same", "reworded", "gone", "broken", "ghost"}) {
    box.write("repo/" + name + ".slang", name == "ghost" ? kHistoryMean : Shader{});
    box.write("repo/" + name + ".slangp", "shaders = 1\nshader0 = " + name + ".slang\n");
  }
  box.output_of("cp -r repo new && mv new/gone.slangp new/added.slangp && rm new/broken.slang");
  box.write("new/include/gain.inc", "const float GAIN = 0.25;\n");
  box.write("new/reworded.slang",
            Shader{.main = "vec4 color = texture(Source, uv); FragColor = color;"});
  // Only a picture that moves shows this change.
  box.write("new/ghost.slang", Shader{.main = "FragColor = (texture(Source, uv) + texture(Source, "
                                              "uv) * sign(texture(OriginalHistory1, uv))) / 2.0;",
                                      .declarations = kHistoryMean.declarations});
  box.write("new/typo.slangp", "shaders = 1\nshader0 = nowhere.slang\n");
  const CommandResult result = box.run("timeout 200 halation diff repo new --input in.png");
  CHECK(result.status == 1);
  const std::string& said = result.out;
  for (const char* line :
       {"+ added.slangp\n", "! typo.slangp: is new, and does not open",
        "! broken.slangp: no longer opens", "~ crt/tube.slangp: the pixels differ",
        "~ ghost.slangp: the pixels differ", "- gone.slangp\n",
        "~ presets/mine.slangp: the pixels differ", "~ reworded.slangp: the pixels are the same\n",
        "1 unchanged, 4 changed (3 with other pixels), 1 new, 1 gone, 2 broken\n"}) {
    INFO(said << line);
    CHECK(contains(said, line));
  }
  CHECK(contains(box.run("halation diff repo new").out, "~ reworded.slangp\n"));
}

TEST_CASE("render can rewind, and can fail on a NaN in any frame", "[cli]") {
  const Rendering box;
  box.write_preset(
      {{.main = "FragColor = vec4(sqrt(FrameCount == 2u ? float(FrameDirection) : 0.25));",
        .members = "uint FrameCount; int FrameDirection;"},
       {}});
  box.rendered("--input in.png --frames 3 --fail-on-nan --output out.png");
  CHECK(std::abs(box.red_of("out.png") - 128) <= 1);
  const CommandResult result = box.render("--input in.png --frames 3 --fail-on-nan --rewind");
  CHECK(result.status == 1);
  CHECK(contains(result.err, "0.slang"));
  CHECK(contains(result.err, "a NaN in 2 pixels of frame 2; --frames 2 --probe"));
}

}  // namespace
}  // namespace halation::test
