#!/usr/bin/env python3
"""Holds halation.h to the record of what has been released, on a 64-bit system."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
CLANG = "clang-19"

# From a name, such as "field halation_rect.x", to what must stay true of it.
Facts = dict[str, str]


def declarations(header: Path) -> list[dict[str, Any]]:
    command = [CLANG, "-x", "c", "-fsyntax-only", "-Xclang", "-ast-dump=json", str(header)]
    nodes: list[dict[str, Any]] = json.loads(subprocess.check_output(command))["inner"]
    return nodes


def evaluate(header: Path, expressions: list[str]) -> list[str]:
    lines = "".join(f'printf("%lld\\n", (long long)({each}));' for each in expressions)
    source = f'#include <stdio.h>\n#include "{header}"\nint main(void) {{ {lines} }}'
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/measure"
        subprocess.run([CLANG, "-x", "c", "-", "-o", program], input=source.encode(), check=True)
        return subprocess.check_output([program], text=True).split()


def read_header(header: Path) -> Facts:
    facts: Facts = {}
    numbers: dict[str, str] = {}
    text = header.read_text()
    for node in declarations(header.resolve()):
        kind, name = node["kind"], node.get("name", "")
        parts = [part for part in node.get("inner", []) if part["kind"].endswith("Decl")]
        if kind == "EnumDecl":
            numbers |= {f"value {part['name']}": part["name"] for part in parts}
        elif not name.startswith("halation_"):
            continue
        elif kind in ("FunctionDecl", "TypedefDecl"):
            facts[f"{kind.removesuffix('Decl').lower()} {name}"] = node["type"]["qualType"]
        elif parts:
            comment = text[: text.index(f"struct {name} {{")].rsplit("\n\n", 1)[-1]
            numbers[f"{'frozen' if 'Frozen.' in comment else 'size'} {name}"] = f"sizeof({name})"
            for part in parts:
                field = f"field {name}.{part['name']}"
                facts[field] = f"{part['type']['qualType']} at "
                numbers[field] = f"offsetof({name}, {part['name']})"
    for key, number in zip(numbers, evaluate(header.resolve(), [*numbers.values()]), strict=True):
        facts[key] = facts.get(key, "") + number
    return facts


def find_breaks(recorded: Facts, present: Facts) -> list[str]:
    breaks = []
    for key, fact in recorded.items():
        now = present.get(key, "gone")
        if now != fact and not (key.startswith("size ") and now.isdigit() and int(now) > int(fact)):
            breaks.append(f"{key} was {fact}, and is {now}")
    # An old caller leaves its struct's padding unset, so a new field cannot go there.
    for key in sorted(present.keys() - recorded.keys()):
        struct = key.removeprefix("field ").split(".")[0]
        size = recorded.get(f"size {struct}") or recorded.get(f"frozen {struct}")
        if not key.startswith("field ") or ".reserved" in key or not size:
            continue
        if int(present[key].split()[-1]) < int(size):
            breaks.append(
                f"{key} starts within the {size} bytes that its struct had; "
                "fill that padding with an array named reserved"
            )
    return breaks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, default=REPOSITORY / "capi/include/halation.h")
    parser.add_argument("--record", type=Path, default=REPOSITORY / "capi/abi.txt")
    parser.add_argument("--add", action="store_true", help="record what is new, if nothing breaks")
    options = parser.parse_args()

    recorded = dict(line.split(": ", 1) for line in options.record.read_text().splitlines())
    present = read_header(options.header)
    if breaks := find_breaks(recorded, present):
        print("This breaks programs that were built for a release:", *breaks, sep="\n  ")
        return 1
    if options.add:
        options.record.write_text("".join(f"{key}: {present[key]}\n" for key in sorted(present)))
    elif present != recorded:
        print("halation.h has grown. Run scripts/abi.py --add once the new parts are final.")
        return 2
    print(f"{len(present)} facts hold")
    return 0


if __name__ == "__main__":
    sys.exit(main())
