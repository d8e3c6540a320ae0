"""Writes the invoices of samples/orders. Every company is invented. Needs reportlab.

The two CSV files there are their own source.
"""

from pathlib import Path

from page import Company, Invoice, Item, draw_invoice

FOLDER = Path(__file__).resolve().parent.parent / "orders"
BUYER = Company("Larkspur Design Co.", ("410 Mill Race Road", "Columbus, OH 43215"))
SELLER = Company("Heron Bay Packaging Inc.", ("61 Wharf Lane", "Sandusky, OH 44870", "(419) 555-0131"), "#5b3f8c")


def invoice(number: str, day: int, items: list[Item]) -> Invoice:
    facts = [("Invoice number", number), ("Invoice date", f"March {day}, 2026"), ("Purchase order", "PO-1042")]
    return Invoice(SELLER, BUYER, facts, items, tax_percent="8", footer="Payment is due within 30 days.")


def main() -> None:
    first = [Item("Mailer box, kraft", 400, "1.80"), Item("Paper tape, printed", 24, "6.50")]
    draw_invoice(FOLDER / "1-as-delivered.pdf", invoice("HB-3107", 13, first))
    draw_invoice(FOLDER / "2-more-than-came.pdf", invoice("HB-3152", 20, [Item("Mailer box, kraft", 600, "1.80")]))
    draw_invoice(FOLDER / "3-short-again.pdf", invoice("HB-3188", 27, [Item("Tissue paper, ream", 20, "14.00")]))


if __name__ == "__main__":
    main()
