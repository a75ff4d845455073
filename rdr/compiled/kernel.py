"""How kernels are compiled.

Numba's cache notices edits to a kernel's own file only: after editing a function that other files' kernels call,
delete the `__pycache__` folders.
"""

import logging
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Array = NDArray[Any]

# Casts for kernels, whose integers are Numba's to type and not mypy's. An unsigned index spares the check for a
# negative one; casting a literal spares compiling the function that it is passed to a second time.
int64: Any = np.int64
uint64: Any = np.uint64

# Without the GIL, threads can share a pipeline; NumPy's error model spares each division a check.
_SETTINGS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls."""
    try:
        return numba.njit(cache=True, **_SETTINGS)(function)
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return numba.njit(**_SETTINGS)(function)


def step(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, into their loops."""
    settings: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**_SETTINGS, **settings)(function)


class _Notice(event.Listener):
    """Says once why the first run is slow."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("rdr."):
            self.given = True
            logging.getLogger("rdr").info(
                "Compiling for this processor. It takes some seconds, and is kept for next time "
                "(on a read-only system, set NUMBA_CACHE_DIR to a folder for it)."
            )

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _Notice())
