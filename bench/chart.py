"""Draws the README's chart from the rows of `bench/run --json` on standard input."""

import json
import math
import sys

LEFT, WIDTH, TOP, BAR = 170, 520, 56, 16
APIS = {"gl": ("OpenGL", "#3b6fb6"), "vulkan": ("Vulkan", "#c2610c"), "wgpu": ("wgpu", "#2f8559")}
ROW = BAR * len(APIS) + 8


def main() -> None:
    rows = [row for row in map(json.loads, sys.stdin) if row["case"] == "frame"]
    ratios = {(row["preset"], row["api"]): row["peer_ms"] / row["ours_ms"] for row in rows}
    presets = list(dict.fromkeys(preset for preset, _ in ratios))
    largest: int = math.ceil(max(ratios.values()))
    bottom = TOP + ROW * len(presets)

    def x_of(ratio: float) -> int:
        return round(LEFT + WIDTH * ratio / largest)

    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="13" fill="#222">\n'
        '<rect width="100%" height="100%" fill="white"/>\n'
        '<text x="10" y="22" font-weight="bold">'
        "Drawing a frame on software drivers: times as fast as librashader</text>"
    )
    for index, (name, color) in enumerate(APIS.values()):
        print(f'<text x="{LEFT + 90 * index}" y="44" fill="{color}">&#9632; {name}</text>')
    for mark in range(1, largest + 1):
        print(f'<path d="M{x_of(mark)} {TOP - 4}V{bottom}" stroke="#ddd"/>')
        print(f'<text x="{x_of(mark)}" y="{bottom + 18}" text-anchor="middle">{mark}x</text>')
    for index, preset in enumerate(presets):
        print(
            f'<text x="{LEFT - 8}" y="{TOP + ROW * index + 28}" text-anchor="end">{preset}</text>'
        )
    for (preset, api), ratio in ratios.items():
        y = TOP + ROW * presets.index(preset) + BAR * list(APIS).index(api)
        print(
            f'<path d="M{LEFT} {y + 7}H{x_of(ratio)}" stroke="{APIS[api][1]}" stroke-width="14"/>'
        )
        print(f'<text x="{x_of(ratio) + 5}" y="{y + 12}">{ratio:.1f}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
