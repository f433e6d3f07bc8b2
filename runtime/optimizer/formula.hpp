// A formula holds a chain's arithmetic as a graph of scalar terms, with no calls, loops or
// variables. Equal terms are one term, and an operand always has a lower id than its user. Terms
// are never changed: a rewrite adds new ones.
#pragma once

#include <array>
#include <bit>
#include <deque>
#include <span>

#include "halation/plan.hpp"
#include "spirv/arithmetic.hpp"
#include "spirv/estimate.hpp"

namespace halation::runtime::optimizer {

using spirv::Op;
using spirv::Operation;
using spirv::Word;

using TermId = std::uint32_t;
using Terms = std::vector<TermId>;
using Color = std::array<TermId, 4>;
inline constexpr Word kAlpha = 3;

/// 0 is x, and 1 is y.
using Axis = std::uint32_t;
inline constexpr std::array<Axis, 2> kAxes{0, 1};
inline std::uint32_t side(Size size, Axis axis) { return axis == 0 ? size.width : size.height; }
inline double area(Size size) { return static_cast<double>(size.width) * size.height; }

enum class Scalar : std::uint8_t { Float, Int, Uint, Bool };

/// An image, and the sampler that reads it.
struct Texture {
  TextureSource source{};
  std::optional<std::uint32_t> table{};  ///< If set, it numbers a table, and `source` is unused.
  PlannedImage image{};
  Sampler sampler{};
  /// History and feedback keep an old size for some frames after a change.
  bool has_known_size = true;
  bool changes = true;  ///< The picture may differ from frame to frame.

  bool is_same_image(const Texture& other) const {
    return source == other.source && table == other.table;
  }
  bool operator==(const Texture&) const = default;
};

/// How a tap reads its texture. The tap's operands are two coordinates, and then those named here.
struct Access {
  enum class Kind {
    Sample,    ///< It may have a bias.
    Level,     ///< It has a level of detail.
    Gradient,  ///< It has two gradients.
    Fetch,     ///< Its coordinates are integers, and it has a level.
    Gather,
  };

  Texture texture{};
  Kind kind = Kind::Sample;
  std::array<std::int32_t, 2> offset{};
  Word gathered_channel = 0;

  bool operator==(const Access&) const = default;
};

/// One component of a uniform whose value is only known when a frame is drawn.
struct Uniform {
  UniformSource source{};
  UniformType type = UniformType::Float;
  Word component = 0;

  bool operator==(const Uniform&) const = default;
};

struct Term {
  enum class Kind : std::uint8_t {
    Unknown,  ///< The result of an instruction that has no terms. A pass that needs it is left.
    Literal,  ///< A constant that the author's code shows to the driver. `detail` has its bits.
    /// A constant that the author's code computes at run time. It becomes a Literal wherever that
    /// cannot change a result, and otherwise a Pinned constant. See spirv/hazards.hpp.
    Known,
    Pinned,     ///< A constant that reaches the driver as a uniform.
    Uniform,    ///< `detail` indexes the formula's uniforms.
    Position,   ///< A component of the vertex's position.
    TexCoord,   ///< The vertex's coordinate along `axis`, for a draw that is `detail` pixels long.
    FragCoord,  ///< Likewise, the pixel's centre.
    Varying,    ///< The term `detail`, computed for each vertex and interpolated.
    Tap,        ///< A read of four channels. `detail` indexes the formula's accesses.
    Channel,    ///< The channel `detail` of a tap.
    Merge,      ///< Like OpSelect, where the author's code has a branch.
    Operator,   ///< `op` and `detail` are those of an Operation. OpDot takes two whole vectors.
  };

  /// What a term's value depends on. kX and kY are `1 << axis`.
  enum Dependence : std::uint8_t {
    kX = 1,
    kY = 2,
    kUniforms = 4,
    kTextures = 8,
    kTime = 16,  ///< One of its uniforms or textures changes from frame to frame.
    kUnknown = 32,
  };

  Kind kind = Kind::Unknown;
  Scalar type = Scalar::Float;
  std::uint8_t axis = 0;
  std::uint8_t operand_count = 0;
  Op op = Op::OpNop;
  Word detail = 0;
  std::array<TermId, 8> operand_ids{};

  // The rest follows from the members above, and is no part of the term's identity.
  std::uint8_t dependence = 0;
  /// The term's place in the author's code. Code keeps that order, which seldom wastes registers.
  std::uint32_t rank = 0;
  std::uint32_t depth = 0;  ///< The length of the longest path to a leaf, through both stages.
  spirv::Estimate estimate{};

