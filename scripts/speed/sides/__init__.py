"""The sides of each comparison. A side is a function from an `Input` to a `Side`."""
