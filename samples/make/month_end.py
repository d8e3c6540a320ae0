"""Writes the PDFs of samples/month-end. Every company is invented."""

from collections.abc import Sequence
from pathlib import Path

from first_run import BUYER, SAMPLES, facts
from page import LEFT, RIGHT, Company, Invoice, Item, Sheet, draw_heading, draw_invoice

FOLDER = SAMPLES / "month-end"

CLEANING = Invoice(
    Company("Marigold Cleaning LLC", ("61 Linden Row", "Columbus, OH 43206", "(614) 555-0121"), colour="#b26a00"),
    BUYER,
    facts("MC-3107", "March 6, 2026", "April 5, 2026"),
    [Item("Office cleaning, weekly visit", 4, "65.00")],
    tax_percent="8",
    footer="Thank you for your business.",
)

BICYCLE = Invoice(
    Company("Spoke & Sprocket Inc.", ("9 Depot Lane", "Columbus, OH 43212", "(614) 555-0188"), colour="#7a2e6d"),
    BUYER,
    facts("55210", "March 19, 2026", "April 18, 2026"),
    [Item("Bicycle tune-up", 1, "85.00"), Item("Brake pads", 2, "14.50")],
    tax_percent="8",
    footer="Ride safely.",
)

COURIER = Invoice(
    Company("Swiftwing Couriers LLC", ("300 Hangar Road", "Dayton, OH 45414", "(937) 555-0150"), colour="#22608a"),
    BUYER,
    facts("SW-88412", "March 27, 2026", "April 26, 2026"),
    [Item("Same-day delivery", 2, "32.00")],
    tax_percent="7.5",
    footer="Thank you for shipping with us.",
)


def draw_rows(sheet: Sheet, top: float, right: float, rows: Sequence[tuple[str, str]]) -> None:
    for index, row in enumerate(rows):
        sheet.row(top + 20 * index, (LEFT, -right), row, bold=row[0].lower().startswith("total"))
    sheet.save()


def draw_till_receipt(path: Path) -> None:
    sheet = Sheet(path, "Receipt")
    sheet.text(LEFT, 72, "Copper Kettle Cafe", size=16, bold=True)
    heading = ["52 Canal Street", "Columbus, OH 43215", "Receipt #40655", "03/11/2026 12:20 PM"]
    sums = [("Subtotal", "31.00"), ("Sales Tax 8%", "2.48"), ("TOTAL", "$33.48"), ("VISA ****4417", "$33.48")]
    items = [("Turkey Club", "25.00"), ("Iced Tea", "6.00")]
    draw_rows(sheet, 96, 280, [*((line, "") for line in heading), *items, *sums])


def draw_foreign_invoice(path: Path) -> None:
    sheet = Sheet(path, "Invoice")
    seller = Company("Kestrel Type Foundry Ltd", ("14 Cordwainer Yard", "Bristol BS1 4QD", "United Kingdom"))
    draw_heading(sheet, "INVOICE", seller, BUYER, facts("KT-0917", "13 March 2026", "12 April 2026"))
    items = [("Desktop font licence", "£120.00"), ("Web font licence", "£60.00")]
    draw_rows(sheet, 290, RIGHT, [("Description", "Amount"), *items, ("Subtotal", "£180.00"), ("Total", "£180.00")])


def main() -> None:
    draw_invoice(FOLDER / "march" / "cleaning.pdf", CLEANING)
    draw_invoice(FOLDER / "march" / "bicycle.pdf", BICYCLE)
    draw_till_receipt(FOLDER / "march" / "lunch.pdf")
    draw_foreign_invoice(FOLDER / "march" / "fonts.pdf")
    draw_invoice(FOLDER / "late" / "courier.pdf", COURIER)


if __name__ == "__main__":
    main()
