#include "tests/support/stage.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "capi/drawing.hpp"
#include "tests/support/array_input.hpp"
#include "tests/support/hlsl_round_trip.hpp"
#include "tests/support/metal_imitation.hpp"
#include "tests/support/optimizing.hpp"
#include "tests/support/plan_host.hpp"
#include "tests/support/small_devices.hpp"
#include "tests/support/wgpu_host.hpp"

namespace halation::test {
namespace {

bool bakes_itself() { return std::getenv("HALATION_TEST_AUTO_BAKE") != nullptr; }

bool optimizes_eagerly() {
  const char* mode = std::getenv("HALATION_TEST_AUTO_BAKE");
  return mode != nullptr && std::string_view(mode) == "optimized";
}

}  // namespace

std::vector<Host> chosen_or(std::vector<Host> usual) {
  const char* name = std::getenv("HALATION_TEST_BACKEND");
  if (name == nullptr) return usual;
  constexpr Named<Host> kChoices[] = {
      {Host::D3D11, "d3d11"}, {Host::D3D12, "d3d12"}, {Host::Metal, "metal"}, {Host::Wgpu, "wgpu"}};
  return {value_of(kChoices, name).value()};
}

std::vector<Host> hosts() {
  if (kOnWeb) return {Host::Gles, Host::SmallGles};
  if (std::getenv("HALATION_GLES_ONLY") != nullptr) return {Host::Gles, Host::SmallGles};
  if (std::vector<Host> chosen = chosen_or({}); !chosen.empty()) {
    if (chosen[0] == Host::D3D11) chosen.push_back(Host::OldD3D11);
    if (chosen[0] == Host::D3D12) chosen.push_back(Host::DxbcD3D12);
    if (chosen[0] == Host::Metal && !kOnApple) chosen.push_back(Host::SmallMetal);
    return chosen;
  }
  if (std::getenv("HALATION_GL_ONLY") != nullptr) return {Host::Gl, Host::Gles};
  if (std::getenv("HALATION_VULKAN_ONLY") != nullptr) return {Host::Vulkan, Host::Hlsl};
  // A chain cannot bake code that has been through another compiler. Direct3D's suites bake HLSL.
  if (bakes_itself())
    return {Host::Vulkan, Host::Gl, Host::Gles, Host::Plan, Host::SmallVulkan, Host::SmallGles};
  return {Host::Vulkan, Host::Gl,          Host::Gles,     Host::Plan,
          Host::Hlsl,   Host::SmallVulkan, Host::SmallGles};
}

Image gradient(Size size, int blue) {
  Image image{size};
  for (std::uint32_t i = 0; i < size.width * size.height; ++i) {
    for (const std::uint32_t channel : {10 + 20 * (i % size.width), 10 + 20 * (i / size.width),
                                        static_cast<std::uint32_t>(blue), 255U}) {
      image.pixels.push_back(static_cast<std::uint8_t>(channel));
    }
  }
  return image;
}

Color pixel(const Image& image, std::uint32_t x, std::uint32_t y) {
  const std::uint8_t* at = &image.pixels.at((std::size_t{y} * image.size.width + x) * 4);
  return {at[0], at[1], at[2], at[3]};
}

bool is_near(Color a, Color b) {
  return std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= 1; });
}

namespace {

headless::Api api_of(Host host) {
  using headless::Api;
  switch (host) {
    case Host::Vulkan:
    case Host::Hlsl:
    case Host::SmallVulkan: return Api::Vulkan;
    case Host::Gles:
    case Host::SmallGles: return Api::Gles;
    case Host::D3D11:
    case Host::OldD3D11: return Api::D3D11;
    case Host::D3D12:
    case Host::DxbcD3D12: return Api::D3D12;
    case Host::Metal:
    case Host::SmallMetal: return Api::Metal;
    case Host::Gl:
    case Host::Wgpu:
    case Host::Plan: break;
  }
  return Api::Gl;
}

// A test may have several stages, so leaks are counted from before the first until after the last.
int metal_stages = 0;
std::size_t metal_objects = 0;

AnyTarget target_of(Host host, const headless::Gpu& gpu) {
  if (host == Host::OldD3D11 || host == Host::DxbcD3D12) return Dxbc{gpu.target().version};
  if (host == Host::SmallGles) return Glsl{300, true};
  return host == Host::Hlsl ? Hlsl{} : gpu.target();
}

}  // namespace

TestStage::TestStage(Host host, bool bgra) : host_(host), is_bgra_(bgra) {
  if (api_of(host) == headless::Api::Metal && metal_stages++ == 0)
    metal_objects = live_metal_objects();
  reopen_gpu();
}

void TestStage::reopen_gpu() {
  gpu.reset();
  gpu = must(headless::Gpu::open(api_of(host_), {.debug_messages = &debug_messages_,
                                                 .bgra = is_bgra_,
                                                 .has_layer_already = kOnWindows && is_emulated(),
                                                 .is_oldest = host_ == Host::OldD3D11,
                                                 .device = host_ == Host::SmallMetal ? 1U : 0U}));
  set_output({4, 4});
}

