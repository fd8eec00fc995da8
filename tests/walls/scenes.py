"""Made-up rooms, and boundaries with the faults of a network's."""

import numpy as np
import shapely

from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout, signed_area
from panoplan.geometry.sphere import bearing_of

BOX = [(-2, -1.5), (3, -1.5), (3, 2.5), (-2, 2.5)]
KINDS = ("box", "L", "T", "U", "cross", "cut", "trapezoid")


def room_of(corners, ceiling_height=2.8):
    floor = np.array(corners, float)
    return Layout(floor if signed_area(floor) > 0 else floor[::-1], 1.6, ceiling_height)


def random_room(kind, random):
    """Sides of 3 to 8 m, any heading, and the camera at least half a metre from the walls."""
    a, b, c, d = random.uniform(0.2, 0.38, 4)
    x, y = random.uniform(0.35, 0.7, 2)
    unit = {
        "box": [(0, 0), (1, 0), (1, 1), (0, 1)],
        "L": [(0, 0), (1, 0), (1, y), (x, y), (x, 1), (0, 1)],
        "T": [(a, 0), (1 - b, 0), (1 - b, y), (1, y), (1, 1), (0, 1), (0, y), (a, y)],
        "U": [(0, 0), (1, 0), (1, 1), (1 - b, 1), (1 - b, y), (a, y), (a, 1), (0, 1)],
        "cross": shapely.get_coordinates(shapely.box(a, 0, 1 - b, 1) | shapely.box(0, c, 1, 1 - d))[:-1],
        "cut": [(0, 0), (1, 0), (1, y), (x, 1), (0, 1)],
        "trapezoid": [(0, 0), (1, 0), (1 - a, 1), (b * (x > 0.5), 1)],
    }[kind]
    size = random.uniform(3, 8, 2)
    corners = np.array(unit) * size
    inner = shapely.Polygon(corners).buffer(-0.5)
    while not inner.contains(shapely.Point(camera := random.uniform(0, size))):
        pass
    return room_of(corners - camera, random.uniform(2.4, 3.2)).turned(random.uniform(-np.pi, np.pi))


def smoothed(values, degrees):
    """Blurred round the circle by a Gaussian of this standard deviation."""
    spectrum = np.fft.rfft(values)
    kernel = np.exp(-0.5 * (np.arange(spectrum.shape[-1]) * np.radians(degrees)) ** 2)
    return np.fft.irfft(spectrum * kernel, values.shape[-1])


def estimated(room, random, columns=384, wrong_stretches=2, doorways=0):
    """Smooth errors that the doubt understates, smeared jumps, and stretches where one line is degrees out."""
    exact = room.boundary(columns)
    tangents = np.tan([-exact.floor_latitude, exact.ceiling_latitude])
    through = np.zeros(columns)
    for _ in range(doorways):
        points = bearing_of(exact.longitudes) * exact.wall_range(room.camera_height)[:, None]
        through[np.hypot(*(points - points[random.integers(columns)]).T) < 0.42] = random.uniform(0.3, 1)
    angles = smoothed(np.arctan(tangents / (1 + through)), random.uniform(1, 1.8))
    noise = smoothed(random.normal(size=(4, columns)), random.uniform(5, 15))
    noise /= noise.std(1, keepdims=True)
    error = np.radians(random.uniform(0.3, 1)) * np.exp(0.3 * noise[2:])
    angles += error * (0.92 * noise[:2] + 0.38 * noise[1::-1])
    sigmas = np.maximum(error * random.uniform(0.6, 1.1), np.radians(0.3)) + np.radians(1.5) * (through > 0)
    for _ in range(random.integers(wrong_stretches + 1)):
        inside = np.roll(np.arange(columns) < random.uniform(10, 60) / 360 * columns, random.integers(columns))
        bump = smoothed(inside * np.radians(random.uniform(2, 8)), 1.5)
        line, sign = (0, 1) if random.random() < 0.75 else (1, random.choice([-0.6, 0.6]))
        angles[line] += sign * bump
        sigmas[line] += np.abs(bump) * (random.uniform(0.15, 0.4) if random.random() < 0.8 else 0)
    angles = angles.clip(0.02, 1.5)
    return Boundary(angles[1], -angles[0], sigmas[1], sigmas[0], 0.7 * smoothed(exact.corner, 1).clip(0, 1))


def iou(fit, room, solid=False):
    """Of the floors, or of the volumes, once the fit has the room's camera height."""
    layout = fit.layout.scaled(room.camera_height)
    found, truth = shapely.Polygon(layout.floor), shapely.Polygon(room.floor)
    heights = (layout.ceiling_height, room.ceiling_height) if solid else (1, 1)
    shared = found.intersection(truth, grid_size=1e-9).area * min(heights)
    return shared / (found.area * heights[0] + truth.area * heights[1] - shared)
