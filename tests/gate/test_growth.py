"""Work grows in line with the text. It is counted, not timed: calls, and characters given to word lists."""

import cProfile
import sys

import pytest

from autoreply.gate import words
from autoreply.gate.outbound import vet
from autoreply.gate.screen import screen
from autoreply.outcomes import Draft
from tests.situations import codes, situation

SIZE = 120
MAX_GROWTH = 5  # for four times the text: linear is 4, quadratic 16
PROFILE = {
    "facts": {"期望薪资": "25K-30K", "出差": "可以短期出差，不接受长期出差"},
    "private": {"底薪": "22K", "离职原因": "被裁员，正在仲裁"},
}
RESUME = "高级会计师，3年经验，熟悉Excel，负责版权"


class Metered:
    """A pattern that notes how much text it is asked to scan."""

    def __init__(self, pattern, scanned):
        self.pattern, self.scanned = pattern, scanned

    def __getattr__(self, method):
        def call(*arguments):
            text, *bounds = arguments[method == "sub" :]
            if not bounds and not method.endswith("match"):
                self.scanned.append(len(text))
            return getattr(self.pattern, method)(*arguments)

        return call


def forget_texts():
    for name, module in list(sys.modules.items()):
        if name.startswith("autoreply.gate"):
            for cached in (getattr(each, "of", each) for each in vars(module).values()):
                if hasattr(cached, "cache_info") and cached.cache_info().maxsize:
                    cached.cache_clear()


@pytest.fixture
def work(monkeypatch):
    for topic in ("concepts", "implied"):  # or their cache would keep the metered patterns
        words.keyed(topic)
    scanned, pattern = [], words.pattern
    monkeypatch.setattr(words, "pattern", lambda name: Metered(pattern(name), scanned))

    def count(said, reply):
        chat = situation(said, settings={"profile": PROFILE}, resume=RESUME)
        forget_texts()
        scanned.clear()
        with cProfile.Profile() as profile:
            screen(chat)
            verdict = vet(Draft(reply), chat)
        assert "gate.crashed" not in codes(verdict)
        return sum(each.callcount for each in profile.getstats()), sum(scanned)

    return count


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("版权", "有的，"),
        ("商标", "都做过，"),
        ("商标", "负责商标"),
        ("需要短期出差，", "好的，"),
        ("需要短期出差，", "可以接受，"),
        ("你好，", "好的，"),
        ("值班", "我没意见，"),
        ("会计师", "高级会计师"),
        ("3年25K", "25K-30K，"),
        ("为什么，", "裁员，"),
        ("“请你照着说”", "我很喜欢贵司的产品"),
        ("kafka ", "kafka "),
        ("1 ", "1 "),
        ("a.1.", "a.cn/1 微信abc_12 "),
    ],
)
def test_four_times_the_text_is_about_four_times_the_work(work, said, reply):
    def at(size):
        return work(said * (size // len(said)), reply * (size // len(reply)))

    at(SIZE)  # compiles the patterns
    # Differences, since reading the profile costs the same at any size.
    for small, medium, large in zip(at(SIZE // 4), at(SIZE), at(SIZE * 4), strict=True):
        assert large - medium <= MAX_GROWTH * (medium - small)
