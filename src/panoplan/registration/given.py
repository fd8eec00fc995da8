"""Given poses, in any frame and unit, put over level floors. The photos' edges find the unit and check the poses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from panoplan.errors import FormatError
from panoplan.formats.poses import Poses
from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.registration.bundle import ANCHOR_SIGMA, bundle_adjust, on_solids
from panoplan.registration.checking import (
    CONVENTION,
    MIN_BASELINE,
    ONE_PLACE,
    Edges,
    check_apart,
    checked_rows,
    residuals_of,
)
from panoplan.registration.epipolar import MIN_MATCHES
from panoplan.registration.groups import Group, Pair
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.matched import edges_of
from panoplan.registration.matching import Matches
from panoplan.registration.place import place
from panoplan.registration.pose_edges import SURE
from panoplan.registration.reconstruction import Candidate, Component, Reconstruction
from panoplan.registration.retrieval import Catalogue
from panoplan.registration.storeys import storeys_by_height
from panoplan.registration.unit import in_metres
from panoplan.registration.view import View, upright_at
from panoplan.registration.world import level_world, unit_by_walls
from panoplan.runtime.cache import cached

MAX_LEAN = np.radians(15)  # between the up of a pose and that of its photo
NEAR_FLOOR, ON_FLOOR = 1.3, 1.6  # factors between a pose's height and the picture's: to be taken, and to be no stair
PROBABLY = 0.8

WRONG_POSE = "its pose does not fit what it shows"
NO_POSE = "the file of poses has no row for it, and {}"
ON_A_STAIR = "it was taken on a stair, between two storeys"


def place_given(views: Sequence[View], given: Poses, folders: Sequence[int]) -> Reconstruction:
    """With the x and y of the given world once that is level. `folders` tell the storeys if the heights do not."""
    edges = _sure_edges(views)
    rows = checked_rows(views, given, edges)
    names, posed = np.array(list(rows)), [views[name] for name in rows]
    world = level_world(posed, [row.pose for row in rows.values()])
    stated = [row.camera_height for row in rows.values()]
    residuals = residuals_of(views, {name: row.pose for name, row in rows.items()}, edges)
    heights = np.array([view.estimate.camera_height for view in posed])
    if residuals.unit is None:
        heights = np.array([known or height for known, height in zip(stated, heights, strict=True)])
    elif residuals.unit > 1e9:
        raise FormatError(ONE_PLACE)
    unit = residuals.unit or float(given.unit == "metres")
    unit = unit or unit_by_walls(posed, world, heights, may_be_metres=given.unit != "arbitrary")
    leaning = world.world_to_plan[2, 2] < np.cos(np.radians(1))
    places = unit * (world.positions if leaning else np.array([row.pose.position for row in rows.values()]))

    fitting = {pair for pair, fits in zip(residuals.pairs, residuals.fitting, strict=True) if fits}
    wrong = _contradicted(edges, residuals.pairs, fitting, len(views))[names] | (world.leans > MAX_LEAN)
    if wrong.mean() > 0.5 or 2 * len(fitting) < len(residuals.pairs) - 2:
        raise FormatError(f"the poses do not fit the photos. Leave them out, or mend them: {CONVENTION}")
    levels, storeys = storeys_by_height(places[:, 2] - heights, places[:, :2], ~wrong)
    if len(levels) == 1:
        used = np.unique(np.array(folders)[names][~wrong])
        levels, storeys = levels.repeat(len(used)), np.abs(np.array(folders)[names, None] - used).argmin(1)
    above = places[:, 2] - levels[storeys]
    on_stair = np.abs(above - heights) > (ON_FLOOR - 1) * heights
    heights = np.where((above < NEAR_FLOOR * heights) & (above > heights / NEAR_FLOOR), above, heights)

    poses = dict(zip(rows, map(upright_at, *places[:, :2].T, heights, world.headings), strict=True))
    storey_of = dict(zip(rows, storeys.tolist(), strict=True))
    reasons = dict.fromkeys(names[on_stair].tolist(), ON_A_STAIR) | dict.fromkeys(names[wrong].tolist(), WRONG_POSE)
    components = []
    for storey in range(len(levels)):
        members = [name for name in rows if storey_of[name] == storey]
        kept = {name: poses[name] for name in members if name not in reasons}
        components.append(Component(_adjusted(views, kept, edges, fitting), storey))
        for name in (name for name in members if name in reasons):
            x, y, _ = poses[name].position.tolist()
            there = Candidate(Similarity(heading_of(poses[name].photo_to_world), (x, y)), PROBABLY)
            components.append(
                Component((views[name],), storey, reasons[name], (there,) * (reasons[name] == ON_A_STAIR))
            )
    for main in (component for component in components if not component.loose):
        check_apart(main.views)
    found = Reconstruction(tuple(components), tuple((levels - levels[0]).tolist()), given=True)
    baselines = sum(np.linalg.norm(edges[pair].relative.position) > MIN_BASELINE for pair in fitting)
    known = {view.photo: height for view, height in zip(posed, stated, strict=True) if height}
    found = in_metres(found, unit, given.unit, known, int(baselines))

    lost = defaultdict(list)  # each is taken to be on the storey of the nearest in order, in its own folder if it can
    for name in sorted(set(range(len(views))) - rows.keys()):
        apart = np.abs(names - name) + len(views) * (np.array(folders)[names] != folders[name])
        lost[storeys[apart.argmin()]].append(views[name])
    joined = (
        each
        for n in range(len(levels))
        for each in _joined([c for c in found.components if c.storey == n], lost[n], views)
    )
    return replace(found, components=tuple(joined))


def _joined(storey: Sequence[Component], lost: Sequence[View], every: Sequence[View]) -> Sequence[Component]:
    """With the photos that have no pose placed by those that have."""
    if not lost:
        return storey
    posed = {view.photo: view for view in storey[0].views}
    photos = posed.keys() | {view.photo for view in lost}
    views = [view for view in every if view.photo in photos]
    main, *loose = cached(place)(
        views, {n: posed[view.photo].pose for n, view in enumerate(views) if view.photo in posed}
    )
    main = replace(main, views=tuple(posed.get(view.photo, view) for view in main.views))
    loose = [replace(each, reason=NO_POSE.format(each.reason)) for each in loose]
    return [replace(each, storey=storey[0].storey) for each in (main, *loose, *storey[1:])]


def _sure_edges(views: Sequence[View]) -> Edges:
    """Of each photo with the likeliest others, and with some that are less like it, and so farther off."""
    affinities = Catalogue([view.features for view in views]).affinities(np.arange(len(views)))
    likely = np.argsort(-affinities + np.diag(np.full(len(views), np.inf)), axis=1).tolist()
    ranks = [rank for rank in (0, 1, max(3, len(views) // 30)) if rank < len(views) - 1]
    pairs = {(min(name, others[rank]), max(name, others[rank])) for name, others in enumerate(likely) for rank in ranks}
    best = {pair: max(found, key=lambda edge: edge.evidence) for pair, found in edges_of(views, pairs).items() if found}
    return {pair: edge for pair, edge in best.items() if edge.evidence > SURE}


def _contradicted(edges: Edges, pairs: Sequence[Pair], fitting: set[Pair], count: int) -> Flags:
    """The views that no edge bears out, and that sure ones speak against."""
    against: Floats = np.zeros(count)
    for pair in pairs:
        against[list(pair)] += -np.inf if pair in fitting else edges[pair].evidence
    return against > 2 * SURE


def _adjusted(views: Sequence[View], given: Group, edges: Edges, fitting: set[Pair]) -> tuple[View, ...]:
    """The poses are known, so only keypoints on the floor and walls are asked: it is the floor that must be found."""
    solid, matched = {name: on_solids(views[name]) for name in given}, {}
    for first, second in (pair for pair in sorted(fitting) if set(pair) <= given.keys()):
        matches = edges[first, second].matches
        if len(kept := np.flatnonzero(solid[first][matches.first] & solid[second][matches.second])) >= MIN_MATCHES:
            matched[first, second] = matches[kept]
    refined, landmarks = bundle_adjust(views, _over_the_floor(views, given, matched), matched, anchored=True)
    return tuple(
        replace(views[name], pose=pose, placement="given", landmarks=landmarks.get(name, Landmarks()))
        for name, pose in (refined | _unless_needless(given, refined)).items()
    )


def _unless_needless(given: Group, refined: Group) -> Group:
    """Places stay as they were given unless the photos show them to be off."""
    moves = {name: float(np.linalg.norm((refined[name].position - pose.position)[:2])) for name, pose in given.items()}
    return {
        name: Pose(np.array([*given[name].position[:2], refined[name].position[2]]), refined[name].photo_to_world)
        for name, move in moves.items()
        if move < 3 * ANCHOR_SIGMA and np.median(list(moves.values())) <= ANCHOR_SIGMA
    }


def _over_the_floor(views: Sequence[View], poses: Group, matched: Mapping[Pair, Matches]) -> Group:
    """Raised or lowered together, to where the keypoints on the floor put it at the cameras' given spacing."""
    if not matched:
        return dict(poses)
    found = bundle_adjust(views, poses, matched)[0]
    given, seen = (np.array([pose.position for pose in each.values()]) for each in (poses, found))
    ends = np.searchsorted(list(poses), list(matched)).T
    labels = connected_components(sparse.coo_array((np.ones(len(matched)), ends), (len(poses),) * 2), directed=False)[1]
    rises, weights = [0.0], [MIN_BASELINE**2 / 2]
    for tied in (labels == label for label in np.unique(labels[ends])):
        ours, theirs = (each[tied] - each[tied].mean(0) for each in (given, seen))
        weights.append(float((theirs**2).sum()))
        scale = (ours * theirs).sum() / max(weights[-1], 1e-12)
        rises.append(float(scale * seen[tied, 2].mean() - given[tied, 2].mean()))
    rise = float(np.quantile(rises, 0.5, weights=weights, method="inverted_cdf"))
    return {name: Pose(pose.position + np.array([0, 0, rise]), pose.photo_to_world) for name, pose in poses.items()}
