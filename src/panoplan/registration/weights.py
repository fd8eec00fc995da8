"""How much each term counts, in nats. benchmarks/fit_joining.py fits them all on rendered homes."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from panoplan.geometry.arrays import Floats

FILE = Path(__file__).parents[1] / "assets" / "joining.json"


@dataclass(frozen=True, eq=False)
class Weights:
    door_look: Floats  # for meeting.LOOK_TERMS
    wall_look: Floats
    clear: Floats  # for meeting.CLEAR_TERMS
    contact: Floats  # for footprint.TERMS
    join: Floats  # for joins.TERMS
    prior: Floats  # for any join, and for each e-fold in the number of parts
    kinship: Floats  # for kinship.TERMS


@cache
def fitted_weights() -> Weights:
    named = json.loads(FILE.read_text())
    return Weights(**{group: np.array(list(terms.values())) for group, terms in named.items()})
