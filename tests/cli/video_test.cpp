// What `render` reads and writes, and how it comes to the picture that a player would see.
#include <png.h>

#include "tests/cli/rendering.hpp"

namespace halation::test {
namespace {

std::string ppm(int red) { return fmt::format("P6\n1 1\n255\n{}\x02\x04", static_cast<char>(red)); }

// The chunk after the header announces two frames, and its checksum is zlib's.
std::string animated(std::string png) {
  return png.insert(33,
                    "\0\0\0\x08"
                    "acTL\0\0\0\x02\0\0\0\0\xf3\x8d\x93\x70",
                    20);
}

std::vector<int> reds_in(std::string_view stream) {
  std::vector<int> reds;
  const std::size_t step = ppm(0).size();
  CHECK(stream.size() % step == 0);
  for (std::size_t at = step - 3; at < stream.size(); at += step)
    reds.push_back(static_cast<std::uint8_t>(stream[at]));
  return reds;
}

TEST_CASE("A stream keeps history and feedback from frame to frame", "[cli][gpu][backends]") {
  const Rendering box;
  const std::string arguments = "--input - --output - --size 1x1 < in.ppm > out.ppm --backend " +
                                GENERATE(from_range(command_backends()));
  // 26, 13 and 10 are bytes that a stream in text mode would change.
  box.write("in.ppm", ppm(26) + ppm(13) + ppm(7) + ppm(200) + ppm(95));
  box.write_preset({kFeedbackMean});
  box.rendered(arguments);
  CHECK(reds_in(box.read("out.ppm")) == std::vector{13, 13, 10, 105, 100});
  box.write("in.ppm", ppm(20) + ppm(40) + ppm(100));
  box.write_preset({kHistoryMean});
  box.rendered(arguments);
  CHECK(reds_in(box.read("out.ppm")) == std::vector{10, 30, 70});
}

TEST_CASE("A stream may have comments, 16 bits and another size", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  box.write("in.ppm", "P6 # A comment.\n1 1 65535\n\x40\x40\x01\x01\x01\x01P6\n2 1\n255\n222222\n");
  box.rendered("--input - --output - --size 1x1 < in.ppm > out.ppm");
  CHECK(reds_in(box.read("out.ppm")) == std::vector{0x40, int{'2'}});
  box.rendered("--input - --output - --separate < in.ppm > out.ppm");
  CHECK(box.read("out.ppm").size() == 2 * (sizeof "P6\n4 4\n255" + std::size_t{4} * 4 * 3));
  CHECK(contains(box.render("--input - --output frames/ < in.ppm").err, "frames/%04d.png"));
  CHECK(contains(box.render("--input - --output o.png < in.ppm").err, "only the last frame"));
}

TEST_CASE("A broken stream is an error that keeps the frames before it", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  for (const char* tail :
       {"P6\n1 1\n255\nx", "P6\n1", "\x89PNG", "P6 0 0 255 ", "P6 99999 1 255 "}) {
    box.write("in.ppm", ppm(1) + ppm(2) + tail);
    const CommandResult result = box.render("--input - --output - --size 1x1 < in.ppm > out.ppm");
    CHECK(result.status == 1);
    CHECK(contains(result.err, "picture 3"));
    CHECK(reds_in(box.read("out.ppm")) == std::vector{1, 2});
  }
  box.write("empty", "");
  CHECK(box.render("--input - --output o.png < empty").status == 1);
  CHECK_FALSE(box.exists("o.png"));
}

TEST_CASE("A stream's frame comes out before the next goes in", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  box.write("one.ppm", ppm(1));
  box.output_of(
      "touch out.ppm; (cat one.ppm; timeout 60 sh -c 'until [ -s out.ppm ]; do sleep 0.1; done' && "
      "cat one.ppm) |"
      " timeout 100 halation render p.slangp --input - --output - --size 1x1 >> out.ppm");
  CHECK(reds_in(box.read("out.ppm")) == std::vector{1, 1});
}

TEST_CASE("A folder's pictures are separate, and a sequence is a video", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({kHistoryMean});
  box.write("in/f9.png", solid_image({1, 1}, {20, 0, 0, 255}));
  box.write("in/f10.png", solid_image({2, 1}, {100, 0, 0, 255}));
  box.write("in/notes.txt", "");
  box.rendered("--input in --output out");
  CHECK(box.files("out") == std::vector<std::string>{"out/f10.png", "out/f9.png"});
  CHECK(box.picture("out/f10.png").size == Size{8, 4});
  CHECK(box.red_of("out/f10.png") == 50);
  box.rendered("--input in/f%d.png --output out");
  CHECK(box.red_of("out/f10.png") == 60);
  box.rendered("--input in/f%d.png --output out --separate");
  CHECK(box.red_of("out/f10.png") == 50);
  box.rendered("--input in/f%d.png --output seq/%3d.bmp");
  CHECK(box.red_of("seq/009.bmp") == 10);
  CHECK(box.red_of("seq/010.bmp") == 60);
  CHECK(box.picture("seq/010.bmp").size == Size{4, 4});

  for (const char* arguments :
       {"--input in --output in", "--input in/f%d.png --output in/f%d.png",
        "--input in/f9.png --output in/f%d.png --frames 9", "--input in/g%d.png --output o.png",
        "--input no/%d.png --output o.png"})
    CHECK(box.render(arguments).status == 1);
  CHECK(box.red_of("in/f9.png") == 20);
}

// Checks that each command is refused, and changes neither v.ppm nor 1.ppm. $R renders.
void check_input_survives(std::initializer_list<const char*> commands) {
  const Rendering box;
  box.write_preset({{}});
  const std::string video = ppm(1) + ppm(2) + ppm(3);
  box.write("v.ppm", video);
  box.write("1.ppm", ppm(9));
  for (const char* command : commands) {
    INFO(command);
    const CommandResult result =
        box.run(fmt::format("R='timeout 20 halation render p.slangp --frames 9'; {}", command));
    CHECK(result.status == 1);
    CHECK(contains(result.err, "[cannot-save]"));
    CHECK(box.read("v.ppm") == video);
    CHECK(box.read("1.ppm") == ppm(9));
  }
  box.rendered("--input - --output 1.ppm --size 1x1 < v.ppm");
  CHECK(box.read("1.ppm") == ppm(3));
}

TEST_CASE("A video is never replaced by what is drawn from it", "[cli][gpu]") {
  check_input_survives({"$R --input - --output v.ppm < v.ppm",
                        "cat v.ppm | $R --input - --output v.ppm",
                        "$R --input v.ppm --output v.ppm"});
}

TEST_CASE("An animated PNG is never replaced by its first frame", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  const std::string animation = animated(box.read("in.png"));
  box.write("moving.png", animation);
  CHECK(contains(box.render("--input moving.png --output moving.png").err, "[cannot-save]"));
  CHECK(box.read("moving.png") == animation);
}

TEST_CASE("A file that the shell has opened is never both input and output", "[cli][gpu]") {
  SKIP_IF(kOnWindows && is_emulated(), "Wine cannot identify a file that Linux's shell opened");
  check_input_survives(
      {"$R --input - --output ./%d.ppm < 1.ppm", "$R --input - --output - < v.ppm >> v.ppm",
       "$R --input v.ppm --output - >> v.ppm", "$R --input 1.ppm --output - >> 1.ppm"});
}

TEST_CASE("Each picture of the input is drawn, or named as left out", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  box.write("in/clip.ppm", ppm(5) + ppm(6) + "\n" + ppm(7));
  box.rendered("--input in/clip.ppm --output - --size 1x1 > out.ppm");
  CHECK(reds_in(box.read("out.ppm")) == std::vector{5, 6, 7});

  box.write("in/moving.png", animated(box.read("in.png")));
  for (const char* name : {"in/photo.webp", "in/old.pcx", "in/.hidden"}) box.write(name, "");
  for (const char* name : {"in/f1.ppm", "in/f02.ppm"}) box.write(name, ppm(1));
  box.write("in/older/f3.ppm", ppm(1));
  const CommandResult folder = box.render("--input in --output out");
  CHECK(folder.status == 0);
  for (const char* name : {"clip.ppm", "moving.png", "photo.webp", "old.pcx", "older"})
    CHECK(contains(folder.err, name));
  for (const char* name : {".hidden", "f1.ppm", "f02.ppm"}) CHECK_FALSE(contains(folder.err, name));
  CHECK(contains(box.render("--input in/f%d.ppm --output o.png").err, "'f02.ppm' is left out"));
}

TEST_CASE("A numbered output has the input's numbers", "[cli][gpu]") {
  using Names = std::vector<std::string>;
  const Rendering box;
  box.write_preset({{}});
  for (const int number : {0, 3, 12}) box.write(fmt::format("f{}.ppm", number), ppm(number + 1));
  box.rendered("--input f%d.ppm --output a/%02d.png");
  CHECK(box.files("a") == Names{"a/00.png", "a/03.png", "a/12.png"});
  CHECK(box.red_of("a/12.png") == 13);
  box.rendered("--input f%d.ppm --output b/%d.png --subframes 2 --frames 2");
  CHECK(box.files("b") == Names{"b/0.png", "b/1.png", "b/6.png", "b/7.png"});
  box.rendered("--input in.png --output c/%010d.png");
  CHECK(box.files("c") == Names{"c/0000000001.png"});
  for (const char* name : {"t1798761600000.ppm", "t1798761600017.ppm"}) box.write(name, ppm(1));
  box.rendered("--input t%d.ppm --output d/%d.png");
  CHECK(box.files("d") == Names{"d/1798761600000.png", "d/1798761600017.png"});
}

TEST_CASE("--fps sets the rate and the time between frames", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{.main = "FragColor = vec4(OriginalFPS, FrameTimeDelta / 1000, 0, 1) / 255.0;",
                     .members = "float OriginalFPS; uint FrameTimeDelta;"}});
  for (const auto& [option, rate, milliseconds] :
       {std::tuple{"", 60, 16}, {"--fps 25", 25, 40}, {"--fps 24000/1001", 24, 41}}) {
    box.rendered(fmt::format("--input in.png --output o.png {}", option));
    CHECK(box.red_of("o.png") == rate);
    CHECK(box.picture("o.png").pixels[1] == milliseconds);
  }
  for (const char* rate : {"0", "-30", "30/0", "fast", "nan"})
    CHECK(box.render(fmt::format("--input in.png --json --fps={}", rate)).status == 2);
}

