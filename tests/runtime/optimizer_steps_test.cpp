// Each step of the optimiser, alone, on terms that are put together by hand.
#include <algorithm>

#include "runtime/optimizer/folding.hpp"
#include "runtime/optimizer/fusion.hpp"
#include "runtime/optimizer/min_cut.hpp"
#include "runtime/optimizer/rates.hpp"
#include "runtime/optimizer/schedule.hpp"
#include "runtime/optimizer/tables.hpp"
#include "runtime/optimizer/taps.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test::optimizer_steps {
namespace {

using namespace runtime::optimizer;

// A draw that reads the output of pass 0, which is 320x240 unless the test says otherwise.
struct Draft : Formula {
  explicit Draft(Size given = {1280, 960}) : draw(given) {}

  TermId place(Axis axis) { return own_place(draw, axis); }
  TermId times(TermId id, float factor) { return apply(Op::OpFMul, {id, literal(factor)}); }
  TermId plus(TermId id, float more) { return apply(Op::OpFAdd, {id, literal(more)}); }
  TermId in_texels(Axis axis) {
    return times(place(axis), static_cast<float>(side(source.image.size, axis)));
  }
  TermId cell(Axis axis) { return apply(GLSLstd450Floor, {in_texels(axis)}); }
  TermId tap_at(TermId x, TermId y) { return tap({source}, std::array{x, y}); }
  TermId own_tap() { return tap_at(place(0), place(1)); }
  TermId cell_tap(float columns_on) {
    const auto centre = [&](Axis axis, float more) {
      return times(plus(cell(axis), 0.5F + more),
                   1 / static_cast<float>(side(source.image.size, axis)));
    };
    return tap_at(centre(0, columns_on), centre(1, 0));
  }
  // This is some 200 multiply-adds.
  TermId costly(TermId id) {
    for (int i = 0; i < 20; ++i) id = apply(GLSLstd450Pow, {times(id, 0.9F), literal(1.1F)});
    return id;
  }
  Shading shading(TermId red) {
    return {{red, literal(0), literal(0), literal(1)},
            {PlannedImage::Role::Target, draw, Format::R8G8B8A8_UNORM}};
  }
  std::vector<Shading> split(TermId red, double bytes = 1e9) {
    TableRoom room{bytes, 4096};
    return with_tables(*this, profiles, shading(red), {}, room, budget);
  }
  Sampler cheapest_sampler(TermId tap) {
    return access_of((*this)[with_cheapest_sampler(*this, profiles, tap)]).texture.sampler;
  }

