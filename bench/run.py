"""Measures Halation beside librashader: the same work, in turns, in fresh processes.

Needs SLANG_SHADERS, cargo, and a build with the tests (scripts/test makes one)."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gpu_cost
from gpu_compilers import GPUS
from sides import BUILD, REPOSITORY, Row, Run, Side, in_turns

PEER = Path(os.environ.get("CARGO_TARGET_DIR", BUILD / "peer")) / "release"
PRESETS = {
    "MBZ__0__SMOOTH-ADV": "bezel/Mega_Bezel/Presets/MBZ__0__SMOOTH-ADV.slangp",
    "koko-aio-ng": "bezel/koko-aio/koko-aio-ng.slangp",
    "crt-royale": "crt/crt-royale.slangp",
    "crt-guest-advanced": "crt/crt-guest-advanced.slangp",
    "crt-geom": "crt/crt-geom.slangp",
    "scalefx": "edge-smoothing/scalefx/scalefx.slangp",
}
# The case "pacing" moves a slider that the preset's default look depends on.
SLIDERS = {
    "MBZ__0__SMOOTH-ADV": "post_br",
    "koko-aio-ng": "GAMMA_OUT",
    "crt-royale": "crt_gamma",
    "crt-guest-advanced": "gamma_out",
    "crt-geom": "CRTgamma",
    "scalefx": "SFX_CLR",
}
LIBRARIES = [str(BUILD / "lib/librashader.so"), str(PEER / "liblibrashader_capi.so")]
CRATES = ["halation", "librashader"]
# The program for wgpu must link the shared library, since librashader brings a glslang of its own.
PREFIX = PEER.parent / "prefix"
PICTURE = REPOSITORY / "examples/crt/scene.png"
LOAD_CASES = ["cold", "warm", "corpus", "scaling", "stalls"]
CASES = [*LOAD_CASES, "first-frame", "frame", "pacing", "baked", "prepared"]
CASES += ["optimizer", "gpu-cost"]
# The quick mode leaves out what takes minutes: the corpus, and drawing Mega Bezel unbaked.
QUICK = {
    "cases": ["cold", "warm", "first-frame", "frame"],
    "presets": [name for name in PRESETS if not name.startswith("MBZ")],
    "repeats": 3,
    "frame_repeats": 1,
    "frames": 9,
}


def load_sides() -> list[Side]:
    ours = str(BUILD / "bin/bench_load")
    return [Side([ours]), Side([str(PEER / "librashader-peer")]), Side([ours, "1"])]


def load_row(case: str, name: str, paths: list[Path], repeats: int) -> Row:
    sides, text, cold = load_sides(), "".join(f"{path}\n" for path in paths), case != "warm"
    first = [side.run(text, cold=True, memory=True) for side in sides]
    if len(paths) == 1 and any(run.output != "1" for run in first):
        raise ChildProcessError(f"{name} does not load on both sides")
    if not cold:
        first = [side.run(text, memory=True) for side in sides]
    runs = in_turns(sides, repeats, lambda side: side.run(text, cold=cold)) or [[r] for r in first]
    row: Row = {"case": case, "preset": name}
    for key, side_runs in zip(["ours_ms", "peer_ms", "ours_1_job_ms"], runs, strict=True):
        row[key] = statistics.median(run.milliseconds for run in side_runs)
    for who, run in zip(["ours", "peer"], first, strict=False):
        row[f"{who}_mib"] = run.mebibytes
        if case == "corpus":
            row |= {f"{who}_loaded": int(run.output), f"{who}_cpu_ms": run.cpu_milliseconds}
    return row


def frame_side(mode: str, api: str, path: Path, frames: int) -> Side:
    command: list[Path | str] = [BUILD / "bin/bench_frames", mode, api]
    if api == "wgpu":
        command = ["env", f"LD_LIBRARY_PATH={PREFIX}/lib", PEER / "wgpu-frames", mode]
    return Side([str(word) for word in [*command, path, PICTURE, frames]])


def median_of(runs: list[Run], column: int) -> float:
    return statistics.median(float(run.output.split()[column]) for run in runs)


def frame_row(case: str, name: str, api: str, runs: list[list[Run]], column: int) -> Row:
    ours, peer = (median_of(each, column) for each in runs)
    return {"case": case, "preset": name, "ours_ms": ours, "peer_ms": peer, "api": api}


def frame_rows(options: argparse.Namespace, name: str, path: Path, api: str) -> Iterator[Row]:
    libraries = CRATES if api == "wgpu" else LIBRARIES
    sides = [frame_side(library, api, path, options.frames) for library in libraries]
    cold = in_turns(sides, options.frame_repeats, lambda each: each.run(cold=True))
    # librashader's cache is full after one frame. Ours needs a few seconds of play, and then
    # a launch in which the driver gets the optimised programs.
    sides[0].variant([*sides[0].command[:-1], "40", "100"]).run()
    sides[0].run()
    warm = in_turns(sides, options.frame_repeats, Side.run)
    if "first-frame" in options.cases:
        yield frame_row("first-frame", name, api, cold, 0)
        yield frame_row("first-frame-warm", name, api, warm, 0)
    if "frame" in options.cases:
        yield frame_row("frame-record", name, api, warm, 1)
        yield frame_row("frame", name, api, warm, 2)


def chain_rows(options: argparse.Namespace, name: str, path: Path, api: str) -> Iterator[Row]:
    """These compare Halation's own chains with each other."""
    repeats = options.frame_repeats
    if "baked" in options.cases:
        sides = [frame_side(mode, api, path, options.frames) for mode in ["rested", "unbaked"]]
        runs = in_turns(sides, repeats, lambda each: each.run(memory=True))
        ours, unbaked = (max(run.mebibytes for run in each) for each in runs)
        yield frame_row("baked", name, api, runs, 2) | {"ours_mib": ours, "peer_mib": unbaked}
    if "prepared" in options.cases:
        # Here "ours" is the first draw after `prepare`, and the "peer" is a steady one.
        side = frame_side("prepared", api, path, options.frames)
        prepared = [side.run(cold=True) for _ in range(repeats)]
        row = frame_row("prepared", name, api, [prepared] * 2, 2)
        yield row | {"ours_ms": median_of(prepared, 0)}


