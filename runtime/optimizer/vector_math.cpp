#include "runtime/optimizer/vector_math.hpp"

#include <cmath>

namespace halation::runtime::optimizer {
namespace {

bool is_componentwise(Operation operation) {
  const auto is_between = [](auto value, auto first, auto last) {
    return value >= first && value <= last;
  };
  const Op op = operation.op;
  if (op == Op::OpExtInst) {
    const auto function = static_cast<GLSLstd450>(operation.function);
    return function != GLSLstd450IMix &&
           (is_between(function, GLSLstd450Round, GLSLstd450InverseSqrt) ||
            is_between(function, GLSLstd450FMin, GLSLstd450Fma));
  }
  return is_between(op, Op::OpConvertFToU, Op::OpConvertUToF) || op == Op::OpBitcast ||
         is_between(op, Op::OpSNegate, Op::OpFMod) || op == Op::OpIsNan || op == Op::OpIsInf ||
         is_between(op, Op::OpLogicalEqual, Op::OpNot) ||
         is_between(op, Op::OpDPdx, Op::OpFwidthCoarse);
}

// A matrix is the list of its columns.
class Calculation {
 public:
  explicit Calculation(Formula& formula) : formula_(formula) {}

  Terms run(Operation operation, std::span<const Terms* const> arguments,
            const TypeLayout& result) {
    const Terms& a = *arguments.front();
    const Terms& b = *arguments.back();
    const std::size_t rows = result.scalars / result.parts;
    switch (operation.op) {
      case Op::OpVectorTimesScalar:
      case Op::OpMatrixTimesScalar: return each(Op::OpFMul, {a, b});
      case Op::OpDot: return {dot(a, b)};
      case Op::OpAny: return {reduce(Op::OpLogicalOr, a)};
      case Op::OpAll: return {reduce(Op::OpLogicalAnd, a)};
      case Op::OpMatrixTimesVector: return product(a, b, result.scalars);
      case Op::OpMatrixTimesMatrix:
      case Op::OpOuterProduct: return product(a, b, rows);
      case Op::OpVectorTimesMatrix:
        return list(result.scalars, [&](std::size_t i) { return dot(a, slice(b, i, a.size())); });
      case Op::OpTranspose:
        return list(a.size(), [&](std::size_t i) { return a[i % rows * result.parts + i / rows]; });
      default: break;
    }
    switch (operation.function) {
      case GLSLstd450Length: return {length(a)};
      case GLSLstd450Distance: return {length(each(Op::OpFSub, {a, b}))};
      case GLSLstd450Normalize:
        return each(Op::OpFMul, {a, {formula_.apply(GLSLstd450InverseSqrt, {dot(a, a)})}});
      case GLSLstd450Cross: return cross(a, b);
      case GLSLstd450Determinant: return {determinant(a)};
      case GLSLstd450MatrixInverse: return inverse(a, rows);
      // The comparison can then be stored as one bit.
      case GLSLstd450Step:
        return list(b.size(), [&](std::size_t i) {
          const TermId is_below = formula_.apply(Op::OpFOrdLessThan, Scalar::Bool, {b[i], a[i]});
          return formula_.select(is_below, formula_.known(0), formula_.known(1));
        });
      default: break;
    }
    const bool changes_width = operation.op == Op::OpBitcast && a.size() != result.scalars;
    if (!is_componentwise(operation) || changes_width || !result.type) return {};
    return each(operation, *result.type, arguments, result.scalars);
  }

 private:
  static Terms list(std::size_t count, const auto& term_at) {
    Terms terms;
    for (std::size_t i = 0; i < count; ++i) terms.push_back(term_at(i));
    return terms;
  }

  static Terms slice(const Terms& terms, std::size_t index, std::size_t length) {
    return list(length, [&](std::size_t i) { return terms.at(index * length + i); });
  }

  // A scalar argument goes with every component.
  Terms each(Operation operation, Scalar type, std::span<const Terms* const> arguments,
             std::size_t count) {
    return list(count, [&](std::size_t i) {
      std::array<TermId, 3> operands{};
      for (std::size_t k = 0; k < arguments.size(); ++k)
        operands.at(k) = arguments[k]->at(arguments[k]->size() == 1 ? 0 : i);
      return formula_.apply(operation, type, std::span(operands).first(arguments.size()));
    });
  }

  Terms each(Operation operation, const std::array<Terms, 2>& floats) {
    return each(operation, Scalar::Float, std::array{&floats[0], &floats[1]}, floats[0].size());
  }

  TermId times(TermId a, TermId b) { return formula_.apply(Op::OpFMul, Scalar::Float, {a, b}); }

  TermId reduce(Op op, const Terms& terms) {
    TermId result = terms.front();
    for (const TermId term : std::span(terms).subspan(1))
      result = formula_.apply(op, {result, term});
    return result;
  }

  TermId dot(Terms a, const Terms& b) {
    a.insert(a.end(), b.begin(), b.end());
    return formula_.apply(Op::OpDot, Scalar::Float, a);
  }

  TermId length(const Terms& a) {
    return a.size() == 1 ? formula_.apply(GLSLstd450FAbs, {a[0]})
                         : formula_.apply(GLSLstd450Sqrt, {dot(a, a)});
  }

  Terms product(const Terms& left, const Terms& right, std::size_t rows) {
    const std::size_t inner = left.size() / rows;
    return list(right.size() / inner * rows, [&](std::size_t i) {
      return reduce(Op::OpFAdd, list(inner, [&](std::size_t k) {
                      return times(left[k * rows + i % rows], right[i / rows * inner + k]);
                    }));
    });
  }

  Terms cross(const Terms& a, const Terms& b) {
    return list(3, [&](std::size_t i) {
      const std::size_t next = (i + 1) % 3;
      const std::size_t last = (i + 2) % 3;
      return formula_.apply(Op::OpFSub, {times(a[next], b[last]), times(a[last], b[next])});
    });
  }

  static std::size_t order_of(const Terms& square) {
    return static_cast<std::size_t>(std::lround(std::sqrt(square.size())));
  }

  TermId cofactor(const Terms& matrix, std::size_t row, std::size_t column) {
    const std::size_t order = order_of(matrix);
    Terms rest;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      if (i % order != row && i / order != column) rest.push_back(matrix[i]);
    }
    const TermId minor = determinant(rest);
    return (row + column) % 2 == 0 ? minor : formula_.apply(Op::OpFNegate, {minor});
  }

  TermId determinant(const Terms& matrix) {
    if (matrix.size() == 1) return matrix[0];
    return reduce(Op::OpFAdd, list(order_of(matrix), [&](std::size_t row) {
                    return times(matrix[row], cofactor(matrix, row, 0));
                  }));
  }

  Terms inverse(const Terms& matrix, std::size_t order) {
    const Terms adjugate =
        list(matrix.size(), [&](std::size_t i) { return cofactor(matrix, i / order, i % order); });
    return each(Op::OpFDiv, {adjugate, {determinant(matrix)}});
  }

  Formula& formula_;
};

}  // namespace

Terms calculate(Formula& formula, Operation operation, std::span<const Terms* const> arguments,
                const TypeLayout& result) {
  return Calculation(formula).run(operation, arguments, result);
}

}  // namespace halation::runtime::optimizer
