"""What the recogniser should say of a rendered photo, and the objective that teaches it."""

from dataclasses import replace

import numpy as np
import shapely
from torch import Tensor
from torch.nn import functional as F

from panoplan.formats.recogniser import DESTINATIONS, MECHANISMS, CeilingForm, Shell, Thing
from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.sphere import bearing_of, column_longitudes, row_latitudes
from panoplan.geometry.surfaces import surface_map
from panoplan.networks.recogniser import COLUMNS, ROWS
from panoplan.plan.contents import ROOM_KINDS
from panoplan.plan.room import Room
from panoplan.render.scene import Category
from panoplan.training.loop import Batch, Losses, Pair

WIDTH = 2 * COLUMNS  # of the targets, so that a cell's label is a share
UNKNOWN = -1
SYNONYMS = {
    Category.DOOR_FRAME: Thing.WALL,
    Category.OUTDOORS: Thing.WINDOW,
    Category.PICTURE: Thing.SCREEN,
    Category.TELEVISION: Thing.SCREEN,
    Category.SHELVES: Thing.STORAGE,
    Category.CABINET: Thing.STORAGE,
    Category.STAIRS: Thing.STAIRS_UP,
}
THINGS = np.array([SYNONYMS[each] if each in SYNONYMS else Thing[each.name] for each in Category], np.int8)
WALL_THICKNESS = 0.3  # metres: what lies further behind a wall's face is beyond the room
MIN_BEAMS = 0.2  # the share of a ceiling that makes it uneven; a lone bulkhead is less
MAX_TRAY = 1.0  # metres: a ceiling that rises further is that of a stairwell
STAIRS_PITCH = 0.7

_RARE = {
    Thing.SINK: 8,
    Thing.COOKER: 3,
    Thing.FIREPLACE: 4,
    Thing.STAIRS_UP: 2.5,
    Thing.STAIRS_DOWN: 4,
    Thing.BATH: 2.5,
}
THING_WEIGHTS = [0.4 if thing <= Thing.CEILING else _RARE.get(thing, 1.5) for thing in Thing]
SHELL_WEIGHTS = 0.3, 0.5, 1.0, 2.5, 2.0, 3.0, 1.0  # in the order of Shell


