"""Render the photos of `panoplan demo`'s home again. It needs the furniture that docs/rendering.md describes.

python benchmarks/demo_home.py src/panoplan/demo/rendered-home

The home and the places were chosen so that it fuses well. It is a picture of what panoplan makes, and no measure of it.
"""

import argparse
from pathlib import Path
from random import Random

import shapely
from PIL import Image

from panoplan.render.catalogue import load_catalogue
from panoplan.render.homes import Wishes, stage_home
from panoplan.render.views import Station, survey_of

WIDTH, QUALITY = 2048, 82
TRIPOD = 1.45  # metres
CAMERA = "camera s7_home00012"  # seeds a bright and neutral one
PLACES = [  # in the order of a walk from the front door, with none in a doorway
    *[(-6.9, 0.1), (-7.4, 1.7), (-9.2, 1.9)],
    *[(-5.2, 0.1), (-3.1, 0.1), (-3.3, 1.9)],
    *[(-1.2, 1.1), (-1.4, 2.9)],
    *[(1.2, 1.1), (2.9, 2.8), (5.0, 3.6), (5.3, 1.7)],
]


def is_a_small_home(building):
    kinds = [space.kind for space in building.storeys[0] if space.kind != "storage"]
    return 6 <= len(kinds) <= 7 and kinds.count("bedroom") == 2 and not {"garage", "outdoors"} & set(kinds)


def survey():
    home = stage_home(Random("demo 1"), Wishes(accepts=is_a_small_home, slopes=0, shut_share=0), load_catalogue())
    stations = []
    for number, place in enumerate(map(shapely.Point, PLACES), 1):
        room = next(index for index, room in enumerate(home.rooms) if room.site.floor.contains(place))
        x, y = shapely.shortest_line(home.rooms[room].standing_room, place).coords[0]
        stations.append(Station(f"{number:02d}", room, (x, y, TRIPOD), 0.1 * (number % 5) - 0.2))
    return survey_of(home, stations, CAMERA)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, home = parser.parse_args().folder, survey()
    folder.mkdir(parents=True, exist_ok=True)
    for station in home.stations:
        picture = Image.fromarray(home.photograph(station, WIDTH).pixels)
        picture.save(folder / f"{station.name}.webp", quality=QUALITY, method=6)
