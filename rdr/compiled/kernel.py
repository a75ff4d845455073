"""How kernels are compiled.

Numba's cache notices edits to a kernel's own file only: after editing a function that other files' kernels call,
delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any

import numba
from numpy.typing import NDArray

Array = NDArray[Any]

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
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_SETTINGS)(function)
