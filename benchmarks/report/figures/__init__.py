"""One module for each figure, with `_` for `-`. Its experiment names it in `FIGURES`.

Its `draw(frame)` returns one of:

- a figure, saved under the module's name;
- a dict of figures, each saved as `NAME-KEY`, as `ranks` gives `ranks-p@1`;
- None, if there is nothing to show.

A figure starts as `style.figure(...)` and ends as `layout.finished(figure, caption, title=...)`. The title
and the caption go on the page and in a `.tex` file, and not in the picture.
"""
