"""Measurements, and the scripts that fit the frozen data."""

import os

# As in the `plangate` command. An idle BLAS thread spins, which would double every CPU time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
