"""Draws the README's chart from the rows of `bench/run --json` on standard input."""

import json
import math
import sys

LEFT, WIDTH, ROW, DECADES = 170, 520, 40, 3
COLORS = {"cold": "#3b6fb6", "warm": "#e08a1e"}


def x_of(ratio: float) -> int:
    return round(LEFT + WIDTH * math.log10(max(ratio, 1)) / DECADES)


def main() -> None:
    rows = [row for row in map(json.loads, sys.stdin) if row["case"] in COLORS]
    presets = list(dict.fromkeys(row["preset"] for row in rows))
    bottom = 56 + ROW * len(presets)
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="13" fill="#222">\n'
        '<rect width="100%" height="100%" fill="white"/>\n'
        '<text x="10" y="22" font-weight="bold">'
        "Loading a preset: times as fast as librashader (logarithmic)</text>"
    )
    for index, (case, color) in enumerate(COLORS.items()):
        print(f'<text x="{LEFT + 110 * index}" y="44" fill="{color}">&#9632; {case} cache</text>')
    for ratio in (10**decade for decade in range(DECADES + 1)):
        print(f'<path d="M{x_of(ratio)} 52V{bottom}" stroke="#ccc"/>')
        print(f'<text x="{x_of(ratio)}" y="{bottom + 18}" text-anchor="middle">{ratio}x</text>')
    for index, preset in enumerate(presets):
        print(f'<text x="{LEFT - 8}" y="{76 + ROW * index}" text-anchor="end">{preset}</text>')
    for row in rows:
        ratio = row["peer_ms"] / row["ours_ms"]
        y = 56 + ROW * presets.index(row["preset"]) + 16 * list(COLORS).index(row["case"])
        color = COLORS[row["case"]]
        print(f'<path d="M{LEFT} {y + 7}H{x_of(ratio)}" stroke="{color}" stroke-width="14"/>')
        print(f'<text x="{x_of(ratio) + 5}" y="{y + 12}">{ratio:.1f}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
