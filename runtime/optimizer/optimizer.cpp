#include "runtime/optimizer/optimizer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bitset>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/sampling.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/graph/shared_images.hpp"
#include "runtime/graph/skipping.hpp"
#include "runtime/optimizer/folding.hpp"
#include "runtime/optimizer/fusion.hpp"
#include "runtime/optimizer/pass_trace.hpp"
#include "runtime/optimizer/rewriter.hpp"
#include "runtime/optimizer/tables.hpp"
#include "runtime/optimizer/taps.hpp"

namespace halation::runtime::optimizer {
namespace {

using Source = TextureSource::Kind;

// This is some ten seconds of a desktop's processor.
constexpr std::uint64_t kSteps = 2'000'000'000;

// What the later draws read of a pass's output.
struct Needs {
  std::bitset<4> channels{};
  bool mipmaps = false;
};

constexpr Needs kEverything{0b1111, true};

struct Pass {
  const Node* node;
  std::vector<Texture> textures;
  Result<PassTrace> trace;
  Color taken{};  // The trace's colour, without the branches that no pixel takes.
  bool changes = true;
  Needs needs{};
  bool is_fused = false;
  bool bakes_sizes = true;
};

Format narrowed(Format format, std::bitset<4> channels, const DeviceTraits& device) {
  using enum Format;
  constexpr Format kFamilies[][3] = {{R8_UNORM, R8G8_UNORM, R8G8B8A8_UNORM},
                                     {R16_SFLOAT, R16G16_SFLOAT, R16G16B16A16_SFLOAT},
                                     {R32_SFLOAT, R32G32_SFLOAT, R32G32B32A32_SFLOAT}};
  const int width = static_cast<int>(std::bit_width(channels.to_ulong()));
  for (const auto& family : kFamilies) {
    if (format != family[2] || width > 2) continue;
    const Format narrow = family[width - 1];
    if (usable_format(narrow, can_filter(format, device), device) == narrow) return narrow;
  }
  return format;
}

class Optimizer {
 public:
  explicit Optimizer(const Problem& problem)
      : problem_(problem), graph_(problem.graph), budget_(kSteps, problem.is_cancelled) {}

  // Constants flow forwards through the passes, and needs flow backwards.
  std::vector<Decision> run() {
    for (const Node& node : graph_.nodes) {
      if (!node.source_passes.empty()) add_pass(node);
    }
    if (passes_.empty()) return {};
    passes_.back().needs.channels = problem_.keeps_output_alpha ? 0b1111 : 0b0111;
    for (Pass& pass : passes_) {
      // A slider may bring back a reader of any channel of the last frame.
      if (graph_.output_of(*pass.node).kind == GraphImage::Kind::Feedback) pass.needs = kEverything;
    }
    make_room();
    std::vector<Decision> decisions;
    for (auto pass = passes_.rbegin(); pass != passes_.rend() && !problem_.is_cancelled(); ++pass) {
      if (pass->needs.channels.none() || pass->is_fused) continue;
      const std::vector<Decision> draws = decide(*pass);
      decisions.insert(decisions.begin(), draws.begin(), draws.end());
    }
    return decisions;
  }

 private:
  static std::uint32_t index_of(const Pass& pass) { return pass.node->program; }

  bool is_exhausted() const { return budget_.is_spent() || formula_.is_full(); }

  Texture texture_for(const NodeInput& input, TextureSource source) const {
    const GraphImage& image = graph_.images[input.source.image];
    Texture texture{source, {}, image.description, input.sampler, input.source.age == 0};
    if (image.description.levels == 1) texture.sampler.mip = MipFilter::Off;
    texture.sampler.linear &= can_filter(image.description.format, problem_.device);
    if (source.kind == Source::PassOutput) texture.changes = passes_.at(source.index).changes;
    if (source.kind == Source::Texture) texture.changes = false;
    return texture;
  }

