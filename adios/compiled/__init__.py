"""The training step for a CPU. Numba is slow to import, so these modules are imported where they are used."""

from adios.common.compiling import jit

kernel = jit(fastmath=True, error_model="numpy")
