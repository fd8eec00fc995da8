"""The constants that trade detail against noise. Penalties are in nats: the log-likelihood that a feature must gain."""

from math import radians

# What a plan pays for. Higher penalties give plainer rooms.
WALL_PENALTY = 6.5  # each wall, seen or hidden
SLANT_PENALTY = 10.0  # on top, for a wall that is not square to the main ones
JUMP_PENALTY = 4.0  # on top, for each corner that hides what lies behind it
CORNER_DISCOUNT = 0.2  # the share of a wall's penalty that is waived where it starts on a full corner peak
MIN_SLANT = radians(7)  # an estimated wall that is closer to square than this is square

# How estimated boundaries err. These fade out as the typical uncertainty falls from ESTIMATE_SIGMA to zero.
ESTIMATE_SIGMA = radians(0.3)
ADDED_SIGMA = radians(0.3)  # error that the stated uncertainty leaves out, added in quadrature
SIDEWAYS_SIGMA = radians(1.0)  # error in longitude, which rounds corners and smears jumps
CORRELATED_SPAN = radians(11)  # columns within this span count as one observation
FAR_EMPHASIS = 1.0  # at 0 walls count by the angle they fill, which favours near clutter; at 1, by their size
TAIL = 3.0  # Student's degrees of freedom: fewer forgive a wrong stretch of boundary more readily
FLOOR_IN_VIEW = 0.25  # the share of the floor line that is taken to be in view
HIDDEN_FLOOR = 2.0  # the rest is a guess: its sigma grows by this power of how much less sure it is
IN_VIEW = 6.0  # a column of the floor line counts in the room's size by this power of how sure it is
MAX_RESIZE = 0.1  # the logarithm of the factor by which a column may ask to change the size

# A ceiling is not flat where UNEVEN_SHARE of the columns miss its height by both of these.
UNEVEN_HEIGHT = 0.06  # as a share of the room's height
UNEVEN_SIGMAS = 2.5  # in standard deviations
UNEVEN_SHARE = 0.25
EAVES = 0.55  # a ceiling that is under this share of its usual rise says nothing of the wall's distance

# A wing whose end is hidden runs on past the last point seen, by the lesser of these.
WING_DEPTH = 0.4  # as a share of its width
WING_AREA = 0.08  # as a share of the floor in view
