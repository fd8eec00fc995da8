"""The batch of each step: level photos, the warps that they are to be given, and their targets."""

from dataclasses import dataclass

import numpy as np
from torch.utils.data import default_collate

from panoplan.geometry.arrays import Floats
from panoplan.training.data.levelled import Levelled
from panoplan.training.data.order import draws_of
from panoplan.training.data.prepared import Prepared
from panoplan.training.data.warp import Augmentation, warp_layout
from panoplan.training.distributed import Distributed
from panoplan.training.loop import Batch
from panoplan.training.targets import target_of


def fixed_view(photo: Levelled, view: int, augmentation: Augmentation) -> tuple[Floats, float]:
    """A warp and a gamma that depend on nothing but the photo's name and the view's number. View 0 changes nothing."""
    if view == 0:
        return np.eye(2), 1.0
    name = photo.example.photo.name.encode(errors="surrogatepass")
    return augmentation.draw(np.random.default_rng([view, *name]), mirrored=view % 2 == 1)


@dataclass(frozen=True)
class BatchSource:
    """A batch has `labelled` and `unlabelled` parts, where there are such photos.

    Each photo comes with a `warp` and `gamma`, and a `second_warp` and `second_gamma` for a teacher. A labelled one has
    the Target of its first warp, and an unlabelled one any `anchor`, `pseudolabel` or `openings`, unwarped. Where some
    photos are `alone`, each says whether it is.
    """

    data: Prepared
    sizes: tuple[int, int]  # of each part
    width: int
    columns: int
    augmentation: Augmentation
    seed: int
    dist: Distributed

    def __call__(self, step: int) -> Batch:
        batch = {}
        for part, (name, photos) in enumerate((("labelled", self.data.labelled), ("unlabelled", self.data.unlabelled))):
            if photos:
                draws = draws_of(step, self.sizes[part], len(photos), 2 * self.seed + part, self.dist)
                rngs = [np.random.default_rng([self.seed, part, draw]) for draw, _ in draws]
                samples = [
                    self._sample(photos[i], name == "labelled", rng) for (_, i), rng in zip(draws, rngs, strict=True)
                ]
                batch[name] = default_collate(samples)
        return batch

    def _sample(self, photo: Levelled, labelled: bool, rng: np.random.Generator) -> Batch:
        augmentation = self.augmentation
        if augmentation.views:
            chosen = rng.choice(augmentation.views, 2, replace=augmentation.views == 1)
            views = [fixed_view(photo, view, augmentation) for view in chosen]
        else:
            views = [augmentation.draw(rng, mirrored=rng.random() < 0.5) for _ in range(2)]
        sample: Batch = {"photo": photo.pixels(self.width)}
        for prefix, (warp, gamma) in zip(("", "second_"), views, strict=True):
            sample |= {f"{prefix}warp": warp.astype(np.float32), f"{prefix}gamma": np.float32(gamma)}
        if labelled:
            label, layout = photo.label, warp_layout(photo.layout, views[0][0])
            known = label.openings is not None
            return (
                sample
                | target_of(layout, self.columns, knows_openings=known, camera_height=label.camera_height)._asdict()
            )
        sample |= {"alone": np.float32(photo.key in self.data.alone)} if self.data.alone else {}
        return sample | {kind: self.data.target(kind, photo) for kind in self.data.targets}
