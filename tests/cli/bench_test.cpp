// `halation bench`. Its figures are times, so only their presence and their order are checked.
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "tests/cli/with_example.hpp"

namespace halation::test {
namespace {

using nlohmann::json;

std::vector<json> rows_of(const std::string& output) {
  std::vector<json> rows;
  for (const std::string_view line : split(output, '\n')) {
    if (!line.empty()) rows.push_back(json::parse(line));
  }
  return rows;
}

TEST_CASE("bench needs no file, and fails on a driver that draws wrongly", "[cli][gpu]") {
  SKIP_IF(is_under_qemu(), "a program under qemu cannot start itself again");
  const WithExample box;
  const std::string command = "halation bench --backend gl --input-size 8x8 --size 16x16";
  const std::vector<json> rows = rows_of(box.output_of(command + " --json"));
  REQUIRE(rows.size() == 2);
  CHECK(rows[0]["cases"].size() >= 10);
  for (const json& each : rows[0]["cases"]) CHECK(each["error"] == nullptr);
  CHECK(rows[1]["preset"] == "(example)");
  CHECK(rows[1]["psnr"] >= 50);

  SKIP_IF(!contains(rows[0]["device"].get<std::string>(), "llvmpipe"),
          "only llvmpipe can be told to filter wrongly");
  const CommandResult wrong =
      box.run("LP_PERF=no_linear MESA_SHADER_CACHE_DISABLE=true " + command);
  CHECK(wrong.status == 3);
  CHECK(contains(
      wrong.out,
      "WRONG linear filter: unbaked, the pixel at 0,0 is 16 16 120, and should be 24 24 120"));
  CHECK_FALSE(contains(wrong.out, "WRONG copy"));
}

TEST_CASE("bench says which presets fit, and goes on past a broken one and a slow one",
          "[cli][gpu]") {
  SKIP_IF(is_under_qemu(), "a program under qemu cannot start itself again");
  const Sandbox box;
  box.write("set/a.slangp", "shaders = 1\nshader0 = missing.slang");
  box.write("set/b.slangp", "shaders = 1\nshader0 = b.slang");
  box.write("set/b.slang", Shader{});
  const CommandResult result =
      box.run("halation bench set --backend gl --size 16x16 --fps 1 --json");
  CHECK(result.status == 1);
  const std::vector<json> rows = rows_of(result.out);
  REQUIRE(rows.size() == 3);
  CHECK(rows[0]["backend"] == "gl");
  CHECK(rows[1]["fits"] == false);
  CHECK(contains(rows[1]["error"].get<std::string>(), "missing.slang"));
  CHECK(rows[2]["preset"] == "set/b.slangp");
  CHECK(rows[2]["fits"] == true);
  CHECK(rows[2]["psnr"] == 100);
  CHECK(rows[2]["first_picture_ms"] > 0);
  CHECK(rows[2]["unoptimized_frame_ms"] > 0);
  CHECK(rows[2]["longest_frame_ms"] >= rows[2]["frame_ms"]);

  box.write("slow.slang",
            Shader{.main = "for (int i = 0; i < 60000; ++i) FragColor += sin(FragColor + uv.x);"});
  const CommandResult slow =
      box.run("halation bench slow.slang --backend gl --size 2000x2000 --time-limit 1");
  CHECK(slow.status == 1);
  CHECK(contains(slow.out, "did not end within 1 second"));
  CHECK(contains(slow.out, "0 of 1 preset fit"));
}

TEST_CASE("bench refuses what it cannot measure", "[cli][gpu]") {
  const Sandbox box;
  for (const char* options : {"--fps 0", "--fps fast", "--size 0x0", "--backend glide"})
    CHECK(box.run(fmt::format("halation bench {}", options)).status == 2);
  SKIP_IF(is_under_qemu(), "a program under qemu cannot start itself again");
  const CommandResult absent = box.run("halation bench --backend gl --device 50");
  CHECK(absent.status == 3);
  CHECK(contains(absent.out, "no device 50"));
}

}  // namespace
}  // namespace halation::test