  void add_pass(const Node& node) {
    std::vector<Texture> textures;
    for (const TextureSource source : graph_.programs[node.program].inputs.textures) {
      textures.push_back(
          texture_for(node.inputs[textures.size()], reflect::resolve_source(source, node.program)));
    }
    Result<PassTrace> trace =
        is_exhausted() ? error(Code::Limit, "the optimiser's budget was spent")
                       : trace_pass(formula_, graph_, node, textures, problem_.values, budget_);
    Pass& pass = passes_.emplace_back(Pass{&node, std::move(textures), std::move(trace)});
    if (!pass.trace) return;
    Profiles profiles(formula_, budget_);
    const Color baked = pass.trace->color;
    pass.bakes_sizes = std::ranges::none_of(cone_of(formula_, baked), [&](TermId id) {
      return formula_[id].kind == Term::Kind::Tap &&
             lands_between_texels(formula_, profiles, formula_[id]);
    });
    if (!pass.bakes_sizes) {
      pass.trace = error(Code::Unsupported, "it samples exactly between two texels");
      return;
    }
    pass.taken = take_known_branches(formula_, profiles, baked, folded_);
    folded_[node.program] = simplify(formula_, profiles, baked, &folded_);
    pass.changes = std::ranges::any_of(
        baked, [&](TermId channel) { return formula_[channel].depends_on(Term::kTime); });
  }

  // Tables may add a quarter to the chain's images, or what two screens take if that is more.
  void make_room() {
    const auto chain = static_cast<double>(bytes_of(share_images(skip_unread_nodes(graph_))));
    room_.bytes = std::max(chain / 4, 2 * 4 * area(graph_.viewport));
    room_.longest_side = std::min(problem_.device.largest_side, limits::kImageSide);
    for (const Format format :
         {Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT}) {
      if (usable_format(format, false, problem_.device) != format) room_.bytes = 0;
    }
  }

  PlannedImage output_for(const Pass& pass) const {
    PlannedImage image = graph_.output_of(*pass.node).description;
    image.size = pass.node->size;
    if (!pass.needs.mipmaps) image.levels = 1;
    image.format = narrowed(image.format, pass.needs.channels, problem_.device);
    return image;
  }

  Color only_needed(Color color, const Needs& needs) {
    for (Word channel = 0; channel < color.size(); ++channel) {
      if (!needs.channels[channel]) color.at(channel) = formula_.literal(channel == kAlpha ? 1 : 0);
    }
    return color;
  }

  void note_needs(const Texture& texture, const Needs& needs) {
    if (texture.table || texture.source.kind != Source::PassOutput) return;
    Needs& all = passes_.at(texture.source.index).needs;
    all.channels |= needs.channels;
    all.mipmaps |= needs.mipmaps;
  }

  void note_needs(const Color& color) {
    for (const TermId id : cone_of(formula_, color)) {
      const Term& read = formula_[id];
      if (read.kind != Term::Kind::Channel) continue;
      const Term& tap = formula_[read[0]];
      const Access& access = formula_.access_of(tap);
      const Word channel =
          access.kind == Access::Kind::Gather ? access.gathered_channel : read.detail;
      note_needs(access.texture, {1U << channel, !reads_first_level(formula_, tap)});
    }
  }

  // Gives each texture of a baked program the cheapest sampler that serves all of its taps.
  std::vector<Texture> textures_to_keep(const Pass& pass, const Color& color) const {
    std::vector<Texture> kept = pass.trace->measured;
    for (const Texture& texture : textures_of(formula_, color)) {
      const auto same = std::ranges::find(kept, texture.source, &Texture::source);
      if (same == kept.end()) {
        kept.push_back(texture);
      } else {
        same->sampler.linear |= texture.sampler.linear;
        same->sampler.mip = std::max(same->sampler.mip, texture.sampler.mip);
      }
    }
    return kept;
  }

