"""Tell a multi-view dataset's format from its folder, and read it. No photo is decoded."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.datasets.mvl import read_mvl
from panoplan.formats.datasets.names import split_named
from panoplan.formats.datasets.scenes import MAX_FRAMES, Frame, Scene, Scenes
from panoplan.formats.datasets.zind import read_zind_scenes
from panoplan.formats.poses import FILE_NAMES, PoseRow, read_poses
from panoplan.photo.find import Photo, find_photos


def read_scenes(root: Path, poses: Path | None = None) -> Scenes:
    """An MVL dataset, ZInD, or photos: those under a poses file are one scene, and so is each other subfolder."""
    if not root.exists():
        raise UsageError(f"{root}: no such folder")
    found = (None if poses else read_mvl(root) or read_zind_scenes(root)) or _read_photos(root, poses)
    large = [scene for scene in found.scenes if len(scene.frames) > MAX_FRAMES]
    causes = [Problem(root, f"{s.name} has {len(s.frames):,} photos, over the limit of {MAX_FRAMES:,}") for s in large]
    found = replace(
        found, scenes=tuple(scene for scene in found.scenes if scene not in large), problems=(*found.problems, *causes)
    )
    if not found.scenes:
        first = f". The first problem is {found.problems[0]}" if found.problems else ": give a folder of 360° photos"
        raise FormatError(f"{root}: nothing in it can be used{first}")
    return found


def _read_photos(root: Path, poses: Path | None) -> Scenes:
    found, homes = find_photos([root]), defaultdict[tuple[Path, Path | None], list[Photo]](list)
    files = {path.parent: path for path in sorted(root.rglob("*")) if path.name.lower() in FILE_NAMES}
    for photo in found.photos:
        home = root if poses else next((folder for folder in photo.path.parents if folder in files), None)
        key = (home, poses or files[home]) if home else (root.joinpath(*photo.name.parts[:-1][:1]), None)
        homes[key].append(photo)
    scenes = []
    for (home, file), photos in homes.items():
        given = read_poses(file, [photo.path for photo in photos]) if file else None
        frames = tuple(_frame(photo, given.rows.get(photo.path) if given else None) for photo in photos)
        parts = home.relative_to(root).parts
        scenes.append(
            Scene("-".join(parts) or root.resolve().name, frames, split_named(parts[0]) if parts else None, poses=given)
        )
    return Scenes("photos", tuple(scenes), (), found.passed_over)


def _frame(photo: Photo, row: PoseRow | None) -> Frame:
    frame = Frame(photo.name.as_posix(), photo.path)
    return replace(frame, pose=row.pose, camera_height=row.camera_height, room=row.room) if row else frame
