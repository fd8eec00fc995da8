"""Which way is north, by the compass in the photos' tags."""

from collections.abc import Iterable

import numpy as np

from panoplan.geometry.pose import heading_of
from panoplan.geometry.sphere import wrap
from panoplan.plan.plan import Plan
from panoplan.registration.view import View

AGREEING = np.radians(25)  # indoors, wiring and steel turn a compass by about this much
MIN_PHOTOS, MIN_SHARE = 3, 0.7


def north_of(plan: Plan, views: Iterable[View]) -> float | None:
    """None unless most of the placed photos agree. A camera with no compass writes one heading into all of them."""
    compass = {view.photo: view.compass for view in views if view.compass is not None}
    cameras = [each for each in plan.cameras if each.photo in compass and each.placement != "loose"]
    tags = np.array([compass[camera.photo] for camera in cameras])
    if len(np.unique(tags)) < MIN_PHOTOS:
        return None
    norths = np.array([heading_of(camera.photo_to_plan) for camera in cameras]) + np.pi / 2 + tags
    near = np.abs(wrap(norths[:, None] - norths)) < AGREEING
    middle = np.angle(np.exp(1j * norths[near[near.sum(1).argmax()]]).sum())
    return float(middle) if np.mean(np.abs(wrap(norths - middle)) < AGREEING) >= MIN_SHARE else None
