"""Making a command start and end sooner, by means that a library may not use on its caller's process."""

import atexit
import gc
import importlib
import sys

_BLAS = "scipy.linalg.cython_blas"


def collect_less() -> None:
    """Importing Numba makes a million objects that live to the end; looking them over for garbage finds none."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def skip_linear_algebra() -> None:
    """Numba imports SciPy just to see whether BLAS is there, which takes 0.2 s. No kernel uses it."""
    if _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[_BLAS]