TEST_CASE("The output's name gives its format", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{.main = "FragColor = vec4(0.4);"}});
  for (const auto& [name, start] : {std::pair{"o.JPG", "\xff\xd8"},
                                    {"o.bmp", "BM"},
                                    {"o.tga", ""},
                                    {"o.tmp", "\x89PNG"},
                                    {"50%darker.png", "\x89PNG"}}) {
    box.rendered(fmt::format("--input in.png --output {}", name));
    CHECK(box.read(name).starts_with(start));
    CHECK(box.red_of(name) == 102);
  }
  box.rendered("--input in.png --output o.ppm --size 1x1");
  CHECK(box.read("o.ppm") == "P6\n1 1\n255\nfff");
  CHECK(box.render("--input in.png --output o.webp").status == 2);
  CHECK(contains(box.output_of("halation save p.slangp --out -"), "#reference"));
  CHECK_FALSE(box.exists("-"));
}

TEST_CASE("Warming up gives the settled picture, and a hint says when it would", "[cli][gpu]") {
  const Rendering box;
  const std::string arguments = "--input in.png --output o.png ";
  for (const Shader& shader : {kHistoryMean, kFeedbackMean}) {
    box.write_preset({shader}, "scale_type0 = source\nfloat_framebuffer0 = true");
    CHECK(contains(box.render(arguments).err, "--warm-up auto"));
    CHECK(box.red_of("o.png") == 50);
    CHECK_FALSE(contains(box.render(arguments + "--warm-up auto").err, "note"));
    CHECK(box.red_of("o.png") == 100);
    CHECK_FALSE(contains(box.render(arguments + "--frames 20").err, "note"));
  }
  box.rendered(arguments + "--warm-up 1");
  CHECK(box.red_of("o.png") == 75);
  CHECK(contains(box.render(arguments + "--warm-up auto --warm-up-limit 3").err, "still changing"));
  box.write_preset(
      {{.main = "FragColor = vec4(FrameCount / 10.0);", .members = "uint FrameCount;"}});
  CHECK_FALSE(contains(box.render(arguments).err, "note"));
  CHECK(box.render(arguments + "--warm-up soon").status == 2);
}

