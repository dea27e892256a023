"""The solvers and the feature scaling that the multi-label baselines share."""
