#!/usr/bin/env python3
"""Compares Halation's pictures of a seeded sample of the corpus with RetroArch's, baked or
optimised with unbaked, or another backend's with Vulkan's.

Needs SLANG_SHADERS, and ImageMagick's `compare`."""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import corpus

ENOUGH_DECIBELS = 50
REQUIRED_SHARE = 0.98
REQUIRED_SHARE_BAKED = 0.99
SLIDERS = ("default", "min", "max", "random")
FASTER_KINDS = {"baked": "--auto-bake", "optimized": "--optimize"}
RETROARCH_DRIVERS = {"vulkan": "vulkan", "gl": "glcore"}


@dataclass
class Outcome:
    preset: str
    series: str  # A backend, and whether it is baked.
    decibels: float | None  # None if there is nothing to compare with.
    note: str = ""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--judge", help="a command that takes PRESET IN.png OUT.png WxH FRAMES vulkan|glcore"
    )
    parser.add_argument("--baked", action="store_true", help="compare baked with unbaked")
    parser.add_argument("--optimized", action="store_true", help="compare optimised with unbaked")
    parser.add_argument(
        "--sliders", default=",".join(SLIDERS), help="where those two put all sliders, in turn"
    )
    parser.add_argument(
        "--against-vulkan", metavar="HALATION", help="compare with this command's Vulkan picture"
    )
    parser.add_argument(
        "--fxc-optimized",
        action="append",
        choices=["unbaked", "baked"],
        default=[],
        help="with --against-vulkan on Direct3D, also draw this kind of FXC's optimised code",
    )
    parser.add_argument("--input", required=True, help="the picture to shade")
    parser.add_argument(
        "--pictures", type=Path, required=True, help="keeps the expected pictures between runs"
    )
    parser.add_argument("--halation", default=str(corpus.REPOSITORY / "build/bin/halation"))
    parser.add_argument("--backends", default="vulkan,gl")
    parser.add_argument("--vulkan-driver", help="an ICD file, for both sides")
    parser.add_argument("--count", type=int, default=220)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", default="512x448")
    parser.add_argument("--frames", default="5")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=int, default=400, help="seconds for one picture")
    parser.add_argument("presets", nargs="*", help="instead of the sample")
    options = parser.parse_args()
    if not (options.judge or options.baked or options.optimized or options.against_vulkan):
        parser.error("give --judge, --baked, --optimized or --against-vulkan")
    if not set(options.sliders.split(",")) <= set(SLIDERS):
        parser.error(f"--sliders takes {', '.join(SLIDERS)}")
    if options.fxc_optimized and not options.against_vulkan:
        parser.error("--fxc-optimized needs --against-vulkan")
    return options


def slider_value(parameter: dict[str, float], position: str, dice: random.Random) -> float:
    """A value that a menu can reach: an end of the slider, or a whole number of steps along it."""
    if position != "random":
        return parameter[position]
    low, high, step = parameter["min"], parameter["max"], parameter["step"]
    steps = int((high - low) / step + 1e-6) if step > 0 and high > low else 0
    return low + step * dice.randint(0, steps)


def psnr(first: Path, second: Path) -> float:
    command = ["compare", "-metric", "PSNR", str(first), str(second), "null:"]
    decibels = float(subprocess.run(command, capture_output=True, text=True).stderr.split()[0])
    # ImageMagick 7 says 0 for equal pictures.
    return decibels or float("inf")


