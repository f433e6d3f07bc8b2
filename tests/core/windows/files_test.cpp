// Windows' paths, and its files that other programs have open.
#include <algorithm>
#include <thread>

#include "core/files/path.hpp"
#include "core/os/windows/paths.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/system.hpp"

namespace halation::test {
namespace {

std::string backslashed(std::string path) {
  std::ranges::replace(path, '/', '\\');
  return path;
}

// Holds a file open as another program would.
auto hold(const std::string& path, DWORD sharing) {
  HANDLE file = CreateFileW(os::to_wide(path).c_str(), GENERIC_READ, sharing, nullptr,
                            OPEN_EXISTING, 0, nullptr);
  REQUIRE(file != INVALID_HANDLE_VALUE);
  return std::unique_ptr<void, decltype(&CloseHandle)>(file, CloseHandle);
}

TEST_CASE("Drives, shares and backslashes are resolved as text", "[core]") {
  CHECK(path::normalize(R"(c:\a\.\b\..\..\..\c)") == "C:/c");
  CHECK(path::normalize(R"(\\server\share\a\..\..\b)") == "//server/share/b");
  CHECK(path::normalize("//server/share") == "//server/share/");
  CHECK(path::folder("//server/share/a") == "//server/share/");
  CHECK(path::join("C:/a", R"(D:\b)") == "D:/b");
  CHECK(path::name(R"(a\b.slangp)") == "b.slangp");
  CHECK(path::relative("C:/a", "D:/a") == "D:/a");
  CHECK(path::relative("//server/share/a", "//server/share/b") == "../b");
  CHECK_FALSE(path::is_within("//server/share/", "//server/shared/a"));

  CHECK(os::extended_path("C:/a/../b") == LR"(\\?\C:\b)");
  CHECK(os::extended_path("//server/share/a") == LR"(\\?\UNC\server\share\a)");
  CHECK(os::absolute_path(R"(\\?\UNC\server\share\a)") == "//server/share/a");
  CHECK(os::absolute_path(R"(\\?\c:\a)") == "C:/a");
}

TEST_CASE("A preset loads, caches and saves by every spelling of a long path", "[core]") {
  const Sandbox box;
  const std::string folder = box.path("шейдеры 着色器 🎮/" + repeated("a long name/", 30));
  must(os::write_atomically(folder + "s/a.slang", Shader{}.text(), false));
  const std::string path = folder + "p.slangp";
  must(os::write_atomically(path, "shaders = 1\nshader0 = s\\a.slang", false));
  std::string lower_drive = path;
  lower_drive[0] |= 0x20;
  std::string upper_name = folder + "P.SLANGP";

  const Context context = box.cached_context({.cache_folder = backslashed(folder + "cache")});
  for (const std::string& spelling :
       {path, backslashed(path), R"(\\?\)" + backslashed(path), lower_drive, upper_name}) {
    const Preset preset = must(context.load(spelling, Spirv{})).preset;
    CHECK(preset.path == path);
    CHECK(preset.warnings.empty());
    must(context.save(preset, backslashed(folder + "saved/q.slangp"), SaveForm::Full));
    CHECK(contains(must(os::native_files()->read(folder + "saved/q.slangp")), "\"../s/a.slang\""));
  }
  CHECK(context.statistics().shaders_compiled == 1);
  box.run("rm -r ш*");
}

TEST_CASE("A file is not overwritten under another letter case", "[core]") {
  const Sandbox box;
  box.write_preset({{}});
  CHECK(refusal(uncached_context().save(must(box.open()), box.path("0.SLANG"))).code ==
        "cannot-save");
}

TEST_CASE("A device's name is no file", "[core]") {
  const Sandbox box;
  // Such a path can also lead to a share, so it is refused before Windows sees it.
  CHECK(refusal(box.load({{.header = "#include \"//./NUL\""}})).code == "forbidden-path");
  CHECK(os::native_files()->status("//./NUL").kind == FileKind::Special);
  CHECK(os::native_files()->status("//?/pipe/x").kind == FileKind::Special);
  CHECK_FALSE(os::write_atomically("NUL", "", false));
}

TEST_CASE("A file is replaced while another program reads it", "[core]") {
  const Sandbox box;
  const std::string path = box.write("in/entry", "old");
  {
    const auto reader = hold(path, FILE_SHARE_READ | FILE_SHARE_DELETE);
    must(os::write_atomically(path, "new", false));
    char seen[4]{};
    DWORD count = 0;
    ReadFile(reader.get(), seen, 3, &count, nullptr);
    CHECK(std::string_view(seen) == "old");
  }
  CHECK(box.read("in/entry") == "new");
  CHECK(box.files("in").size() == 1);
}

TEST_CASE("A file that is held stays whole, and one that is let go is replaced", "[core]") {
  const Sandbox box;
  const std::string path = box.write("in/entry", "old");
  auto scanner = hold(path, FILE_SHARE_READ);
  CHECK(refusal(os::write_atomically(path, "new", true)).code == "io-error");
  CHECK(box.read("in/entry") == "old");
  CHECK(box.files("in").size() == 1);
  const std::jthread finisher([&] {
    Sleep(10);
    scanner.reset();
  });
  CHECK(os::write_atomically(path, "new", true));
}

TEST_CASE("A damaged cache entry that another process has open is rebuilt", "[core]") {
  const Sandbox box;
  const std::string preset = box.write_preset({{}});
  must(box.cached_context().load(preset, Spirv{}));
  std::vector<decltype(hold("", 0))> readers;
  for (const std::string& entry : box.files("cache"))
    readers.push_back(hold(box.write(entry, "damage"), FILE_SHARE_READ | FILE_SHARE_DELETE));
  must(box.cached_context().load(preset, Spirv{}));
  readers.clear();
  const Context later = box.cached_context();
  must(later.load(preset, Spirv{}));
  CHECK(later.statistics().cache_misses == 0);
}

TEST_CASE("The cache lies in the user's local application data", "[core]") {
  const Sandbox box;
  set_user_cache_base(backslashed(box.path("Пользователь")));
  CHECK(Context().options().cache_folder == box.path("Пользователь/halation"));
}

TEST_CASE("Confinement asks nothing of a server that it was not given", "[core]") {
  struct Witness : FileSystem {
    FileStatus status(const std::string& path) const override {
      return asked += path, FileStatus{};
    }
    Result<std::string> read(const std::string& path) const override { return asked += path; }
    std::string canonical(const std::string& path) const override { return asked += path, path; }
    mutable std::string asked;
  };
  const auto files = std::make_shared<Witness>();
  const Context context({.no_cache = true, .confine_to = {"//ours/share/a"}, .files = files});
  CHECK(refusal(context.open("//theirs/share/a/p.slangp")).code == "forbidden-path");
  CHECK(refusal(context.open("//ours/share/a/p.slangp")).code != "forbidden-path");
  CHECK_FALSE(contains(files->asked, "theirs"));
}

TEST_CASE("A preset may name only its own share, or one that the host has named", "[core]") {
  // This serves every file from memory, so no server is ever contacted.
  struct Witness : FileSystem {
    FileStatus status(const std::string& path) const override {
      return asked += path, FileStatus{FileKind::Regular};
    }
    Result<std::string> read(const std::string& path) const override {
      return path.ends_with("p.slangp") ? preset : path.ends_with("s.slang") ? shader : "//";
    }
    std::string canonical(const std::string& path) const override { return asked += path, path; }
    std::string preset;
    std::string shader;
    mutable std::string asked;
  };
  const std::string plain = "shaders = 1\nshader0 = s.slang\n";
  for (const auto& [keys, header] : std::vector<std::pair<std::string, std::string>>{
           {"shaders = 1\nshader0 = \\\\nas\\share\\s.slang", ""},
           {plain + "textures = T\nT = //nas/share/t.png", ""},
           {plain + "#include \"//nas/share/more.params\"", ""},
           {plain, "#pragma include_optional \"//nas/share/a.inc\""}}) {
    INFO(keys << header);
    const auto files = std::make_shared<Witness>();
    files->preset = keys;
    files->shader = Shader{.header = header}.text();
    ContextOptions options{.jobs = 1, .no_cache = true, .files = files};
    CHECK(refusal(Context(options).open("C:/p.slangp")).code == "forbidden-path");
    CHECK_FALSE(contains(files->asked, "nas"));
    CHECK(Context(options).open("//nas/share/a/p.slangp"));
    options.root = "//nas/share/b";
    CHECK(Context(options).open("C:/p.slangp"));
  }
}

}  // namespace
}  // namespace halation::test