  Size draw;
  runtime::optimizer::Texture source{
      {TextureSource::Kind::PassOutput, 0},
      {},
      {PlannedImage::Role::Target, {320, 240}, Format::R8G8B8A8_UNORM},
      {.wrap = Wrap::ClampToEdge}};
  Budget budget{UINT64_MAX, [] { return false; }};
  Profiles profiles{*this, budget};
};

TEST_CASE("Equal terms are one term, and constants fold", "[optimizer]") {
  Draft draft;
  const TermId x = draft.place(0);
  const TermId y = draft.place(1);
  CHECK(draft.apply(Op::OpFMul, {x, y}) == draft.apply(Op::OpFMul, {y, x}));
  CHECK(draft.apply(Op::OpFSub, {x, y}) != draft.apply(Op::OpFSub, {y, x}));
  CHECK(draft.plus(draft.times(x, 1), 0) == x);
  CHECK(draft[draft.plus(draft.times(draft.known(3), 4), 5)].number() == 17);
}

TEST_CASE("A divisor of zero reaches the driver as a uniform", "[optimizer]") {
  Draft draft;
  const Term& quotient = draft[draft.apply(Op::OpFDiv, {draft.place(0), draft.known(0)})];
  REQUIRE(quotient.is(Op::OpFDiv));
  CHECK(draft[quotient[1]].kind == Term::Kind::Pinned);
}

TEST_CASE("A budget ends when it is spent or cancelled", "[optimizer]") {
  bool is_cancelled = false;
  Budget budget(10, [&] { return is_cancelled; });
  CHECK(budget.spend(6));
  is_cancelled = GENERATE(false, true);
  CHECK_FALSE(budget.spend(is_cancelled ? 1 : 6));
  CHECK(budget.is_spent());
}

TEST_CASE("A cut costs no more than any other partition of a random network", "[optimizer]") {
  constexpr unsigned kVertices = 8;
  for (const std::uint32_t seed : seeds(200)) {
    Dice dice(seed);
    FlowNetwork network;
    for (unsigned i = 2; i < kVertices; ++i) network.add_vertex();
    std::vector<std::array<int, 3>> edges(20);
    for (auto& edge : edges) {
      edge = {dice.below(kVertices), dice.below(kVertices), dice.below(10)};
      network.add_edge(static_cast<unsigned>(edge[0]), static_cast<unsigned>(edge[1]), edge[2]);
    }
    const auto cost = [&](unsigned near_source) {
      int sum = 0;
      for (const auto& [from, to, capacity] : edges)
        sum += (near_source >> from & ~near_source >> to & 1) != 0 ? capacity : 0;
      return sum;
    };
    int least = cost(1);
    for (unsigned others = 0; others < 1U << (kVertices - 2); ++others)
      least = std::min(least, cost(others << 2 | 1));
    Budget budget(UINT64_MAX, [] { return false; });
    const std::vector<bool> sides = network.cut(budget);
    unsigned found = 0;
    for (unsigned i = 0; i < kVertices; ++i) found |= sides[i] ? 1U << i : 0;
    INFO("seed " << seed);
    CHECK((found & 3) == 1);
    CHECK(cost(found) == least);
  }
}

TEST_CASE("A constant is rounded as its image stores it", "[optimizer]") {
  CHECK(as_stored(0.2F, Format::R8G8B8A8_UNORM, 0) == 51 / 255.0F);
  CHECK(as_stored(7, Format::R8G8B8A8_UNORM, 0) == 1);
  // 127.5 may round either way.
  CHECK(as_stored(0.5F, Format::R8G8B8A8_UNORM, 0) == std::nullopt);
  CHECK(as_stored(0.1F, Format::R16G16B16A16_SFLOAT, 0) == 1638 / 16384.0F);
  CHECK(as_stored(0.3F, Format::R8_UNORM, 1) == 0);
  CHECK(as_stored(0.3F, Format::R8_UNORM, kAlpha) == 1);
}

TEST_CASE("A flag in part of an earlier pass's alpha is a constant there", "[optimizer]") {
  Draft draft;
  const TermId is_left = draft.apply(Op::OpFOrdLessThan, Scalar::Bool,
                                     {draft.own_place({320, 240}, 0), draft.literal(0.5F)});
  const TermId flag = draft.select(is_left, draft.literal(0.2F), draft.literal(0.6F));
  const PassColors earlier{{0, {flag, flag, flag, flag}}};
  const auto alpha_at = [&](TermId x) {
    const TermId alpha = draft.channel(draft.tap_at(x, draft.place(1)), kAlpha);
    return draft[simplify(draft, draft.profiles, draft.shading(alpha).color, &earlier)[0]];
  };
  CHECK(alpha_at(draft.literal(0.25F)).number() == 51 / 255.0F);
  CHECK(alpha_at(draft.plus(draft.times(draft.place(0), 0.25F), 0.6F)).number() == 153 / 255.0F);
  CHECK_FALSE(alpha_at(draft.place(0)).is_constant());
  draft.source.sampler.wrap = Wrap::ClampToBorder;
  CHECK_FALSE(alpha_at(draft.plus(draft.times(draft.place(0), 0.25F), -0.1F)).is_constant());
}

TEST_CASE("A tap of one place gets the constant that an earlier pass drew there", "[optimizer]") {
  Draft draft({320, 240});
  const TermId is_in_corner =
      draft.apply(Op::OpFOrdLessThan, Scalar::Bool,
                  {draft.apply(Op::OpFAdd, {draft.place(0), draft.place(1)}), draft.literal(0.5F)});
  const TermId written =
      draft.select(is_in_corner, draft.literal(0.2F), draft.channel(draft.own_tap(), 0));
  const PassColors earlier{{0, {written, written, written, written}}};
  const auto red_at = [&](float place) {
    const TermId red = draft.channel(draft.tap_at(draft.literal(place), draft.literal(place)), 0);
    return draft[simplify(draft, draft.profiles, draft.shading(red).color, &earlier)[0]];
  };
  CHECK(red_at(0.125F).number() == 51 / 255.0F);
  CHECK_FALSE(red_at(0.25F).is_constant());
  CHECK_FALSE(red_at(0.75F).is_constant());
}

TEST_CASE("A tap loses its filter only if it is always centred", "[optimizer]") {
  Draft draft;
  draft.source.sampler.linear = true;
  CHECK_FALSE(draft.cheapest_sampler(draft.cell_tap(2)).linear);
  // A shader may take a slope from an offset this small.
  CHECK(draft.cheapest_sampler(draft.cell_tap(0.01F)).linear);
  CHECK(draft.cheapest_sampler(draft.own_tap()).linear);
  // History keeps its old size for some frames after a change.
  draft.source.has_known_size = false;
  CHECK(draft.cheapest_sampler(draft.cell_tap(2)).linear);
}

TEST_CASE("A tap loses its mipmaps only if it magnifies", "[optimizer]") {
  const Size size = GENERATE(Size{320, 240}, Size{1280, 960}, Size{1280, 200});
  Draft draft(size);
  draft.source.sampler.mip = MipFilter::Linear;
  CHECK((draft.cheapest_sampler(draft.own_tap()).mip == MipFilter::Off) == (size.height >= 240));
}

TEST_CASE("A term's rate says how often it changes along each axis", "[optimizer]") {
  using enum AxisRate::Kind;
  Draft draft;
  Rates rates(draft, draft.profiles);
  const auto kinds = [&](TermId id) {
    return std::pair(rates.of(id).axes[0].kind, rates.of(id).axes[1].kind);
  };
  CHECK(kinds(draft.cell(1)) == std::pair(Never, EachCell));
  CHECK(rates.grid(rates.of(draft.cell(1)).axes[1].grid).cells == 240);
  CHECK(kinds(draft.apply(GLSLstd450Sin, {draft.place(0)})) == std::pair(EachPixel, Never));
  const TermId red = draft.channel(draft.cell_tap(1), 0);
  CHECK(kinds(red) == std::pair(EachCell, EachCell));
  CHECK(kinds(draft.apply(Op::OpFMul, {red, draft.place(0)})) == std::pair(EachPixel, EachCell));
  // These two tie on the diagonal of every cell.
  const auto in_cell = [&](Axis axis) {
    return draft.apply(GLSLstd450Fract, {draft.in_texels(axis)});
  };
  CHECK(kinds(draft.apply(Op::OpFOrdLessThan, Scalar::Bool, {in_cell(0), in_cell(1)})) ==
        std::pair(Unrepeatable, Unrepeatable));
  CHECK(kinds(draft.apply(Op::OpDPdx, {draft.place(0)})) == std::pair(Unrepeatable, Never));
}

TEST_CASE("A rounding has ties where a pixel's centre is on a texel's edge", "[optimizer]") {
  // The centre of row 1 is at 1.5 * 240 / 360 = 1 texel.
  Draft draft({1280, 360});
  CHECK_FALSE(draft.profiles.has_ties(draft.cell(0)));
  CHECK(draft.profiles.has_ties(draft.cell(1)));
}

TEST_CASE("Work goes into the branch that needs it, but a derivative stays outside",
          "[optimizer]") {
  Draft draft;
  const TermId slope = draft.apply(Op::OpDPdx, {draft.place(0)});
  const TermId work = draft.costly(slope);
  const TermId test =
      draft.apply(Op::OpFOrdLessThan, Scalar::Bool, {draft.place(1), draft.literal(0.5F)});
  const std::array roots{draft.select(test, work, draft.literal(0), /*is_branch=*/true)};
  const Statements code = schedule(draft, roots);
  REQUIRE(code.size() == 3);
  CHECK(std::ranges::count(code, slope, &Statement::term) == 1);
  CHECK(code.back().if_true.size() == 40);
  CHECK(code.back().if_false.empty());
}

TEST_CASE("A draw costs its operations, its samples, its bytes and a fixed price", "[optimizer]") {
  Draft draft({640, 480});
  const Shading shading =
      draft.shading(draft.apply(GLSLstd450Sqrt, {draft.channel(draft.own_tap(), 0)}));
  const double bytes = 4 * (640 * 480 + 320 * 240);
  CHECK(cost_of(draft, shading, {.byte = 2, .draw = 1000}) ==
        1000 + (4 + 16) * 640 * 480 + 2 * bytes);
}

TEST_CASE("Shifted copies of a texel's function share one channel of a table", "[optimizer]") {
  Draft draft;
  const auto blur = [&] {
    TermId sum = draft.literal(0);
    for (const float offset : {-1.0F, 0.0F, 1.0F}) {
      const TermId linear = draft.costly(draft.channel(draft.cell_tap(offset), 0));
      const TermId weight =
          draft.apply(Op::OpFAdd, {draft.plus(draft.place(0), offset), draft.place(1)});
      sum = draft.apply(Op::OpFAdd, {sum, draft.apply(Op::OpFMul, {linear, weight})});
    }
    return sum;
  };
  const std::vector<Shading> draws = draft.split(blur());
  REQUIRE(draws.size() == 2);
  CHECK(draws[0].output.size.height == 240);
  CHECK(draws[0].output.format == Format::R32_SFLOAT);
  CHECK(is_redrawn(draft, draws[0]));

  CHECK(draft.split(blur(), /*bytes=*/1000).size() == 1);
  // With an upscaled input, the table would have more texels than the draw has pixels.
  draft.source.image.size = {1920, 1440};
  CHECK(std::ranges::none_of(draft.split(blur()),
                             [](const Shading& each) { return each.name == "texel"; }));
}

TEST_CASE("A function of one axis gets a table that is drawn once, if that pays", "[optimizer]") {
  Draft draft;
  const auto scanlines = [&](TermId weight) {
    return draft.split(draft.apply(Op::OpFMul, {draft.channel(draft.own_tap(), 0), weight}));
  };
  const std::vector<Shading> draws = scanlines(draft.costly(draft.place(1)));
  REQUIRE(draws.size() == 2);
  CHECK(draws[0].output.size == Size{1, 960});
  CHECK_FALSE(is_redrawn(draft, draws[0]));
  CHECK(scanlines(draft.apply(GLSLstd450Sin, {draft.place(1)})).size() == 1);
}

TEST_CASE("A cell's decisions share one float", "[optimizer]") {
  Draft draft;
  const TermId diagonal = draft.apply(Op::OpFAdd, {draft.place(0), draft.place(1)});
  TermId value = diagonal;
  for (int i = 1; i <= 12; ++i) {
    const TermId difference =
        draft.apply(Op::OpFSub, {draft.channel(draft.cell_tap(0), 0),
                                 draft.channel(draft.cell_tap(static_cast<float>(i)), 0)});
    const TermId is_edge = draft.apply(Op::OpFOrdLessThan, Scalar::Bool,
                                       {draft.costly(difference), draft.literal(0.1F)});
    value = draft.select(is_edge, draft.apply(Op::OpFMul, {value, diagonal}), value);
  }
  const std::vector<Shading> draws = draft.split(value);
  REQUIRE(draws.size() == 2);
  CHECK(draws[0].output.size == Size{320, 240});
  CHECK(draws[0].output.format == Format::R32_SFLOAT);
}

TEST_CASE("A pass is fused only into a reader of its own texel, and is still rounded",
          "[optimizer]") {
  Draft draft({320, 240});
  TermId written = draft.literal(0.31F);
  const auto fused = [&](TermId tap) {
    return fuse(draft, draft.profiles, draft.shading(draft.channel(tap, 0)), /*is_final=*/false,
                draft.source, {written, written, written, written});
  };
  CHECK(draft[fused(draft.own_tap()).value()[0]].number() == 79 / 255.0F);
  CHECK_FALSE(fused(draft.cell_tap(1)));
  CHECK_FALSE(fused(draft.tap_at(draft.place(1), draft.place(0))));
  // In sRGB, this is a third of the first step.
  written = draft.literal(0.0001F);
  draft.source.image.format = Format::R8G8B8A8_SRGB;
  CHECK(draft[fused(draft.own_tap()).value()[0]].number() == 0);
  const TermId low_bits =
      draft.apply(GLSLstd450Fract, {draft.times(draft.channel(draft.own_tap(), 0), 999)});
  CHECK_FALSE(fuse(draft, draft.profiles, draft.shading(low_bits), /*is_final=*/false, draft.source,
                   {written, written, written, written}));
}

TEST_CASE("A last pass with ties keeps its blit, since a flip could break them otherwise",
          "[optimizer]") {
  const std::uint32_t height = GENERATE(360U, 960U);
  Draft draft({1280, height});
  const Shading last_pass = draft.shading(draft.channel(draft.own_tap(), 0));
  CHECK(fuse_with_blit(draft, draft.profiles, last_pass).has_value() == (height == 960));
}

}  // namespace
}  // namespace halation::test::optimizer_steps
