#include "loader/menu/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/unicode.hpp"

namespace halation::loader {
namespace {

using Characters = std::span<const std::string_view>;

constexpr std::string_view kRules = "-=*#_~";
constexpr std::string_view kOrnaments = "-=*#_~.<>|/:";
constexpr std::string_view kFrames = "-=*#_~<>|/:[] ";
constexpr std::string_view kMirrorImages[] = {"()", "[]", "{}", "<>", "><", "/\\", "\\/"};
constexpr std::string_view kBullets[] = {"★", "☆", "•", "·", "►", "●"};
constexpr std::string_view kRemarks[] = {"INFO", "INFO:", "NOTE", "NOTE:", "FYI"};

bool is_ornament(std::string_view word) {
  return word.find_first_not_of(kOrnaments) == std::string_view::npos ||
         std::ranges::count(kBullets, word) > 0;
}

bool is_space(std::string_view character) {
  return kind_of_character(character) == CharacterKind::Space;
}

// A variation selector only says whether the symbol before it is drawn as an emoji.
bool is_gap(std::string_view character) {
  return is_space(character) || character == "\xEF\xB8\x8F";
}

bool is_mark(std::string_view character) {
  return !is_space(character) && kind_of_character(character) != CharacterKind::Other;
}

bool is_decoration(std::string_view character) { return is_gap(character) || is_mark(character); }

Characters trimmed(Characters text, const auto& is_dropped) {
  while (!text.empty() && is_dropped(text.front())) text = text.subspan(1);
  while (!text.empty() && is_dropped(text.back())) text = text.first(text.size() - 1);
  return text;
}

// Unicode does not say which arrows, triangles and corners face each other, so any two symbols
// beyond ASCII may.
bool face_each_other(std::string_view left, std::string_view right) {
  if (!is_mark(left) || !is_mark(right)) return false;
  if (left == right || (left.size() > 1 && right.size() > 1)) return true;
  return std::ranges::count(kMirrorImages, fmt::format("{}{}", left, right)) > 0;
}

// Returns what is inside the marks that mirror each other at the two ends, if there are any.
std::optional<Characters> inside_mirrored_frame(Characters text) {
  std::vector<std::string_view> frame;
  Characters inside = text;
  while (inside.size() > 1 && face_each_other(inside.front(), inside.back())) {
    frame.insert(frame.end(), {inside.front(), inside.back()});
    inside = trimmed(inside.subspan(1, inside.size() - 2), is_gap);
  }
  if (frame.empty() || inside.empty()) return std::nullopt;
  if (frame.size() == 2) {
    if (frame[0] == "(") return std::nullopt;  // Parentheses alone hold a remark.
    // These are no frames: `[Old] Gain [dB]`, `"Soft" or "sharp"` and `↳ Tilt by 5°`.
    const bool is_set_off = is_gap(text[1]) && is_gap(text[text.size() - 2]);
    const bool is_bracket =
        frame[0] != frame[1] && kind_of_character(frame[0]) == CharacterKind::PairedMark;
    const bool closes_early = std::ranges::count(inside, frame[1]) > 0;
    if (is_bracket ? closes_early : !is_set_off && (closes_early || frame[0] != frame[1]))
      return std::nullopt;
  }
  // One side's rule may be longer than the other's.
  return trimmed(inside, [&](std::string_view each) {
    return is_gap(each) ||
           (kind_of_character(each) == CharacterKind::Mark && std::ranges::count(frame, each) > 0);
  });
}

// The two rules need not match, as in "==== Mask ---".
bool stands_between_rules(std::string_view text) {
  const auto is_rule = [](char c) { return kRules.find(c) != std::string_view::npos; };
  return text.size() > 2 && is_rule(text.front()) && text[1] == text.front() &&
         is_rule(text.back());
}

// Returns what is between two runs of marks that spaces set off, as in "-=-= Mask -=-=".
std::optional<Characters> inside_runs_of_marks(Characters text) {
  const auto run_length = [](auto first, auto last) {
    const auto end = std::find_if_not(first, last, is_mark);
    return end != last && is_gap(*end) ? static_cast<std::size_t>(end - first) : 0;
  };
  const std::size_t left = run_length(text.begin(), text.end());
  const std::size_t right = run_length(text.rbegin(), text.rend());
  if (left < 2 || right < 2) return std::nullopt;
  // The end of ">> Gain (%)" is a unit.
  if (const std::string_view opener = text[text.size() - right]; opener == "(" || opener == "[")
    return std::nullopt;
  return trimmed(text.subspan(left, text.size() - left - right), is_gap);
}

// Returns the title within a frame, which is empty for a rule alone; or nothing without a frame.
std::optional<std::string> framed_title(std::string_view text) {
  if (text.ends_with(':') && !text.starts_with(':')) text = trim(text.substr(0, text.size() - 1));
  const std::vector<std::string_view> characters = characters_of(text);
  if (characters.size() > 2 && std::ranges::all_of(characters, is_decoration)) return "";
  const Characters whole = trimmed(characters, is_gap);
  std::optional<Characters> inside = inside_mirrored_frame(whole);
  const bool has_ascii_frame = stands_between_rules(text) || (inside && text.starts_with('['));
  if (!inside && !has_ascii_frame) inside = inside_runs_of_marks(whole);
  if (!inside && !has_ascii_frame) return std::nullopt;
  const Characters title = trimmed(inside.value_or(whole), [&](std::string_view each) {
    return has_ascii_frame && kFrames.find(each) != std::string_view::npos;
  });
  return fmt::format("{}", fmt::join(title, ""));
}

}  // namespace

Label read_label(std::string_view written) {
  const std::optional<std::string> title = framed_title(trim(written));
  Label label{.is_indented = !written.empty() && is_blank(written.front()),
              .is_framed = title.has_value()};
  std::string text = title.value_or(std::string(trim(written)));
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
