"""One module a way of preparing data, each loaded by name so that editing one redoes only its datasets.

A recipe is `build(entry, files, work)`: the catalogue entry, the fetched files by name, and a folder
that outlives a failed attempt. It returns `Rows`, which prepare.py splits, embeds and stores.
"""
