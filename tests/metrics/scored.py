"""The metrics of a job's outcome, as `evaluate` would record them."""

from benchmarks.metrics.scoring import built_in_values


def scored(outcome):
    parts = {}
    for part, name, values in built_in_values(outcome.predictions.items(), 0):
        parts.setdefault(part, {})[name] = values[0]
    return parts
