"""Draws a till receipt as a phone would see it, lying on a table."""

import random
from collections.abc import Sequence
from pathlib import Path

import reportlab
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

COLUMNS = 34
ROW_PIXELS = 32
MARGIN_PIXELS = 36
RULE = "-" * COLUMNS
# Courier Bold comes with reportlab, so no font of the system is needed.
FONT = Path(reportlab.__file__).parent / "fonts" / "cob_____.pfb"


def centred(*lines: str) -> list[str]:
    return [line.center(COLUMNS) for line in lines]


def spread(left: str, right: str) -> str:
    return left + right.rjust(COLUMNS - len(left))


def print_slip(name: str, rows: Sequence[str]) -> Image.Image:
    font = ImageFont.truetype(FONT, 25)
    width = round(font.getlength(RULE)) + 2 * MARGIN_PIXELS
    height = ROW_PIXELS * len(rows) + 160
    slip = Image.new("RGBA", (width, height), "#f8f6f0")
    draw = ImageDraw.Draw(slip)
    draw.text((width / 2, 70), name, "#26262b", ImageFont.truetype(FONT, 36), anchor="mm")
    for index, row in enumerate(rows):
        draw.text((MARGIN_PIXELS, 106 + ROW_PIXELS * index), row, "#34343a", font)
    for x in range(0, width, 14):
        for edge, tip in ((0, 7), (height, height - 8)):
            draw.polygon([(x, edge), (x + 7, tip), (x + 14, edge)], (0, 0, 0, 0))
    return slip


def mottle(size: tuple[int, int], cells: tuple[int, int], darkest: int, chance: random.Random) -> Image.Image:
    """Smooth random shading: few cells give uneven light, and long thin ones the grain of wood."""
    shades = bytes(chance.randint(darkest, 255) for _ in range(cells[0] * cells[1]))
    return Image.frombytes("L", cells, shades).resize(size, Image.Resampling.BICUBIC).convert("RGB")


def draw_photo(path: Path, name: str, rows: Sequence[str], *, degrees: float, table: str) -> None:
    chance = random.Random(name)
    slip = print_slip(name, rows).rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    size = (slip.width + 160, slip.height + 140)
    photo = ImageChops.multiply(Image.new("RGB", size, table), mottle(size, (180, 4), 205, chance))
    shadow = Image.new("L", size)
    shadow.paste(130, (87, 80), slip)
    photo.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(9)))
    photo.paste(slip, (80, 70), slip)
    photo = ImageChops.multiply(photo, mottle(size, (3, 5), 220, chance))
    photo.filter(ImageFilter.GaussianBlur(0.6)).save(path, quality=78)
