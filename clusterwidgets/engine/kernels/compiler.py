"""How kernels are compiled: cached, without the GIL, and without allocating."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels only use arrays that Python owns. Leaving out reference counts shortens compiling and loops.
_compile: Any = partial(
    cast(Any, numba.njit), nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True
)
_inline: Any = partial(_compile, forceinline=True, no_cpython_wrapper=True)

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]


class NotCompiled(ValueError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"This job needs compiled code, and {cause}. {remedy}, or cluster fewer rows.")


def kernel(function: Function) -> Function:
    """A compiled function that Python calls."""
    if cast(Any, numba.config).DISABLE_JIT:
        return cast(Function, _interpreted(function))
    # Numba notices changes to a kernel's own file only, not to the files that it calls into.
    function.__qualname__ += f"_{_VERSION}"
    try:
        dispatcher = _compile(cache=True)(function)
    except RuntimeError:
        # Neither the package's folder nor the user's cache folder can be written.
        dispatcher = _compile(function)
    dispatcher.compile = _explaining(dispatcher.compile)
    return cast(Function, dispatcher)


def _interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*given: Any) -> Any:
        try:
            return function(*given)
        except (OverflowError, TypeError) as error:
            # Python has no lanes, and its integers do not wrap around.
            raise NotCompiled("NUMBA_DISABLE_JIT is set", "Unset it and start Python again") from error

    return run


def _explaining(compile_for: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def run(signature: Any) -> Any:
        try:
            return compile_for(signature)
        except NotCompiled:
            raise
        except Exception as error:
            cause = f"Numba {numba.__version__} could not build or load it ({type(error).__name__})"
            raise NotCompiled(cause, "Set NUMBA_CACHE_DIR to an empty folder, or reinstall Numba") from error

    return run


def inlined(function: Function) -> Function:
    """A compiled function that only kernels call."""
    return cast(Function, _inline(function))


@_inline(fastmath={"reassoc"})
def add_in_any_order(total: float, term: float) -> float:
    """Lets a loop's sum be vectorised, while the arithmetic of its terms stays as written."""
    return total + term