TEST_CASE("render rotates, shapes, draws subframes and warns of a range", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  box.rendered("--input in.png --output o.png --rotation 1");
  CHECK(box.picture("o.png").size == Size{4, 8});
  CHECK(box.red_of("o.png") == 200);

  box.write_preset(
      {{.main = "FragColor = vec4(OriginalAspect * 10.0 + P + 100 * FrameCount + TotalSubFrames * "
                "CurrentSubFrame) / 255.0;",
        .members = "float OriginalAspect, P; uint FrameCount, TotalSubFrames, CurrentSubFrame;",
        .header = "#pragma parameter P \"P\" 0 0 1"}});
  box.rendered(
      "--input in.png --output - --size 1x1 --aspect 3:2 --subframes 2 --frames 2 > o.ppm");
  CHECK(reds_in(box.read("o.ppm")) == std::vector{117, 119, 217, 219});
  CHECK(contains(box.render("--input in.png --output o.png --aspect 3 --set P=5").err,
                 "[out-of-range]"));
  CHECK(box.picture("o.png").size == Size{12, 4});
  CHECK(box.red_of("o.png") == 136);
  CHECK(contains(box.run("halation pack p.slangp --target spirv --out p.halpack --set P=5").err,
                 "[out-of-range]"));
  for (const char* wrong : {"--aspect 4:0", "--aspect wide", "--rotation 4", "--color-space p3",
                            "--color-space hdr10 --output o.jpg"})
    CHECK(box.render(fmt::format("--input in.png --json {}", wrong)).status == 2);
}