def recognition_target(room: Room, category: Ints, distance: Floats) -> dict[str, np.ndarray]:
    """`room` is in the frame of the level photo whose maps these are. The targets' maps are (80, 160)."""
    rows, columns = ((np.arange(n) + 0.5) * len(category) / (WIDTH // 2) for n in (WIDTH // 2, WIDTH))
    cells = np.ix_(rows.astype(int), columns.astype(int))
    category, distance = category[cells], distance[cells].astype(np.float32)
    layout, longitudes, latitudes = room.layout, column_longitudes(WIDTH), row_latitudes(WIDTH // 2)[:, None]
    ranges, wall_ranges = distance * np.cos(latitudes), layout.cast(longitudes)[0]
    beyond = ranges > wall_ranges + WALL_THICKNESS

    shell = surface_map(replace(layout, ceiling_height=np.inf), WIDTH).astype(np.int8)
    overhead, uphill = _ceiling_map(room, wall_ranges)
    shell[overhead] = np.where(uphill[overhead].any(-1), Shell.SLOPE, Shell.CEILING)

    things, has_uphill = THINGS[category], overhead.copy()
    stairs = (things == Thing.STAIRS_UP) & ~beyond
    things[stairs & (distance * np.sin(latitudes) < 0.03 - layout.camera_height)] = Thing.STAIRS_DOWN
    points = ranges * bearing_of(longitudes).T[:, None]
    for fixture in room.fixtures:
        if fixture.kind == "stairs" and fixture.direction is not None:
            flight = stairs & shapely.contains_xy(shapely.Polygon(fixture.outline).buffer(0.06), *points)
            uphill[flight] = STAIRS_PITCH * np.cos(fixture.direction), STAIRS_PITCH * np.sin(fixture.direction)
            things[flight], has_uphill[flight] = Thing.STAIRS_DOWN if fixture.leads == "down" else Thing.STAIRS_UP, True

    mechanism, leads_to = np.full((2, *shell.shape), UNKNOWN, np.int8)
    wall, along = layout.places(longitudes)
    for opening in layout.openings:
        columns = (wall == opening.wall) & (opening.start < along) & (along < opening.end)
        cells = columns & np.isin(shell, (Shell.DOOR, Shell.OPENING))
        mechanism[cells] = MECHANISMS.index(opening.mechanism) if opening.mechanism else UNKNOWN
        leads_to[cells] = DESTINATIONS.index(opening.leads_to) if opening.leads_to else UNKNOWN

    local = [(uphill * bearing_of(longitudes + turn)).sum(-1) for turn in (0, np.pi / 2)]
    return {
        "things": things,
        "beyond": beyond,
        "shell": shell,
        "mechanism": mechanism,
        "leads_to": leads_to,
        "uphill": np.stack(local, -1).astype(np.float16),
        "has_uphill": has_uphill,
        "kind": _kinds(room),
        "ceiling": np.array(_ceiling_form(room, (things == Thing.BEAM) & ~beyond, overhead)),
    }


def _ceiling_map(room: Room, wall_ranges: Floats) -> tuple[Flags, Floats]:
    """Where the empty room would show its ceiling, and that ceiling's gradient."""
    rays, rise = bearing_of(column_longitudes(WIDTH)), np.tan(row_latitudes(WIDTH // 2))[:, None]
    nearest = np.minimum(wall_ranges, room.camera_height / np.maximum(-rise, 1e-9))
    overhead = room.camera_height + rise * wall_ranges > room.ceiling.height_at(0.999 * wall_ranges[:, None] * rays)
    gradients = np.zeros((*nearest.shape, 2))
    for piece, facet in room.ceiling.pieces():
        ranges = (facet.height - room.camera_height) / (rise - rays @ facet.slope + 1e-9)
        hit = (ranges > 0) & (ranges < nearest) & shapely.contains_xy(piece, *(ranges * rays.T[:, None]))
        nearest[hit], gradients[hit], overhead[hit] = ranges[hit], facet.slope, True
    return overhead, gradients


def _kinds(room: Room) -> Floats:
    """Shares: an open plan is most of all the use that is nearest to the camera."""
    shares = np.zeros(len(ROOM_KINDS), np.float32)
    for use in room.uses:
        shares[ROOM_KINDS.index(use.kind)] += 1 / (1 + np.hypot(*use.at) ** 2) ** 2
    shares[ROOM_KINDS.index(room.kind)] += not room.uses
    return shares / shares.sum()


def _ceiling_form(room: Room, beams: Flags, overhead: Flags) -> int:
    if room.ceiling.sloped:
        return CeilingForm.SLOPED
    tray = any(0 < facet.height - room.ceiling_height < MAX_TRAY for facet in room.facets)
    return CeilingForm.UNEVEN if tray or beams.sum() > MIN_BEAMS * overhead.sum() else CeilingForm.FLAT


def mirrored_target(target: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    mirrored = {name: values[:, ::-1].copy() if values.ndim > 1 else values for name, values in target.items()}
    mirrored["uphill"][..., 1] *= -1
    return mirrored


def learn_recognition(pair: Pair, batch: Batch, done: float) -> Losses:
    pred = pair.student(batch.get("photo"), batch.get("tokens"))
    beyond, has_uphill = (_by_cell(batch[name], COLUMNS).float().mean(-1) for name in ("beyond", "has_uphill"))
    uphill = batch["uphill"].float().unflatten(2, (COLUMNS, 2)).unflatten(1, (ROWS, 2)).mean((2, 4))
    return {
        "things": _cross_entropy(pred.things, batch["things"], THING_WEIGHTS),
        "beyond": 0.7 * F.binary_cross_entropy_with_logits(pred.beyond, beyond),
        "shell": 1.5 * _cross_entropy(pred.shell, batch["shell"], SHELL_WEIGHTS),
        "mechanism": 2.5 * _cross_entropy(pred.mechanism, batch["mechanism"], (1, 2.5, 3)),
        "leads to": 2 * _cross_entropy(pred.leads_to, batch["leads_to"], (1, 2.5, 1.5)),
        "uphill": 2 * (F.smooth_l1_loss(pred.uphill, uphill, reduction="none", beta=0.3).sum(-1) * has_uphill).mean(),
        "kind": 0.05 * F.cross_entropy(pred.kind, batch["kind"], label_smoothing=0.05),
        "ceiling": 0.05 * F.cross_entropy(pred.ceiling, batch["ceiling"].long(), label_smoothing=0.03),
    }


def _by_cell(labels: Tensor, columns: int) -> Tensor:
    """(batch, ROWS, columns, the labels that lie in that cell)."""
    return labels.unflatten(2, (columns, -1)).unflatten(1, (ROWS, -1)).transpose(2, 3).flatten(3)


def _cross_entropy(logits: Tensor, labels: Tensor, weights: list[float] | tuple[float, ...]) -> Tensor:
    labels = _by_cell(labels, logits.shape[2]).long()
    weight = logits.new_tensor([*weights, 0])[labels]  # the last is that of UNKNOWN
    return -(logits.log_softmax(-1).gather(-1, labels.clamp(min=0)) * weight).mean()
