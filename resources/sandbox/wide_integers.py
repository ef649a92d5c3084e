"""Gives candidates the 64-bit default integer that NumPy has on a desktop. In WebAssembly it has 32 bits.

The default is compiled in. So candidates import a copy of the `numpy` module whose functions widen what goes
in and what comes out, while NumPy's own code keeps the original.
"""

import gc
import sys
from collections.abc import Callable
from functools import update_wrapper
from types import ModuleType
from typing import Any

# These calculate in the type of their operands, so widening the result would come too late. So do all ufuncs.
UNARY = "diff ediff1d poly ptp trace vander linalg.matrix_power"
BINARY = "convolve correlate cross dot inner kron outer polyadd polymul polysub polyval tensordot vdot"
# These also take smaller integers up to the default.
ACCUMULATING = "cumprod cumsum prod sum"
OPERANDS = {
    **dict.fromkeys(f"{UNARY} {ACCUMULATING}".split(), 1),
    **dict.fromkeys(BINARY.split(), 2),
    "einsum": 32,
}
# These refuse 64-bit counts or indices on a 32-bit machine. The position and name of that parameter follow.
COUNTING_FUNCTIONS = {
    "bincount": (0, "x"),
    "repeat": (1, "repeats"),
    "choose": (0, "a"),
    "put": (1, "ind"),
    "binomial": (0, "n"),
}
COUNTING_METHODS = {
    "repeat": (1, "repeats"),
    "choose": (0, "self"),
    "put": (1, "indices"),
    "take": (1, "indices"),
}

Function = Callable[..., Any]
np: Any


def install(numpy: ModuleType) -> None:
    global np
    np = numpy
    public = _widened_copy(numpy, "")
    for name in ("linalg", "ma", "random"):
        vars(public)[name] = sys.modules[f"numpy.{name}"] = _widened_copy(getattr(np, name), f"{name}.")
    for name in ("c_", "mgrid", "ogrid", "r_"):
        vars(public)[name] = _Indexed(getattr(np, name))
    vars(public).update(int_=np.int64, uint=np.uint64, iinfo=_wide_iinfo(), vectorize=_wide_vectorize())
    vars(public.random).update(randint=_wide_randint)
    np.ma.MaskedArray.__new__ = staticmethod(_widening_data(np.ma.MaskedArray.__new__))
    sys.modules["numpy"] = public

    # The attributes of a built-in type can be set only in the dict behind its proxy.
    [methods] = gc.get_referents(vars(np.ndarray))
    for name, parameter in COUNTING_METHODS.items():
        methods[name] = _narrowing(methods[name], *parameter)
    methods["astype"] = _reading_int_as_wide(methods["astype"])
    for name in ACCUMULATING.split():
        methods[name] = _accumulating(methods[name])
    for name in ("argsort", "argmax", "argmin", "nonzero"):
        methods[name] = _widening(methods[name])
    sys._clear_internal_caches()  # pyright: ignore


def _widened_copy(module: ModuleType, prefix: str) -> ModuleType:
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module))
    for name in module.__all__:
        member = vars(module).get(name)
        if isinstance(member, np.ufunc):
            setattr(copy, name, _Ufunc(member))
        # A masked operation, such as `ma.add`, would lose its methods in a wrapper.
        elif hasattr(member, "reduce"):
            continue
        elif callable(member) and not isinstance(member, type) and hasattr(member, "__name__"):
            if name in COUNTING_FUNCTIONS:
                member = _narrowing(member, *COUNTING_FUNCTIONS[name])
            if name in ACCUMULATING.split():
                member = _accumulating(member)
            setattr(copy, name, _widening(member, OPERANDS.get(prefix + name, 0)))
    return copy


class _Ufunc:
    def __init__(self, ufunc: Any) -> None:
        self._ufunc = ufunc
        self._call = _widening(ufunc, ufunc.nin)
        self.reduce = _widening(ufunc.reduce, 1)
        self.accumulate = _widening(ufunc.accumulate, 1)
        self.outer = _widening(ufunc.outer, 2)
        self.reduceat = _narrowing(_widening(ufunc.reduceat, 1), 1, "indices")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._ufunc, name)

    def __repr__(self) -> str:
        return repr(self._ufunc)

    @property
    def __class__(self) -> type:  # pyright: ignore[reportIncompatibleMethodOverride]
        return np.ufunc


class _Indexed:
    """An object such as `mgrid`, which makes arrays from what stands in its brackets."""

    def __init__(self, maker: Any) -> None:
        self._maker = maker

    def __getitem__(self, key: Any) -> Any:
        parts: Any = key if type(key) is tuple else (key,)
        result = self._maker[key]
        return result if any(map(_names_narrow_type, parts)) else _wide(result)


def _wide_iinfo() -> type:
    class iinfo(np.iinfo):
        def __init__(self, int_type: Any) -> None:
            super().__init__(np.int64 if _is_int(int_type) else int_type)

    return iinfo


