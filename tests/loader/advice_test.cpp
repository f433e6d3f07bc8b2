// What an error advises, and what that advice costs.
#include <algorithm>

#include "core/files/snapshot.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

class FolderOfPictures final : public FileSystem {
 public:
  explicit FolderOfPictures(int count) {
    for (int i = 0; i < count; ++i) names_.push_back(fmt::format("game {} bezel.png", i));
    names_.emplace_back("wooden frame.png");
  }

  FileStatus status(const std::string& path) const override {
    return {path == "/" ? FileKind::Folder : FileKind::Missing};
  }
  Result<std::string> read(const std::string& /*path*/) const override { return {}; }
  Result<std::vector<std::string>> list(const std::string& /*folder*/) const override {
    return names_;
  }

 private:
  std::vector<std::string> names_;
};

TEST_CASE("A missing file's error costs no more in a larger folder", "[loader]") {
  // Each comparison of two names allocates.
  const auto allocations_for = [](int count) {
    Snapshot files(std::make_shared<FolderOfPictures>(count));
    const std::size_t before = allocations_so_far();
    for (int i = 0; i < count; ++i) files.unreadable_error(fmt::format("/game {} bezel.jpg", i));
    return allocations_so_far() - before;
  };
  CHECK(allocations_for(2000) < 13 * allocations_for(200));

  Snapshot files(std::make_shared<FolderOfPictures>(2000));
  for (const char* typo : {"/Wooden frame.jpg", "/awooden frame.png", "/wooden farme.png"})
    CHECK(contains(files.unreadable_error(typo).message, "did you mean 'wooden frame.png'"));
}

TEST_CASE("The advice for unfed feedback names the alias that feeds it", "[loader]") {
  const Sandbox box;
  for (const Shader& shader :
       {Shader{.main = "FragColor = texture(LastFeedback, uv);",
               .declarations = "layout(binding = 2) uniform sampler2D LastFeedback;"},
        Shader{.main = "FragColor = LastFeedbackSize;", .members = "vec4 LastFeedbackSize;"}}) {
    CHECK(contains(refusal(box.load({{}, shader})).message, "the alias 'Last'"));
    const PassInputs inputs = must(box.load({{}, shader}, "alias1 = Last")).passes[1].inputs;
    const auto is_feedback = [](TextureSource source) {
      return source.kind == TextureSource::Kind::PassFeedback;
    };
    CHECK((std::ranges::any_of(inputs.textures, is_feedback) ||
           std::ranges::any_of(inputs.uniforms, is_feedback, &UniformSource::texture)));
  }
}

}  // namespace
}  // namespace halation::test
