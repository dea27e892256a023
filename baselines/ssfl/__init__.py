"""The baselines of the poster's task, one file each."""

import pkgutil

__path__ = pkgutil.extend_path(__path__, __name__)  # A user's own join them.
