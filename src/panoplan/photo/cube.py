"""Six square pictures as a sphere. Programs order and turn them in many ways, so their edges say how they fit."""

from collections.abc import Sequence
from itertools import permutations, product

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.sphere import column_longitudes, row_latitudes
from panoplan.photo.samples import BAND_ROWS

GRIDS = (6, 1), (1, 6), (3, 2), (2, 3), (4, 3), (3, 4)  # columns and rows: strips, sheets and crosses
MAX_MISFIT = 1.3  # of two edges that meet, against that of each with the row two inside it

_SIDE = 48  # pixels along an edge, as it is compared


def cut(pixels: Pixels, columns: int, rows: int) -> list[Pixels] | None:
    """The faces in one picture of square cells, the front first. None where a cross has not six cells filled."""
    side = len(pixels) // rows
    cells = {
        (row, column): pixels[row * side + 1 : (row + 1) * side - 1, column * side + 1 : (column + 1) * side - 1]
        for row, column in product(range(rows), range(columns))
    }
    if len(cells) > 6:
        spread = {
            at: cell[side // 8 : -side // 8 : 4, side // 8 : -side // 8 : 4].std((0, 1)).max()
            for at, cell in cells.items()
        }
        places = sorted(cells, key=lambda at: (at[0] != 1 if columns == 4 else at[1] != 1, -spread[at]))
        if max(spread[at] for at in places[6:]) > 2:
            return None
        cells = {at: cells[at] for at in sorted(places[:6], key=lambda at: at != (1, 1))}
        if rows == 4:  # the back hangs below the floor
            cells[3, 1] = np.rot90(cells[3, 1], 2)
    # A cell's outer pixels are mixed with its neighbour's.
    return [np.pad(cell, ((1, 1), (1, 1), (0, 0)), "edge") for cell in cells.values()]


def arranged(faces: Sequence[Pixels]) -> list[Pixels] | None:
    """Front, right, back, left, up and down, as in a cross, or None if they do not fit.

    The four sides must be upright, and the first of them is the front. The floor may be a logo that fits nothing.
    """
    small = [cv2.resize(face, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) for face in faces]
    # Each face's top, right, bottom and left edges run clockwise, so two that meet run opposite ways.
    rims = np.array([[np.rot90(face, turns)[[0, 2]] for turns in range(4)] for face in small])
    edges, usual = rims[:, :, 0], _difference(rims[:, :, 0], rims[:, :, 1])
    misfit = _difference(edges[:, :, None, None], edges[:, :, ::-1])
    excess = misfit / ((usual[:, :, None, None] + usual) / 2)
    sides = np.arange(4)
    above, below = (2 - sides + sides[:, None]) % 4, (sides + sides[:, None]) % 4  # (turn, side): the cap's edge
    blank = {index for index, face in enumerate(small) if np.ptp(face, (0, 1)).max() < 3}
    costs, choices = np.log(misfit), []
    for *ring, up, down in permutations(range(6)):
        if ring[0] == min(ring) and (blank <= {up, down} or len(blank) > 2):
            seams = ring, 1, [*ring[1:], ring[0]], 3
            ups, downs = costs[ring, 0, up, above].sum(1), costs[ring, 2, down, below].sum(1)
            turns = [0, 0, 0, 0, int(ups.argmin()), int(downs.argmin())]
            caps = excess[ring, 0, up, above[turns[4]]], excess[ring, 2, down, below[turns[5]]]
            choices.append(
                (costs[seams].sum() + ups.min() + downs.min(), [*ring, up, down], turns, excess[seams], caps)
            )
    _, order, turns, round_about, caps = min(choices, key=lambda choice: choice[0])
    if blank == set(order[4:]):
        fits = round_about.mean() < MAX_MISFIT
    else:  # one edge may be the photo's own seam
        fits = max(min(cap.mean() for cap in caps), np.sort(round_about)[:3].mean()) < MAX_MISFIT
    if not fits:
        return None
    return [np.rot90(faces[index], turn) for index, turn in zip(order, turns, strict=True)]


def _difference(a: Floats, b: Floats) -> Floats:
    """Of rows of pixels, in grey levels, and at least one. A few large differences count for little."""
    return np.exp(np.log(np.abs(a - b).mean(-1) + 1).mean(-1))


def sphere_of(faces: Sequence[Pixels], width: int) -> Pixels:
    """Of faces as `arranged` gives them."""
    side = min(len(faces[0]), max(width // 3, 1))
    shrunk = (cv2.resize(np.ascontiguousarray(face), (side, side), interpolation=cv2.INTER_AREA) for face in faces)
    padded = [np.pad(face, ((1, 1), (1, 1), (0, 0)), "edge") for face in shrunk]
    atlas = np.vstack([np.hstack(padded[:3]), np.hstack(padded[3:])])
    longitudes = column_longitudes(width).astype(np.float32)
    quarter = np.rint(longitudes / (np.pi / 2))
    aside = longitudes - quarter * (np.pi / 2)
    pixels, tangents = np.empty((width // 2, width, 3), np.uint8), np.tan(row_latitudes(width // 2)).astype(np.float32)
    for row in range(0, len(pixels), BAND_ROWS):
        rise = tangents[row : row + BAND_ROWS, None]
        on_side = np.abs(rise) <= np.cos(aside)
        reach = 1 / np.maximum(np.abs(rise), 0.5)
        face = np.where(on_side, quarter % 4, np.float32(4) + (rise < 0))
        right = np.where(on_side, np.tan(aside), np.sin(longitudes) * reach)
        down = np.where(on_side, -rise / np.cos(aside), np.cos(longitudes) * reach * np.sign(rise))
        x, y = (cell * (side + 2) + (at + 1) * (side / 2) + 0.5 for cell, at in ((face % 3, right), (face >= 3, down)))
        pixels[row : row + BAND_ROWS] = cv2.remap(atlas, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)
    return pixels