def optimizer_rows(options: argparse.Namespace, corpus: Path, api: str) -> Iterator[Row]:
    """Here "ours" is a frame of the optimised chain, and the "peer" is baked with its sizes."""
    for name in gpu_cost.PRESETS:
        arguments = [api, corpus / name, PICTURE, *options.input_size.split("x")]
        arguments += [gpu_cost.WIDTH, gpu_cost.HEIGHT, options.frames]
        run = Side([str(word) for word in [BUILD / "bin/bench_optimizer", *arguments]]).run()
        row: Row = {"case": "optimizer", "preset": Path(name).stem, "api": api}
        yield row | json.loads(run.output)


def pacing_rows(name: str, path: Path, api: str) -> Iterator[Row]:
    """The times are those of the longest frame. The second launch finds the first one's caches."""
    program, arguments = BUILD / "bin/bench_pacing", [api, path, PICTURE, SLIDERS[name]]
    sides = [Side([str(word) for word in [program, each, *arguments]]) for each in LIBRARIES]
    for caches in ["empty", "full"]:
        ours, peer = (json.loads(side.run().output) for side in sides)
        for part in ours:
            row: Row = {"case": f"pacing-{part}", "preset": name, "api": api, "caches": caches}
            for who, seen in [("ours", ours[part]), ("peer", peer[part])]:
                row[f"{who}_ms"] = seen.pop("longest")
                row |= {f"{who}_{figure}": value for figure, value in seen.items()}
            yield row


def scaling_rows(repeats: int) -> Iterator[Row]:
    """A cold load on one job, with ten times its size as the "peer", and an empty one."""

    def write(folder: Path, passes: int = 1, parameters: int = 0, functions: int = 0) -> str:
        folder.mkdir()
        text = f'#version 450\n#include "{REPOSITORY}/examples/crt/shaders/common.inc"\n'
        text += "".join(f'#pragma parameter P{n} "P" 0 0 1\n' for n in range(parameters))
        text += "".join(f"float f{n}(float x) {{ return x * {n}.0; }}\n" for n in range(functions))
        preset = f"shaders = {passes}\n" + "".join(f"P{n} = 1\n" for n in range(parameters))
        for n in range(passes):
            (folder / f"{n}.slang").write_text(f"{text}void main() {{ FragColor = vec4({n}); }}\n")
            preset += f"shader{n} = {n}.slang\n"
        (folder / "p.slangp").write_text(preset)
        return f"{folder}/p.slangp\n"

    side = load_sides()[2]

    def cost(text: str) -> tuple[float, float]:
        fastest = min(side.run(text, cold=True).milliseconds for _ in range(repeats))
        return fastest, side.run(text, cold=True, memory=True).mebibytes

    with tempfile.TemporaryDirectory() as scratch:
        empty = cost(write(Path(scratch, "empty")))
        for what, size in [("passes", 25), ("parameters", 1600), ("functions", 20000)]:
            small, large = (
                cost(write(Path(scratch, f"{what}{n}"), **{what: n})) for n in (size, size * 10)
            )
            yield {
                "case": "scaling",
                "preset": f"{size} {what}",
                "ours_ms": small[0],
                "peer_ms": large[0],
                "ours_mib": small[1],
                "peer_mib": large[1],
                "empty_ms": empty[0],
                "empty_mib": empty[1],
            }


def stall_rows(name: str, path: Path, other: Path, repeats: int) -> Iterator[Row]:
    """Here "ours" is the longest time, and the "peer" is the most that it should be."""
    side = Side([str(word) for word in [BUILD / "bin/bench_stalls", path, other, repeats]])
    limits = {"switch": 2, "cancel": 2, "set-value": 2, "stop-baking": 50}
    for (case, limit), longest in zip(limits.items(), side.run().output.split(), strict=True):
        yield {"case": case, "preset": name, "ours_ms": float(longest), "peer_ms": limit}


