"""Turns the Chinese numerals in a job's pay, years or activity into digits."""

import re

_ONES = "一二两三四五六七八九"
_DIGITS = str.maketrans(_ONES, "1223456789")
_BETWEEN_TWO = re.compile(f"(?<=[{_ONES}])(?=[{_ONES}])")


def fold_ones(text: str) -> str:
    """Two in a row are a range: 三五年 is 3-5年."""
    return _BETWEEN_TWO.sub("-", text).translate(_DIGITS)


def fold_tens(text: str) -> str:
    """After `fold_ones`: 2十5 is 25."""
    return re.sub(r"(\d?)十(\d?)", lambda tens: f"{tens[1] or 1}{tens[2] or 0}", text)
