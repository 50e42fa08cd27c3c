"""Small PDFs for tests, drawn with reportlab."""

import io
from typing import NamedTuple

from reportlab.lib.pagesizes import letter
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

LEFT, TOP, BOTTOM, WIDTH = 72, 700, 90, 468
FONT, BOLD, SIZE, LEADING = "Helvetica", "Helvetica-Bold", 10, 12


class Text(NamedTuple):
    """A string whose baseline starts at (x, y), counted from the page's lower left corner."""

    text: str
    x: float = LEFT
    y: float = TOP
    size: float = SIZE
    font: str = FONT
    angle: float = 0

    def __call__(self, canvas):
        canvas.saveState()
        canvas.translate(self.x, self.y)
        canvas.rotate(self.angle)
        canvas.setFont(self.font, self.size)
        canvas.drawString(0, 0, self.text)
        canvas.restoreState()


def lines(*texts, x=LEFT, y=TOP, leading=LEADING, **style):
    """One string under another."""
    return [Text(text, x, y - row * leading, **style) for row, text in enumerate(texts)]


def draw_pdf(*pages, title=None, **options) -> bytes:
    """A PDF whose pages are lists of things to draw: `Text`, or any function of the canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=letter, invariant=True, **options)
    if title:
        canvas.setTitle(title)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def simple_pdf(paragraphs: list[str]) -> bytes:
    """Paragraphs of Latin-1 text in one font, wrapped, spaced apart and flowing over pages."""
    pages, y = [[]], TOP
    for paragraph in paragraphs:
        for line in simpleSplit(paragraph, FONT, SIZE, WIDTH):
            if y < BOTTOM:
                pages, y = [*pages, []], TOP
            pages[-1].append(Text(line, y=y))
            y -= LEADING
        y -= LEADING
    return draw_pdf(*pages)