  std::span<const TermId> operands() const { return std::span(operand_ids).first(operand_count); }
  TermId operator[](std::size_t index) const { return operand_ids.at(index); }
  Operation operation() const {
    return op == Op::OpExtInst ? Operation(static_cast<GLSLstd450>(detail)) : Operation(op);
  }
  bool is(Operation other) const {
    return kind == Kind::Operator && op == other.op && detail == other.function;
  }
  bool is_constant() const { return kind >= Kind::Literal && kind <= Kind::Pinned; }
  bool is_derivative() const { return op >= Op::OpDPdx && op <= Op::OpFwidthCoarse; }
  bool depends_on(unsigned any_of) const { return (dependence & any_of) != 0; }
  float number() const { return std::bit_cast<float>(detail); }
};

class Formula {
 public:
  static constexpr TermId kUnknown = 0;

  Formula();

  /// The reference stays valid as the formula grows.
  const Term& operator[](TermId id) const { return terms_[id]; }
  TermId size() const { return static_cast<TermId>(terms_.size()); }
  /// A full formula takes some 100 MB. It still grows, but no new work should begin.
  bool is_full() const { return size() > 1'000'000; }
  const Access& access_of(const Term& tap) const { return accesses_[tap.detail]; }
  const Uniform& uniform_of(const Term& term) const { return uniforms_[term.detail]; }

  TermId constant(Term::Kind kind, Scalar type, Word bits);
  TermId literal(Scalar type, Word bits) { return constant(Term::Kind::Literal, type, bits); }
  TermId literal(float value) { return literal(Scalar::Float, std::bit_cast<Word>(value)); }
  TermId known(float value) {
    return constant(Term::Kind::Known, Scalar::Float, std::bit_cast<Word>(value));
  }
  TermId uniform(const Uniform& uniform, bool changes);
  TermId position(Word component);
  /// A `length` of 0 says that the coordinate has no known relation to the draw's pixels.
  TermId coordinate(Term::Kind kind, Axis axis, std::uint32_t length);
  TermId varying(TermId of_vertex);
  /// Returns the coordinate of a pixel's centre, from 0 to 1.
  TermId own_place(Size size, Axis axis) {
    return varying(coordinate(Term::Kind::TexCoord, axis, side(size, axis)));
  }
  TermId tap(const Access& access, std::span<const TermId> operands);
  TermId channel(TermId tap, Word index);

  // These fold constants, and drop operands that cannot change the result.
  TermId apply(Operation operation, Scalar type, std::span<const TermId> operands);
  TermId apply(Operation operation, Scalar type, std::initializer_list<TermId> operands) {
    return apply(operation, type, std::span(operands));
  }
  /// The result has the type of the first operand.
  TermId apply(Operation operation, std::initializer_list<TermId> operands) {
    return apply(operation, terms_[*operands.begin()].type, operands);
  }
  TermId select(TermId condition, TermId if_true, TermId if_false, bool is_branch = false);
  /// Returns a term like `id` with other operands.
  TermId rebuild(TermId id, std::span<const TermId> operands);

  /// New terms get this rank. If it is unset, they come after all others.
  std::optional<std::uint32_t> rank;

 private:
  TermId intern(Term term, std::span<const TermId> operands = {});
  TermId& slot_for(const Term& term);
  TermId with_kind(TermId id, Term::Kind kind);
  std::optional<TermId> fold(Operation operation, Scalar type, std::span<const TermId> operands);
  std::optional<TermId> simplify(Operation operation, Scalar type,
                                 std::span<const TermId> operands);
  TermId dot(std::span<const TermId> operands);

  std::deque<Term> terms_;
  std::vector<TermId> slots_;  // A hash table with open addressing, in which 0 is a free slot.
  std::deque<Access> accesses_;
  std::deque<Uniform> uniforms_;
};

/// Returns the bits of an Operator or a Merge, or nothing wherever GPUs may disagree.
std::optional<Word> evaluate(const Term& term, std::span<const Word> operands);

/// Returns whether a term compares neighbouring pixels, as a tap does to choose a mip level.
bool takes_derivatives(const Formula& formula, const Term& term);

/// Returns the roots and all that they depend on within their stage, by increasing id.
Terms cone_of(const Formula& formula, std::span<const TermId> roots);

/// Returns whether a draw would take a driver too long to compile, or is too deep for the functions
/// that recurse over terms.
bool is_too_long(const Formula& formula, const Color& color);

}  // namespace halation::runtime::optimizer