def verdict(
    expected: Path, refusal: str | None, actual: Path, failure: str | None
) -> tuple[float | None, str]:
    """The figure and a note, given why either picture could not be drawn."""
    if cause := refusal or failure:
        return None if refusal else 0, cause.strip().splitlines()[-1]
    return psnr(expected, actual), ""


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.environment = dict(os.environ, ORACLE_SCROLL="1", ORACLE_TIMEOUT=str(options.timeout))
        if options.vulkan_driver:
            self.environment["ORACLE_VULKAN_ICD"] = options.vulkan_driver
            self.environment["VK_ICD_FILENAMES"] = options.vulkan_driver

    def picture(self, folder: str, preset: str) -> Path:
        options = self.options
        name = preset.replace("/", "__") + ".png"
        path: Path = options.pictures / f"{options.size}-{options.frames}" / folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def run(self, command: list[str]) -> str | None:
        """Why the command failed, if it did."""
        try:
            done = subprocess.run(
                command,
                env=self.environment,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self.options.timeout + 30,
            )
        except subprocess.TimeoutExpired:
            return "timed out"
        return (done.stderr.strip() or f"status {done.returncode}") if done.returncode else None

    def render(
        self, preset: str, backend: str, out: Path, *extra: str, halation: str | None = None
    ) -> str | None:
        options = self.options
        command = [halation or options.halation, "render", str(corpus.root() / preset), *extra]
        command += ["--input", options.input, "--output", str(out), "--size", options.size]
        command += ["--frames", options.frames, "--scroll", "1", "--backend", backend]
        return self.run(command)

    def render_bytecode(self, preset: str, backend: str, kind: str, out: Path) -> str | None:
        """Draws from a pack, since a chain starts on unoptimised code and a pack holds none."""
        pack = out.with_suffix(".halpack").resolve()
        command = [self.options.halation, "pack", str(corpus.root() / preset), "--target", "dxbc"]
        command += ["--out", str(pack), *(["--bake"] if kind == "baked" else [])]
        failure = self.run(command) or self.render(str(pack), backend, out)
        pack.unlink(missing_ok=True)
        return failure

    def ask_judge(self, preset: str, driver: str, out: Path) -> str | None:
        options = self.options
        refusal = out.with_suffix(".refused")
        if not out.exists() and not refusal.exists():
            command = [options.judge, str(corpus.root() / preset), options.input, str(out)]
            if failure := self.run([*command, options.size, options.frames, driver]):
                refusal.write_text(failure)
        return refusal.read_text() if refusal.exists() else None

    def set_options(self, preset: str, position: str) -> list[str]:
        """The options of `render` that put every slider at this position."""
        if position == "default":
            return []
        command = [self.options.halation, "inspect", "--json", str(corpus.root() / preset)]
        listing = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        dice = random.Random(f"{self.options.seed} {preset}")
        return [
            f"--set={each['name']}={slider_value(each, position, dice):.7g}"
            for each in listing["parameters"]
            if each["used"]
        ]

    def compare_with_unbaked(self, preset: str, backend: str, position: str, kind: str) -> Outcome:
        values = self.set_options(preset, position)
        plain = self.picture(f"halation-{backend}-{position}", preset)
        faster = self.picture(f"halation-{backend}-{position}-{kind}", preset)
        refusal = self.render(preset, backend, plain, *values)
        failure = refusal or self.render(preset, backend, faster, *values, FASTER_KINDS[kind])
        decibels, note = verdict(plain, refusal, faster, failure)
        return Outcome(preset, f"{backend}-{kind}", decibels, f"{position} {note}".strip())

    def compare(self, preset: str, backend: str) -> Iterator[Outcome]:
        for kind in FASTER_KINDS:
            for position in self.options.sliders.split(",") if getattr(self.options, kind) else []:
                yield self.compare_with_unbaked(preset, backend, position, kind)
        if not (self.options.judge or self.options.against_vulkan):
            return
        plain = self.picture(f"halation-{backend}", preset)
        # The cache may hold optimised code from an earlier run.
        uncached = ["--no-cache"] if self.options.fxc_optimized else []
        # RetroArch writes an HDR preset's values to an SDR screen as they are.
        unconverted = ["--no-color-conversion"] if self.options.judge else []
        failure = self.render(preset, backend, plain, *uncached, *unconverted)
        if self.options.judge:
            expected = self.picture(RETROARCH_DRIVERS[backend], preset)
            refusal = self.ask_judge(preset, RETROARCH_DRIVERS[backend], expected)
            yield Outcome(preset, backend, *verdict(expected, refusal, plain, failure))
        if halation := self.options.against_vulkan:
            expected = self.picture("against-vulkan", preset)
            is_kept = expected.exists()
            refusal = (
                None if is_kept else self.render(preset, "vulkan", expected, halation=halation)
            )
            yield Outcome(
                preset, f"{backend}-against-vulkan", *verdict(expected, refusal, plain, failure)
            )
            for kind in self.options.fxc_optimized:
                series = f"{backend}-{kind}-fxc"
                optimized = self.picture(f"halation-{series}", preset)
                failure = self.render_bytecode(preset, backend, kind, optimized)
                yield Outcome(preset, series, *verdict(expected, refusal, optimized, failure))


def main() -> int:
    options = parse_arguments()
    comparison = Comparison(options)
    presets = options.presets or corpus.sample(options.count, options.seed)
    work = [(preset, backend) for preset in presets for backend in options.backends.split(",")]
    figures: dict[str, list[float | None]] = defaultdict(list)
    with ThreadPoolExecutor(options.jobs) as pool:
        for outcomes in pool.map(lambda each: [*comparison.compare(*each)], work):
            for outcome in outcomes:
                figure = "apart" if outcome.decibels is None else f"{outcome.decibels:.1f}"
                print(figure, outcome.series, outcome.preset, outcome.note, sep="\t", flush=True)
                figures[outcome.series].append(outcome.decibels)

    passed = True
    for series, all_figures in figures.items():
        judged = [figure for figure in all_figures if figure is not None]
        close = sum(figure >= ENOUGH_DECIBELS for figure in judged)
        apart = len(all_figures) - len(judged)
        print(f"{series}: {close} of {len(judged)} reach {ENOUGH_DECIBELS} dB; {apart} apart")
        share = REQUIRED_SHARE_BAKED if series.endswith(tuple(FASTER_KINDS)) else REQUIRED_SHARE
        passed = passed and bool(judged) and close >= share * len(judged)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
