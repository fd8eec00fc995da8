"""Scores of a layout against its label."""

from panoplan.metrics.raw import outline
from panoplan.metrics.scores import Scores, score
from panoplan.metrics.summary import Means, Summary, summarise

__all__ = ["Means", "Scores", "Summary", "outline", "score", "summarise"]
