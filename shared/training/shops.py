#!/usr/bin/env python3
"""Write the reader's table of chains from the unpacked npm package `name-suggestion-index`.

shared/training/shops.py package > shared/reader/src/text/tables/shops.txt
"""

import json
import sys
import unicodedata
from pathlib import Path

HEADING = """\
# Every brand of a shop or an amenity in name-suggestion-index {version}, folded and sorted.
# Written by shared/training/shops.py. Its licence follows."""


def fold(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def main() -> None:
    package = Path(sys.argv[1])
    index = json.loads((package / "dist/json/nsi.json").read_text())
    licence = [f"# {line}" for line in (package / "LICENSE.md").read_text().splitlines() if line.strip()]
    items = (item for path, kind in index["nsi"].items() if path.startswith("brands/") for item in kind["items"])
    names = {fold(item["tags"].get("brand", "")) for item in items}
    print(HEADING.format(version=index["_meta"]["version"]), *licence, *sorted(names - {""}), sep="\n")


if __name__ == "__main__":
    main()
