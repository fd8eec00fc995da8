"""From the photos of one storey to the pose of each, and how sure that is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.similarity import Similarity
from panoplan.plan.camera import Placement
from panoplan.registration.arrangement import Assembly, Puzzle
from panoplan.registration.groups import Group
from panoplan.registration.habits import Habits
from panoplan.registration.joining import Places, solve
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.matched import OFF_THE_FLOOR, Matched, match_groups
from panoplan.registration.parts import Part
from panoplan.registration.planar import as_similarity
from panoplan.registration.pose_graph import relaxed
from panoplan.registration.reconstruction import Candidate, Component, Guess, moved_pose
from panoplan.registration.shortlist import find_proposals
from panoplan.registration.tripod import common_scales
from panoplan.registration.view import View
from panoplan.registration.weights import fitted_weights
from panoplan.runtime.progress import Progress, quietly

PLAUSIBLE = 0.15  # the probability of a place that is worth a person's look

NO_OVERLAP = "no doorway of the plan shows it, and it shows none of the plan's rooms"
UNLIKELY = "it may belong at one of the plan's doors, but too little shows through that door to tell"
AMBIGUOUS = "it may belong in more than one place"


def place(views: Sequence[View], fixed: Group | None = None, *, progress: Progress = quietly) -> list[Component]:
    """The main component, and then the loose ones. Their poses are in estimated metres.

    Views with `fixed` poses, which must be in about metres, keep them. The main component is then in their frame.
    """
    matched = match_groups(views, fixed or {}, progress)
    parts = parts_of(views, matched, anchored=bool(fixed))
    puzzle = Puzzle(parts, find_proposals(parts, matched), Habits(views, parts), fitted_weights())
    solution = solve(puzzle, anchored=bool(fixed))
    progress("Joining rooms", 1, 1)

    placements: dict[int, Placement] = dict.fromkeys(fixed or (), "corrected")

    def members(assembly: Assembly, placement: Placement) -> tuple[View, ...]:
        poses = {
            name: moved_pose(pose, as_similarity(motion))
            for index, motion in relaxed(puzzle, assembly).motions.items()
            for name, pose in parts[index].poses.items()
        }
        return tuple(
            replace(
                views[name],
                pose=poses[name],
                placement=placements.get(name, placement),
                landmarks=matched.landmarks.get(name, Landmarks()),
            )
            for name in sorted(poses)
        )

    guesses = []
    for guess in solution.guessed:
        names = sorted(name for index in guess.parts for name in parts[index].poses)
        placements |= dict.fromkeys(names, "guessed")
        guesses.append(Guess(tuple(views[name].photo for name in names), guess.probability, _candidates(guess.places)))
    return [
        Component(members(solution.main, "matched"), guesses=tuple(guesses)),
        *(
            Component(members(each, "loose"), 0, _reason(places), _candidates(places))
            for each, places in solution.loose
        ),
        *(Component((views[name],), reason=OFF_THE_FLOOR) for name in matched.off_the_floor),
    ]


def _candidates(places: Places) -> tuple[Candidate, ...]:
    return tuple(Candidate(as_similarity(motion), probability) for motion, probability in places)


def _reason(places: Places) -> str:
    return (NO_OVERLAP, UNLIKELY, AMBIGUOUS, AMBIGUOUS)[sum(probability > PLAUSIBLE for _, probability in places)]


def parts_of(views: Sequence[View], matched: Matched, anchored: bool = False) -> list[Part]:
    """In one scale, which is that of the first if it is `anchored`."""
    scales = common_scales(views, matched.groups)
    scales /= scales[0] if anchored else np.ones(1)
    return [
        Part(views, {name: moved_pose(pose, Similarity(scale=scale)) for name, pose in group.items()})
        for group, scale in zip(matched.groups, scales.tolist(), strict=True)
    ]
