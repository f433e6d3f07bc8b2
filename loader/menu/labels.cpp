#include "loader/menu/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"

namespace halation::loader {
namespace {

constexpr std::string_view kRules = "-=*#_~";
constexpr std::string_view kOrnaments = "-=*#_~.<>|/:";
constexpr std::string_view kFrames = "-=*#_~<>|/:[] ";
constexpr std::string_view kBullets[] = {"★", "☆", "•", "·", "►", "●"};
constexpr std::string_view kRemarks[] = {"INFO", "INFO:", "NOTE", "NOTE:", "FYI"};

bool is_ornament(std::string_view word) {
  return word.find_first_not_of(kOrnaments) == std::string_view::npos ||
         std::ranges::count(kBullets, word) > 0;
}

bool is_framed(std::string_view text) {
  if (text.ends_with(':')) text = trim(text.substr(0, text.size() - 1));
  if (text.starts_with('[') && text.find(']') + 1 == text.size()) return true;
  const auto is_rule = [](char c) { return kRules.find(c) != std::string_view::npos; };
  return text.size() > 2 && is_rule(text.front()) && text[1] == text.front() &&
         is_rule(text.back());
}

std::string_view without_frame(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kFrames);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kFrames) + 1 - first);
}

}  // namespace

Label read_label(std::string_view written) {
  Label label{.is_indented = !written.empty() && is_blank(written.front()),
              .is_framed = is_framed(trim(written))};
  std::string text(label.is_framed ? without_frame(written) : trim(written));
  std::ranges::replace_if(text, is_blank, ' ');
  if (text.ends_with("==>")) text.resize(text.size() - 3);
  std::vector<std::string_view> words = split(text, ' ');
  words.erase(words.begin(), std::ranges::find_if_not(words, is_ornament));
  while (!words.empty() && words.back().size() > 1 && is_ornament(words.back())) words.pop_back();
  label.text = fmt::format("{}", fmt::join(words, " "));
  label.is_remark = !words.empty() && std::ranges::count(kRemarks, words.front()) > 0;
  label.is_framed &= !label.text.empty();
  return label;
}

}  // namespace halation::loader
