"""How well kinds, fixtures and sloped ceilings are found in rendered rooms that the model never saw.

python benchmarks/recognition.py [--rooms 80] [--furniture FOLDER]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import load_model
from panoplan.inference.upright import LevelView
from panoplan.plan.room import Room
from panoplan.render.catalogue import load_catalogue
from panoplan.render.samples import draw_view


def figures_of(room: Room, truth: Room) -> Iterator[tuple[str, float]]:
    """A fixture counts if a third of its outline lies under the other room's of its kind."""
    yield "kind right", room.kind in (truth.kind, *(use.kind for use in truth.uses))
    for name, these, those in ("fixtures right", room, truth), ("fixtures found", truth, room):
        for fixture in these.fixtures:
            outline = shapely.Polygon(fixture.outline)
            alike = shapely.union_all([shapely.Polygon(o.outline) for o in those.fixtures if o.kind == fixture.kind])
            yield name, (outline & alike).area > outline.area / 3
    yield "slopes found" if truth.ceiling.sloped else "others called sloped", room.ceiling.sloped
    if truth.ceiling.sloped and room.ceiling.sloped:
        heights = [each.ceiling.volume / each.area for each in (room, truth)]
        low = [each.ceiling.lower_than(1.5).area / each.area for each in (room, truth)]
        yield "error of a slope's mean height", abs(heights[0] / heights[1] - 1)
        yield "error of its share under 1.5 m", abs(low[0] - low[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rooms", type=int, default=80)
    parser.add_argument("--furniture", type=Path)
    arguments = parser.parse_args()
    model, furniture, figures = load_model(), load_catalogue(arguments.furniture), defaultdict(list)
    for number in range(arguments.rooms):
        view = draw_view(f"test-{number}", furniture)
        level = LevelView(np.eye(3), model.estimate(view.pixels), from_lines=True)
        room = measure_view(level, "auto", [KnownLength("camera_height", view.room.camera_height)])
        room = room.moved(Similarity(heading_of(view.photo_to_room @ room.photo_to_room.T)))
        for name, value in figures_of(room, view.room):
            figures[name].append(value)
    for name, values in sorted(figures.items()):
        print(f"{name:34}{np.mean(values):6.1%} of {len(values)}")


if __name__ == "__main__":
    main()