  Color with_textures(const Color& color, const std::vector<Texture>& textures) {
    Rewriter rewriter(formula_, [&](Rewriter& self, TermId original) {
      const TermId id = self.rebuild(original);
      if (formula_[id].kind != Term::Kind::Tap) return id;
      Access access = formula_.access_of(formula_[id]);
      const auto kept = std::ranges::find(textures, access.texture.source, &Texture::source);
      if (kept != textures.end()) access.texture = *kept;
      return formula_.tap(access, formula_[id].operands());
    });
    return rewriter(color);
  }

  bool is_read_by_others(const Texture& texture, std::span<const std::uint32_t> readers) const {
    const auto is_image = std::bind_front(&Texture::is_same_image, texture);
    return std::ranges::any_of(passes_, [&](const Pass& other) {
      if (std::ranges::count(readers, index_of(other)) > 0) return false;
      if (!other.trace) return std::ranges::any_of(other.textures, is_image);
      return std::ranges::any_of(other.textures, is_image) &&
             (std::ranges::any_of(other.trace->measured, is_image) ||
              std::ranges::any_of(textures_of(formula_, other.trace->color), is_image));
    });
  }

  // Fuses one more pass into `shading`, and returns what that pass would have cost by itself.
  std::optional<double> fuse_next(Profiles& profiles, const Pass& pass, Shading& shading,
                                  std::vector<std::uint32_t>& source_passes) {
    for (const Texture& texture : textures_of(formula_, shading.color)) {
      if (is_exhausted()) break;
      if (texture.source.kind != Source::PassOutput || !texture.changes) continue;
      const Pass& writer = passes_[texture.source.index];
      if (!writer.trace || writer.needs.channels.any() ||
          texture.image.size != shading.output.size ||
          writer.node->frame_count_mod != pass.node->frame_count_mod ||
          is_read_by_others(texture, source_passes))
        continue;
      const Color& written = folded_.at(index_of(writer));
      const auto fused = fuse(formula_, profiles, shading, pass.node->is_final, texture, written);
      if (!fused || is_too_long(formula_, *fused) ||
          textures_of(formula_, *fused).size() > kMostTextures / 2)
        continue;
      shading.color = *fused;
      source_passes.insert(source_passes.begin(), index_of(writer));
      return cost_of(formula_, {written, texture.image}, problem_.prices);
    }
    return std::nullopt;
  }

  // Likewise for the blit that follows a last pass with a format of its own.
  std::optional<double> fuse_blit(Profiles& profiles, const Pass& pass, Shading& shading) {
    const auto [width, height] = graph_.viewport;
    if (&pass != &passes_.back() ||
        graph_.output_of(*pass.node).kind != GraphImage::Kind::Scratch ||
        shading.output.size != (problem_.is_turned ? Size{height, width} : graph_.viewport))
      return std::nullopt;
    const std::optional<Color> fused = fuse_with_blit(formula_, profiles, shading);
    if (!fused) return std::nullopt;
    const Size size = shading.output.size;
    const TermId tap =
        formula_.tap({{.image = shading.output}},
                     std::array{formula_.own_place(size, 0), formula_.own_place(size, 1)});
    shading.color = *fused;
    shading.output.format = graph_.images[RenderGraph::kOutput].description.format;
    return cost_of(formula_, {{formula_.channel(tap, 0)}, shading.output}, problem_.prices);
  }

