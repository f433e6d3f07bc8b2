"""Counts what a steady frame costs by real GPUs' compilers, which need no GPU."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from gpu_compilers import GPUS
from sides import BUILD, Row, Side

PRESETS = [
    "crt/zfast-crt.slangp",
    "ntsc/ntsc-adaptive.slangp",
    "edge-smoothing/scalefx/scalefx.slangp",
    "crt/crt-easymode.slangp",
    "crt/crt-hyllian.slangp",
    "crt/newpixie-crt.slangp",
    "handheld/lcd-grid-v2.slangp",
    "crt/crt-aperture.slangp",
    "crt/crt-geom.slangp",
    "bezel/koko-aio/Presets-ng/Monitor-Balanced.slangp",
    "crt/crt-royale.slangp",
    "crt/crt-guest-advanced.slangp",
    "edge-smoothing/xbrz/xbrz-freescale.slangp",
    "crt/crt-lottes.slangp",
    "bezel/Mega_Bezel/Presets/MBZ__3__STD.slangp",
]
# This is the Steam Deck's screen.
WIDTH, HEIGHT = 1280, 800

# In a millisecond, the Deck's 512 lanes and 32 texture units each run 1.6 million cycles, and its
# memory moves 88 MB. A lane serves two pixels in the cycles that the compiler counts.
DECK_CYCLES, DECK_SAMPLES, DECK_BYTES = 2 * 512 * 1.6e6, 32 * 1.6e6, 88e6
# This is a guess at the time that a draw takes by itself.
DECK_DRAW_MS = 0.01


class Image(TypedDict):
    texels: int
    texel_bytes: int


class Draw(TypedDict):
    is_steady: bool
    program: int
    bindings: list[str]
    inputs: list[Image]
    output: Image


# These are the compiler's statistics of each program, by the program's number.
Statistics = dict[int, dict[str, float]]


def bytes_moved(draw: Draw, samples: float) -> float:
    """With perfect caches, a draw reads each texel once, and a sample touches at most four."""
    read = sum(min(each["texels"], 4 * samples) * each["texel_bytes"] for each in draw["inputs"])
    return read + draw["output"]["texels"] * draw["output"]["texel_bytes"]


def deck_figures(draws: list[Draw], programs: Statistics) -> dict[str, float]:
    """Adreno's statistics leave out prefetched samples, so only the Deck's give the traffic."""
    all_samples = all_bytes = milliseconds = 0.0
    for draw in draws:
        program, pixels = programs[draw["program"]], draw["output"]["texels"]
        cycles, samples = program[GPUS["deck"].arithmetic] * pixels, program["VMEM"] * pixels
        moved = bytes_moved(draw, samples)
        all_samples += samples
        all_bytes += moved
        # A draw takes as long as the busiest of the three units.
        busiest = max(cycles / DECK_CYCLES, samples / DECK_SAMPLES, moved / DECK_BYTES)
        milliseconds += DECK_DRAW_MS + busiest
    return {
        "samples": all_samples / (WIDTH * HEIGHT),
        "mb": all_bytes / 1e6,
        "frame_us": 1000 * milliseconds,
    }


def measure(gpu: str, preset: Path, input_size: str, kind: str) -> dict[str, float]:
    command = [str(BUILD / "bin/halation"), "compile", str(preset), "--target", "spirv"]
    if kind != "unbaked":
        command += ["--bake" if kind == "baked" else "--optimize"]
        command += ["--input-size", input_size, "--size", f"{WIDTH}x{HEIGHT}"]
    programs: Statistics = {}
    with tempfile.TemporaryDirectory() as out:
        our_ms = Side([*command, "--out", out]).run(cold=True).cpu_milliseconds
        planner = [BUILD / "bin/bench_steady_frame", kind, preset, out]
        planner += [*input_size.split("x"), WIDTH, HEIGHT]
        lines = subprocess.check_output(list(map(str, planner)), text=True).splitlines()
        draws: list[Draw] = [json.loads(line) for line in lines]
        for number, bindings in {draw["program"]: draw["bindings"] for draw in draws}.items():
            vertex, fragment = (Path(out, f"{number}.{stage}.spv") for stage in ("vert", "frag"))
            programs[number] = GPUS[gpu].statistics(vertex, fragment, bindings)

    steady = [draw for draw in draws if draw["is_steady"]]
    arithmetic = sum(
        programs[draw["program"]][GPUS[gpu].arithmetic] * draw["output"]["texels"]
        for draw in steady
    )
    figures = {
        "ms": our_ms + sum(program["compile_ms"] for program in programs.values()),
        "arithmetic": arithmetic / (WIDTH * HEIGHT),
    }
    return figures | deck_figures(steady, programs) if gpu == "deck" else figures


def rows(gpus: list[str], corpus: Path, input_size: str, peer: str) -> Iterator[Row]:
    """Here "ours" is optimised, the `peer` is baked or unbaked, and the times are to compile."""
    for gpu in gpus:
        for name in PRESETS:
            row: Row = {"case": "gpu-cost", "preset": Path(name).stem, "gpu": gpu}
            try:
                for who, kind in [("ours", "optimized"), ("peer", peer)]:
                    figures = measure(gpu, corpus / name, input_size, kind)
                    row |= {f"{who}_{key}": value for key, value in figures.items()}
            except ChildProcessError as failure:
                print(f"{name}: {failure}", file=sys.stderr)
                continue
            yield row
