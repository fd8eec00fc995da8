import numpy as np
import pytest
from made_up import estimate_of
from PIL import Image

from panoplan.inference.upright import LevelView
from panoplan.photo.panorama import Panorama
from panoplan.registration.shot import shot_of
from panoplan.render.views import survey_room

WIDTH = 672


class Shoot:
    """A rendered room's photos, with what a perfect network would say of each."""

    def __init__(self, survey):
        self.survey, self.truth = survey, survey.plan()
        self.views = [survey.photograph(station, WIDTH) for station in survey.stations]
        self.poses = [station.pose for station in survey.stations]
        self.shots = [self.shot(view.pixels, view) for view in self.views]

    @staticmethod
    def shot(pixels, view):
        level = LevelView(view.photo_to_room, estimate_of(view.layout), from_lines=True)
        return shot_of(Panorama(pixels, np.ones(pixels.shape[:2], bool)), level)

    def save(self, folder, count=None):
        folder.mkdir(parents=True, exist_ok=True)
        for index, view in enumerate(self.views[:count]):
            Image.fromarray(view.pixels).save(folder / f"{index}.jpg", quality=95)


@pytest.fixture(scope="session")
def room():
    return Shoot(survey_room(3, 1, 4, "L"))


@pytest.fixture(scope="session")
def other_room():
    return Shoot(survey_room(3, 2, 2, "box"))
