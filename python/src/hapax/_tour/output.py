"""What a point records, as JSON that pandas and DuckDB can read too."""

import dataclasses
import datetime
import enum
import json
import math
import os
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from hapax._errors import InputError
from hapax._tour.labels import label
from hapax._tour.tables import is_frame, is_missing

INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
"""JSON has no infinite numbers, so these strings stand for them. NaN is null."""

_encoder = json.JSONEncoder(allow_nan=False, separators=(",", ":"))


def encode(whole: object, named: Mapping[str, object]) -> bytes:
    """Return one JSON object, with the fields of `whole` and then the named values."""
    if hasattr(whole, "keys") and not is_frame(whole):  # such as a pandas Series
        whole = dict(whole)  # type: ignore[call-overload]
    fields = {} if whole is None else _plain(whole)
    if not isinstance(fields, dict):
        fields = {"output": fields}
    for name, value in named.items():
        if name in fields:
            raise TypeError(f"{name} is given twice")
        fields[name] = _plain(value)
    return _encoder.encode(fields).encode()


def _plain(value: Any) -> Any:
    match value:
        case enum.Enum() | datetime.date() | datetime.time() | np.datetime64() if not is_missing(value):
            return label(value)
        case datetime.timedelta():
            return value.total_seconds()
        case np.timedelta64():
            return _plain(value / np.timedelta64(1, "s"))
        case None | str() | int():
            return value
        case float() | np.floating() | Decimal() | Fraction():
            number = float(value)
            if math.isfinite(number):
                return number
            return None if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
        case complex() | np.complexfloating() | np.ndarray() if np.iscomplexobj(value):
            return {"re": _plain(value.real), "im": _plain(value.imag)}
        case np.ndarray() if type(value) is np.ndarray and not _lists_plainly(value):
            return [_plain(item) for item in value] if value.ndim else _plain(value[()])
        case np.ndarray() if type(value) is np.ndarray:
            return value.tolist()
        case Mapping():
            fields = {key if type(key) is str else label(key): _plain(item) for key, item in value.items()}
            if len(fields) < len(value):
                raise InputError(f"two of these keys would be one in the results: {list(value)!r}")
            return fields
        case tuple() if hasattr(value, "_asdict"):
            return _plain(value._asdict())
        case list() | tuple() | range():
            return [_plain(item) for item in value]
        case os.PathLike():
            return os.fsdecode(value)
    return _plain(_unwrap(value))


def _lists_plainly(array: np.ndarray[Any, Any]) -> bool:
    return array.dtype.kind in "biuU" or array.dtype.char in "efd" and bool(np.isfinite(array).all())


def _unwrap(value: Any) -> object:
    """Return the plainer data in a dataclass, a table or another library's array."""
    if is_missing(value):
        return None
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if is_frame(value):
        return {name: list(value[name]) for name in value.columns}
    # A quantity would lose its unit.
    if hasattr(value, "tolist") and not hasattr(value, "units") and not hasattr(value, "unit"):
        return value.tolist()
    raise TypeError(
        f"cannot record a value of type {type(value).__name__};"
        " give numbers, text, or arrays, lists or dictionaries of those"
    )
