from datetime import timedelta

import pytest

from autoreply.gate.screen import screen
from autoreply.outcomes import Held, Skipped
from tests.situations import NOW, codes, situation


@pytest.mark.parametrize(
    "said",
    [
        ["在吗", ("owner", "在的")],
        [("platform", "开通会员", "advert")],
        [("platform", "您好，有个机会", "site_ai")],
        [("recruiter", "", "recalled")],
    ],
)
def test_nothing_to_answer(said):
    assert isinstance(screen(situation(*said)), Skipped)


@pytest.mark.parametrize("kind", ["voice", "image", "file", "unknown", "contact_request", "resume_request"])
def test_what_is_not_text_goes_to_the_owner_even_if_text_follows(kind):
    assert isinstance(screen(situation(("recruiter", "", kind), "在吗")), Held)


@pytest.mark.parametrize(
    ("company", "excluded"),
    [
        ("杭州云杉示例科技有限公司", True),
        ("云杉示例...", True),
        ("杭州云杉示例…", True),
        ("云杉示例", False),
        ("云海示例...", False),
        ("...", False),
    ],
)
def test_excluded_companies(company, excluded):
    verdict = screen(
        situation(company=company, settings={"profile": {"exclude_companies": ["云杉示例科技"]}})
    )
    assert codes(verdict) == ["screen.excluded_company"] * excluded


def test_old_messages_go_to_the_owner():
    assert codes(screen(situation(now=NOW + timedelta(hours=72)))) == []
    assert codes(screen(situation(now=NOW + timedelta(hours=73)))) == ["screen.old"]
