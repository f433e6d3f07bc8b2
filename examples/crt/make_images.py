#!/usr/bin/env python3
"""Writes this folder's two images: the preset's colour table, and a scene to try it on."""

import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Color = tuple[float, float, float]

WIDTH, HEIGHT, HORIZON = 256, 192, 128
GLYPHS = {
    "H": "10001 10001 10001 11111 10001 10001 10001",
    "A": "01110 10001 10001 11111 10001 10001 10001",
    "L": "10000 10000 10000 10000 10000 10000 11111",
    "T": "11111 00100 00100 00100 00100 00100 00100",
    "I": "01110 00100 00100 00100 00100 00100 01110",
    "O": "01110 10001 10001 10001 10001 10001 01110",
    "N": "10001 11001 11001 10101 10011 10011 10001",
}
SKY: list[Color] = [
    (0.05, 0.04, 0.20),
    (0.13, 0.07, 0.33),
    (0.30, 0.10, 0.45),
    (0.55, 0.15, 0.50),
    (0.82, 0.25, 0.45),
    (1.00, 0.45, 0.35),
]


def write_png(name: str, width: int, height: int, pixel: Callable[[int, int], Color]) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    rows = b"".join(
        bytes([0] + [round(255 * min(max(c, 0), 1)) for x in range(width) for c in pixel(x, y)])
        for y in range(height)
    )
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    Path(__file__).with_name(name).write_bytes(b"\x89PNG\r\n\x1a\n" + header + body)


def color_table(x: int, y: int) -> Color:
    """A little more saturation, and a little warmth."""
    red, green, blue = x % 16 / 15, y / 15, x // 16 / 15
    grey = 0.3 * red + 0.59 * green + 0.11 * blue
    red, green, blue = (grey + 1.1 * (channel - grey) for channel in (red, green, blue))
    return red * 1.02, green, blue * 0.96


def is_title(x: int, y: int) -> bool:
    column, row = (x - 57) // 3, (y - 22) // 3
    if not (0 <= column < 48 and 0 <= row < 7) or column % 6 == 5:
        return False
    return GLYPHS["HALATION"[column // 6]].split()[row][column % 6] == "1"


def sky(x: int, y: int) -> Color:
    if is_title(x, y):
        return (1.0, 1.0, 1.0) if y < 34 else (0.45, 0.9, 1.0)
    ridge = 10 * math.sin(x / 17 + 1) + 5 * math.sin(x / 6.3) + abs(x - 128) / 4 - 4
    if y > HORIZON - ridge:
        return (0.25, 0.12, 0.42) if y < HORIZON - ridge + 2 else (0.08, 0.04, 0.20)
    if math.hypot(x - 128, y - 102) < 40 and (y < 100 or y % 6 > (y - 100) // 10):
        return 1.0, 0.95 - (y - 62) // 8 * 0.07, 0.3
    if y < 80 and random.Random(x * HEIGHT + y).random() < 0.005:
        return 0.9, 0.9, 1.0
    return SKY[min(int(y / 21 + (x + y) % 2 * 0.25), len(SKY) - 1)]


def sea(x: int, y: int) -> Color:
    depth = y - HORIZON
    ripple = math.sin(x / (3 + depth / 6) + y * 2.4) + math.sin(y * 1.7)
    if abs(x - 128) < 30 - depth / 4 + 9 * ripple and ripple > -0.3:
        return 1.0, 0.7 - depth // 16 * 0.1, 0.35
    return (0.10, 0.45, 0.65) if ripple > 1.6 else (0.04, 0.10, 0.32 - depth // 16 * 0.04)


if __name__ == "__main__":
    write_png("color-table.png", 256, 16, color_table)
    write_png("scene.png", WIDTH, HEIGHT, lambda x, y: sky(x, y) if y < HORIZON else sea(x, y))