def _wide_vectorize() -> type:
    class vectorize(np.vectorize):
        def __init__(self, pyfunc: Any = np._NoValue, otypes: Any = None, *more: Any, **named: Any) -> None:
            if type(otypes) in (list, tuple):
                otypes = [np.int64 if _is_int(each) else each for each in otypes]
            super().__init__(pyfunc, otypes, *more, **named)

        # The first output sets the type of all, and a later one may need 64 bits.
        def _get_ufunc_and_otypes(self, func: Function, args: Any) -> Any:
            ufunc, otypes = super()._get_ufunc_and_otypes(func, args)
            return ufunc, self.otypes or [np.int64 if _is_narrow(np.dtype(one)) else one for one in otypes]

        def _vectorize_call_with_signature(self, func: Function, args: Any) -> Any:
            result = super()._vectorize_call_with_signature(func, args)
            return result if self.otypes else _wide(result)

    return vectorize


def _wide_randint(low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
    if not _is_int(dtype):
        return np.random.randint(low, high, size, dtype)
    drawn = np.random.randint(low, high, size, np.int64)
    return drawn if isinstance(drawn, np.ndarray) else int(drawn)


def _widening_data(new: Function) -> Function:
    def call(cls: type, data: Any = None, *arguments: Any, **keywords: Any) -> Any:
        if _is_int(keywords.get("dtype")):
            keywords["dtype"] = np.int64
        array = new(cls, data, *arguments, **keywords)
        return _wide(array) if type(data) in (list, tuple, range) and keywords.get("dtype") is None else array

    return call


def _widening(function: Function, operands: int = 0) -> Function:
    """The first `operands` arguments are widened before the call, and the result after it."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        given = [*arguments]
        is_chosen = has_array = False
        for index, each in enumerate(arguments):
            if each is int:
                given[index] = np.int64
            elif isinstance(each, (np.ndarray, np.generic)):
                has_array = True
            is_chosen = is_chosen or _names_narrow_type(each)
        for name, each in keywords.items():
            if _is_int(each):
                keywords[name] = np.int64
            is_chosen = is_chosen or _names_narrow_type(each)
        for index, each in enumerate(given[:operands]):
            # Beside an array, a plain int takes the array's type.
            if type(each) in (list, tuple, range) or (type(each) is int and index == 0 and not has_array):
                given[index] = _wide_operand(each)
        result = function(*given, **keywords)
        return result if is_chosen else _wide(result)

    return update_wrapper(call, function, updated=())


def _is_int(dtype: Any) -> bool:
    return dtype is int or (type(dtype) is str and dtype == "int")


def _accumulating(function: Function) -> Function:
    def call(*arguments: Any, **keywords: Any) -> Any:
        dtype = arguments[0].dtype if arguments and isinstance(arguments[0], np.ndarray) else None
        if _is_int(keywords.get("dtype")):
            keywords["dtype"] = np.int64
        elif (
            dtype is not None and dtype.kind in "biu" and len(arguments) < 3 and keywords.get("dtype") is None
        ):
            keywords["dtype"] = np.uint64 if dtype.kind == "u" else np.int64
        return function(*arguments, **keywords)

    return update_wrapper(call, function, updated=())


def _names_narrow_type(argument: Any) -> bool:
    """Whether the code has asked for 32 bits, or passes something that has them."""
    if isinstance(argument, (np.ndarray, np.generic)):
        return _is_narrow(argument.dtype)
    if isinstance(argument, np.dtype):
        return _is_narrow(argument)
    if type(argument) is str:
        return argument in ("int32", "i4", "<i4", "i", "intc")
    return argument is np.int32 or argument is np.intc


def _is_narrow(dtype: Any) -> bool:
    return dtype.kind == "i" and dtype.itemsize == 4


def _wide(result: Any) -> Any:
    if isinstance(result, (np.ndarray, np.generic)):
        return result.astype(np.int64) if _is_narrow(result.dtype) else result
    kind: Any = type(result)
    return kind(map(_wide, result)) if kind in (tuple, list) else result


def _wide_operand(operand: Any) -> Any:
    try:
        array = np.asarray(operand)
    except ValueError:
        # It is ragged, which the function may accept, or else will refuse in its own words.
        return operand
    return array.astype(np.int64) if _is_narrow(array.dtype) else operand


def _narrowing(function: Function, position: int, keyword: str) -> Function:
    def call(*arguments: Any, **keywords: Any) -> Any:
        given = [*arguments]
        if position < len(given):
            given[position] = _as_index(given[position])
        elif keyword in keywords:
            keywords[keyword] = _as_index(keywords[keyword])
        return function(*given, **keywords)

    return update_wrapper(call, function, updated=())


def _as_index(argument: Any) -> Any:
    if type(argument) in (list, tuple) and argument:
        argument = np.asarray(argument)
    if isinstance(argument, np.ndarray) and argument.dtype == np.int64:
        narrow = argument.astype(np.intp)
        if (narrow == argument).all():
            return narrow
    return argument


def _reading_int_as_wide(astype: Function) -> Function:
    def call(array: Any, dtype: Any, *arguments: Any, **keywords: Any) -> Any:
        return astype(array, np.int64 if _is_int(dtype) else dtype, *arguments, **keywords)

    return update_wrapper(call, astype, updated=())
