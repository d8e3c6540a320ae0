#!/usr/bin/env python3
"""Write the reader's table of chains from the unpacked npm package `name-suggestion-index`.

shared/training/shops.py package > shared/reader/src/text/tables/shops.txt
"""

import json
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

HEADING = """\
# Every brand of a shop or an amenity in name-suggestion-index {version}, folded and sorted, with the category of
# what it sells, or "bank", and its countries. A dash stands for several categories, and for more countries
# than a few. The line that opens with a star has the words that many brands share.
# Written by shared/training/shops.py. Its licence follows."""
# The categories are those of a new policy. A supermarket or a department store may sell anything, and has none.
KINDS = {
    "meals": "fast_food restaurant cafe pub bar ice_cream food_court bakery pastry",
    "fuel": "fuel charging_station",
    "lodging": "hotel motel hostel",
    "office": "stationery copyshop",
    "postage": "post_office parcel_locker",
    "repairs": "car_repair tyres",
    "travel": "car_rental car_sharing parking travel_agency",
    "equipment": "electronics computer",
    # No category: an invoice names its seller's bank.
    "bank": "bank",
}
# These stand at other brands' sites, and say nothing of their own.
FITTINGS = {"atm", "totem", "vending_machine", "charge_point", "payment_terminal", "recycling", "playground"}
# A filling station has these too.
FORECOURT = {"convenience", "car_wash", "kiosk"}
MAX_COUNTRIES = 3
MIN_BRANDS_WITH_WORD = 6


def fold(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def category(kinds: set[str]) -> str:
    telling = kinds - FITTINGS - (FORECOURT if "fuel" in kinds else set())
    return next((name for name, its in KINDS.items() if telling and telling <= set(its.split())), "-")


def country(place: object) -> str:
    """Of `us` and of `us-tx.geojson`. A continent or a circle on the map has none."""
    code = str(place).split("-")[0].upper()
    return code if len(code) == 2 and code.isalpha() and code not in ("EU", "FX") else {"FX": "FR"}.get(code, "")


def main() -> None:
    package = Path(sys.argv[1])
    index = json.loads((package / "dist/json/nsi.json").read_text())
    licence = [f"# {line}" for line in (package / "LICENSE.md").read_text().splitlines() if line.strip()]
    kinds, words = defaultdict(set), {}
    countries: defaultdict[str, set[str]] = defaultdict(set)
    for path, kind in index["nsi"].items():
        for item in kind["items"] if path.startswith("brands/") else []:
            if name := fold(brand := item["tags"].get("brand", "")):
                kinds[name].add(path.split("/")[-1])
                countries[name].update(map(country, item["locationSet"].get("include", [""])))
                words[name] = set(map(fold, brand.split()))
    shared = Counter(word for its in words.values() for word in its if len(word) > 2 and word.isalpha())
    print(HEADING.format(version=index["_meta"]["version"]), *licence, sep="\n")
    print("*", *sorted(word for word, brands in shared.items() if brands >= MIN_BRANDS_WITH_WORD))
    for name in sorted(kinds):
        is_local = "" not in countries[name] and len(countries[name]) <= MAX_COUNTRIES
        print(name, category(kinds[name]), *(sorted(countries[name]) if is_local else "-"))


if __name__ == "__main__":
    main()
