"""Compares baked shaders with unbaked ones before a real GPU's compiler, which needs no GPU."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sides import BUILD, Row, Side

COMMAND_HELP = (
    "takes the folder of `halation compile --target spirv`, and prints a line of JSON a pass with "
    "the driver's compile_ms and inverse_throughput"
)
PRESETS = [
    "crt/zfast-crt.slangp",
    "ntsc/ntsc-adaptive.slangp",
    "crt/crt-easymode.slangp",
    "crt/crt-hyllian.slangp",
    "handheld/lcd-grid-v2.slangp",
    "crt/crt-geom.slangp",
    "bezel/koko-aio/Presets-ng/Monitor-Balanced.slangp",
    "crt/crt-royale.slangp",
    "crt/crt-lottes.slangp",
    "crt/crt-guest-advanced.slangp",
    "bezel/Mega_Bezel/Presets/MBZ__3__STD.slangp",
]
# These are a console's picture and the Steam Deck's screen.
WIDTH, HEIGHT = 1280, 800
SIZES = ["--input-size", "320x240", "--size", f"{WIDTH}x{HEIGHT}"]
HALATION = str(BUILD / "bin/halation")


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def measure(judge: str, preset: str, areas: list[int], options: list[str]) -> tuple[float, float]:
    """Returns our processor time plus the driver's, and the cycles for each pixel of the screen."""
    with tempfile.TemporaryDirectory() as out:
        command = [HALATION, "compile", preset, "--target", "spirv", "--out", out, *options]
        ours = Side(command).run(cold=True).cpu_milliseconds
        passes = [json.loads(line) for line in output_of(judge, out).splitlines()]
    cycles = sum(
        each["inverse_throughput"] * area for each, area in zip(passes, areas, strict=True)
    )
    return ours + sum(each["compile_ms"] for each in passes), cycles / (WIDTH * HEIGHT)


def rows(judge: str, corpus: Path, repeats: int) -> Iterator[Row]:
    """Here "ours" is baked with its sizes, and the "peer" is unbaked."""
    for name in PRESETS:
        preset = str(corpus / name)
        passes = json.loads(output_of(HALATION, "inspect", preset, "--json", *SIZES))["passes"]
        areas = [each["size"]["width"] * each["size"]["height"] for each in passes]
        turns = [
            [measure(judge, preset, areas, options) for options in (["--bake", *SIZES], [])]
            for _ in range(repeats)
        ]
        row: Row = {"case": "gpu-cost", "preset": Path(name).stem}
        for who, runs in zip(["ours", "peer"], zip(*turns, strict=True), strict=True):
            row[f"{who}_ms"] = statistics.median(milliseconds for milliseconds, _ in runs)
            row[f"{who}_cycles"] = runs[0][1]
        yield row
