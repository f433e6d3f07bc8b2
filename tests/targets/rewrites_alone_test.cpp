// Each rewrite by itself. The module must lose what the target lacks, pass SPIRV-Tools' validator,
// and draw on Vulkan the colour that the shader's arithmetic gives.
#include "tests/support/rewriting.hpp"

namespace halation::test {
namespace {

using namespace spirv;
using namespace targets::rewrites;

using InstructionTest = std::function<bool(const Editor&, const Instruction&)>;

std::ptrdiff_t count_where(const Editor& module, const InstructionTest& matches) {
  return std::ranges::count_if(module.code,
                               [&](const Instruction& each) { return matches(module, each); });
}

InstructionTest is_op(Op op) {
  return [op](const Editor&, const Instruction& each) { return each.op == op; };
}

InstructionTest is_call_of(GLSLstd450 first, GLSLstd450 last) {
  return [=](const Editor&, const Instruction& each) {
    return each.op == Op::OpExtInst && each[1] >= word(first) && each[1] <= word(last);
  };
}

// Checks that `rewrite` removes every instruction that `is_unwanted` accepts, and that there were
// some.
void check_removes(const Rewrite& rewrite, const InstructionTest& is_unwanted, const Shader& shader,
                   Color expected) {
  const Rewritten result = draw_rewritten({shader}, rewrite);
  CHECK(count_where(result.before, is_unwanted) > 0);
  CHECK(count_where(result.after, is_unwanted) == 0);
  CHECK(result.color == expected);
}

// The same, for a kind of declaration.
void check_undeclares(const Rewrite& rewrite, const InstructionTest& is_unwanted,
                      const Shader& shader, Color expected) {
  const auto is_declared = [&](const Editor& module) {
    return std::ranges::any_of(module.globals(),
                               [&](const auto& each) { return is_unwanted(module, each.second); });
  };
  const Rewritten result = draw_rewritten({shader}, rewrite);
  CHECK(is_declared(result.before));
  CHECK_FALSE(is_declared(result.after));
  CHECK(result.color == expected);
}

const Instruction& definition_of(const Editor& module, Id result) {
  const Instruction* global = module.global(result);
  return global != nullptr ? *global
                           : *std::ranges::find(module.code, result, &Instruction::result);
}

bool is_indexed_at_run_time(const Editor& module, const Instruction& chain) {
  return chain.is_access_chain() && !module.constant_value(chain.operands.back().value);
}

TEST_CASE("Alone: protect_names", "[targets]") {
  reflect::VariantStage stage =
      fragment_of({{.header = "#pragma name vertex"},
                   {.main = "float _half_way = uv.x; FragColor = _half_way * texture(vertex, uv) + "
                            "texture(Source, uv);",
                    .declarations = "layout(binding = 2) uniform sampler2D vertex;"}});
  protect_names(stage);
  const std::string text = disassemble(bytes_of(stage.module));
  CHECK(validation_errors(bytes_of(stage.module)) == "");
  for (const char* name : {R"("half_way_")", R"("vertex_")", R"("Source")", R"("main")"})
    CHECK(contains(text, name));
  CHECK(stage.bindings.textures.at(1).name == "vertex");
  CHECK(stage.bindings.textures.at(1).code_name == "vertex_");
}

TEST_CASE("Alone: push_constants_to_buffer", "[targets]") {
  reflect::VariantStage stage = fragment_of(
      {{.main = "FragColor = push.SourceSize + OutputSize;",
        .members = "vec4 OutputSize;",
        .declarations = "layout(push_constant) uniform Push { vec4 SourceSize; } push;"}});
  push_constants_to_buffer(stage);
  const std::string text = disassemble(bytes_of(stage.module));
  CHECK(validation_errors(bytes_of(stage.module)) == "");
  CHECK_FALSE(contains(text, "PushConstant"));
  CHECK(stage.bindings.uniforms.value().slot == 0);
  CHECK(stage.bindings.push_constants.value().slot == 1);
  CHECK(stage.bindings.push_constants.value().kind == BufferBinding::Kind::Buffer);
}

TEST_CASE("Alone: cancel_perspective", "[targets]") {
  // w grows from 1 on the left to 3 on the right, and the quad stays where it was on the screen.
  Shader shader =
      seeing("seen.x = 160.0 * ramp;", "layout(location = 1) noperspective in float ramp;");
  shader.vertex_declarations = "layout(location = 1) noperspective out float ramp;";
  shader.vertex_main = "ramp = uv.x; gl_Position *= 1.0 + 2.0 * uv.x;";
  const Rewritten result = draw_rewritten({shader}, cancel_perspective);
  CHECK(contains(disassemble(bytes_of(result.before)), "NoPerspective"));
  CHECK_FALSE(contains(disassemble(bytes_of(result.after)), "NoPerspective"));
  CHECK(result.color == Color{20, 0, 0, 0});
}

TEST_CASE("Alone: index_output_through_variable", "[targets]") {
  const auto indexes_output = [](const Editor& module, const Instruction& each) {
    return is_indexed_at_run_time(module, each) &&
           module.declaration(each.type)[0] == word(StorageClass::Output);
  };
  check_removes(
      index_output_through_variable, indexes_output,
      {.main = "for (int i = 0; i < 4 + int(uv.x); ++i) FragColor[i] = float(i) / 255.0;"},
      {0, 1, 2, 3});
}

TEST_CASE("Alone: wrap_inner_arrays", "[targets]") {
  const auto is_array_of_arrays = [](const Editor& module, const Instruction& type) {
    return type.op == Op::OpTypeArray && module.declaration(type[0]).op == Op::OpTypeArray;
  };
  check_undeclares(wrap_inner_arrays, is_array_of_arrays,
                   seeing("int grid[2][2] = {{1, 2}, {3, 4}}; grid[one][0] = 9;\n"
                          "int made[2][2] = {grid[1], {one, 7}};\n"
                          "seen = vec4(grid[0][one], made[0][0], made[0][one], made[one][1]);"),
                   {2, 9, 4, 7});
}

TEST_CASE("Alone: wrap_bools_in_arrays", "[targets]") {
  const auto is_array_of_bools = [](const Editor& module, const Instruction& type) {
    return type.op == Op::OpTypeArray && module.is_boolean(type[0]);
  };
  check_undeclares(
      wrap_bools_in_arrays, is_array_of_bools,
      seeing("bool on[2] = bool[](one == 0, one == 1); seen.xy = vec2(on[0], on[one]);"),
      {0, 1, 0, 0});
}

TEST_CASE("Alone: bool_members_to_integers", "[targets]") {
  const auto has_bool_member = [](const Editor& module, const Instruction& type) {
    return type.op == Op::OpTypeStruct && std::ranges::any_of(type.operands, [&](Operand member) {
             return module.is_boolean(member.value);
           });
  };
  check_undeclares(
      bool_members_to_integers, has_bool_member,
      seeing("Flags f = Flags(one == 1, bvec2(false, true)); f.pair.x = !f.on;\n"
             "Flags g = Flags(false, bvec2(true)); seen = vec4(f.on, f.pair, g.pair.y);",
             "struct Flags { bool on; bvec2 pair; };"),
      {1, 0, 1, 1});
}

TEST_CASE("Alone: return_on_every_path", "[targets]") {
  const Rewritten result = draw_rewritten(
      {seeing("seen.x = kept(one);", "float kept(int x) { if (x > 0) return 7.0; discard; }")},
      return_on_every_path);
  CHECK(count_where(result.before, is_op(Op::OpReturnValue)) == 1);
  CHECK(count_where(result.after, is_op(Op::OpReturnValue)) == 2);
  CHECK(count_where(result.after, is_op(Op::OpKill)) == 1);
  CHECK(result.color == Color{7, 0, 0, 0});
}

TEST_CASE("Alone: simplify_switches", "[targets]") {
  // A switch with only a default stays around the `if`s, for `break` to leave.
  const auto has_cases = [](const Editor&, const Instruction& each) {
    return each.op == Op::OpSwitch && each.operands.size() > 2;
  };
  check_removes(simplify_switches, has_cases,
                seeing("for (int k = 0; k < 3 * one; ++k) {\n"
                       "  switch (k) {\n"
                       "    case 0: seen.x += 5.0;\n"
                       "    case 1: for (int i = 0; i <= k; ++i) seen.y += 1.0; break;\n"
                       "    default: continue;\n"
                       "  }\n"
                       "  seen.z += 10.0;\n"
                       "}"),
                {5, 3, 20, 0});
}

TEST_CASE("Alone: keep_stores_to_parameters", "[targets]") {
  const auto stores_constant_array = [](const Editor& module, const Instruction& each) {
    return each.op == Op::OpStore && module.global(each[1]) != nullptr &&
           definition_of(module, each[0]).op == Op::OpFunctionParameter;
  };
  check_removes(keep_stores_to_parameters, stores_constant_array,
                seeing("float taps[2]; fill(taps); seen.xy = vec2(taps[0], taps[one]);",
                       "void fill(out float list[2]) { list = float[](3, 4); }"),
                {3, 4, 0, 0});
}

TEST_CASE("Alone: drop_control_flow_hints", "[targets]") {
  const auto has_hint = [](const Editor&, const Instruction& each) {
    return (each.op == Op::OpLoopMerge || each.op == Op::OpSelectionMerge) &&
           each.operands.back().value != 0;
  };
  check_removes(drop_control_flow_hints, has_hint,
                seeing("[[unroll]] for (int i = 0; i < 3 * one; ++i) seen.x += 2.0;\n"
                       "[[flatten]] if (one > 0) seen.y = 9.0;"),
                {6, 9, 0, 0});
}

TEST_CASE("Alone: fma_to_arithmetic", "[targets]") {
  check_removes(fma_to_arithmetic, is_call_of(GLSLstd450Fma, GLSLstd450Fma),
                seeing("seen = fma(vec4(1, 2, 3, one), vec4(3), vec4(5));"), {8, 11, 14, 8});
}

TEST_CASE("Alone: write_results_to_variables", "[targets]") {
  const auto writes_component = [](const Editor& module, const Instruction& each) {
    return each.op == Op::OpExtInst && each[1] == GLSLstd450Modf &&
           definition_of(module, each[3]).is_access_chain();
  };
  check_removes(write_results_to_variables, writes_component,
                seeing("seen.w = 8.0 * modf(6.25 + float(one), seen[one]);"), {0, 7, 0, 2});
}

TEST_CASE("Alone: integer_samples_to_fetches", "[targets]") {
  const Shader writer{.main = "FragColor = uvec4(10u + uint(gl_FragCoord.x));",
                      .header = "#pragma name Numbers\n#pragma format R32_UINT",
                      .output_type = "uvec4"};
  const Shader reader =
      seeing("seen.xy = vec2(tap(Numbers), textureOffset(Numbers, uv, ivec2(3, 0)).x);",
             "layout(binding = 2) uniform usampler2D Numbers;\n"
             "uint tap(usampler2D from) { return textureProj(from, vec3(1.4, 1, 2)).x; }");
  const Rewritten result = draw_rewritten(
      {writer, reader}, [](Editor& module) { integer_samples_to_fetches(module, {}); });
  CHECK(count_where(result.before, is_op(Op::OpImageFetch)) == 0);
  CHECK(count_where(result.after, is_op(Op::OpImageFetch)) == 2);
  CHECK(result.color == Color{12, 13, 0, 0});
}

TEST_CASE("Alone: split_gather_offsets", "[targets]") {
  const auto has_four_offsets = [](const Editor&, const Instruction& each) {
    return each.op == Op::OpImageGather && each.operands.size() > 4 &&
           each[3] == word(spv::ImageOperandsMask::ConstOffsets);
  };
  const reflect::VariantStage stage =
      fragment_of({seeing("seen = textureGatherOffsets(Source, uv, ivec2[](ivec2(0), ivec2(1), "
                          "ivec2(2), ivec2(3)));")});
  // Vulkan needs an optional feature to load the module, so this one is not drawn.
  Editor module = stage.module;
  split_gather_offsets(module);
  CHECK(validation_errors(bytes_of(module)) == "");
  CHECK(count_where(stage.module, has_four_offsets) == 1);
  CHECK(count_where(module, has_four_offsets) == 0);
  CHECK(count_where(module, is_op(Op::OpImageGather)) == 4);
}

TEST_CASE("Alone: gathers_to_samples", "[targets]") {
  // The input's green is 10 + 20y.
  const Shader shader = seeing("seen = 255.0 * textureGather(Source, vec2(0.5, 0.25), 1);");
  check_removes([](Editor& module) { gathers_to_samples(module); }, is_op(Op::OpImageGather),
                shader, {30, 30, 10, 10});
  Editor module = fragment_of({shader}).module;
  gathers_to_samples(module, /*integers_only=*/true);
  CHECK(count_where(module, is_op(Op::OpImageGather)) == 1);
}

TEST_CASE("Alone: fold_float_bits", "[targets]") {
  check_removes(fold_float_bits, is_op(Op::OpBitcast),
                seeing("seen.x = intBitsToFloat(0x41200000) * float(one);"), {10, 0, 0, 0});
}

TEST_CASE("Alone: inverse_hyperbolics_to_logarithms", "[targets]") {
  // asinh(3) is 1.8184, acosh(3) is 1.7627, and atanh(0.5) is 0.5493.
  check_removes(inverse_hyperbolics_to_logarithms, is_call_of(GLSLstd450Asinh, GLSLstd450Atanh),
                seeing("float x = 3.0 * float(one);\n"
                       "seen = 100.0 * vec4(asinh(x), acosh(x), atanh(x / 6.0), -asinh(-x));"),
                {182, 176, 55, 182});
}

TEST_CASE("Alone: sample_level_zero_in_loops", "[targets]") {
  const Rewritten result =
      draw_rewritten({seeing("for (int i = 0; i < 3 * one; ++i) seen.x += tap(); seen.y = "
                             "texture(Source, uv).g * 255.0;",
                             "float tap() { return texture(Source, uv, 1.0).r * 255.0; }")},
                     sample_level_zero_in_loops);
  CHECK(count_where(result.before, is_op(Op::OpImageSampleImplicitLod)) == 2);
  CHECK(count_where(result.after, is_op(Op::OpImageSampleImplicitLod)) == 1);
  CHECK(result.color == Color{30, 10, 0, 0});
}

TEST_CASE("Alone: end_loops_with_breaks", "[targets]") {
  const auto tests_loop_without_an_if = [](const Editor&, const Instruction& each) {
    return each.op == Op::OpBranchConditional && std::prev(&each)->op != Op::OpSelectionMerge;
  };
  check_removes(end_loops_with_breaks, tests_loop_without_an_if,
                seeing("float list[3] = float[](1, 2, 3);\n"
                       "for (int i = 0; i < 3; ++i) { list[i] += 10.0; if (i == one) break; }\n"
                       "seen.xyz = vec3(list[0], list[1], list[2]);"),
                {11, 12, 3, 0});
}

TEST_CASE("Alone: keep_loops_with_derivatives", "[targets]") {
  const auto is_kept = [](const Editor&, const Instruction& each) {
    return each.op == Op::OpLoopMerge && each[2] == word(spv::LoopControlMask::DontUnroll);
  };
  const Rewritten result =
      draw_rewritten({seeing("for (float x = uv.y; x < 3.0; ++x) seen.x += 8.0 * dFdx(uv.x);\n"
                             "for (int i = 0; i < 2 * one; ++i) seen.y += 1.0;")},
                     keep_loops_with_derivatives);
  CHECK(count_where(result.before, is_kept) == 0);
  CHECK(count_where(result.after, is_kept) == 1);
  CHECK(result.color == Color{6, 2, 0, 0});
}

TEST_CASE("Alone: roll_repeated_calls", "[targets]") {
  std::string calls = "int total = 0;";
  for (int i = 1; i <= 20; ++i) calls += fmt::format("total += same({}, one);", i);
  const Rewritten result =
      draw_rewritten({seeing(calls + "seen.x = float(total);",
                             fmt::format("int same(int x, int one) {{ {} return x; }}",
                                         repeated("x += one; x -= one;", 20)))},
                     roll_repeated_calls);
  CHECK(count_where(result.before, is_op(Op::OpFunctionCall)) == 20);
  CHECK(count_where(result.after, is_op(Op::OpFunctionCall)) == 1);
  CHECK(result.color == Color{210, 0, 0, 0});
}

TEST_CASE("Alone: guard_integer_divisors", "[targets]") {
  // A divisor of 0 becomes 1.
  CHECK(draw_rewritten({seeing("seen = vec4(ivec2(12) / ivec2(one - 1, 3 * one), 7 % (one - 1), "
                               "7u % uint(4 * one));")},
                       guard_integer_divisors)
            .color == Color{12, 4, 0, 3});
}

TEST_CASE("Alone: snap_interpolation_offsets", "[targets]") {
  const auto takes_integers = [](const Editor& module, const Instruction& each) {
    return each.is_interpolation() && definition_of(module, each[3]).op == Op::OpConvertFToS;
  };
  // The result is only for HLSL, whose function takes integers where SPIR-V's takes floats.
  Editor module = fragment_of({{.main = "FragColor = interpolateAtOffset(uv, uv).xyxy;"}}).module;
  CHECK(count_where(module, takes_integers) == 0);
  snap_interpolation_offsets(module);
  CHECK(count_where(module, takes_integers) == 1);
}

TEST_CASE("Alone: select_indexed_components", "[targets]") {
  const auto stores_by_index = [](const Editor& module, const Instruction& each) {
    return each.op == Op::OpStore && is_indexed_at_run_time(module, definition_of(module, each[0]));
  };
  check_removes(select_indexed_components, stores_by_index,
                seeing("seen = vec4(1, 2, 3, 4); seen[one] = 9.0; seen[one + 2] += 5.0;"),
                {1, 9, 3, 9});
}

TEST_CASE("Alone: build_aggregates_in_variables", "[targets]") {
  const auto builds_aggregate = [](const Editor& module, const Instruction& each) {
    return each.op == Op::OpCompositeConstruct && module.width_of(each.type) == 1;
  };
  check_removes(build_aggregates_in_variables, builds_aggregate,
                seeing("Row row = Row(int[](one, 5), 7); seen.xyz = vec3(row.cells[0], "
                       "row.cells[one], row.last);",
                       "struct Row { int cells[2]; int last; };"),
                {1, 5, 7, 0});
}

}  // namespace
}  // namespace halation::test
