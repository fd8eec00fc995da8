"""Simple panoramas whose geometry is known exactly, and files with tags to hold them."""

import cv2
import numpy as np
from PIL import Image, PngImagePlugin

from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import angles_of, column_longitudes, column_of, row_latitudes, row_of
from panoplan.photo.panorama import Panorama

BOX = np.array([(-2, -1.5), (3, -1.5), (3, 2.5), (-2, 2.5)])
FLOOR, CEILING = -1.6, 1.2


def shaded_room(width=512):
    """A box with each surface in its own colour."""
    distance, wall = Layout(BOX, -FLOOR, CEILING - FLOOR).cast(column_longitudes(width))
    height = np.tan(row_latitudes(width // 2))[:, None] * distance
    surface = np.where(height > CEILING, 4, np.where(height < FLOOR, 5, wall))
    colours = [(190, 70, 60), (70, 160, 90), (80, 100, 190), (200, 180, 110), (235, 235, 230), (110, 80, 60)]
    return cv2.GaussianBlur(np.array(colours, np.uint8)[surface], (0, 0), width / 512)


def room_edges(floor=BOX):
    """Each wall's outline, with a door and a window: (edges, 2, 3)."""
    edges = []
    for a, b in zip(floor, np.roll(floor, -1, 0), strict=True):
        for start, end, bottom, top in [(0, 1, FLOOR, CEILING), (0.1, 0.3, FLOOR, 0.45), (0.5, 0.85, -0.7, 0.6)]:
            left, right = a + start * (b - a), a + end * (b - a)
            corners = np.array([(*left, bottom), (*right, bottom), (*right, top), (*left, top)])
            edges += zip(corners, np.roll(corners, -1, 0), strict=True)
    return np.array(edges)


def wireframe(edges, room_to_photo=None, width=1024):
    """Dark lines on a light ground, drawn at twice the size and averaged."""
    canvas = np.full((width, 2 * width), 210, np.uint8)
    steps = np.linspace(0, 1, 200)[:, None]
    for start, end in edges if room_to_photo is None else edges @ room_to_photo.T:
        longitude, latitude = angles_of(start + steps * (end - start))
        points = np.stack([column_of(np.unwrap(longitude), 2 * width), row_of(latitude, width)], -1)
        copies = [np.rint((points + np.array([turn * 2 * width, 0])) * 16).astype(np.int32) for turn in (-1, 0, 1)]
        cv2.polylines(canvas, copies, False, 60, 3, cv2.LINE_AA, 4)
    grey = cv2.resize(canvas, (width, width // 2), interpolation=cv2.INTER_AREA)
    return whole(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB))


def whole(pixels):
    return Panorama(pixels, np.ones(pixels.shape[:2], bool))


def save(path, picture, xmp=None, **options):
    if xmp:
        text = PngImagePlugin.PngInfo()
        text.add_itxt("XML:com.adobe.xmp", xmp)
        options |= {"xmp": xmp.encode(), "pnginfo": text, "tiffinfo": {700: xmp.encode()}}
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(path, **options)
    return path


def gpano(width, height, full_width, left, top, *, elements=False, **more):
    tags = {
        "CroppedAreaImageWidthPixels": width,
        "CroppedAreaImageHeightPixels": height,
        "FullPanoWidthPixels": full_width,
        "FullPanoHeightPixels": full_width // 2,
        "CroppedAreaLeftPixels": left,
        "CroppedAreaTopPixels": top,
    } | more
    attributes = "" if elements else " ".join(f'GPano:{name}="{value}"' for name, value in tags.items())
    children = "".join(f"<GPano:{name}>{value}</GPano:{name}>" for name, value in tags.items()) if elements else ""
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" {attributes}>{children}'
        '</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
    )
