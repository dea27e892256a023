"""What a multi-label method of your own imports: the base class, and the types of its arrays."""

from adios.common.arrays import Labels, Matrix, Scores
from adios.common.estimator import MultiLabelEstimator

__all__ = ["Labels", "Matrix", "MultiLabelEstimator", "Scores"]
