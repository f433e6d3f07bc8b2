#include "tests/support/sandbox.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "core/images/codec.hpp"
#include "core/os/os.hpp"
#include "tests/support/system.hpp"

namespace halation::test {

namespace fs = std::filesystem;

namespace {

// Windows would read a plain string in the user's code page.
fs::path native(std::string_view path) {
  return kOnWindows ? fs::path(std::u8string(path.begin(), path.end())) : fs::path(path);
}

std::string text_of(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::vector<std::string> codes_of(const Diagnostics& diagnostics) {
  std::vector<std::string> codes;
  for (const Diagnostic& each : diagnostics) codes.push_back(each.code);
  return codes;
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

std::string Shader::text() const {
  return fmt::format(R"(#version 450
{}
layout(std140, set = 0, binding = 0) uniform UBO {{ mat4 MVP; {} }};
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
{}
void main() {{ gl_Position = MVP * Position; uv = TexCoord; {} }}
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out {} FragColor;
layout(set = 0, binding = 1) uniform sampler2D Source;
{}
void main() {{ {} }}
)",
                     header, members, vertex_declarations, vertex_main, output_type, declarations,
                     main);
}

Image solid_image(Size size, std::array<std::uint8_t, 4> color) {
  Image image{size};
  for (std::uint32_t i = 0; i < size.width * size.height; ++i)
    image.pixels.insert(image.pixels.end(), color.begin(), color.end());
  return image;
}

Sandbox::Sandbox() {
  const std::string base = os::canonical_path(text_of(fs::temp_directory_path()));
  do {
    folder_ = fmt::format("{}/halation-test-{:08x}", base, std::random_device()());
  } while (!fs::create_directory(native(folder_)));
}

Sandbox::~Sandbox() {
  // MinGW would follow a link that a script has made.
  if (kOnWindows && exists(".command")) run("rm -rf ./*");
  // MinGW's `remove_all` never returns if a file vanishes under it, as a cache's new entry may.
  std::error_code ignored;
  std::vector<fs::path> paths{native(folder_)};
  for (fs::recursive_directory_iterator each(paths.front(), ignored), end; each != end;
       each.increment(ignored))
    paths.push_back(each->path());
  for (; !paths.empty(); paths.pop_back()) fs::remove(paths.back(), ignored);
}

std::string Sandbox::path(std::string_view name) const {
  return name.empty() ? folder_ : fmt::format("{}/{}", folder_, name);
}

std::string Sandbox::write(std::string_view name, std::string_view text) const {
  fs::create_directories(native(path(name)).parent_path());
  std::ofstream(native(path(name)), std::ios::binary) << text;
  return path(name);
}

std::string Sandbox::write(std::string_view name, const Image& image) const {
  return write(name, must(encode_png(image, true)));
}

std::string Sandbox::write_preset(const std::vector<Shader>& passes, std::string_view keys) const {
  std::string text = fmt::format("shaders = {}\n", passes.size());
  for (std::size_t i = 0; i < passes.size(); ++i) {
    write(fmt::format("{}.slang", i), passes[i]);
    text += fmt::format("shader{0} = {0}.slang\n", i);
  }
  return write("p.slangp", text.append(keys));
}

std::string Sandbox::read(std::string_view name) const {
  return must(os::native_files()->read(path(name)));
}
bool Sandbox::exists(std::string_view name) const { return fs::exists(native(path(name))); }

std::vector<std::string> Sandbox::files(std::string_view folder) const {
  std::vector<std::string> names;
  if (!exists(folder)) return names;
  for (const auto& entry : fs::recursive_directory_iterator(native(path(folder)))) {
    if (entry.is_regular_file()) names.push_back(text_of(entry.path()).substr(folder_.size() + 1));
  }
  std::ranges::sort(names);
  return names;
}

Context Sandbox::cached_context(ContextOptions options) const {
  if (options.cache_folder.empty()) options.cache_folder = path("cache");
  if (!options.system_cache_folders) options.system_cache_folders.emplace();
  return Context(std::move(options));
}

Result<Preset> Sandbox::open(std::string_view name, const OpenOptions& options) const {
  return uncached_context().open(path(name), options);
}

Result<Compiled> Sandbox::load(const std::vector<Shader>& passes, std::string_view keys,
                               AnyTarget target, const CompileOptions& options) const {
  return uncached_context().load(write_preset(passes, keys), target, {}, options);
}

PresetReport Sandbox::check(std::string_view name) const {
  PresetReport result;
  must(uncached_context().check(
      {path(name)},
      {.targets = {Spirv{}}, .report = [&](const PresetReport& report) { result = report; }}));
  return result;
}

CommandResult Sandbox::run(const std::string& command) const {
  write(".command",
        fmt::format("export PATH=\"$(cd '{}' && pwd):$PATH\"\n{}\n", command_folder(), command));
  const int status = run_script(folder_);
  return {status, read(".out"), read(".err")};
}

Context uncached_context() { return Context({.no_cache = true}); }

}  // namespace halation::test
