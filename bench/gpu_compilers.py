"""Runs Mesa's compilers for real GPUs, on shims that stand in for the kernel's drivers."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sides import REPOSITORY

# Debian 12's Mesa has no shims, and counts no samples for AMD.
SUITE = "sid"
TRIPLES = {"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}


@dataclass(frozen=True)
class Gpu:
    architecture: str
    driver: str
    shim: str
    chip: tuple[str, str]  # This variable tells the shim which GPU to be.
    arithmetic: str  # This one of the compiler's statistics is the cost of a pixel.

    def statistics(self, vertex: Path, fragment: Path, bindings: list[str]) -> dict[str, float]:
        root = unpacked_mesa(self.architecture)
        libraries = root / "usr/lib" / TRIPLES[self.architecture]
        shim = libraries / f"lib{self.shim}_noop_drm_shim.so"
        if self.architecture == "arm64":
            loader = ["qemu-aarch64", "-L", root, libraries / "ld-linux-aarch64.so.1"]
        else:
            loader = [libraries / "ld-linux-x86-64.so.2"]
        command = [*loader, "--library-path", libraries, "--preload", shim]
        command += [gpu_compiler(self.architecture), vertex, fragment, *bindings]
        environment = os.environ | {
            self.chip[0]: self.chip[1],
            "VK_ICD_FILENAMES": str(root / f"usr/share/vulkan/icd.d/{self.driver}_icd.json"),
            "MESA_SHADER_CACHE_DISABLE": "true",
        }
        done = subprocess.run(
            list(map(str, command)), env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise ChildProcessError(f"{self.driver} ends with {done.returncode}: {done.stderr}")
        seen: dict[str, float] = json.loads(done.stdout)
        return seen


GPUS = {
    "deck": Gpu("amd64", "radeon", "amdgpu", ("AMDGPU_GPU_ID", "vangogh"), "Inverse Throughput"),
    "adreno": Gpu("amd64", "freedreno", "freedreno", ("FD_GPU_ID", "740"), "Instruction Count"),
    # Debian builds this driver only for ARM.
    "mali": Gpu("arm64", "panfrost", "panfrost", ("PAN_GPU_ID", "a867"), "Cycles"),
}


def run(*command: str | Path) -> None:
    environment = os.environ | {"DEBIAN_SUITE": SUITE}
    subprocess.run(command, check=True, env=environment, stdout=sys.stderr)


@cache
def unpacked_mesa(architecture: str) -> Path:
    state = REPOSITORY / "build-apt" / f"{architecture}-{SUITE}"
    root, unfinished = state / "root", state / "root.unfinished"
    if not root.exists():
        download = ["install", "-y", "--download-only", "--no-install-recommends"]
        packages = ["mesa-vulkan-drivers", "mesa-drm-shim", "libvulkan1"]
        run(REPOSITORY / "scripts/debian-apt", architecture, *download, *packages)
        shutil.rmtree(unfinished, ignore_errors=True)
        for package in (state / "archives").glob("*.deb"):
            run("dpkg-deb", "--extract", package, unfinished)
        unfinished.rename(root)
    return root


@cache
def gpu_compiler(architecture: str) -> Path:
    if architecture == "arm64":
        run(REPOSITORY / "scripts/install-packages", architecture)
    root, triple = unpacked_mesa(architecture), TRIPLES[architecture]
    program, vulkan = root / "gpu_compiler", root / "usr/lib" / triple / "libvulkan.so.1"
    flags = ["-O1", "-idirafter", "/usr/include", "-Wl,--allow-shlib-undefined"]
    run(f"{triple}-gcc", *flags, REPOSITORY / "bench/gpu_compiler.c", vulkan, "-o", program)
    return program
