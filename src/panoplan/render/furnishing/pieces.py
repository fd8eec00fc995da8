"""Find a piece of furniture a place, and build it there: from the catalogue's model if it has one, else from solids."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from panoplan.render.catalogue import Model
from panoplan.render.materials import Palette
from panoplan.render.scene import Category, Form, Material, Pattern, Place, Span, around
from panoplan.render.site import Site

# It fills a width about its place along x, a depth from it along y, and a height.
Build: TypeAlias = Callable[[Site, Place, float, float, float], None]
AS_MADE = Material(Pattern.OWN, (1.0, 1.0, 1.0))


@dataclass(frozen=True)
class Piece:
    build: Build
    width: Span
    depth: Span
    height: Span
    against_wall: float = 1.0  # how often
    category: Category = Category.OTHER
    role: str = ""  # of the catalogue's models that may stand in for it, at their own size
    modelled: float = 0.85  # how often one does
    cover: Callable[[Palette], Material] | None = None  # for a model's largest part
    clear: float = 0.0  # metres of floor that it needs in front


class Item(NamedTuple):
    """One piece, as it was drawn."""

    piece: Piece
    model: Model | None
    material: Material
    width: float
    depth: float
    height: float

    @property
    def top(self) -> float:
        """Where things stand on it, or 0."""
        return self.height * (self.model.top if self.model else 1)

    def put(self, site: Site, at: Place) -> None:
        at, x, y = at.of(self.piece.category), around(self.width / 2), (0, self.depth)
        site.note_fixture(at, x, y)
        if self.model:
            at.add(x, y, (0, self.height), self.material, Form.MESH, self.model.root)
        else:
            self.piece.build(site, at, self.width, self.depth, self.height)

    def put_alike(self, site: Site, places: Iterable[Place]) -> None:
        state = site.rng.getstate()
        for at in places:
            site.rng.setstate(state)
            self.put(site, at)

    def put_if_free(self, site: Site, at: Place) -> bool:
        if free := site.claim(at, self.width, self.depth, self.height, self.piece.clear):
            self.put(site, at)
        return free


def draw_item(site: Site, piece: Piece) -> Item:
    u, models = site.rng.uniform, site.palette.catalogue.models.get(piece.role)
    if not (models and site.maybe(piece.modelled)):
        width, depth, height = (u(*span) for span in (piece.width, piece.depth, piece.height))
        return Item(piece, None, AS_MADE, width, depth, min(height, site.ceiling_height - 0.04))
    model = site.rng.choice(models)
    material = piece.cover(site.palette) if piece.cover and site.maybe(0.7) else AS_MADE
    height = min(model.height * u(0.96, 1.05), site.ceiling_height - 0.04)
    return Item(piece, model, material, model.width * u(0.93, 1.07), model.depth * u(0.95, 1.03), height)


def place(site: Site, piece: Piece, tries: int = 10, margin: float = 0.02) -> tuple[Item, Place] | None:
    """`margin` is the wall that it would like to each side."""
    for attempt in range(tries):
        item, spot = draw_item(site, piece), None
        if site.maybe(piece.against_wall):
            spare = margin if attempt < tries / 2 else 0.02
            if (spot := site.spot_on_wall(item.width, (0, item.height * 0.8), spare)) is None:
                continue
            at = spot[0].place.moved(spot[1], 0.02)
        else:
            at = site.spot_on_floor()
        if item.put_if_free(site, at):
            if spot:
                spot[0].taken.append((around(item.width / 2, spot[1]), (0, item.height)))
            return item, at
    return None


def stand(site: Site, role: str, at: Place, widest: float, tallest: float, fill: bool = False) -> bool:
    """One of the catalogue's models around `at`, made smaller if need be, or with `fill` as tall as it may be."""
    if not (models := site.palette.catalogue.models.get(role)):
        return False
    model = site.rng.choice(models)
    size = min(site.rng.uniform(0.9, 1.2), widest / max(model.width, model.depth), tallest / model.height)
    up = 0, tallest if fill else size * model.height
    at.add(around(size * model.width / 2), around(size * model.depth / 2), up, AS_MADE, Form.MESH, model.root)
    return True
