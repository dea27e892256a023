"""Importing this sets Numba's compiler up, which every job would otherwise do for itself."""

import numba

numba.njit(lambda: 0)()
