#!/usr/bin/env python3
"""check_table.py SOURCE: checks runtime/metal/calls.hpp against the crates objc2-metal and
objc2-foundation, which are generated from Apple's headers."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SCALARS = {
    "": "void",
    "NSUInteger": "UInt",
    "bool": "bool",
    "c_double": "double",
    "CFTimeInterval": "double",
    "NonNull<c_char>": "const char*",
    "*const c_char": "const char*",
    "NonNull<c_void>": "void*",
}

# Each of these edits of the table must be noticed.
PLANTED = [
    ('"setScissorRect:"', '"setScissor:"'),
    ("X(draw, MTLRenderCommandEncoder", "X(draw, MTLBlitCommandEncoder"),
    ('"setFastMathEnabled:", void(bool)', '"setFastMathEnabled:", void(UInt)'),
    ('"newCommandQueue", Object()', '"newCommandQueue", Id()'),
    ('"commandBuffer", Id()', '"commandBuffer", Object()'),
    ("X(MTLLoadActionClear, 2)", "X(MTLLoadActionClear, 0)"),
    ("UInt, x, y, width, height", "UInt, width, height, x, y"),
    ("X(MTLViewport, double", "X(MTLViewport, UInt"),
]


def read_crates(source: Path) -> str:
    text = ""
    for name, files in ("objc2-metal", "*"), ("objc2-foundation", "NS[AES]*"):
        fetch = [str(source / "scripts/fetch-crate"), name, "0.3.2"]
        fetched = subprocess.run(fetch, stdout=subprocess.PIPE, text=True)
        if fetched.returncode:
            sys.exit(fetched.returncode)
        folder = Path(fetched.stdout.strip()) / "src"
        for file in [*sorted(folder.glob(f"generated/{files}.rs")), *folder.glob("r*.rs")]:
            text += file.read_text()
    return re.sub(r"(?m)^\s*//.*\n", "", text)


class Description:
    def __init__(self, text: str) -> None:
        self.text = text
        self.bodies: dict[str, str] = {}
        start = r"(?m)^(?:    pub unsafe trait|impl(?:<[^>]*>)?) (\w+)[^{;]*\{$"
        for found in re.finditer(start, text):
            end = text.find("\n    }\n" if "trait" in found[0] else "\n}\n", found.end())
            self.bodies[found[1]] = self.bodies.get(found[1], "") + text[found.end() : end]

    def type_of(self, rust: str) -> str:
        """Returns the table's name for a Rust type."""
        rust = rust.strip()
        if "&" in rust or "Retained" in rust:
            return "Id"
        if wrapper := re.search(rf"pub struct {re.escape(rust)}(?:\(pub |: )(\w+)", self.text):
            return self.type_of(wrapper[1])
        return SCALARS.get(rust, rust)

    def method(self, owner: str, selector: str) -> str | None:
        # A selector that ends in an NSError** has an underscore after it, and returns a Result.
        pattern = rf"method\({selector}(_?)\)\)\]\s*#\[unsafe\(method_family = (\w+)\)\]"
        pattern += r".*?fn \w+\((.*?)\)\s*(?:->(.*?))?;"
        found = re.search(pattern, self.bodies.get(owner, ""), re.S)
        if not found:
            return None
        has_error, family, parameters, result = found.groups("")
        arguments = [self.type_of(each) for each in re.findall(r"\w+: ([^,]+)", parameters)]
        returned = self.type_of(result) if family == "none" else "Object"
        return f"{returned}({', '.join(arguments + ['Id*'] * len(has_error))})"

    def constant(self, name: str) -> str | None:
        found = re.search(rf'alias = "{name}"\)\].*?const [^=]*= (.*?);', self.text, re.S)
        if not found:
            return None
        shifted = [
            self.number(term) for term in re.sub(r"Self\((.*)\)", r"\1", found[1]).split("<<")
        ]
        return str(shifted[0] << sum(shifted[1:]))

    def number(self, term: str) -> int:
        if member := re.fullmatch(r"(\w+)::(\w+)\.0", term.strip()):
            return int(str(self.constant(member[1] + member[2])))
        named = re.search(rf"const {term.strip()}: \w+ = (\w+);", self.text)
        return int(named[1] if named else term, 0)

    def struct(self, name: str) -> str:
        found = re.search(rf"pub struct {name} {{(.*?)}}", self.text, re.S)
        members = re.findall(r"pub (\w+): (\w+)", found[1]) if found else []
        return ", ".join(
            [*{self.type_of(rust) for _, rust in members}, *(each for each, _ in members)]
        )


def mismatches(table: str, description: Description) -> Iterator[str]:
    rows = re.findall(r"\bX\((.*?)\)(?= +X\(| *\\$|$)", table, re.M)
    assert len(rows) == len(re.findall(r"\bX\(", table)), "a row cannot be read"
    for row in rows:
        name, rest = row.split(", ", 1)
        if '"' in rest:
            owner, selector, ours = rest.replace("const void*", "void*").split(", ", 2)
            theirs = description.method(owner, selector.strip('"'))
        else:
            ours = rest
            theirs = description.constant(name) if rest.isdigit() else description.struct(name)
        if ours != theirs:
            yield f"{name}: the table has {ours}, and the crate has {theirs}"


def main() -> int:
    source = Path(sys.argv[1])
    description = Description(read_crates(source))
    table = (source / "runtime/metal/calls.hpp").read_text()
    faults = list(mismatches(table, description))
    for right, wrong in [] if faults else PLANTED:
        if not any(mismatches(table.replace(right, wrong), description)):
            faults.append(f"the planted fault {wrong} is not noticed")
    print("\n".join(faults) or f"All {table.count(' X(')} rows agree.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
