"""Intervals, ranks and tests of significance."""