def rows(options: argparse.Namespace, corpus: Path) -> Iterator[Row]:
    chosen = {name: corpus / PRESETS[name] for name in options.presets}
    for case, repeats in [("cold", options.repeats), ("warm", options.repeats * 3)]:
        if case in options.cases:
            yield from (load_row(case, name, [path], repeats) for name, path in chosen.items())
    if "scaling" in options.cases:
        yield from scaling_rows(options.repeats)
    if "stalls" in options.cases:
        for name, path in chosen.items():
            yield from stall_rows(name, path, corpus / PRESETS["crt-geom"], options.repeats * 3)
    if "gpu-cost" in options.cases:
        yield from gpu_cost.rows(options.gpus, corpus, options.input_size, options.against)
    for api in options.apis:
        is_built_in = api != "wgpu"
        if "optimizer" in options.cases and is_built_in:
            yield from optimizer_rows(options, corpus, api)
        for name, path in chosen.items():
            try:
                if "first-frame" in options.cases or "frame" in options.cases:
                    yield from frame_rows(options, name, path, api)
                if is_built_in:
                    yield from chain_rows(options, name, path, api)
                if "pacing" in options.cases and is_built_in:
                    yield from pacing_rows(name, path, api)
            except ChildProcessError as failure:
                print(failure, file=sys.stderr)
    if "corpus" in options.cases:
        yield load_row("corpus", "all", sorted(corpus.rglob("*.slangp")), 0)


def show(row: Row) -> str:
    ours, peer = float(row["ours_ms"]), float(row["peer_ms"])
    rest = {k: v for k, v in row.items() if k not in ("case", "preset", "ours_ms", "peer_ms")}
    more = " ".join(f"{k}={v:.1f}" if isinstance(v, float) else f"{k}={v}" for k, v in rest.items())
    figures = f"{ours:>10.2f} {peer:>11.2f} {peer / ours:>7.2f}x"
    return f"{row['case']:<17} {row['preset']:<19} {figures}  {more}"


def build(apis: list[str]) -> None:
    if not (BUILD / "bin/bench_frames").exists():
        subprocess.run([REPOSITORY / "scripts/build", "test"], check=True, stdout=sys.stderr)
    cargo = ["cargo", "build", "--quiet", "--release", "--target-dir", str(PEER.parent)]
    for package in ["librashader-peer", "librashader-capi"]:
        subprocess.run([*cargo, "--package", package], cwd=REPOSITORY / "bench/peer", check=True)
    if "wgpu" in apis:
        install = ["cmake", "--install", str(BUILD), "--prefix", str(PREFIX)]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        environment = dict(os.environ, PKG_CONFIG_PATH=f"{PREFIX}/lib/pkgconfig")
        subprocess.run(cargo, cwd=REPOSITORY / "bench/wgpu", env=environment, check=True)


def main() -> None:
    def words(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print a line of JSON a row")
    parser.add_argument("--cases", type=words, default=CASES, help=",".join(CASES))
    parser.add_argument("--presets", type=words, default=list(PRESETS), help=",".join(PRESETS))
    parser.add_argument("--apis", type=words, default=["gl", "vulkan"], help="gl,vulkan,wgpu")
    parser.add_argument("--repeats", type=int, default=7, help="of a load")
    parser.add_argument("--frame-repeats", type=int, default=3, help="of a run that draws")
    parser.add_argument("--frames", type=int, default=21, help="in such a run")
    gpus_help = f"for gpu-cost: {','.join(GPUS)}, of which mali is slow"
    parser.add_argument("--gpus", type=words, default=["deck", "adreno"], help=gpus_help)
    peers = ["baked", "unbaked"]
    parser.add_argument("--against", choices=peers, default="baked", help="for gpu-cost")
    size_help = "for optimizer and gpu-cost"
    parser.add_argument("--input-size", default="320x240", metavar="WxH", help=size_help)
    parser.add_argument("--quick", action="store_true", help="fewer cases, presets and repeats")
    if parser.parse_args().quick:
        parser.set_defaults(**QUICK)
    options = parser.parse_args()
    unknown = {*options.cases} - {*CASES} | {*options.presets} - {*PRESETS}
    if unknown := unknown | {*options.gpus} - {*GPUS}:
        parser.error(f"unknown: {', '.join(unknown)}")
    if "SLANG_SHADERS" not in os.environ:
        parser.error("set SLANG_SHADERS to a copy of libretro/slang-shaders")

    build(options.apis)
    if not options.json:
        print(f"{'case':<17} {'preset':<19} {'ours, ms':>10} {'peer, ms':>11} {'ratio':>8}")
    for row in rows(options, Path(os.environ["SLANG_SHADERS"]).resolve()):
        print(json.dumps(row) if options.json else show(row), flush=True)


if __name__ == "__main__":
    main()
