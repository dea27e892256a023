"""Loops that Numba compiles. It is slow to import, so these modules are imported where they are used."""

import numba

kernel = numba.njit(cache=True, fastmath=True, error_model="numpy")
