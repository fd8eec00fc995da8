"""Rooms' names and kinds from telling file names, such as `03 master_bedroom.jpg`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from panoplan.photo.faces import stem_of
from panoplan.plan.contents import RoomKind, label_of
from panoplan.plan.room import Room

# In English, German, Dutch, French, Spanish, Portuguese and Italian, without accents
WORDS: dict[RoomKind, str] = {
    "bedroom": "bedroom bed bdrm nursery guestroom schlafzimmer kinderzimmer slaapkamer chambre dormitorio quarto",
    "bathroom": "bathroom bath ensuite wc toilet shower powder restroom washroom cloakroom badezimmer badkamer bain "
    "bano aseo banheiro banho bagno",
    "kitchen": "kitchen kitchenette kuche kueche keuken cuisine cocina cozinha cucina",
    "living": "living livingroom lounge sitting wohnzimmer woonkamer salon sejour sala soggiorno",
    "dining": "dining diningroom diner dinette esszimmer eetkamer manger comedor jantar pranzo",
    "office": "office study buro arbeitszimmer bureau despacho escritorio",
    "hall": "hall hallway corridor landing entrance entry entryway foyer vestibule flur diele couloir entree pasillo "
    "corredor corridoio ingresso",
    "stairs": "stairs staircase stairway stairwell treppe treppenhaus escalier escalera escada",
    "laundry": "laundry utility waschkuche buanderie lavadero lavanderia",
    "storage": "storage storeroom closet pantry cupboard abstellraum berging cellier trastero despensa ripostiglio",
    "garage": "garage garaje garagem",
    "outdoors": "balcony patio terrace porch deck garden yard backyard balkon terrasse balcon terraza varanda balcone",
}
KINDS = {word: kind for kind, words in WORDS.items() for word in words.split()}
QUALIFIERS = (
    "master|main|primary|guest|spare|kids|family|front|back|rear|upper|lower|upstairs|downstairs|second|third|small|"
    r"large|half|home|walk in|en suite|salle de|salle a|sala de|sala da|casa de|\w+ s"
)
ROOM = "|".join(KINDS)
NAME = re.compile(rf"\b(?:(?:{QUALIFIERS}) )*(?:(?:{ROOM})(?: room)?\b ?)+|\b(?:family|guest) room\b ?|\ben suite\b ?")
ADDRESS = re.compile(r"(?:street|st|road|rd|lane|avenue|ave|drive|close|court|flat|apartment|house|cottage|block)\b")
OPEN_PLAN = "living", "dining", "kitchen"


class Told(NamedTuple):
    words: str
    number: str
    kind: RoomKind


def told_by(stem: str) -> Told | None:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", stem))
    written = " ".join(re.findall(r"[^\W\d_]+|\d+", spaced)).lower()
    plain = "".join(unicodedata.normalize("NFD", letter)[0] for letter in written)
    for found in reversed(list(NAME.finditer(plain))):
        rest, words = plain[found.end() :], found[0].replace("en suite", "ensuite").split()
        in_listing = re.search(r"\d $", plain[: found.start()]) and words[0] in ("bed", "bath") and rest  # 3 bed semi
        if not ADDRESS.match(rest) and not in_listing:
            kinds: list[RoomKind] = [KINDS[word] for word in words if word in KINDS]
            kinds = kinds or ["living" if "family" in words else "bedroom"]
            number = re.match(r"[1-9]\b", rest)  # a longer one counts photos
            name = re.sub(r" s\b", "'s", written[found.start() : found.end()].strip()).capitalize()
            return Told(name, number[0] if number else "", kinds[0] if set(kinds) <= set(OPEN_PLAN) else kinds[-1])
    return None


def named_by_files(rooms: Sequence[Room]) -> tuple[Room, ...]:
    """A room that has a name keeps it. A word that is in the files of every room names the job, and no room."""
    told = [[name for camera in room.cameras if (name := told_by(stem_of(camera.photo)))] for room in rooms]
    if len(rooms) > 2 and all(told) and len({name.words for names in told for name in names}) == 1:
        told = [[] for _ in rooms]
    named = [room if room.name or not names else _named(room, names) for room, names in zip(rooms, told, strict=True)]
    counts = Counter(room.name for room in named)
    return tuple(  # two rooms that are both just "Bedroom" are left for the plan to number
        replace(new, name="") if counts[new.name] > 1 and new.name == label_of(new.kind) != old.name else new
        for old, new in zip(rooms, named, strict=True)
    )


def _named(room: Room, told: Sequence[Told]) -> Room:
    """After most of its photos, or after all its uses if it is an open plan."""
    by_kind = {name.kind: name for name in told}
    kind = max(by_kind, key=lambda kind: (sum(name.kind == kind for name in told), kind == room.kind))
    if kind in OPEN_PLAN and len(uses := [by_kind[use].words for use in OPEN_PLAN if use in by_kind]) > 1:
        return replace(room, name=" / ".join(uses), kind=kind)
    alike = {name for name in told if name.kind == kind}
    first = min(alike)
    return replace(room, name=f"{first.words} {first.number}".strip() if len(alike) == 1 else first.words, kind=kind)
