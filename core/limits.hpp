// Past one of these, input is refused. docs/limits.md explains them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace halation::limits {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

inline constexpr std::size_t kTextFileBytes = 16 * kMebibyte;
inline constexpr std::size_t kImageFileBytes = 256 * kMebibyte;
inline constexpr std::size_t kPackBytes = 1024 * kMebibyte;
inline constexpr std::size_t kShaderBytes = 64 * kMebibyte;
inline constexpr std::size_t kShaderTokens = 4 * kMebibyte;

inline constexpr std::size_t kIncludeDepth = 64;
inline constexpr std::size_t kReferenceDepth = 16;
inline constexpr std::size_t kFilesPerPreset = 4096;

inline constexpr std::size_t kBracketDepth = 512;
inline constexpr std::size_t kOperatorChain = 4096;
inline constexpr std::size_t kValueParts = 65536;
inline constexpr std::size_t kStatements = 262144;
inline constexpr std::size_t kFunctionStatements = 32768;
inline constexpr std::size_t kDistinctNumbers = 65536;
inline constexpr std::size_t kDistinctCalls = 4096;
inline constexpr std::size_t kCallDepth = 256;
inline constexpr std::size_t kBranchDepth = 8192;
inline constexpr std::size_t kInlinedInstructions = 16 * kMebibyte;

inline constexpr std::size_t kPasses = 256;
inline constexpr std::size_t kTextures = 256;
inline constexpr std::size_t kParameters = 16384;
inline constexpr std::uint32_t kHistoryIndex = 127;
inline constexpr std::uint32_t kImageSide = 16384;

}  // namespace halation::limits
