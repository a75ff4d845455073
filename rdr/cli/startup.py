"""Setting up a command's process, by means that a library may not use on its caller's."""

import atexit
import gc
import importlib
import os
import sys

_BLAS = "scipy.linalg.cython_blas"


def leave_ascii() -> None:
    """Restart in UTF-8 mode under an ASCII locale, which garbles Chinese arguments and file names.

    Python fixes their encoding as it starts. Decoding `sys.argv` again would give paths that it cannot open.
    """
    if sys.getfilesystemencoding() == "ascii":
        os.environ["PYTHONUTF8"] = "1"  # for worker processes; -X holds even where -I hides the environment
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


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
