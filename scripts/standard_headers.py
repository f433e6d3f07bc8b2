#!/usr/bin/env python3
"""Finds C++ files that use a standard name without including its header, directly or through one of
Halation's own headers. GCC's library declares these names in many headers, and Microsoft's does
not. With --fix, it adds the includes, which clang-format then sorts."""

import argparse
import re
import sys
from functools import cache
from pathlib import Path

NAMES = {
    "algorithm": "adjacent_find all_of any_of binary_search clamp copy_if count_if find_if for_each"
    " is_sorted max_element min_element minmax none_of partition remove_if replace rotate sort"
    " stable_partition stable_sort transform unique upper_bound",
    "array": "array to_array",
    "atomic": "atomic",
    "bit": "bit_cast bit_ceil bit_floor bit_width countl_zero countr_zero has_single_bit popcount",
    "cctype": "isalnum isalpha isdigit isspace isupper tolower toupper",
    "charconv": "from_chars to_chars",
    "chrono": "chrono",
    "cmath": "ceil exp2 floor fmod isfinite isinf isnan ldexp log2 lround pow round sqrt trunc",
    "condition_variable": "condition_variable",
    "deque": "deque",
    "functional": "bind_front function mem_fn not_fn",
    "iterator": "back_inserter front_inserter inserter istream_iterator istreambuf_iterator"
    " ostream_iterator ostreambuf_iterator",
    "list": "list",
    "map": "map multimap",
    "memory": "make_shared make_unique shared_ptr unique_ptr weak_ptr",
    "mutex": "call_once lock_guard mutex scoped_lock unique_lock",
    "numeric": "accumulate gcd iota lcm partial_sum",
    "optional": "nullopt optional",
    "set": "multiset set",
    "span": "span",
    "stdexcept": "invalid_argument length_error logic_error out_of_range runtime_error",
    "thread": "this_thread thread",
    "tuple": "apply tie",
    "unordered_map": "unordered_map",
    "unordered_set": "unordered_set",
    "variant": "get_if holds_alternative variant visit",
}
HEADER_OF = {name: header for header, names in NAMES.items() for name in names.split()}
ROOT = Path(__file__).resolve().parent.parent
INCLUDE_FOLDERS = [ROOT, *ROOT.glob("*/include")]


@cache
def standard_includes(path: Path) -> frozenset[str]:
    text = path.read_text()
    found = set(re.findall(r"^#include <(\w+)>", text, re.MULTILINE))
    for name in re.findall(r'^#include "(.+)"', text, re.MULTILINE):
        for folder in [path.parent, *INCLUDE_FOLDERS]:
            if (folder / name).is_file():
                found |= standard_includes(folder / name)
                break
    return frozenset(found)


def missing_headers(path: Path) -> dict[str, tuple[int, str]]:
    """Each header that the file lacks, with the line and the name of its first use."""
    missing: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        for name in re.findall(r"\bstd::(?:ranges::)?(\w+)", line.split("//")[0]):
            header = HEADER_OF.get(name)
            if header and header not in standard_includes(path):
                missing.setdefault(header, (number, name))
    return missing


def add_include(path: Path, header: str) -> None:
    text = path.read_text()
    line = f"#include <{header}>\n"
    own_header = rf'^#include "(.*/)?{path.stem}\.hpp"\n\n?|^#pragma once\n\n?'
    # It joins the other standard headers, or else starts a block for them.
    if match := re.search(r"^#include <\w+>", text, re.MULTILINE):
        place = match.start()
    elif match := re.search(own_header, text, re.MULTILINE):
        place, line = match.end(), f"\n{line}\n"
    else:
        place, line = max(text.find("#include"), 0), f"{line}\n"
    path.write_text(text[:place] + line + text[place:])
    standard_includes.cache_clear()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    status = 0
    # An include that is added to a header also serves the files that use that header.
    for path in sorted(options.files, key=lambda each: each.suffix != ".hpp"):
        for header, (line, name) in missing_headers(path).items():
            if options.fix:
                add_include(path, header)
            else:
                print(f"{path}:{line}: std::{name} needs <{header}>")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
