"""Six files that are the faces of one cube, as virtual tours export them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from panoplan.errors import PhotoError

# Each starts with the front, which becomes the middle of the panorama. The pictures say where the others go.
_NAMINGS = [
    naming.split()
    for naming in (
        "f r b l u d",
        "front right back left up down",
        "front right back left top bottom",
        "pz px nz nx py ny",
        "posz posx negz negx posy negy",
    )
]
_FACE_WORDS = {word for naming in _NAMINGS for word in naming}


@dataclass(frozen=True)
class CubeFiles:
    faces: tuple[Path, ...]
    named: Path  # what their names share, or else their folder


def cube_files(path: Path) -> CubeFiles | None:
    """Of any one face. Six photos may be numbered as faces are, so the first must look like a face too."""
    stem = path.stem
    words = [word for word in re.finditer(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", stem) if word[0].lower() in _FACE_WORDS]
    number = re.search(r"(?<!\d)[0-6]$", stem)
    trials = [(word, naming, "") for word in words for naming in _NAMINGS if word[0].lower() in naming]
    if number:
        trials += [
            (number, list(six), beyond) for six, beyond in (("012345", "6"), ("123456", "07")) if number[0] in six
        ]
    for word, naming, beyond in trials:
        before, after = stem[: word.start()], stem[word.end() :]
        case = str.upper if word[0].isupper() else str.title if word[0].istitle() else str.lower
        files = [path.with_name(f"{before}{case(name)}{after}{path.suffix}") for name in (*naming, *beyond)]
        if all(map(os.path.isfile, files[:6])) and not any(map(os.path.isfile, files[6:])) and _is_face(files[0]):
            return CubeFiles(tuple(files[:6]), path.parent / (before.rstrip("_-. ") + after).strip("_-. "))
    return None


def _is_face(path: Path) -> bool:
    """Whether it is square, and no stereo pair of spheres."""
    from panoplan.photo.gpano import has_shape  # most names get no further, and load no image library
    from panoplan.photo.pillow import stored_size

    if (size := stored_size(path)) and not has_shape(size, 1):
        return False
    from panoplan.photo.coverage import GLANCE, is_stereo, joins_up
    from panoplan.photo.decode import decode

    try:
        picture = decode(path, GLANCE[0])
    except (PhotoError, MemoryError):
        return False
    glance = picture.resized(*GLANCE)
    return has_shape(picture.size, 1) and not (is_stereo(glance, 0) and joins_up(glance))


def stem_of(photo: Path) -> str:
    """A cube goes by what its faces' names share."""
    return cube.named.name if (cube := cube_files(photo)) else photo.stem
