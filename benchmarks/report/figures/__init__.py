"""One module for each figure, with `_` for `-`. Its `draw(frame)` is None if there is nothing to show."""
