"""From a frame of trials to findings, by pure functions. docs/statistics.md gives the formulas."""

from samework.analysis.agreement import Concordance, concordance
from samework.analysis.encoding import Encoding, encode
from samework.analysis.pipeline import analyse
from samework.analysis.tasks import TaskDesign

__all__ = ["Concordance", "Encoding", "TaskDesign", "analyse", "concordance", "encode"]
