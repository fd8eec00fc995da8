"""Given poses, in any frame and unit, put on a level floor. The photos' own edges find the unit and check the poses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import about_z
from panoplan.registration.bundle import ANCHOR_SIGMA, bundle_adjust
from panoplan.registration.groups import Group, Pair
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.matching import Matches
from panoplan.registration.place import OFF_THE_FLOOR, OTHER_FLOOR, edges_of
from panoplan.registration.pose_edges import SURE, PoseEdge
from panoplan.registration.reconstruction import Component, Reconstruction
from panoplan.registration.retrieval import Catalogue
from panoplan.registration.view import View
from panoplan.registration.world import level_world, place_by_walls

MAX_LEAN, MAX_TURN = np.radians(15), np.radians(12)  # between what a pose says and what its photo does
MAX_MISS, MISS_SHARE = 0.6, 0.3  # the same of a place: metres, and of the distance to another camera
MIN_BASELINE = 0.15  # camera heights
METRIC = 1.2  # poses are in metres if the pictures' own scale is within this factor of that
NEAR_FLOOR = 1.3  # the factor by which a height from a pose may miss the picture's own, and still be taken
MAX_DISCORD = 1.1  # between the metre and the pictures' own scale, before it is worth a warning
STOREY = 1.2  # metres between floors

WRONG_POSE = "its pose does not fit what it shows"
NO_POSE = "the file of poses has no row for it"


def place_given(every: Sequence[View], by_photo: Mapping[Path, Pose]) -> Reconstruction:
    """In metres, with the x and y of the given world once that is level."""
    views = [view for view in every if view.photo in by_photo]
    if not views:
        raise FormatError("none of the photos that show a room has a pose")
    poses, estimates = [by_photo[view.photo] for view in views], np.array([view.height for view in views])
    world = level_world(views, poses)
    leaning = world.world_to_plan[2, 2] < np.cos(np.radians(1))
    places = world.positions if leaning else np.array([pose.position for pose in poses])
    turns = [about_z(heading) for heading in world.headings]
    edges = _sure_edges(views)

    baselines = {pair: float(np.linalg.norm(edge.relative.position)) for pair, edge in edges.items()}
    spans = [(baselines[i, j] * estimates[i], np.linalg.norm(places[i] - places[j])) for i, j in edges]
    spans = [span for span, baseline in zip(spans, baselines.values(), strict=True) if baseline > MIN_BASELINE]
    metres, given = np.reshape(spans, (-1, 2)).T
    ratios = metres / np.maximum(given, 1e-12)
    unit = float(np.quantile(ratios, 0.5, weights=metres, method="inverted_cdf")) if spans else None
    scale = place_by_walls(views, world, estimates.tolist())[1] if unit is None else unit
    metric = abs(np.log(scale)) < np.log(METRIC)
    places = places * (1 if metric else scale)

    heights = estimates / scale if metric else estimates
    fitting = {pair for pair, edge in edges.items() if _fits(edge, pair, places, turns, heights)}
    against = np.zeros(len(views))
    for pair, edge in edges.items():
        against[list(pair)] += -np.inf if pair in fitting else edge.evidence
    wrong = (against > 2 * SURE) | (world.leans > MAX_LEAN)
    if wrong.mean() > 0.5:
        raise FormatError(
            "the poses do not fit the photos: each must be from the camera to the world, for a camera with x right, "
            "y down and z towards the middle of the photo. Or leave them out, and the photos are placed by themselves"
        )
    floors = places[:, 2] - heights
    floor = np.median(floors[~wrong & _largest_storey(floors, ~wrong)])
    off_floor = np.abs(floors - floor) > np.minimum(STOREY, heights * (OTHER_FLOOR - 1))
    above = places[:, 2] - floor
    heights = np.where((above < NEAR_FLOOR * heights) & (above > heights / NEAR_FLOOR), above, heights)

    reasons = dict.fromkeys(np.flatnonzero(off_floor).tolist(), OFF_THE_FLOOR)
    reasons |= dict.fromkeys(np.flatnonzero(wrong).tolist(), WRONG_POSE)
    kept = {n: Pose(np.array([*places[n, :2], heights[n]]), turns[n]) for n in range(len(views)) if n not in reasons}
    matched = {pair: edge.matches for pair, edge in edges.items() if pair in fitting and set(pair) <= kept.keys()}
    refined, landmarks = bundle_adjust(views, _over_the_floor(views, kept, matched), matched, anchored=True)
    placed = tuple(
        replace(views[n], pose=pose, placement="given", landmarks=landmarks.get(n, Landmarks()))
        for n, pose in _unless_needless(kept, refined).items()
    )
    loose = [Component((views[n],), reason=why) for n, why in reasons.items()]
    loose += [Component((view,), reason=NO_POSE) for view in every if view.photo not in by_photo]
    warnings = tuple(_warnings(unit, metric)) if len(views) > 1 else ()
    return Reconstruction((Component(placed), *loose), given=True, metric=bool(metric), warnings=warnings)


def _warnings(unit: float | None, metric: bool) -> Iterator[str]:
    if unit is None:
        yield "No two photos share enough from different places to confirm the unit of the poses."
    elif not metric:
        yield f"The poses are not in metres: by the pictures, their unit is about {unit:.3g} m."
    elif abs(np.log(unit)) > np.log(MAX_DISCORD):
        yield f"The poses were taken to be in metres, but the pictures suggest a unit of {unit:.2f} m."


def _unless_needless(given: Group, refined: Group) -> Group:
    """Places stay as they were given unless the photos show them to be off."""
    if np.median([np.linalg.norm((refined[n].position - given[n].position)[:2]) for n in given]) > ANCHOR_SIGMA:
        return refined
    return {
        name: Pose(np.array([*given[name].position[:2], pose.position[2]]), pose.photo_to_world)
        if np.linalg.norm((pose.position - given[name].position)[:2]) < 3 * ANCHOR_SIGMA
        else pose
        for name, pose in refined.items()
    }


def _sure_edges(views: Sequence[View]) -> dict[Pair, PoseEdge]:
    """Of each photo with the likeliest others, and in a crowd with one that is less like it, and so farther off."""
    affinities = Catalogue([view.features for view in views]).affinities(np.arange(len(views)))
    ranks = [rank for rank in (0, max(1, len(views) // 30)) if rank < len(views) - 1]
    likely = np.argsort(-affinities + np.diag(np.full(len(views), np.inf)), axis=1)[:, ranks]
    pairs = {(min(one, other), max(one, other)) for one, row in enumerate(likely.tolist()) for other in row}
    best = {pair: max(found, key=lambda edge: edge.evidence) for pair, found in edges_of(views, pairs).items() if found}
    return {pair: edge for pair, edge in best.items() if edge.evidence > SURE}


def _fits(edge: PoseEdge, pair: Pair, places: Floats, turns: Sequence[Floats], heights: Floats) -> bool:
    one, other = pair
    shift = turns[one] @ edge.relative.position * heights[one]
    near = np.linalg.norm(places[other] - places[one] - shift) < MAX_MISS + MISS_SHARE * np.linalg.norm(shift)
    return bool(near and abs(heading_of(turns[other].T @ turns[one] @ edge.relative.rotation)) < MAX_TURN)


def _largest_storey(floors: Floats, sound: np.ndarray) -> np.ndarray:
    near = np.abs(floors[:, None] - floors) < STOREY / 2
    return near[((near @ sound.astype(int)) * sound).argmax()]


def _over_the_floor(views: Sequence[View], poses: Group, matched: Mapping[Pair, Matches]) -> Group:
    """Raised or lowered together, to where the keypoints on the floor put it at the cameras' given spacing."""
    found, rises, weights = bundle_adjust(views, poses, matched)[0], [0.0], [MIN_BASELINE**2]
    for one, other in matched:
        given, seen = (np.linalg.norm(each[one].position - each[other].position) for each in (poses, found))
        rises.append(found[one].position[2] * given / max(seen, 1e-6) - poses[one].position[2])
        weights.append(float(seen) ** 2)
    rise = float(np.quantile(rises, 0.5, weights=weights, method="inverted_cdf"))
    return {name: Pose(pose.position + np.array([0, 0, rise]), pose.photo_to_world) for name, pose in poses.items()}