TEST_CASE("An HDR output is saved as HDR10 in 16 bits", "[cli][gpu][backends]") {
  const Rendering box;
  // scRGB's 12.5 is 1,000 nits, for which BT.2100's curve gives 0.7518.
  box.write_preset({{.main = "FragColor = vec4(HDRMode == 2 ? 12.5 : 0.7518);",
                     .members = "uint HDRMode;",
                     .header = "#pragma format R16G16B16A16_SFLOAT"}});
  const std::string arguments =
      "--input in.png --size 1x1 --backend " + GENERATE(from_range(command_backends()));
  for (const char* space : {"hdr10", "scrgb"}) {
    box.rendered(fmt::format("{} --color-space {} --output o.png", arguments, space));
    const std::string bytes = box.read("o.png");
    CHECK(contains(bytes, std::string_view("cICP\x09\x10\x00\x01", 8)));
    png_image png{.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0);
    REQUIRE(png.format == PNG_FORMAT_LINEAR_RGB);
    std::array<png_uint_16, 3> samples{};
    REQUIRE(png_image_finish_read(&png, nullptr, samples.data(), 0, nullptr) != 0);
    for (const png_uint_16 sample : samples) CHECK(std::abs(sample - 0.7518 * 65535) < 10);
  }
}

}  // namespace
}  // namespace halation::test
