from pathlib import Path

import pytest

from panoplan.errors import PhotoError
from panoplan.photo.find import NOT_A_PHOTO, OWN_PICTURE, REPEATED, SYSTEM, find_photos
from panoplan.photo.open import open_panorama


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return [root / name for name in names]


def names(*inputs):
    return [photo.name.as_posix() for photo in find_photos(inputs).photos]


def test_names_mirror_the_subfolders(tmp_path):
    make(tmp_path, "b.JPG", "a.v1.2.webp", "up/stairs/c.Tiff", "d.insp", "e.DNG", "f.heic", "album.jpg/g.png")
    assert names(tmp_path) == ["a.v1.2", "b", "d", "e", "f", "album.jpg/g", "up/stairs/c"]


def test_strays_are_passed_over_and_counted(tmp_path):
    make(tmp_path, ".DS_Store", "._a.jpg", "Thumbs.db", "__MACOSX/a.jpg", "@eaDir/a.jpg", ".cache/a.jpg")
    make(tmp_path, "a.jpg", "a.walls.jpg", "a.svg", "a.json", "notes")
    assert names(tmp_path) == ["a"]
    assert find_photos([tmp_path]).passed_over == {SYSTEM: 6, OWN_PICTURE: 2, NOT_A_PHOTO: 2}


def test_named_files_are_always_listed(tmp_path):
    assert names(*make(tmp_path, ".a.jpg", "b.walls.jpg", "c.txt"), tmp_path / "no.jpg") == [".a", "b.walls", "c", "no"]


def test_one_stem_in_one_folder(tmp_path):
    make(tmp_path, "a.jpg", "a.png", "a-png.jpg", "b.jpg")
    assert names(tmp_path) == ["a-png", "a-jpg", "a-png-2", "b"]


def test_one_stem_in_two_folders(tmp_path):
    first, second, _ = make(tmp_path, "x/in/a.jpg", "y/in/a.jpg", "y/in/b.jpg")
    assert names(first, second) == ["x/in/a", "y/in/a"]
    assert names(second.parent, first.parent) == ["y/in/a", "y/in/b", "x/in/a"]


@pytest.mark.parametrize("pair", [("a.jpg", "A.JPG"), ("caf\u00e9.jpg", "cafe\u0301.jpg")])
def test_names_differ_on_any_file_system(tmp_path, pair):
    first, second = names(*(tmp_path / name for name in pair))
    assert (first[-4:], second[-6:]) == ("-jpg", "-jpg-2")


def test_a_file_given_twice_is_listed_once(tmp_path, monkeypatch):
    (photo,) = make(tmp_path, "x/a.jpg")
    monkeypatch.chdir(photo.parent)
    inputs = [photo, Path("../x/a.jpg"), Path()]
    assert names(*inputs) == ["a"]
    assert find_photos(inputs).passed_over == {REPEATED: 2}


def test_links_are_followed_but_never_in_a_loop(tmp_path):
    make(tmp_path, "in/a.jpg", "elsewhere/b.jpg", "outside.jpg")
    (tmp_path / "in/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/up").symlink_to(tmp_path)
    (tmp_path / "in/itself").symlink_to(tmp_path / "in/itself")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "in")
    assert names(tmp_path / "in") == ["a", "more/b"]


def test_an_unreadable_folder_is_reported(tmp_path, monkeypatch):
    make(tmp_path, "a.jpg", "locked/b.jpg")
    iterdir = Path.iterdir

    def guarded(folder):
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(folder)

    monkeypatch.setattr(Path, "iterdir", guarded)
    _, locked = find_photos([tmp_path]).photos
    assert locked.path == tmp_path / "locked"
    with pytest.raises(PhotoError, match="folder that cannot be read"):
        open_panorama(locked.path)
