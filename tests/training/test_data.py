import shutil
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import torch
from made_up import layout_of, room_of
from PIL import Image
from torch.utils.data import DataLoader

from panoplan import FormatError
from panoplan.formats.label_cor import encode_label_cor
from panoplan.formats.room_json import encode_room
from panoplan.geometry.corners import Corners
from panoplan.geometry.rotation import about
from panoplan.geometry.surfaces import surface_map
from panoplan.photo.resample import rotate_panorama
from panoplan.runtime.atomic import write_atomic
from panoplan.training.data.batches import BatchSource
from panoplan.training.data.levelled import Leveller
from panoplan.training.data.prepared import Prepared
from panoplan.training.data.splits import gather
from panoplan.training.data.warp import Augmentation, warp_photos
from panoplan.training.distributed import Distributed

ALONE = Distributed(torch.device("cpu"))
SERIAL = count()


def photo(path, photo_to_room=None):
    """Of BOX, with the ceiling, floor and walls each in one grey. No two files are the same."""
    pixels = np.repeat(80 * surface_map(layout_of(), 1024)[..., None] + 30, 3, -1)
    if photo_to_room is not None:
        pixels = rotate_panorama(pixels, photo_to_room.T, 1024)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, quality=95, comment=str(next(SERIAL)))
    return path


def corrected(root, name, photo_to_room=None, **fields):
    picture, path = photo(root / "photos" / f"{name}.jpg", photo_to_room), root / "out" / f"{name}.json"
    frame = {} if photo_to_room is None else {"photo_to_room": photo_to_room}
    write_atomic(path, encode_room(room_of(layout_of(), picture, corrected=True, **frame, **fields), path))


def stems(examples):
    return sorted(example.photo.stem for example in examples)


def test_test_photos_never_enter_the_pool_under_any_name(tmp_path):
    for split, names in {"train": "ab", "valid": "c", "test": "d"}.items():
        for name in names:
            photo(tmp_path / "set" / split / "img" / f"{name}.jpg")
            write_atomic(
                tmp_path / "set" / split / "label_cor" / f"{name}.txt",
                encode_label_cor(Corners.of(layout_of(), np.eye(3))),
            )
    shutil.copy(tmp_path / "set/test/img/d.jpg", photo(tmp_path / "more" / "e.jpg").with_name("copy.jpg"))

    splits = gather(tmp_path / "set", tmp_path / "more")
    assert (stems(splits.labelled), stems(splits.valid), stems(splits.test)) == (["a", "b"], ["c"], ["d"])
    assert stems(splits.pool("spare")) == ["e"]
    assert stems(splits.pool("all")) == ["a", "b", "c", "e"]
    assert stems(splits.without_unlabelled().pool("all")) == ["a", "b"]
    assert not any(example.label for example in splits.pool("all"))
    alone = gather(None, tmp_path / "set")
    assert stems((*alone.spare, *alone.valid)) == ["a", "b", "c"]
    assert [len(splits.with_count(labels, None, 0).labelled) for labels in (0, 1, 2)] == [0, 1, 2]


def test_a_validation_home_gives_neither_labels_nor_photos_to_training(tmp_path):
    for home in "abcde":
        corrected(tmp_path, f"2026/{home}/down/hall")
        corrected(tmp_path, f"2026/{home}/down/bed")
        photo(tmp_path / "photos" / "2026" / home / "up" / "bath.jpg")
    splits = gather(tmp_path / "out", tmp_path / "photos")
    (held,) = {example.photo.parent.parent.name for example in splits.valid}
    assert (len(splits.labelled), stems(splits.spare)) == (8, ["bath"] * 4)
    assert held not in {example.photo.parent.parent.name for example in (*splits.labelled, *splits.spare)}


def test_a_labelled_folder_with_no_labels_is_refused(tmp_path):
    photo(tmp_path / "a.jpg")
    with pytest.raises(FormatError, match="no usable label"):
        gather(tmp_path, None)


def source_of(root, seed=0):
    splits = gather(root / "out", None)
    photos = [Leveller(root / "level", None, False)(example) for example in (*splits.labelled, *splits.valid)]
    return BatchSource(Prepared(labelled=photos), (2, 0), 256, 256, Augmentation(), seed, ALONE)


def test_a_tilted_photo_is_levelled_and_warped_with_its_label_and_an_estimated_scale_is_no_label(tmp_path):
    corrected(tmp_path, "taped", about((1, 2, 0), 0.5))
    corrected(tmp_path, "guessed", about((0, 1, 3), 2.0), scale_from="estimated")
    part = source_of(tmp_path)(0)["labelled"]
    walls = warp_photos(part["photo"], part["warp"])[..., 0] > 150
    assert (walls.sum(1) * np.pi / 128 - part["latitudes"].abs().sum(1)).abs().mean() < 0.02
    assert sorted((part["knows_height"] * part["camera_height"]).tolist()) == pytest.approx([0, 1.6])


def test_two_workers_and_two_epochs_never_repeat_an_augmentation_and_one_seed_repeats_them_all(tmp_path):
    for name in "ab":
        corrected(Path(tmp_path), name)

    def warps(seed, workers):
        batches = DataLoader(range(4), None, collate_fn=source_of(tmp_path, seed), num_workers=workers)
        return torch.cat([batch["labelled"]["warp"] for batch in batches])

    assert len(warps(0, 2).unique(dim=0)) == 8
    assert torch.equal(warps(0, 2), warps(0, 0))
    assert not torch.equal(warps(1, 0), warps(0, 0))
