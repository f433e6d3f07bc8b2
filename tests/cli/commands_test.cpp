// The command, run as a user runs it.
#include <nlohmann/json.hpp>

#include "core/images/codec.hpp"
#include "core/text.hpp"
#include "tests/cli/with_example.hpp"

namespace halation::test {
namespace {

using nlohmann::json;

TEST_CASE("compile writes each pass and a binding map", "[cli]") {
  const WithExample box;
  for (const auto& [target, extension] : {std::pair{"spirv", "spv"},
                                          {"glsl:300es", "glsl"},
                                          {"hlsl:50", "hlsl"},
                                          {"msl:2.0", "metal"}}) {
    box.output_of(
        fmt::format("halation compile crt/crt.slangp --target {} --out {}", target, extension));
    CHECK(box.files(extension).size() == 11);
    CHECK(box.exists(fmt::format("{0}/pass4.frag.{0}", extension)));
    const json reflection = json::parse(box.read(fmt::format("{}/reflection.json", extension)));
    CHECK(reflection["target"] == target);
    CHECK(reflection["passes"][4]["fragment"]["textures"][1]["source"] == "PassOutput1");
    CHECK(reflection["passes"][4]["fragment"]["push_constants"]["kind"] ==
          (target == std::string("spirv") ? "push_constants" : "buffer"));
  }
  box.write_preset({{}});
  box.output_of("halation compile p.slangp --target glsl --out glsl");
  CHECK(box.files("glsl").size() == 3);
  CHECK(contains(box.output_of("halation inspect spv/pass0.frag.spv"), "PushConstant"));
  CHECK(json::parse(box.output_of("halation inspect spv/pass0.frag.spv --json"))["memory_model"] ==
        "GLSL450");
}

TEST_CASE("compile bakes the sizes that it is given, but not those of feedback", "[cli]") {
  const WithExample box;
  box.write("lut.png", solid_image({5, 7}, {}));
  box.write_preset(
      {{},
       {.main = "FragColor = vec4(SourceSize.x, OutputSize.y, FirstSize.y + LutSize.y, "
                "FirstFeedbackSize.x);",
        .members = "vec4 SourceSize, OutputSize, FirstSize, LutSize, FirstFeedbackSize;"}},
      "alias0 = First\nscale_type0 = source\nscale0 = 3\ntextures = Lut\nLut = lut.png");
  box.output_of(
      "halation compile p.slangp --target glsl --out o --bake --input-size 10x20 --size 640x480");
  CHECK(contains(box.read("o/pass1.frag.glsl"),
                 "vec4(30.0, 480.0, 67.0, hal_uniforms.FirstFeedbackSize"));
}

TEST_CASE("The exit status says who is at fault", "[cli]") {
  const WithExample box;
  const std::pair<const char*, int> cases[] = {
      {"--help", 0},
      {"--version", 0},
      {"render --help", 0},
      {"--jobs 1 check crt", 0},
      {"check --wildcard CORE=x crt --no-cache", 0},
      {"--cache-dir cache check crt", 0},
      {"--no-cache cache stats", 0},
      {"save crt/crt.slangp --out '[a,b]/[c]' && cd '[a,b]' && halation check '[c]'", 0},
      {"render crt/crt.slangp --input crt/scene.png --output crt/color-table.png", 1},
      {"--version && ln -s crt link && halation pack crt --target glsl --out link/color-table.png",
       1},
      {"check gone.slangp", 1},
      {"check crt/shaders", 1},
      {"inspect crt/scene.png", 1},
      {"save crt/crt.slangp --out o --set GLO=1", 1},
      {"save crt/shaders/tube.slang --out crt/shaders/tube.slang", 1},
      {"pack crt --target glsl --out crt/crt.slangp", 1},
      {"pack crt --target glsl --out crt/color-table.png", 1},
      {"pack crt --target glsl --out o --bake --live GLO", 1},
      {"pack crt --target glsl --out a.halpack && halation pack a.halpack --target glsl --bake "
       "--out o",
       1},
      {"pack crt --target glsl --out o --live GLOW", 2},
      {"pack crt --target glsl --out ''", 2},
      {"cache stats --cache-capacity 10bananas", 2},
      {"cache stats --cache-capacity 0M", 2},
      {"inspect a.spv --dot", 2},
      {"", 2},
      {"compil", 2},
      {"compile crt/crt.slangp", 2},
      {"compile crt/crt.slangp --target glsl --out o --bake --size 4x4", 2},
      {"compile crt/crt.slangp --target glsl --out o --input-size 4x4 --size 4x4", 2},
      {"compile crt/crt.slangp --target glsl --out o --bake --input-size 4x --size 4x4", 2},
      {"check crt --target glsl:999", 2},
      {"check crt --jobs 0", 2},
      {"cache empty", 2},
      {"save crt/crt.slangp --out o --set GLOW=1,5", 2},
      {"check crt --allow nonsense", 2},
      {"compile crt/crt.slangp --target glsl --out crt/scene.png/out", 3},
      {"inspect crt/crt.slangp > /dev/full", 3}};
  for (const auto& [arguments, status] : cases) {
    INFO(arguments);
    CHECK(box.run(fmt::format("halation {}", arguments)).status == status);
  }
  CHECK(contains(box.run("halation compile --help").out, "Examples:"));
}

TEST_CASE("check goes on past a broken preset, and says a shared warning once", "[cli]") {
  const Sandbox box;
  box.write_preset({{}}, "OTHER = 1");
  // The name is as hard to write in JSON as the system allows.
  box.write(kOnWindows || kOnApple ? "a é.slangp" : "a \"quoted\" \xe9.slangp",
            "shaders = 1\nshader0 = gone.slang");
  box.write("q.slangp", "#reference p.slangp");
  const CommandResult result = box.run("halation check . --json");
  CHECK(result.status == 1);
  const auto lines = split(result.out, '\n');
  REQUIRE(lines.size() == 3);
  CHECK(json::parse(lines[0])["ok"] == false);
  CHECK(json::parse(lines[0])["diagnostics"][0]["line"] == 2);
  CHECK(json::parse(lines[1])["diagnostics"][0]["code"] == "unknown-parameter");
  CHECK(json::parse(lines[2]) ==
        json{{"preset", "./q.slangp"}, {"ok", true}, {"diagnostics", json::array()}});
  CHECK(box.run("halation check p.slangp --allow unknown-parameter").err.empty());
  CHECK(box.run("halation check p.slangp --deny all").status == 1);
  CHECK(box.run("halation check p.slangp --allow all --deny unknown-parameter").status == 1);
}

TEST_CASE("check takes every entry of a pack, for the targets that it holds", "[cli]") {
  const WithExample box;
  box.write_preset({{}});
  box.output_of("halation pack . --target glsl:330 --out two.halpack");
  CHECK(contains(box.output_of("halation check two.halpack"), "2 of 2 presets passed"));
  CHECK(contains(box.run("halation check two.halpack --target all --json").out,
                 "two.halpack(p.slangp)\",\"ok\":false"));
}

TEST_CASE("What the user may not read or write is reported, and left alone", "[cli]") {
  const Sandbox box;
  box.write_preset({{}});
  box.write("closed/deeper/q.slangp", "");
  box.write("kept.slangp", "kept");
  box.run("chmod 0 closed; chmod a-w kept.slangp");
  // Without these two rights, root too must keep to a file's mode.
  const auto as_user = [&](const std::string& command) {
    return box.run(
        "$([ $EUID != 0 ] || echo setpriv --bounding-set -dac_override,-dac_read_search) " +
        command);
  };
  CHECK(contains(as_user("halation check . --target spirv").err, "cannot list the folder"));
  CHECK(as_user("halation check closed/deeper/q.slangp").status == 3);
  CHECK(as_user("halation save p.slangp --out kept.slangp").status == 3);
  CHECK(box.read("kept.slangp") == "kept");
  CHECK(as_user("halation cache clear --cache-dir closed").status == 3);
  box.run("chmod u+r closed");
  // Wine refuses to list such a folder at all.
  CHECK(contains(as_user("halation check . --target spirv").err,
                 kOnWindows ? "cannot list" : "cannot reach"));
  box.run("chmod u+rwx closed");
}

TEST_CASE("check --watch looks again after a save", "[cli]") {
  const Sandbox box;
  box.write_preset({{.header = "#include \"late.inc\""}});
  const CommandResult result = box.run(R"(
    timeout 60 halation check p.slangp --target spirv --watch > log 2>&1 &
    await() { for _ in $(seq 600); do grep -q "$1" log && return; sleep 0.1; done; }
    await Watching; echo > late.inc; await '1 of 1'; kill $!; grep passed log)");
  CHECK(result.out ==
        "0 of 1 preset passed, 1 failed, 0 warnings\n1 of 1 preset passed, 0 failed, 0 warnings\n");
}

TEST_CASE("inspect shows sizes, memory, parameters and the graph", "[cli]") {
  const WithExample box;
  const json preset = json::parse(
      box.output_of("halation inspect crt/crt.slangp --json --input-size 100x50 --size 640x480"));
  CHECK(preset["parameters"][3] == json{{"name", "GLOW"},
                                        {"label", "Halation"},
                                        {"value", 0.14},
                                        {"initial", 0.14},
                                        {"min", 0},
                                        {"max", 0.6},
                                        {"step", 0.02},
                                        {"menu_label", "Halation"},
                                        {"kind", "number"},
                                        {"group", nullptr},
                                        {"used", true},
                                        {"changed", false}});
  CHECK(preset["passes"][0]["size"] == json{{"width", 100}, {"height", 50}});
  CHECK(preset["passes"][0]["format"] == "R16G16B16A16_SFLOAT");
  CHECK(preset["passes"][4]["size"]["width"] == 640);
  // Two shared images and a feedback pair at 8 bytes a pixel, and two of history at 4.
  CHECK(preset["memory"] ==
        json{{"targets", 100 * 50 * (4 * 8 + 2 * 4)}, {"textures", 256 * 16 * 4}});
  CHECK(contains(box.output_of("halation inspect crt/crt.slangp --dot"),
                 "pass1 -> pass1 [label=\"PhosphorFeedback\", style=dashed]"));
  CHECK(contains(box.output_of("halation inspect crt/shaders/tube.slang"), "CURVATURE"));
  CHECK(
      contains(box.output_of(
                   "halation pack crt --target glsl --out p.halpack && halation inspect p.halpack"),
               "Packed for glsl:450"));
}

TEST_CASE("inspect shows parameters under their headings", "[cli]") {
  const WithExample box;
  box.write_preset({{.main = "FragColor = vec4(ON);",
                     .members = "float ON;",
                     .header = "#pragma parameter TITLE \"[ Mask ]:\" 0 0 0 1\n"
                               "#pragma parameter ON \"   Draw it\" 0 0 1 1\n"
                               "#pragma parameter OLD \"   Width\" 2 1 4 1"}},
                   "ON = 1");
  CHECK(box.output_of("halation inspect p.slangp")
            .ends_with("  Mask\n"
                       "    ON                       1        0 or 1: Draw it (changed from 0)\n"
                       "    OLD                      2        1 to 4 by 1: Width (unused)\n"));
  const json on = json::parse(box.output_of("halation inspect p.slangp --json"))["parameters"][1];
  CHECK(json::array({on["label"], on["menu_label"], on["kind"], on["group"], on["changed"]}) ==
        json::array({"   Draw it", "Draw it", "switch", "TITLE", true}));
}

TEST_CASE("pack sets values, and inspect gives a pack's size by kind", "[cli]") {
  const WithExample box;
  box.write_preset({{}});
  box.output_of("halation pack . --target spirv --set GLOW=0.5 --out p.halpack");
  CHECK(must(box.open("p.halpack", {.entry = "crt/crt.slangp"})).parameters.at(3).value == 0.5F);
  CHECK(contains(box.run("halation pack . --target spirv --set GLO=0.5 --out p.halpack").err,
                 "did you mean 'GLOW'?"));
  const json sizes = json::parse(box.output_of("halation inspect p.halpack --json"))["sizes"];
  CHECK(sizes["total"] == box.read("p.halpack").size());
  CHECK(sizes["code"]["spirv"] > 0);
  CHECK(contains(box.output_of("halation inspect p.halpack"), "textures"));
}

TEST_CASE("save sets values and joins presets", "[cli]") {
  const WithExample box;
  box.write_preset({{}});
  box.output_of(
      "halation save crt/crt.slangp --set GLOW=0.5 --prepend p.slangp --append p.slangp --out "
      "out/both.slangp");
  const Preset both = must(box.open("out/both.slangp"));
  CHECK(both.passes.size() == 7);
  CHECK(both.parameters.at(3).value == 0.5F);
}

TEST_CASE("render scrolls, counts frames, sets values and saves passes", "[cli][gpu]") {
  const Sandbox box;
  box.write("in.png", Image{{3, 1}, {10, 0, 0, 9, 20, 0, 0, 9, 30, 0, 0, 9}});
  box.write_preset(
      {{},
       {.main = "FragColor = vec4(texture(Source, uv).r, FrameCount / 255.0, P / 255.0, 1);",
        .members = "uint FrameCount; float P;",
        .header = "#pragma parameter P \"\" 0 0 255"}});
  const char* backend = GENERATE("", "--backend gl --bake", "--auto-bake", "--backend gles");
  const CommandResult result =
      box.run(fmt::format("halation render p.slangp --input in.png --output out.png --size 3x1 "
                          "--frames 4 --scroll 1 --set P=7 --passes each {}",
                          backend));
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(must(decode_image(box.read("out.png"))).pixels ==
        std::vector<std::uint8_t>{30, 4, 7, 255, 10, 4, 7, 255, 20, 4, 7, 255});
  CHECK(must(decode_image(box.read("each/pass0.png"))).pixels ==
        std::vector<std::uint8_t>{30, 0, 0, 255, 10, 0, 0, 255, 20, 0, 0, 255});
  CHECK(contains(result.out, "pass 1"));
}

TEST_CASE("render crops and reduces its input", "[cli][gpu]") {
  const WithExample box;
  box.write("in.png", Image{{3, 1}, {99, 0, 0, 255, 20, 0, 0, 255, 40, 0, 0, 255}});
  box.write_preset({{}});
  const std::string render = "halation render p.slangp --input in.png --output out.png ";
  box.output_of(render + "--crop 1,0,2x1 --native 1x1");
  const Image mean = must(decode_image(box.read("out.png")));
  CHECK(mean.size == Size{4, 4});
  CHECK(mean.pixels.front() == 30);
  for (const char* wrong : {"--crop 2,0,2x1", "--crop 2x1", "--native 0"})
    CHECK(box.run(render + wrong).status == 2);
}

TEST_CASE("Control characters in names and labels do not reach the terminal", "[cli][gpu]") {
  SKIP_IF(kOnWindows, "Windows allows no control character in a name");
  const WithExample box;
  const std::string name = "a\033[2J\u009b1m";
  box.write(name + ".slang",
            Shader{.header = fmt::format("#pragma parameter {0} \"{0}\" 0 0 1", name)});
  box.write(name + ".slangp",
            fmt::format("shaders = 1\nshader0 = \"{0}.slang\"\nalias0 = \"{0}\"", name));
  box.write("broken/" + name + ".slangp", "shaders = 1\nshader0 = " + name);
  for (const char* command :
       {"inspect a*.slangp", "inspect a*.slangp --dot", "inspect a*.slangp --json", "check broken",
        "check broken --json", "precompile broken --target spirv", "inspect a*.slangp a*.slangp",
        "render a*.slangp --input crt/scene.png --output o.png --size 8x8 --passes passes"}) {
    const CommandResult result = box.run(fmt::format("halation {} 2>&1", command));
    INFO(command << "\n" << result.out);
    CHECK(contains(result.out, "[2J"));
    CHECK_FALSE(contains(result.out, "\033"));
    CHECK_FALSE(contains(result.out, "\u009b"));
  }
}

}  // namespace
}  // namespace halation::test
