// Whatever fails on the way to a new chain, nothing leaks and the old chain draws on.
#include "core/os/os.hpp"
#include "runtime/gl/api.hpp"
#include "tests/runtime/counter.hpp"
#include "tests/support/faulty_vulkan.hpp"
#include "tests/support/stage.hpp"
#include "tests/support/system.hpp"

namespace halation::test {
namespace {

const Frame kFrame{.input_size = {2, 2}, .output_size = {4, 4}};
constexpr Color kFirstFrame{1, 0, 77, 255};

struct CountingStage : TestStage {
  explicit CountingStage(Host host, bool bgra = false) : TestStage(host, bgra) {
    write("lut.png", gradient({2, 2}, 77));
    use({kCounter}, kCounterKeys);
    check_old_chain();
  }

  void check_old_chain() {
    draw(gradient({2, 2}));
    REQUIRE(pixel(picture(), 0, 0)[0] == ++frames);
  }

  Result<Chain> twin(const auto& device, const Context& context = uncached_context()) {
    return Chain::create(context, share(chain->compiled()), device);
  }

  // Returns the fault's code. A chain that has got as far as being ready must recover.
  std::string try_twin(const auto& device) {
    auto next = twin(device);
    const Result<> drawn = next ? gpu->draw(*next, kFrame) : next.error();
    if (next && !next->prepare_all()) {
      CHECK_FALSE(next->continue_from(*chain));
    } else if (next) {
      if (!drawn) must(gpu->draw(*next, kFrame));
      CHECK(pixel(picture(), 0, 0) == kFirstFrame);
    }
    gpu->wait();
    check_old_chain();
    return drawn ? "" : drawn.error().code;
  }

  int frames = 0;
};

TEST_CASE("Each Vulkan call that can fail does so in turn", "[chains]") {
  CountingStage stage(Host::Vulkan);
  FaultyVulkan faults(stage.gpu->handles().vulkan);
  for (int calls = 0; faults.calls_before_fault < 0; ++calls) {
    faults.calls_before_fault = calls;
    const std::string code = stage.try_twin(faults.device);
    CHECK(code == (faults.calls_before_fault < 0 ? "out-of-memory" : ""));
    REQUIRE(faults.objects == 0);
  }
  // Feedback and history alone are four images of six calls each.
  CHECK(stage.frames > 24);
}

TEST_CASE("A chain with no memory to grow draws on at its old size", "[chains]") {
  CountingStage stage(Host::Vulkan);
  FaultyVulkan faults(stage.gpu->handles().vulkan);
  Chain chain = must(stage.twin(faults.device));
  for (int frame = 0; frame < 6; ++frame) must(stage.gpu->draw(chain, kFrame));
  // History grows by one image in the first frame, and by one in the second.
  faults.allocations_left = GENERATE(0, 1);
  must(stage.gpu->set_input(gradient({3, 3})));
  const auto grow = [&] {
    return stage.gpu->draw(chain, {.input_size = {3, 3}, .output_size = {4, 4}});
  };
  if (faults.allocations_left == 1) must(grow());
  CHECK(refusal(grow()).code == "out-of-memory");
  must(stage.gpu->set_input(gradient({2, 2})));
  must(stage.gpu->draw(chain, kFrame));
  CHECK(pixel(stage.picture(), 0, 0) == kFirstFrame);
}

TEST_CASE("The driver's cache is read back, and keeps a pipeline that came late", "[chains]") {
  CountingStage stage(Host::Vulkan, true);
  FaultyVulkan faults(stage.gpu->handles().vulkan);
  const Context context = stage.cached_context();
  must(context.cache_clear());
  faults.device.output_format = 0;
  // In the second round, each pipeline's cache starts with the byte that the first round stored.
  for (const std::size_t bytes : {1, 2}) {
    Chain chain = must(stage.twin(faults.device, context));
    must(chain.prepare_all());
    CHECK(faults.cache_bytes.exchange(0) == 2 * bytes);  // The pass, and the copy for history.
    must(stage.gpu->draw(chain, kFrame));
    CHECK(faults.cache_bytes.exchange(0) == bytes);  // The copy for a BGRA output.
    stage.gpu->wait();
  }
}

// OpenGL reports a failed allocation by leaving the texture without storage.
struct FaultyGl {
  static inline runtime::gl::Api real;
  static inline int images_before_fault = 0;
  static inline int textures = 0;

