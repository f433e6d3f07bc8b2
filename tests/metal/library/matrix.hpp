#pragma once

#include "math.hpp"

namespace metal {

template <class T, int Columns, int Rows>
struct matrix {
  using Column = vec<T, Rows>;
  using Row = vec<T, Columns>;

  matrix() = default;
  explicit matrix(T diagonal) : columns{} {
    for (int i = 0; i < Columns && i < Rows; ++i) columns[i][i] = diagonal;
  }
  template <class... Others>
  matrix(Column first, Others... others) : columns{first, others...} {
    static_assert(sizeof...(Others) + 1 == Columns);
  }

  Column& operator[](size_t index) { return columns[index]; }
  const Column& operator[](size_t index) const { return columns[index]; }

  Column operator*(Row vector) const {
    Column sum = columns[0] * vector[0];
    for (int i = 1; i < Columns; ++i) sum += columns[i] * vector[i];
    return sum;
  }
  friend Row operator*(Column vector, matrix right) {
    Row product;
    for (int i = 0; i < Columns; ++i) product[i] = dot(vector, right[i]);
    return product;
  }
  template <int N>
  matrix<T, N, Rows> operator*(matrix<T, N, Columns> right) const {
    matrix<T, N, Rows> product;
    for (int i = 0; i < N; ++i) product[i] = *this * right[i];
    return product;
  }
  friend matrix operator*(matrix left, T factor) {
    for (Column& column : left.columns) column *= factor;
    return left;
  }
  friend matrix operator+(matrix left, matrix right) {
    for (int i = 0; i < Columns; ++i) left[i] += right[i];
    return left;
  }
  friend matrix operator-(matrix left, matrix right) { return left + right * T(-1); }
  friend Column& operator*=(Column& vector, matrix right) { return vector = vector * right; }
  matrix& operator*=(T factor) { return *this = *this * factor; }
  matrix& operator*=(matrix right) { return *this = *this * right; }

  Column columns[Columns];
};

#define MATRIX(C, R) using float##C##x##R = matrix<float, C, R>;
EACH_WIDTH(MATRIX, 2)
EACH_WIDTH(MATRIX, 3)
EACH_WIDTH(MATRIX, 4)

template <int Columns, int Rows>
matrix<float, Rows, Columns> transpose(matrix<float, Columns, Rows> from) {
  matrix<float, Rows, Columns> to;
  for (int i = 0; i < Columns * Rows; ++i) to[i % Rows][i / Rows] = from[i / Rows][i % Rows];
  return to;
}

template <int N>
float determinant(matrix<float, N, N> whole) {
  if constexpr (N == 2) {
    return whole[0][0] * whole[1][1] - whole[1][0] * whole[0][1];
  } else {
    float sum = 0;
    for (int skipped = 0; skipped < N; ++skipped) {
      matrix<float, N - 1, N - 1> minor;
      for (int column = 0; column < N - 1; ++column) {
        for (int row = 1; row < N; ++row)
          minor[column][row - 1] = whole[column + (column >= skipped)][row];
      }
      sum += (skipped % 2 == 0 ? 1 : -1) * whole[skipped][0] * determinant(minor);
    }
    return sum;
  }
}

}  // namespace metal
