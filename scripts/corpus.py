"""Finds the corpus, and draws seeded samples of its presets."""

import hashlib
import math
import os
import sys
from collections import defaultdict
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent

# In every sample: the presets that users ask about first.
WELL_KNOWN = [
    "crt/crt-royale.slangp",
    "crt/crt-guest-advanced.slangp",
    "bezel/koko-aio/koko-aio-ng.slangp",
    "bezel/Mega_Bezel/Presets/MBZ__5__POTATO.slangp",
]


def root() -> Path:
    folder = os.environ.get("SLANG_SHADERS")
    if not folder:
        sys.exit("Set SLANG_SHADERS to a copy of libretro/slang-shaders.")
    return Path(folder).resolve()


def loadable_presets() -> list[str]:
    """Every preset that is not broken in itself, relative to the corpus."""
    listing = (REPOSITORY / "tests/corpus/broken-presets.txt").read_text()
    broken = {line.split("\t")[0] for line in listing.splitlines()}
    corpus = root()
    found = (path.relative_to(corpus).as_posix() for path in corpus.rglob("*.slangp"))
    return sorted(preset for preset in found if preset not in broken)


def sample(count: int, seed: int) -> list[str]:
    """Takes from each top folder by the square root of its size, so that bezels do not swamp it."""
    folders: dict[str, list[str]] = defaultdict(list)
    for preset in loadable_presets():
        if preset not in WELL_KNOWN:
            folders[preset.split("/")[0] if "/" in preset else ""].append(preset)
    ranked: list[tuple[float, str]] = []
    for presets in folders.values():
        presets.sort(key=lambda preset: hashlib.sha256(f"{seed} {preset}".encode()).digest())
        weight = math.sqrt(min(len(presets), 150))
        ranked += [(turn / weight, preset) for turn, preset in enumerate(presets)]
    return (WELL_KNOWN + [preset for _, preset in sorted(ranked)])[:count]
