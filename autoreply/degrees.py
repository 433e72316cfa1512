"""Degrees, lowest first, by the names that sites and owners use."""

import re

_LEVELS = (
    "初中|middle school",
    "高中|中专|中技|high school",
    "大专|专科|高职|associate",
    "本科|学士|bachelor",
    "硕士|(?<!博士)研究生|master|mba",
    "博士|ph\\.?d|doctor",
)


def degree_level(text: str) -> int | None:
    """The lowest that the text names. 学历不限 and 硕士优先 ask for none."""
    if re.search("不限|优先|prefer", text := text.lower()):
        return None
    return next((level for level, names in enumerate(_LEVELS) if re.search(names, text)), None)
