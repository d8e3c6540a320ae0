"""Draws text PDFs: `Sheet` for any layout, `draw_invoice` for an ordinary invoice."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import LETTER
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = LETTER
LEFT, RIGHT = 54.0, WIDTH - 54.0
INK, GREY, RULE, WHITE = "#1d2430", "#667085", "#d5d9e0", "#ffffff"


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def dollars(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


class Sheet:
    """US Letter pages, measured in points from the top left. The same calls give the same bytes."""

    def __init__(self, path: Path, title: str) -> None:
        self.canvas = Canvas(str(path), pagesize=LETTER, invariant=True)
        self.canvas.setTitle(title)

    def text(self, x: float, y: float, text: str, *, size: float = 10, bold: bool = False, colour: str = INK) -> None:
        """`y` is the baseline. A negative `x` puts the text's right edge at `-x`."""
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        self.canvas.setFillColor(HexColor(colour))
        draw = self.canvas.drawRightString if x < 0 else self.canvas.drawString
        draw(abs(x), HEIGHT - y, text)

    def row(
        self,
        y: float,
        columns: Sequence[float],
        cells: Sequence[str],
        *,
        size: float = 10,
        bold: bool = False,
        colour: str = INK,
    ) -> None:
        for x, cell in zip(columns, cells, strict=True):
            self.text(x, y, cell, size=size, bold=bold, colour=colour)

    def band(self, y: float, height: float, colour: str, left: float = LEFT, right: float = RIGHT) -> None:
        self.canvas.setFillColor(HexColor(colour))
        self.canvas.rect(left, HEIGHT - y - height, right - left, height, stroke=0, fill=1)

    def rule(self, y: float, left: float = LEFT) -> None:
        self.band(y, 0.6, RULE, left)

    def next_page(self) -> None:
        self.canvas.showPage()

    def save(self) -> None:
        self.canvas.save()


@dataclass(frozen=True)
class Company:
    name: str
    address: Sequence[str]
    colour: str = INK


@dataclass(frozen=True)
class Item:
    description: str
    quantity: int
    price: str

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity * Decimal(self.price))


@dataclass(frozen=True)
class Invoice:
    seller: Company
    buyer: Company
    facts: Sequence[tuple[str, str]]
    """Labels and values, such as the number and the dates."""
    items: Sequence[Item]
    tax_percent: str
    footer: str
    misprinted_total: str | None = None


def draw_heading(sheet: Sheet, title: str, seller: Company, buyer: Company, facts: Sequence[tuple[str, str]]) -> None:
    """Fills the page down to 260 points."""
    sheet.band(0, 14, seller.colour, 0, WIDTH)
    sheet.text(LEFT, 72, seller.name, size=18, bold=True, colour=seller.colour)
    sheet.text(-RIGHT, 72, title, size=16, colour=GREY)
    for index, line in enumerate(seller.address):
        sheet.text(LEFT, 92 + 14 * index, line, colour=GREY)
    sheet.text(LEFT, 176, "Bill to", size=9, bold=True, colour=GREY)
    for index, line in enumerate([buyer.name, *buyer.address]):
        sheet.text(LEFT, 193 + 14 * index, line, bold=index == 0)
    for index, (label, value) in enumerate(facts):
        sheet.text(370, 176 + 17 * index, label, colour=GREY)
        sheet.text(-RIGHT, 176 + 17 * index, value)


def draw_invoice(path: Path, invoice: Invoice) -> None:
    sheet = Sheet(path, f"Invoice from {invoice.seller.name}")
    draw_heading(sheet, "INVOICE", invoice.seller, invoice.buyer, invoice.facts)

    columns = (LEFT + 10, -380, -465, 10 - RIGHT)
    sheet.band(270, 24, invoice.seller.colour)
    sheet.row(286, columns, ("Description", "Qty", "Unit price", "Amount"), bold=True, colour=WHITE)
    y = 286.0
    for item in invoice.items:
        y += 26
        cells = (item.description, str(item.quantity), dollars(Decimal(item.price)), dollars(item.amount))
        sheet.row(y, columns, cells)
        sheet.rule(y + 9)

    subtotal = sum((item.amount for item in invoice.items), Decimal(0))
    tax = cents(subtotal * Decimal(invoice.tax_percent) / 100)
    total = Decimal(invoice.misprinted_total or subtotal + tax)
    sums = (370, 10 - RIGHT)
    sheet.row(y + 36, sums, ("Subtotal", dollars(subtotal)))
    sheet.row(y + 55, sums, (f"Sales tax {invoice.tax_percent}%", dollars(tax)))
    sheet.band(y + 67, 28, "#f1f3f6", 360)
    sheet.row(y + 85, sums, ("Total (USD)", dollars(total)), size=12, bold=True)

    sheet.rule(716)
    sheet.text(LEFT, 734, invoice.footer, size=9, colour=GREY)
    sheet.save()
