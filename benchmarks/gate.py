"""Time in the screen and the gate: for a usual reply, and for awkward texts up to the size limits.

docs/evaluating.md has the method.
"""

import os
import platform
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path

from autoreply.cases import Case, ScriptedCase, one_message, read_cases
from autoreply.clock import Clock
from autoreply.config import load_settings
from autoreply.gate import words
from autoreply.gate.outbound import vet
from autoreply.gate.screen import screen
from autoreply.outcomes import Draft
from autoreply.registry import adapter_class, platform_names
from autoreply.trial import Bench

CASES = Path(__file__).parents[1] / "cases"
BUDGET_MS = 10
INBOUND_LIMIT = 4000
OUTBOUND_LIMIT = max(adapter_class(name).max_text_length for name in platform_names())
MAX_GROWTH = 8  # for four times the text: linear is 4, quadratic 16
REPEATS = 2
SAMPLE = 100  # characters, to pick the slowest word lists by
QUESTION, REPLY = "您好，方便介绍一下自己吗？", "您好，我有3年经验，熟悉Excel，可以聊聊。"
AWKWARD = {
    "prose": "我们团队主要负责日常业务，希望您有3年以上经验，能独立完成工作。",
    "digits": "1",
    "spaced digits": "1 ",
    "numerals": "一",
    "large numerals": "三万五千",
    "quantities": "3年25K",
    "spaces": " ",
    "spaced words": "我 ",
    "line breaks": "我\n",
    "dots": ".",
    "dotted": "a.1.",
    "letters": "a",
    "addresses": "a@",
    "commas": "不，",
    "nouns": "版权",
    "ranks": "高级",
    "yeses": "好的，",
}

Chat = Callable[[str], tuple[Case, Draft]]


def judge(bench: Bench, case: Case, draft: Draft) -> float:
    """Milliseconds of CPU for the screen and the whole gate, even where the screen would have been enough."""
    situation = bench.situation(case, Clock().now())
    started = time.thread_time()
    screen(situation)
    verdict = vet(draft, situation)
    elapsed = time.thread_time() - started
    if any(reason.code == "gate.crashed" for reason in verdict.reasons):
        sys.exit(f"A check crashed on {draft.text[:40]!r}")
    return elapsed * 1000


def forget_texts(bench: Bench) -> None:
    """As in a process that has judged one chat: word lists and profile are ready, other texts are unseen."""
    for name, module in list(sys.modules.items()):
        if name.startswith("autoreply.gate"):
            for cached in (getattr(each, "of", each) for each in vars(module).values()):
                if hasattr(cached, "cache_info") and cached.cache_info().maxsize:  # the rest hold fixed data
                    cached.cache_clear()
    judge(bench, one_message(QUESTION), Draft(REPLY))


def usual_replies(folder: Path) -> Iterator[float]:
    bench = Bench.of(load_settings(folder / "profile.toml"))
    chats, seen = [], set[str]()
    for case in read_cases(folder / "gate.jsonl", ScriptedCase):
        texts = {case.model.get("text", ""), case.conversation(Clock().now()).messages[-1].text}
        if all(texts) and seen.isdisjoint(texts):  # a text that comes again would be found in a cache
            seen |= texts
            chats.append((case, Draft(case.model["text"], case.model["action"] == "reply_and_send_resume")))
    for chat in chats:  # compiles the patterns
        judge(bench, *chat)
    forget_texts(bench)
    return (judge(bench, *chat) for chat in chats)


def within_budget(samples: list[float]) -> bool:
    median, p95 = statistics.median(samples), statistics.quantiles(samples, n=20, method="inclusive")[-1]
    verdict = f"{'within' if p95 <= BUDGET_MS else 'OVER'} the budget of {BUDGET_MS} ms"
    print(f"A usual reply: median {median:.2f} ms, p95 {p95:.2f} ms, {len(samples)} samples, {verdict}")
    return p95 <= BUDGET_MS


def word_lists() -> Iterator[tuple[str, list[str]]]:
    """Each list's name, and the plain words in its patterns."""
    for topic in sorted(file.name for file in files(words).iterdir() if file.name.endswith(".toml")):
        for key, entries in words.table(topic.removesuffix(".toml")).items():
            source = re.sub(r"<\w+>|\\\w", " ", " ".join(map(str, entries)))
            if found := re.findall(r"[^\W\d_]{2,}", source):
                yield f"{topic.removesuffix('toml')}{key}", [f"{w} " if w.isascii() else w for w in found]


def repeated(unit: str, size: int) -> str:
    return (unit * (size // len(unit) + 1))[: size - 1] + "的"  # a late mismatch provokes backtracking


def growth(title: str, bench: Bench, chat: Chat, limit: int) -> bool:
    def timed(unit: str, size: int) -> float:
        return judge(bench, *chat(repeated(unit, size)))

    def slowest(units: dict[str, str]) -> dict[str, str]:
        name = max(units, key=lambda name: timed(units[name], SAMPLE))
        return {name: units[name]}

    def best(unit: str, size: int) -> float:
        """Each run has a length of its own, so that no cache knows its text."""
        return min(timed(unit, size - run) for run in range(REPEATS))

    lists = dict(word_lists())
    keywords = {f"repeated {found[0]}": found[0] for found in lists.values()}
    vocabularies = {f"all of {name}": "".join(found) for name, found in lists.items()}
    print(f"\n{title}, in ms\n{limit // 4:9}{limit:9}   growth")
    passed = True
    for name, unit in (AWKWARD | slowest(keywords) | slowest(vocabularies)).items():
        short, long = best(unit, limit // 4), best(unit, limit)
        linear = long / short <= MAX_GROWTH
        print(f"{short:9.1f}{long:9.1f}{long / short:9.1f}  {name}{'' if linear else '  NOT LINEAR'}")
        passed &= linear
    return passed


def main() -> bool:
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    bench = Bench.of(load_settings(CASES / "backend" / "profile.toml"))
    passed = [
        within_budget(
            [ms for file in sorted(CASES.glob("*/gate.jsonl")) for ms in usual_replies(file.parent)]
        ),
        growth(
            "A recruiter's characters", bench, lambda text: (one_message(text), Draft(REPLY)), INBOUND_LIMIT
        ),
        growth(
            "A reply's characters", bench, lambda text: (one_message(QUESTION), Draft(text)), OUTBOUND_LIMIT
        ),
    ]
    return all(passed)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