TestStage::~TestStage() {
  gpu->wait();
  chain.reset();
  plan_host_.reset();
  gpu.reset();
  if (api_of(host_) == headless::Api::Metal && --metal_stages == 0)
    CHECK(live_metal_objects() == metal_objects);
  CHECK(debug_messages_ == std::vector<std::string>{});
}

Chain TestStage::make_chain(const std::vector<Shader>& passes, std::string_view keys,
                            const CompileOptions& options) {
  // A pass that fails to bake draws the right picture unbaked, so only the log shows it.
  const Context context = cached_context({.log = [this](const Diagnostic& warning) {
    if (bakes_itself() &&
        (contains(warning.message, "runs unbaked") || contains(warning.message, "is only baked")))
      debug_messages_.push_back(to_string(warning));
  }});
  ChainOptions running = chain_options;
  running.auto_bake |= bakes_itself() && host_ != Host::Hlsl;
  const AnyTarget target = target_of(host_, *gpu);
  Compiled compiled = must(context.load(write_preset(passes, keys), target, {}, options));
  if (host_ == Host::SmallVulkan)
    return must(Chain::create(context, share(std::move(compiled)),
                              smallest_vulkan(gpu->handles().vulkan), running));
  if (host_ == Host::SmallGles)
    return must(Chain::create(context, share(std::move(compiled)), smallest_gles(gpu->handles().gl),
                              running));
  return must(gpu->create_chain(
      context, host_ == Host::Hlsl ? hlsl_to_spirv(std::move(compiled)) : std::move(compiled),
      running));
}

void TestStage::use(const std::vector<Shader>& passes, std::string_view keys) {
  gpu->wait();
  frames_ = 0;
  must_bake_ = bakes_itself() && host_ != Host::Hlsl;
  ChainOptions running = chain_options;
  running.auto_bake |= bakes_itself();
  if (host_ == Host::Plan) {
    plan_host_ = std::make_unique<PlanHost>(gpu->handles().gl, write_preset(passes, keys), running);
  } else if (host_ == Host::Wgpu) {
    wgpu_host_ = std::make_unique<WgpuHost>();
    plan_host_ = std::make_unique<PlanHost>(gpu->handles().gl, write_preset(passes, keys), running,
                                            wgpu_host_->traits, "wgsl");
  } else {
    chain = make_chain(passes, keys);
  }
}

void TestStage::draw(const Image& input, Frame frame) {
  frame.input_size = input.size;
  frame.output_size = output_;
  frame.frame_count = frame.paused ? frames_ : ++frames_;
  const bool is_empty =
      frame.viewport && std::min(frame.viewport->size.width, frame.viewport->size.height) == 0;
  if (is_empty || !std::exchange(must_bake_, false)) {
    submit(input, frame);
    return;
  }
  play_until_baked(input, frame);
  frame.clear_history = true;
  submit(input, frame);
  CHECK(is_fully_baked());
}

Chain& TestStage::chain_in_use() { return plan_host_ ? plan_host_->chain()->chain : chain.value(); }

bool TestStage::is_fully_baked() const {
  return plan_host_ ? plan_host_->is_fully_baked() : chain.value().is_fully_baked();
}

void TestStage::play_until_baked(const Image& input, Frame frame) {
  // Sizes are baked after 15 frames of this length.
  constexpr int kMostFrames = 30;
  frame.frame_time_delta = 100'000;
  frame.paused = false;
  if (optimizes_eagerly()) plant_draws(chain_in_use(), frame);
  for (int i = 0; i < kMostFrames && !is_fully_baked(); ++i) {
    submit(input, frame);
    if (plan_host_) {
      plan_host_->prepare_all();
    } else {
      must(chain.value().prepare_all());
    }
  }
}

void TestStage::submit(const Image& input, const Frame& frame) {
  if (wgpu_host_) {
    Image output = picture();
    const std::uint32_t layer = frame.input_layer.value_or(0);
    REQUIRE(wgpu_host_->draw(
        *plan_host_->plan_for(frame),
        frame.input_layer ? array_around(input, layer) : Array{input.size, 1, input.pixels}, layer,
        output));
    must(gpu->reset_output({output.size, Format::R8G8B8A8_UNORM, std::move(output.pixels)}));
    return;
  }
  const auto record = [&](const headless::Targets& targets) -> Result<> {
    if (plan_host_) {
      plan_host_->draw(frame, targets.gl);
      return {};
    }
    return gpu->draw(chain.value(), frame, targets);
  };
  must(gpu->set_input(input));
  must(frame.input_layer ? submit_with_array(*gpu, input, *frame.input_layer, record)
                         : gpu->submit(record));
}

Image TestStage::render(const std::vector<Shader>& passes, std::string_view keys,
                        const Image& input, const Frame& frame) {
  use(passes, keys);
  draw(input, frame);
  return picture();
}

void TestStage::forgive(std::string_view word) {
  std::erase_if(debug_messages_, [&](const std::string& each) { return contains(each, word); });
}

void TestStage::set_output(Size size, std::uint8_t fill) {
  output_ = size;
  must(gpu->set_output(size, fill));
}

}  // namespace halation::test
