"""How well a model measures the labelled photos of a dataset, in each shape, and whether its ranges hold.

    python benchmarks/accuracy.py DATASET [--model PATH] [--apart N] [--effort N]

What `panoplan render` writes has true scales, doors and windows, and those are scored too. `--apart` also reports on
the N photos that `panoplan study --test N` sets aside.
"""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan import PhotoError
from panoplan.formats.datasets import Annotation, hold_out, read_dataset
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.sphere import column_longitudes
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import load_model
from panoplan.inference.upright import LevelView, view_level
from panoplan.inference.walls import SHAPES
from panoplan.metrics import score
from panoplan.photo.open import open_panorama
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Range

LONGITUDES = column_longitudes(1440)
MIN_COLUMNS = 12  # a true opening that fills under 3° of the photo is not asked for


def figures_of(view: LevelView, label: Annotation) -> dict[str, float]:
    frame = np.eye(3) if label.photo_to_level is None else label.photo_to_level
    height = label.camera_height or 1.6
    truth, known = label.layout(frame).scaled(height), KnownLength("camera_height", height)
    rooms = {shape: measure_view(view, shape, [known]) for shape in SHAPES}
    figures = {}
    for shape, room in rooms.items():
        iou = score(Corners.of(room.layout, room.photo_to_room @ frame.T), truth).iou_3d
        figures |= {f"3D IoU, {shape}": iou, f"3D IoU, {shape}, {'boxes' if len(truth.floor) == 4 else 'others'}": iou}
    room = rooms["auto"]
    figures["doubt"] = room.doubt or 0.0
    figures["right corner count"] = len(room.floor) == len(truth.floor)
    figures |= range_figures("area, camera height known", room.area_range, truth.area)
    figures |= range_figures("ceiling, camera height known", room.ranges.ceiling_height, truth.ceiling_height)
    if len(room.floor) == len(truth.floor) == 4:
        longest = room.walls[room.layout.wall_lengths.argmax()]
        figures |= range_figures("a box's length, camera height known", longest.length_range, truth.wall_lengths.max())
    if label.camera_height:
        estimated = measure_view(view, "auto")
        figures["camera height error"] = abs(estimated.camera_height / height - 1)
        figures |= range_figures("area, estimated scale", estimated.area_range, truth.area)
        figures |= range_figures("camera height", estimated.ranges.camera_height, height)
    return figures | (opening_counts(room, truth, frame) if label.openings is not None else {})


def range_figures(name: str, limits: Range, true: float) -> dict[str, float]:
    return {f"range holds: {name}": limits[0] <= true <= limits[1], f"range width: {name}": np.ptp(limits) / true}


def opening_counts(room: Room, truth: Layout, frame: np.ndarray) -> dict[str, float]:
    """An opening is found if one of its kind shares half of their columns of the photo."""
    turn = frame @ room.photo_to_room.T
    found, true = columns_of(replace(room.layout, floor=room.floor @ turn[:2, :2].T)), columns_of(truth)
    true = [(kind, columns) for kind, columns in true if columns.sum() >= MIN_COLUMNS]
    hits = sum(
        any(kind == k and (columns & c).sum() > 0.5 * (columns | c).sum() for k, c in found) for kind, columns in true
    )
    return {"openings hit": hits, "openings found": len(found), "openings true": len(true)}


def columns_of(layout: Layout) -> list[tuple[str, np.ndarray]]:
    wall, along = layout.places(LONGITUDES)
    return [(o.kind, (wall == o.wall) & (o.start < along) & (along < o.end)) for o in layout.openings]


def summary(photos: list[dict[str, float]]) -> dict[str, float]:
    """Means, but the median of each width."""
    values = defaultdict(list)
    for figures in photos:
        for name, value in figures.items():
            values[name].append(value)
    result = {name: float((np.median if "width" in name else np.mean)(values[name])) for name in sorted(values)}
    if "openings hit" in result:
        result["openings F1"] = (
            2 * result.pop("openings hit") / (result.pop("openings found") + result.pop("openings true"))
        )
    surest = sorted(photos, key=lambda figures: figures.get("doubt", 1))[: (len(photos) + 1) // 2]
    result["3D IoU, auto, the most confident half"] = float(np.mean([figures["3D IoU, auto"] for figures in surest]))
    return {"photos": len(photos)} | {name: round(value, 4) for name, value in result.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--apart", type=int, default=0)
    parser.add_argument("--effort", type=int, default=1)
    arguments = parser.parse_args()
    model, examples, figures = load_model(arguments.model), read_dataset(arguments.dataset).labelled, {}
    for example in examples:
        assert example.label
        try:
            view = view_level(open_panorama(example.photo), model, arguments.effort)
            figures[example.id] = figures_of(view, example.label)
        except PhotoError:
            figures[example.id] = {f"3D IoU, {shape}": 0 for shape in SHAPES} | {"refused": 1}
    parts = {"all": examples} | ({"apart": hold_out(examples, arguments.apart)[1]} if arguments.apart else {})
    json.dump({name: summary([figures[e.id] for e in part]) for name, part in parts.items()}, sys.stdout, indent=2)


if __name__ == "__main__":
    main()
