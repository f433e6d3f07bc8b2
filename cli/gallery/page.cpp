#include "cli/gallery/page.hpp"

#include <algorithm>

#include "cli/common.hpp"
#include "core/files/path.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

// Some presets have a thousand, which would make the page slow to open.
constexpr std::size_t kMostLabels = 40;

constexpr std::string_view kStyle =
#include "gallery/page.css.inc"
    ;
constexpr std::string_view kScript =
#include "gallery/page.js.inc"
    ;

std::string escaped(std::string_view text) {
  std::string html = printable(text);
  for (const char c : {'&', '<', '>', '"', '\''})
    replace_all(html, std::string(1, c), fmt::format("&#{};", int{c}));
  return html;
}

std::string heading_of(const Card& card) {
  const std::string_view name = path::name(card.name);
  return fmt::format("<h2><span>{}</span>{}</h2>",
                     escaped(card.name.substr(0, card.name.size() - name.size())), escaped(name));
}

std::string labels_of(const Card& card) {
  if (card.labels.empty()) return {};
  std::string items;
  for (const std::string& label :
       std::span(card.labels).first(std::min(card.labels.size(), kMostLabels)))
    items += fmt::format("<li>{}</li>", escaped(label));
  if (card.labels.size() > kMostLabels)
    items += fmt::format("<li>and {} more</li>", card.labels.size() - kMostLabels);
  return fmt::format("<details><summary>{}</summary><ul>{}</ul></details>",
                     count_of(card.labels.size(), "parameter"), items);
}

std::string card_html(const Card& card, double least_milliseconds) {
  if (card.is_to_come) return {};
  if (!card.failure.empty())
    return fmt::format("<article class=\"broken\">{}<p>{}</p></article>\n", heading_of(card),
                       escaped(card.failure));
  const double cost = card.record.frame_milliseconds / least_milliseconds;
  return fmt::format(
      R"(<article data-cost="{0:.2f}" data-passes="{1}"><a href="{2}{3}">)"
      R"(<img class="picture" loading="lazy" src="{2}{4}" alt="{6}"></a>)"
      R"(<div class="detail"><img loading="lazy" src="{2}{5}" alt="Its middle, enlarged"></div>)"
      R"({7}<p>{8} &middot; cost {0:.1f}&times; &middot; {9:.2f} ms</p>{10}</article>)"
      "\n",
      cost, card.passes, card.stem, kPictureEnding, kThumbnailEnding, kDetailEnding,
      escaped(card.name), heading_of(card), count_of(card.passes, "pass", "passes"),
      card.record.frame_milliseconds, labels_of(card));
}

}  // namespace

std::string gallery_page(std::string_view title, std::span<const Card> cards) {
  const auto to_come = static_cast<std::size_t>(std::ranges::count_if(cards, &Card::is_to_come));
  const Record* cheapest = nullptr;
  for (const Card& card : cards) {
    if (!card.is_to_come && card.failure.empty() &&
        (cheapest == nullptr || card.record.frame_milliseconds < cheapest->frame_milliseconds))
      cheapest = &card.record;
  }
  std::string footer = to_come > 0 ? fmt::format("{} to come. ", count_of(to_come, "preset")) : "";
  if (cheapest != nullptr) {
    footer += fmt::format(
        "Drawn at {}x{} on {}. Each cost is the preset's frame time divided by that of the "
        "cheapest preset here.",
        cheapest->size.width, cheapest->size.height, cheapest->device);
  }
  const double least = std::max(cheapest != nullptr ? cheapest->frame_milliseconds : 0, 1e-6);
  std::string articles;
  for (const Card& card : cards) articles += card_html(card, least);
  return fmt::format(R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{5}
<title>{0}</title>
<style>{1}</style>
<header><h1>{0}</h1>
<input type="search" placeholder="Search by name" aria-label="Search by name" autocomplete="off" autofocus>
<select aria-label="Order" autocomplete="off"><option value="name">By name<option value="cost">By cost<option value="passes">By passes</select>
<output></output></header>
<main>
{2}</main>
<footer>{3}</footer>
<script>{4}</script>
</html>
)html",
                     escaped(title), kStyle, articles, escaped(footer), kScript, kPageMark);
}

}  // namespace halation::cli