  // Returns no draws unless they cost clearly less than `old_cost`.
  std::vector<Decision> rewrite(Profiles& profiles, const Pass& pass, double old_cost) {
    Shading shading{only_needed(folded_.at(index_of(pass)), pass.needs), output_for(pass)};
    std::vector<std::uint32_t> source_passes{index_of(pass)};
    while (const auto saved = fuse_next(profiles, pass, shading, source_passes)) old_cost += *saved;
    const std::optional<double> blit_cost = fuse_blit(profiles, pass, shading);
    old_cost += blit_cost.value_or(0);
    TableRoom room = room_;
    const std::vector<Shading> draws =
        with_tables(formula_, profiles, shading, problem_.prices, room, budget_);
    double cost = 0;
    for (const Shading& draw : draws) cost += cost_of(formula_, draw, problem_.prices);
    if (cost >= problem_.prices.worthwhile_share * old_cost) return {};

    std::vector<Decision> decisions;
    for (const Shading& draw : draws) {
      std::optional<EmittedShader> shader = emit(formula_, draw.color);
      if (!shader || problem_.is_cancelled()) return {};
      decisions.push_back(
          {source_passes,
           draw.table,
           draw.output,
           std::move(shader),
           {},
           draw.table ? fmt::format("a table with an entry for each {}", draw.name) : "rewritten",
           draw.table ? 0 : old_cost,
           cost_of(formula_, draw, problem_.prices)});
    }
    decisions.back().replaces_blit = blit_cost.has_value();
    if (blit_cost) decisions.back().explanation += ", and drawn straight to the output";
    for (const Shading& draw : draws) note_needs(draw.color);
    for (const std::uint32_t fused : source_passes) passes_[fused].is_fused = true;
    room_ = room;
    return decisions;
  }

  // A baked program still computes the channels that nobody reads.
  void price_baked_program(Profiles& profiles, const Pass& pass, Decision& kept) {
    const Prices& prices = problem_.prices;
    PlannedImage output = graph_.output_of(*pass.node).description;
    output.size = pass.node->size;
    const Color needed = only_needed(pass.taken, pass.needs);
    const Color cheaper =
        with_textures(simplify(formula_, profiles, needed, nullptr), kept.textures);
    kept.old_cost = cost_of(
        formula_, {.color = pass.taken, .output = output, .masks_alpha = pass.node->masks_alpha},
        prices);
    kept.cost = kept.old_cost - cost_of(formula_, {needed, output}, prices) +
                cost_of(formula_, {cheaper, kept.output}, prices);
  }

  std::vector<Decision> decide(const Pass& pass) {
    Decision kept{{index_of(pass)}, {}, output_for(pass), {}, pass.textures};
    if (!pass.trace) {
      for (const Texture& texture : pass.textures) note_needs(texture, kEverything);
      kept.bakes_sizes = pass.bakes_sizes;
      kept.explanation = "left as it is, because " + pass.trace.error().message;
      return {kept};
    }
    Profiles profiles(formula_, budget_);
    const Color needed =
        simplify(formula_, profiles, only_needed(pass.trace->color, pass.needs), nullptr);
    kept.textures = textures_to_keep(pass, needed);
    const CompiledPass<AnyTarget>& program = graph_.programs[index_of(pass)];
    const bool is_drawn_once = !pass.changes && !pass.node->is_final;
    if (!is_drawn_once) price_baked_program(profiles, pass, kept);
    // The graph may skip a plain copy altogether.
    if (!is_drawn_once && (!program.is_plain_copy || pass.node->is_final)) {
      std::vector<Decision> rewritten = rewrite(profiles, pass, kept.cost);
      if (!rewritten.empty()) {
        rewritten.back().old_cost += kept.old_cost - kept.cost;
        return rewritten;
      }
    }
    note_needs(with_textures(needed, kept.textures));
    for (const Texture& texture : pass.trace->measured) note_needs(texture, kEverything);
    kept.explanation = kept.cost < kept.old_cost
                           ? "keeps its code, with cheaper samplers or a smaller image"
                           : "left as it is, because it would not gain";
    return {kept};
  }

  const Problem& problem_;
  const RenderGraph& graph_;
  Budget budget_;
  Formula formula_;
  std::vector<Pass> passes_;
  PassColors folded_;
  TableRoom room_;
};

}  // namespace

Result<std::vector<Decision>> optimize(const Problem& problem) {
  std::vector<Decision> decisions = Optimizer(problem).run();
  if (problem.is_cancelled()) return error(Code::Cancelled, "cancelled");
  return decisions;
}

}  // namespace halation::runtime::optimizer
