"""Fit walls to the ceiling and floor boundaries of a level panorama. Lengths are in camera heights."""

from panoplan.inference.walls.fit import SHAPES, Shape, WallFit, fit_walls

__all__ = ["SHAPES", "Shape", "WallFit", "fit_walls"]
