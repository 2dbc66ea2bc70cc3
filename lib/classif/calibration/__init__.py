"""Chapter 14: probabilities that mean what they say, and sets that hold the label."""

from classif.calibration.calibrated import Calibrated
from classif.calibration.conformal import Conformal

__all__ = ["Calibrated", "Conformal"]
