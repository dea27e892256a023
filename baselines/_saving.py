"""`baselines.load`, in a module of its own so that it is imported only when it is used."""

from adios.base import MultiLabelEstimator

load = MultiLabelEstimator.load
