// Plants faults in the backend's calls, to show that the imitation catches them.
#include "runtime/chain_state.hpp"
#include "runtime/metal/api.hpp"
#include "runtime/metal/backend.hpp"
#include "tests/support/metal_imitation.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

namespace metal = runtime::metal;

// The calls from before a fault was planted.
const metal::Api& sound_api() {
  static const metal::Api kApi = must(metal::Api::load());
  return kApi;
}

template <class Returned, class... Arguments>
void replace(metal::Method<Returned(Arguments...)>& method,
             std::type_identity_t<Returned (*)(metal::Id, void*, Arguments...)> with) {
  method.send = reinterpret_cast<void*>(with);
}

// Draws three frames in flight through these calls, and returns what was wrong.
std::string violations_with(const std::function<void(metal::Api&)>& plant) {
  static std::string found;
  found.clear();
  const auto collect =
      imitation_function<void(void (*)(const char*))>("imitation_collect_violations");
  metal::Api api = sound_api();
  plant(api);
  const std::size_t objects = live_metal_objects();
  collect([](const char* violation) { found += std::string(violation) + "\n"; });
  {
    const Sandbox box;
    const auto gpu = must(headless::Gpu::open(headless::Api::Metal));
    must(gpu->set_input(gradient({4, 4})));
    must(gpu->set_output({4, 4}));
    const Context context = box.cached_context();
    const Shader counting{
        .main = "FragColor = texture(Source, uv) + vec4(0, 0, FrameCount, 0) / 255.0;",
        .members = "uint FrameCount;"};
    const auto chain = must(runtime::ChainState::create(
        context, share(must(context.load(box.write_preset({counting, {}}), gpu->target()))),
        must(runtime::Device::open(context, metal::create_backend_with(api, gpu->handles().metal))),
        {.auto_bake = false}));
    for (const std::uint64_t count : {1U, 2U, 3U}) {
      (void)gpu->submit([&](const headless::Targets& targets) -> Result<> {
        RETURN_IF_FAILED(chain->draw(
            {.input_size = {4, 4}, .output_size = {4, 4}, .frame_count = count}, targets.metal));
        return {};
      });
    }
    if (const auto picture = gpu->read_output(); !picture || *picture != gradient({4, 4}, 3))
      found += "the picture is wrong\n";
  }
  if (live_metal_objects() != objects) found += "objects have leaked\n";
  collect(nullptr);
  return found;
}

TEST_CASE("The Metal backend breaks no rule", "[metal]") {
  CHECK(violations_with([](metal::Api& /*api*/) {}).empty());
}

TEST_CASE("The imitation of Metal catches a wrong selector", "[metal]") {
  const auto plant = [](metal::Api& api) {
    api.set_scissor = api.method<void(metal::MTLScissorRect)>("setScissor:");
  };
  CHECK(contains(violations_with(plant), "setScissor:: unrecognized selector"));
}

TEST_CASE("The imitation of Metal catches a missing release, and one too many", "[metal]") {
  CHECK(violations_with([](metal::Api& api) { api.new_function.release = [](metal::Id) {}; }) ==
        "objects have leaked\n");
  const auto twice = [](metal::Api& api) {
    api.new_sampler.release = [](metal::Id object) {
      for (int i = 0; i < 2; ++i) sound_api().objc_release(object);
    };
  };
  CHECK(contains(violations_with(twice), "released after it was freed"));
}

TEST_CASE("The imitation of Metal catches a second open encoder", "[metal]") {
  const auto plant = [](metal::Api& api) {
    replace(api.begin_pass, [](metal::Id commands, void*, metal::Id pass) {
      metal::Id encoder = sound_api().begin_pass(commands, pass);
      sound_api().begin_blits(commands);
      return encoder;
    });
  };
  CHECK(contains(violations_with(plant), "a command encoder is already encoding"));
}

TEST_CASE("The imitation of Metal catches uniforms that are overwritten in flight", "[metal]") {
  // The backend then takes every earlier frame for finished.
  const auto plant = [](metal::Api& api) {
    replace(api.status_of, [](metal::Id commands, void*) {
      const metal::UInt status = sound_api().status_of(commands);
      return status == metal::MTLCommandBufferStatusCommitted
                 ? metal::MTLCommandBufferStatusCompleted
                 : status;
    });
  };
  CHECK(contains(violations_with(plant), "a buffer was overwritten while"));
}

TEST_CASE("The imitation of Metal catches a wrong binding", "[metal]") {
  const auto texture = [](metal::Api& api) {
    replace(api.set_texture, [](metal::Id encoder, void*, metal::Id bound, metal::UInt slot) {
      sound_api().set_texture(encoder, bound, slot + 1);
    });
  };
  CHECK(contains(violations_with(texture), "a texture is missing"));
  const auto buffer = [](metal::Api& api) {
    replace(api.set_fragment_buffer,
            [](metal::Id encoder, void*, metal::Id bound, metal::UInt offset, metal::UInt slot) {
              sound_api().set_fragment_buffer(encoder, bound, offset + 16, slot);
            });
  };
  CHECK(contains(violations_with(buffer), "offset is not aligned"));
}

TEST_CASE("On Metal, one pass can test for the NaN of another", "[metal]") {
  TestStage stage(Host::Metal);
  const Shader making{.main = "FragColor = vec4(sqrt(-uv.x));",
                      .header = "#pragma format R32G32B32A32_SFLOAT"};
  const Shader testing{.main =
                           "float value = texture(Source, uv).r; FragColor = vec4(isnan(value), "
                           "value != value, 0, 1);"};
  CHECK(pixel(stage.render({making, testing}, "", gradient({4, 4})), 1, 1) ==
        Color{255, 255, 0, 255});
}

}  // namespace
}  // namespace halation::test
