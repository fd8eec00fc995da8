"""A sheet as PNG. It is its PDF as PDFium shows it, so the two have the same lines and letters."""

import pypdfium2

from panoplan.drawing.marks import Sheet
from panoplan.formats.pdf import encode_pdf
from panoplan.photo.own import own_png

PIXELS_A_LETTER = 32
MAX_SIDE = 4800  # pixels


def encode_png(sheet: Sheet) -> bytes:
    zoom = min(PIXELS_A_LETTER / sheet.letter, MAX_SIDE / sheet.size.max())
    with pypdfium2.PdfDocument(encode_pdf([sheet], zoom, for_here=True)) as document:
        picture = document[0].render(rev_byteorder=True).to_pil().convert("RGB")
    return own_png(picture, compress_level=3, dpi=(300, 300))
