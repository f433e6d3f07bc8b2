#pragma once

#include <span>

#include "cli/gallery/record.hpp"

namespace halation::cli {

/// A card's files are its `stem` followed by one of these.
inline constexpr const char* kPictureEnding = ".png";
inline constexpr const char* kThumbnailEnding = ".small.jpg";
inline constexpr const char* kDetailEnding = ".detail.png";

struct Card {
  std::string name;
  std::string stem;  ///< It is relative to the page, and needs no escaping.
  std::size_t passes = 0;
  std::vector<std::string> labels{};
  Record record{};
  std::string failure{};    ///< If it is not empty, there is no picture.
  bool is_to_come = false;  ///< Its preset has yet to be drawn.
};

/// Every page holds this, which tells it from one that is not ours to replace.
inline constexpr std::string_view kPageMark = R"(<meta name="generator" content="Halation">)";

/// Returns whether to write the page again after drawing this many presets. Each write takes in
/// every card, so a run makes a bounded number of them.
constexpr bool is_page_due(std::size_t drawn, std::size_t cards) {
  constexpr std::size_t kMostWrites = 50;
  return drawn % (cards / kMostWrites + 1) == 0;
}

std::string gallery_page(std::string_view title, std::span<const Card> cards);

}  // namespace halation::cli
