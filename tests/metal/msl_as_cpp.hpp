#pragma once

#include <string>

namespace halation::test {

/// In Metal, 1.0 is a float.
inline constexpr const char* kClangForMsl =
    "clang++-19 -std=c++17 -fbracket-depth=256 -Xclang -cl-single-precision-constant "
    "-Wno-unknown-attributes -Wno-pragma-once-outside-header";

/// Returns code that compiles after library/metal_stdlib. SPIRV-Cross's array wrapper is overloaded
/// on address spaces, which C++ cannot tell apart, so that header has its own.
inline std::string msl_as_cpp(std::string code) {
  const auto erase = [&](const std::string& first, const std::string& last) {
    const std::size_t start = code.find(first);
    if (start != std::string::npos) code.erase(start, code.find(last, start) + last.size() - start);
  };
  erase("template<typename T, size_t Num>\nstruct spvUnsafeArray", "\n};\n");
  erase("#include <metal_stdlib>", ">");
  erase("#include <simd/simd.h>", ">");
  return code;
}

}  // namespace halation::test
