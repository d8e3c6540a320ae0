"""Writes the PDFs of samples/inbox and the photos of samples/photos. Every company is invented.

Needs reportlab and pillow. The e-invoice in samples/inbox is plain XML, and is its own source.
"""

from dataclasses import replace
from pathlib import Path

from page import Company, Invoice, Item, draw_invoice
from photo import RULE, centred, draw_photo, spread

SAMPLES = Path(__file__).resolve().parent.parent
BUYER = Company("Larkspur Design Co.", ("410 Mill Race Road", "Columbus, OH 43215"))


def facts(number: str, date: str, due: str) -> list[tuple[str, str]]:
    return [("Invoice number", number), ("Invoice date", date), ("Due date", due)]


SUPPLIES = Invoice(
    Company(
        "Alder & Finch Office Supply", ("2250 Foundry Street", "Dayton, OH 45402", "(937) 555-0142"), colour="#1f6f5c"
    ),
    BUYER,
    facts("AF-20418", "March 9, 2026", "April 8, 2026"),
    [
        Item("Copy paper, letter, case of 10 reams", 3, "42.50"),
        Item("Toner cartridge, black", 2, "68.90"),
        Item("Gel pens, box of 12", 4, "11.25"),
        Item("Desk organizer, bamboo", 1, "24.00"),
    ],
    tax_percent="7.5",
    footer="Thank you for your business. Please quote the invoice number when you pay.",
)

WRONG_SUM = Invoice(
    Company("Tern Street Printing LLC", ("88 Tern Street", "Toledo, OH 43604", "(419) 555-0177"), colour="#a4431f"),
    BUYER,
    facts("7731", "March 16, 2026", "April 15, 2026"),
    [
        Item("Business cards, box of 500", 2, "39.00"),
        Item("Tri-fold brochures, full color", 250, "0.62"),
        Item("Foam board poster, 24 x 36 in", 2, "31.50"),
    ],
    tax_percent="7.75",
    footer="Proofs are kept for one year. Thank you for printing with us.",
    misprinted_total="381.94",  # 318.94, with two digits swapped
)

OVER_LIMIT = Invoice(
    Company("Norwood Hall Furniture Inc.", ("17 Joiners Way", "Akron, OH 44308", "(330) 555-0119"), colour="#2b4c8c"),
    BUYER,
    facts("NH-5526", "March 23, 2026", "April 22, 2026"),
    [
        Item("Standing desk, oak, 60 in", 2, "640.00"),
        Item("Task chair, mesh back", 2, "289.00"),
        Item("Cable tray", 2, "27.50"),
    ],
    tax_percent="6.75",
    footer="All furniture carries a five-year warranty.",
)

LUNCH = [
    *centred("52 Canal Street", "Columbus, OH 43215", "(614) 555-0163"),
    "",
    spread("03/18/2026", "12:41 PM"),
    "Receipt #40817",
    RULE,
    spread("2 Turkey Club", "25.00"),
    spread("1 Tomato Soup", "6.50"),
    spread("2 Iced Tea", "7.00"),
    RULE,
    spread("Subtotal", "38.50"),
    spread("Sales Tax 8%", "3.08"),
    spread("TOTAL", "$41.58"),
    "",
    spread("VISA ****4417", "$41.58"),
    "",
    *centred("Thank you, come again!"),
]

HARDWARE = [
    *centred("903 Quarry Avenue", "Dayton, OH 45402", "(937) 555-0108"),
    "",
    spread("03/24/2026", "9:07 AM"),
    "Receipt #118254",
    RULE,
    spread("EXTENSION CORD 25FT", "18.99"),
    spread("PICTURE HOOKS", "4.49"),
    "LED BULB 60W",
    spread("  4 @ 3.25", "13.00"),
    RULE,
    spread("SUBTOTAL", "36.48"),
    spread("TAX 7.5%", "2.74"),
    spread("TOTAL", "$39.22"),
    spread("CASH", "$50.00"),
    spread("CHANGE", "$10.78"),
    "",
    *centred("Keep this slip for returns"),
]


def main() -> None:
    inbox, photos = SAMPLES / "inbox", SAMPLES / "photos"
    draw_invoice(inbox / "1-office-supplies.pdf", SUPPLIES)
    draw_invoice(inbox / "2-sent-again.pdf", replace(SUPPLIES, footer="A copy for your records, as you asked."))
    draw_invoice(inbox / "3-wrong-sum.pdf", WRONG_SUM)
    draw_invoice(inbox / "4-over-the-limit.pdf", OVER_LIMIT)
    draw_photo(photos / "hardware.jpg", "PINE KNOT HARDWARE", HARDWARE, degrees=-1.8, table="#6d7480")
    draw_photo(photos / "lunch.jpg", "COPPER KETTLE CAFE", LUNCH, degrees=2.4, table="#9a6b42")


if __name__ == "__main__":
    main()
