"""Camera poses for a folder of photos: TUM or KITTI text, CSV, and the files of NavVis, COLMAP and OpenSfM."""

from collections.abc import Sequence
from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.poses.pairing import pairings_of
from panoplan.formats.poses.rows import PoseRow, Poses
from panoplan.formats.poses.sfm import read_sfm
from panoplan.formats.poses.tables import decode_poses, encode_poses
from panoplan.formats.reading import read_text

__all__ = ["FILE_NAMES", "PoseRow", "Poses", "decode_poses", "encode_poses", "read_poses"]

FILE_NAMES = "poses.csv", "poses.txt", "poses.tum", "pano-poses.csv"  # that are found beside the photos


def read_poses(path: Path, photos: Sequence[Path]) -> Poses:
    try:
        rows = read_sfm(path) or decode_poses(read_text(path))
        pairings, guessed = pairings_of(rows, photos)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    return Poses(pairings, rows[0].unit, guessed)
