"""`adios-bench speed`: our code timed beside its peers, and at the papers' sizes.

A wheel carries this package inside `benchmarks`, so it has two names, and its imports are relative.
"""
