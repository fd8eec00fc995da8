"""Where a plan's loose photos belong, given all that a person has placed since it was made."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.similarity import Point, Similarity
from panoplan.inference.model import load_model
from panoplan.plan.plan import Plan
from panoplan.registration.reading import read_views
from panoplan.registration.reconstruction import Candidate, Component, moved_pose
from panoplan.registration.register import register
from panoplan.registration.view import View
from panoplan.review.photos import Photos
from panoplan.review.sketch import photo_id
from panoplan.runtime.cache import caching

MATCHED = 0.99  # the probability of a place that the photos are sure of


class Spot(Struct):
    """Of a camera."""

    position: Point
    heading: float
    probability: float


def spots_on(plan: Plan, storey: int, photos: Photos, cache: Path) -> dict[str, list[Spot]]:
    """For each loose photo of a storey, by its id, the likeliest first."""
    own = (camera for camera in plan.cameras if plan.rooms[camera.room].storey == storey)
    cameras = {photos.path_of(plan.rooms[camera.room], camera): camera for camera in own}
    fixed = {path: Pose(c.position, c.photo_to_plan) for path, c in cameras.items() if c.placement != "loose"}
    if not 0 < len(fixed) < len(cameras):
        return {}
    with caching(cache):
        views, _ = read_views(list(cameras), load_model(photos=len(cameras)))
        components = register(views, fixed=fixed).components if views else ()
    spots = defaultdict(list)
    for component in components:
        for view in (view for view in component.views if view.photo not in fixed):
            for candidate in _candidates(component, view):
                pose = moved_pose(view.pose, candidate.motion)
                (x, y, _), heading = pose.position.tolist(), heading_of(pose.photo_to_world @ view.photo_to_level)
                spots[photo_id(cameras[view.photo])].append(Spot((x, y), heading, candidate.probability))
    return spots


def _candidates(component: Component, view: View) -> Iterator[Candidate]:
    guess = next((guess for guess in component.guesses if view.photo in guess.photos), None)
    if not component.loose:
        yield Candidate(Similarity(), guess.probability if guess else MATCHED)
    yield from guess.candidates if guess else component.candidates
