import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest
from datasets.folders import photo, write
from hypothesis import given
from hypothesis import strategies as st
from made_up import layout_of

from panoplan.errors import FormatError
from panoplan.formats.datasets import (
    Annotation,
    Dataset,
    Example,
    hold_out,
    label_subset,
    paper_split,
    read_label_subset,
    without,
)

LABEL = Annotation.of(layout_of(), np.eye(3), None)
SUBSETS = "fileid,1,2\nh_a,0,1\nh_b,0,0\nh_c,1,1\n"


@pytest.mark.parametrize("home", ["", "one", "pano_{}"])
def test_photos_without_shared_homes_are_held_in_the_order_of_their_hashes(home):
    examples = [Example(f"x/{i}", Path(f"pano_{i}.jpg"), home=home.format(i)) for i in range(30)]
    order = sorted(examples, key=lambda e: hashlib.sha256(f"3 {e.photo.stem}".encode()).hexdigest())
    for count in (0, 1, 7, 30, 31):
        assert set(hold_out(examples, count, 3)[1]) == set(order[:count])


@given(st.lists(st.integers(1, 9), min_size=2, max_size=12), st.floats(0, 1), st.integers(0, 9))
def test_no_home_is_on_both_sides(sizes, share, seed):
    examples = [Example(f"{h}/{i}", Path(f"{i}.jpg"), home=str(h)) for h, n in enumerate(sizes) for i in range(n)]
    count = 1 + int(share * (len(examples) - 2))
    rest, held = hold_out(examples, count, seed)
    assert rest and held and len(rest) + len(held) == len(examples)
    assert not {e.home for e in rest} & {e.home for e in held}
    assert abs(len(held) - count) <= max(sizes)
    assert set(hold_out(examples[::-1], count, seed)[1]) == set(held)


def test_test_photos_leave_the_pool_by_path_content_and_published_id(tmp_path):
    published, own = photo(tmp_path / "test/pano_abc.png"), photo(tmp_path / "test/hall.png")
    excluded = [Example("pano_abc", published, "test", aligned=True), Example("hall", own)]
    resized, namesake = photo(tmp_path / "pool/pano_abc.jpg", 512), photo(tmp_path / "pool/hall.png")
    link, copy = tmp_path / "pool/link.png", shutil.copy(own, tmp_path / "pool/copy.png")
    link.symlink_to(own)
    assert namesake.stat().st_size == own.stat().st_size
    kept, dropped = without([Example(path.stem, path) for path in (resized, namesake, link, copy, own)], excluded)
    assert ([e.photo for e in kept], dropped) == ([namesake], 4)


def dataset_of(format, **counts):
    names = [
        (f"{prefix}_{split}{i}", split)
        for prefix, sizes in counts.items()
        for split, size in zip(("train", "valid", "test"), sizes, strict=True)
        for i in range(size)
    ]
    return Dataset(format, tuple(Example(id, Path(f"{id}.png"), split, id, LABEL, True) for id, split in names))


def sizes(split):
    return [len(part) for part in (split.train, split.valid, split.test, split.unlabelled)]


@pytest.mark.parametrize(
    ("name", "expected"), [("panocontext", [963, 46, 53, 1009]), ("stanford2d3d", [916, 33, 113, 949])]
)
def test_each_cuboid_dataset_trains_on_all_of_the_other(name, expected):
    split = paper_split(dataset_of("horizonnet", pano=(413, 46, 53), camera=(404, 33, 113)), name)
    assert (sizes(split), split.notes) == (expected, ())
    assert not {e.id for e in split.test} & {e.id for e in split.unlabelled}
    assert {e.split for e in split.train} == {"train"}
    assert not any(e.label for e in split.unlabelled)


def test_a_partial_copy_is_refused_unless_allowed():
    dataset = dataset_of("horizonnet", pano=(5, 2, 1))
    with pytest.raises(FormatError, match="train has 5 photos against 963"):
        paper_split(dataset, "panocontext")
    assert sizes(paper_split(dataset, "panocontext", check=False)) == [5, 2, 1, 7]
    with pytest.raises(FormatError, match="train has 0 photos"):
        paper_split(dataset, "structured3d", check=False)


def test_the_papers_list_restores_its_matterport_split(tmp_path):
    dataset = dataset_of("matterportlayout", h=(1647, 190, 458))
    revised = paper_split(dataset, "matterportlayout")
    assert sizes(revised) == [1647, 190, 458, 1837] and "revised" in revised.notes[0]
    csv = write(tmp_path / "a.csv", "fileid,50\n" + "".join(f"{e.id},0\n" for e in revised.unlabelled[187:]))
    assert sizes(paper_split(dataset, "matterportlayout", csv=csv)) == [1650, 187, 458, 1837]


@pytest.mark.parametrize(
    "text",
    [
        SUBSETS,
        "\ufeff" + SUBSETS.replace("\n", "\r\n\r\n"),
        "Subsets;;\n" + SUBSETS.replace(",", ";").replace("fileid", "File ID") + ";;\n",
        SUBSETS.replace(",", "\t").replace("\n", ".0\n"),
    ],
)
def test_label_subsets_as_spreadsheets_save_them(tmp_path, text):
    csv = write(tmp_path / "subsets.csv", text)
    assert [read_label_subset(csv, size) for size in (1, 2, 3)] == [{"h_c"}, {"h_a", "h_c"}, {"h_a", "h_b", "h_c"}]


@pytest.mark.parametrize(
    ("text", "size", "cause"),
    [
        (SUBSETS, 5, "choose from 1, 2, 3"),
        (SUBSETS.replace("h_b,0,0", "h_b,0,1"), 2, "marks 3"),
        (SUBSETS.replace("h_b,0,0", "h_b,0,x"), 2, "line 3"),
        ("h_a,0,1", 1, "no headings"),
    ],
)
def test_a_bad_subset_is_refused(tmp_path, text, size, cause):
    with pytest.raises(FormatError, match=cause):
        read_label_subset(write(tmp_path / "subsets.csv", text), size)


def test_a_subset_is_never_silently_short():
    examples = dataset_of("horizonnet", pano=(3, 0, 0)).examples
    assert label_subset(examples, {"pano_train1"}) == (examples[1],)
    with pytest.raises(FormatError, match="LayoutNetv2"):
        label_subset(examples, {"pano_train1", "PC_0024"})
