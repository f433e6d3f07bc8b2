// Input that exceeds one of these limits is rejected. docs/limits.md explains them.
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

// The host may raise these two.
inline constexpr std::uint64_t kLoadBudget = std::uint64_t{512} * kMebibyte;
inline constexpr std::uint64_t kChainBudget = std::uint64_t{3072} * kMebibyte;

// A pack's catalog and presets are far smaller than its programs, and grow when they are decoded.
inline constexpr std::size_t kPackRecordBytes = 16 * kMebibyte;

inline constexpr std::size_t kIncludeDepth = 64;
inline constexpr std::size_t kInclusions = 262144;
inline constexpr std::size_t kReferenceDepth = 16;
inline constexpr std::size_t kFilesPerPreset = 4096;

// The compilers recurse, and a browser gives a worker about half a mebibyte of stack.
#ifdef __EMSCRIPTEN__
inline constexpr std::size_t kOperatorChain = 1024;
inline constexpr std::size_t kBranchDepth = 2048;
#else
inline constexpr std::size_t kOperatorChain = 4096;
inline constexpr std::size_t kBranchDepth = 8192;
#endif

inline constexpr std::size_t kBracketDepth = 512;
// A SPIR-V instruction has at most 65,535 words, of which a list's head takes three.
inline constexpr std::size_t kListItems = 65532;
inline constexpr std::size_t kValueParts = 65536;
inline constexpr std::size_t kStatements = 262144;
inline constexpr std::size_t kFunctionStatements = 32768;
inline constexpr std::size_t kDistinctNumbers = 65536;
inline constexpr std::size_t kDistinctCalls = 4096;
inline constexpr std::size_t kCallDepth = 256;
inline constexpr std::size_t kInlinedInstructions = 16 * kMebibyte;

// RetroArch allows bindings from 0 to 15, and Vulkan guarantees 128 bytes of push constants.
inline constexpr std::uint32_t kBindings = 16;
inline constexpr std::uint32_t kPushConstantBytes = 128;

inline constexpr std::size_t kPasses = 256;
inline constexpr std::size_t kTextures = 256;
inline constexpr std::size_t kParameters = 16384;
inline constexpr std::uint32_t kHistoryIndex = 127;
inline constexpr std::uint32_t kImageSide = 16384;

// Further warnings of one kind from one file or pass are dropped.
inline constexpr std::size_t kRepeatedWarnings = 20;

}  // namespace halation::limits