  static void allocate(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                       GLint border, GLenum layout, GLenum type, const void* pixels) {
    if (images_before_fault-- != 0)
      real.TexImage2D(target, level, internal, width, height, border, layout, type, pixels);
  }
  static void make(GLsizei count, GLuint* names) {
    textures += count;
    real.GenTextures(count, names);
  }
  static void unmake(GLsizei count, const GLuint* names) {
    textures -= count;
    real.DeleteTextures(count, names);
  }

  static GlDevice around(const GlDevice& device) {
    real = must(runtime::gl::Api::load(device));
    return {[device](const char* text) {
      const std::string_view name = text;
      if (name == "glTexImage2D") return reinterpret_cast<void*>(allocate);
      if (name == "glGenTextures") return reinterpret_cast<void*>(make);
      if (name == "glDeleteTextures") return reinterpret_cast<void*>(unmake);
      return device.get_proc_address(text);
    }};
  }
};

TEST_CASE("Each OpenGL allocation fails in turn", "[chains]") {
  CountingStage stage(Host::Gl);
  const GlDevice device = FaultyGl::around(stage.gpu->handles().gl);
  // The texture, two images for feedback, and two for history.
  for (int images = 0; images <= 5; ++images) {
    FaultyGl::images_before_fault = images;
    CHECK(stage.try_twin(device) == (images < 5 ? "gpu-error" : ""));
    REQUIRE(FaultyGl::textures == 0);
  }
  stage.forgive("incomplete");
}

struct FaultyFiles final : FileSystem {
  FileStatus status(const std::string& path) const override {
    return os::native_files()->status(path);
  }
  Result<std::string> read(const std::string& path) const override {
    if (reads_before_fault-- == 0) return error(Code::IoError, "the disk is gone");
    return os::native_files()->read(path);
  }

  mutable std::atomic<int> reads_before_fault = -1;
};

TEST_CASE("Each read fails, and each step is cancelled, in turn", "[chains][threads]") {
  CountingStage stage(Host::Gl);
  const auto files = std::make_shared<FaultyFiles>();
  const auto load = [&](const Progress& progress) {
    const auto compiled = Context({.no_cache = true, .files = files})
                              .load(stage.path("p.slangp"), stage.gpu->target(), {},
                                    {.decode_textures = true, .progress = progress});
    stage.check_old_chain();
    return compiled ? "" : compiled.error().code;
  };
  // The preset, its shader and its texture.
  for (int reads = 0; reads <= 3; ++reads) {
    files->reads_before_fault = reads;
    CHECK(load({}) == (reads < 3 ? "io-error" : ""));
  }
  files->reads_before_fault = -1;
  for (int steps = 0, steps_left = -1; steps_left < 0; ++steps) {
    steps_left = steps;
    const std::string code =
        load([&](std::size_t /*done*/, std::size_t /*total*/) { return steps_left-- > 0; });
    CHECK(code == (steps_left < 0 ? "cancelled" : ""));
  }
}

TEST_CASE("A thousand cycles of load, draw and free keep memory flat", "[endurance]") {
  const Sandbox box;
  const auto gpu = must(headless::Gpu::open(GENERATE(headless::Api::Vulkan, headless::Api::Gl)));
  box.write("lut.png", gradient({2, 2}, 77));
  const std::string path = box.write_preset({kCounter}, kCounterKeys);
  must(gpu->set_input(gradient({2, 2})));
  must(gpu->set_output({4, 4}));
  std::size_t settled = 0;
  for (int cycle = 0; cycle < 1000; ++cycle) {
    const Context context = uncached_context();
    Chain chain = must(gpu->create_chain(context, must(context.load(path, gpu->target()))));
    must(gpu->draw(chain, kFrame));
    gpu->wait();
    if (cycle == 100) settled = heap_in_use();
  }
  CHECK(settled > 0);
  CHECK(heap_in_use() < settled + std::size_t{256} * 1024);
}

}  // namespace
}  // namespace halation::test
