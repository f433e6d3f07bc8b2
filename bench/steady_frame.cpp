// steady_frame optimized|baked|unbaked PRESET FOLDER INPUT_WIDTH INPUT_HEIGHT WIDTH HEIGHT
//
// Plans frames until a chain has settled. Prints a line of JSON for each draw of the next frame,
// and of a frame that starts afresh. Each draw's SPIR-V goes into FOLDER.
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "bench/main.hpp"
#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "halation/chain.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::bench {
namespace {

// A chain bakes its sizes after 15 frames of this length. The other frames fill its history.
constexpr std::uint32_t kLongFrame = 100'000;
constexpr std::uint64_t kFramesToSettle = 40;

std::uint64_t area_of(Size size) { return std::uint64_t{size.width} * size.height; }

std::string json_of(const PlannedImage& image) {
  const PlannedImage texel{image.role, {1, 1}, image.format};
  return fmt::format(R"({{"texels": {}, "texel_bytes": {}}})", area_of(image.size),
                     runtime::bytes_of(texel));
}

Result<> print_draw(const FramePlan& plan, const Step& step, bool is_steady,
                    const std::string& folder) {
  const CompiledProgram<AnyTarget>& program = *plan.programs[step.program].program;
  const std::string stem = fmt::format("{}/{}", folder, step.program);
  RETURN_IF_FAILED(
      os::write_atomically(stem + ".vert.spv", program.vertex.code, /*durable=*/false));
  RETURN_IF_FAILED(
      os::write_atomically(stem + ".frag.spv", program.fragment.code, /*durable=*/false));
  std::vector<std::string> bindings;
  if (step.uniforms.size > 0) bindings.push_back(fmt::format("\"u{}\"", step.uniforms.slot));
  std::set<std::uint32_t> seen;
  std::vector<std::string> inputs;
  for (const auto& input : std::span(plan.inputs).subspan(step.first_input, step.input_count)) {
    bindings.push_back(fmt::format("\"t{}\"", input.slot));
    if (seen.insert(input.image).second) inputs.push_back(json_of(plan.images[input.image]));
  }
  fmt::print(R"({{"is_steady": {}, "program": {}, "bindings": [{}], "inputs": [{}], "output": {}}})"
             "\n",
             is_steady, step.program, fmt::join(bindings, ", "), fmt::join(inputs, ", "),
             json_of({.size = step.scissor.size, .format = plan.images[step.image].format}));
  return {};
}

}  // namespace

Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 8) {
    return error(
        Code::Usage,
        "usage: steady_frame optimized|baked|unbaked PRESET FOLDER INPUT_WIDTH INPUT_HEIGHT WIDTH "
        "HEIGHT");
  }
  const bool bakes = words[1] != "unbaked";
  const Context context;
  ASSIGN_OR_RETURN(auto compiled, context.load(words[2], Spirv{}));
  // With mipmaps drawn, all of a frame's work is in its draws. A host that runs only the
  // preset's own programs gets no optimised draws.
  const DeviceTraits device{.no_mipmap_generation = true,
                            .runs_any_program = words[1] == "optimized"};
  ASSIGN_OR_RETURN(Chain chain, Chain::create(context, share(std::move(compiled)), device,
                                              {.auto_bake = bakes}));
  Frame frame{.input_size = size_from(words[4], words[5]),
              .output_size = size_from(words[6], words[7]),
              .frame_time_delta = kLongFrame};
  for (; frame.frame_count < kFramesToSettle; ++frame.frame_count) {
    RETURN_IF_FAILED(chain.plan(frame));
    RETURN_IF_FAILED(chain.prepare_all());
  }
  if (chain.is_fully_baked() != bakes) return error(Code::GpuError, "the chain did not bake");
  for (const bool is_steady : {true, false}) {
    frame.clear_history = !is_steady;
    ASSIGN_OR_RETURN(const FramePlan* plan, chain.plan(frame));
    for (const Step& step : plan->steps) {
      if (step.kind == Step::Kind::Draw)
        RETURN_IF_FAILED(print_draw(*plan, step, is_steady, words[3]));
    }
  }
  return {};
}

}  // namespace halation::bench
