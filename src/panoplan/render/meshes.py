"""Triangle meshes and their images, as the tables that the tracer reads."""

from typing import NamedTuple

import numpy as np

from panoplan.geometry.arrays import Floats, Pixels

NODE_COLUMNS = 16
CORNER, EDGE, OTHER_EDGE, IS_GLASS, TRIANGLE_COLUMNS = 0, 3, 6, 9, 10
NORMALS, UVS, UV_PER_METRE, PART, SHADING_COLUMNS = 0, 9, 15, 16, 17
PART_COLOUR, PART_GLOSS, PART_IMAGE, IS_LARGEST, PART_COLUMNS = 0, 3, 4, 5, 6
IMAGE_SIDE = 128


class Meshes(NamedTuple):
    """Each mesh fills the cube from -1 to 1, and faces +y."""

    nodes: Floats  # each mesh's hierarchy
    triangles: Floats
    shading: Floats  # a row for each triangle
    parts: Floats  # a row for each material. Its image is -1 where it has none
    images: Pixels  # (images, texels, 3): each at IMAGE_SIDE, then at half of that, and so on down to one texel


NO_MESHES = Meshes(
    np.zeros((1, NODE_COLUMNS), np.float32),
    np.zeros((1, TRIANGLE_COLUMNS), np.float32),
    np.zeros((1, SHADING_COLUMNS), np.float32),
    np.zeros((1, PART_COLUMNS), np.float32),
    np.zeros((1, 1, 3), np.uint8),
)
