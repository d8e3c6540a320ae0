"""Writes three months of bills for samples/telecom/contract.toml. The carrier is invented. Needs reportlab."""

import calendar
from dataclasses import dataclass
from decimal import Decimal

from first_run import BUYER, SAMPLES
from page import LEFT, RIGHT, WHITE, Company, Sheet, cents, dollars, draw_heading

CARRIER = Company("Kestrel Mobile", ("900 Signal Hill Drive", "Boulder, CO 80302", "1-800-555-0199"), colour="#3b3f8f")
YEAR = 2026
TAX_PERCENT = Decimal("7.5")
WORK, LITE = ("Work monthly plan", "35.00"), ("Lite monthly plan", "18.00")


@dataclass(frozen=True)
class Line:
    number: str
    charges: list[tuple[str, str]]
    data_mb: int
    minutes: int


def lines_of(month: int) -> list[Line]:
    """January is billed correctly. A fee creeps up in February, and March has three more errors."""
    march = month == 3
    work_fee = WORK if month == 1 else ("Work monthly plan", "37.49")
    overage_gb = (2, 4, 3)[month - 1]
    overage = (f"Data overage {overage_gb} GB", f"{12 * overage_gb}.00")
    return [
        Line("(614) 555-0140", [work_fee, ("Handset cover", "7.00")], 7200 + 400 * month, 610 + 35 * month),
        Line("(614) 555-0141", [WORK, WORK] if march else [WORK], 9100 - 600 * month, 940 - 50 * month),
        Line("(614) 555-0142", [LITE, overage], 3000 + 1000 * overage_gb, 280 + 21 * month),
        Line("(614) 555-0143", [("Work Max monthly plan", "60.00")], 5400 + 350 * month, 720 + 14 * month),
        Line("(614) 555-0144", [WORK], 4 * month, 3 - month),
        Line("(614) 555-0145", [WORK], 0 if march else 6300, 0 if march else 455),
        Line("(614) 555-0146", [LITE, ("Ringtone club", "4.99")] if march else [LITE], 1800 + 90 * month, 310),
    ]


def draw_table(sheet: Sheet, y: float, columns: tuple[float, ...], rows: list[tuple[str, ...]]) -> float:
    """The first row holds the headings. Returns the baseline of the last."""
    sheet.band(y - 16, 24, CARRIER.colour)
    sheet.row(y, columns, rows[0], bold=True, colour=WHITE)
    y += 4
    for row in rows[1:]:
        y += 22
        sheet.row(y, columns, row)
        sheet.rule(y + 7)
    return y


def draw_bill(month: int) -> None:
    name, next_name = calendar.month_abbr[month], calendar.month_name[month + 1]
    facts = [
        ("Account number", "4402-1187"),
        ("Invoice number", f"KM-260{month}-1187"),
        ("Invoice date", f"{next_name} 2, {YEAR}"),
        ("Billing period", f"{name} 1 - {name} {calendar.monthrange(YEAR, month)[1]}, {YEAR}"),
    ]
    sheet = Sheet(SAMPLES / "telecom" / "bills" / f"{YEAR}-{month:02}.pdf", f"Bill from {CARRIER.name}")
    draw_heading(sheet, "INVOICE", CARRIER, BUYER, facts)

    lines = lines_of(month)
    charges = [(line.number, text, Decimal(amount)) for line in lines for text, amount in line.charges]
    rows: list[tuple[str, ...]] = [(number, text, dollars(amount)) for number, text, amount in charges]
    y = draw_table(sheet, 286, (LEFT + 10, 200, 10 - RIGHT), [("Mobile number", "Description", "Amount"), *rows])
    subtotal = sum((amount for _, _, amount in charges), Decimal(0))
    tax = cents(subtotal * TAX_PERCENT / 100)
    sums = (350, 10 - RIGHT)
    sheet.row(y + 32, sums, ("Subtotal", dollars(subtotal)))
    sheet.row(y + 51, sums, (f"Sales tax {TAX_PERCENT}%", dollars(tax)))
    sheet.row(y + 76, sums, ("Total current charges", dollars(subtotal + tax)), size=12, bold=True)

    sheet.next_page()
    sheet.text(LEFT, 72, "Usage this period", size=13, bold=True, colour=CARRIER.colour)
    rows = [(line.number, f"{line.data_mb:,}", str(line.minutes)) for line in lines]
    draw_table(sheet, 108, (LEFT + 10, -400, 10 - RIGHT), [("Mobile number", "Data (MB)", "Minutes"), *rows])
    sheet.save()


if __name__ == "__main__":
    for billed_month in (1, 2, 3):
        draw_bill(billed_month)
