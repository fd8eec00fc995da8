from pathlib import Path

import numpy as np
import pytest
from made_up import estimate_of
from PIL import Image

from panoplan.inference.upright import LevelView
from panoplan.photo.panorama import Panorama
from panoplan.registration.view import view_of
from panoplan.render.views import survey_room

WIDTH = 672


class Shoot:
    """A rendered room's photos, with what a perfect network would say of each."""

    def __init__(self, survey, name):
        self.survey, self.truth = survey, survey.plan()
        self.renders = [survey.photograph(station, WIDTH) for station in survey.stations]
        self.poses = [station.pose for station in survey.stations]
        self.views = [self.view(each, f"{name}{index}") for index, each in enumerate(self.renders)]

    @staticmethod
    def view(render, name, pixels=None):
        level = LevelView(render.photo_to_room, estimate_of(render.layout), from_lines=True)
        pixels = render.pixels if pixels is None else pixels
        return view_of(Path(name), Panorama(pixels, np.ones(pixels.shape[:2], bool)), level)

    def save(self, folder, count=None):
        folder.mkdir(parents=True, exist_ok=True)
        for index, render in enumerate(self.renders[:count]):
            Image.fromarray(render.pixels).save(folder / f"{index}.jpg", quality=95)


@pytest.fixture(scope="session")
def room():
    return Shoot(survey_room(3, 1, 4, "L"), "")


@pytest.fixture(scope="session")
def other_room():
    return Shoot(survey_room(3, 2, 2, "box"), "other")
