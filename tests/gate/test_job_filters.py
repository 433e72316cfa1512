import math
import random
from dataclasses import replace

import pytest

from autoreply.config import parse_settings
from autoreply.contract import Job, Posting
from autoreply.gate.screen import screen
from autoreply.greet.filters import reasons, searches
from autoreply.outcomes import Held
from autoreply.phrases import BadInput
from autoreply.salary import Period, Salary, read_minimum, read_salary
from autoreply.settings import GreetSettings, Settings
from tests.situations import codes, situation

DISGUISED = "\ue033\ue031-\ue034\ue031K"
STRICT = {
    "require_title_words": ["Python"],
    "require_words": ["Django"],
    "exclude_words": ["销售"],
    "min_salary": "25K",
    "min_experience_years": 3,
    "max_experience_years": 5,
    "max_degree": "本科",
    "exclude_headhunters": True,
    "exclude_outsourcing": True,
    "city": "杭州",
}


def why(greet, title="Python 后端", activity="", viewed=True, **job):
    posting = Posting(Job(title, **job), "r1", "林女士", "", activity)
    found = reasons(posting, Settings.model_validate({"greet": greet}), viewed=viewed)
    return [each.code.removeprefix("filter.") for each in found]


def test_fault_23_disguised_digits_and_other_units():
    assert read_salary(DISGUISED) is None
    assert read_salary("1.2-1.8万") == Salary(12_000, 18_000)
    assert read_salary("30-42万/年") == Salary(25_000 * 12, 35_000 * 12, Period.YEAR)
    assert read_salary("250元/天") == Salary(250, 250, Period.DAY)
    assert read_salary("面议") is None
    assert why({"min_salary": "25K"}, salary=DISGUISED) == why({"min_salary": "25K"}, salary="面议") == []


@pytest.mark.parametrize(
    ("text", "salary"),
    [
        ("20-30K·13薪", Salary(20_000, 30_000, payments=13)),
        ("20k-30k*14", Salary(20_000, 30_000, payments=14)),
        ("２０～３０Ｋ", Salary(20_000, 30_000)),
        ("8千-1.2万", Salary(8000, 12_000)),
        ("8000-1.2万", Salary(8000, 12_000)),
        ("¥8,000 - 12,000 元/月", Salary(8000, 12_000)),
        ("两万五以上", Salary(25_000, math.inf)),
        ("3K以下", Salary(0, 3000)),
        ("年薪40w+", Salary(400_000, math.inf, Period.YEAR)),
        ("21-30万", Salary(210_000, 300_000, Period.YEAR)),
        ("综合薪资15‑25K\u200b·13-15薪", Salary(15_000, 25_000, payments=15)),
        ("两三万", Salary(20_000, 30_000)),
        ("两百五/天", Salary(250, 250, Period.DAY)),
        ("20-30万·14薪", None),
        ("30-50元/时", Salary(30, 50, Period.HOUR)),
        *[(text, None) for text in ("", "0-0K", "30-20K", "15-25", "7-9万", "$5-8K", "2\ue031K", "8K+提成")],
    ],
)
def test_salary_spellings(text, salary):
    assert read_salary(text) == salary


def test_any_spelling_of_a_range_reads_alike_and_a_hidden_digit_makes_it_unknown():
    chance = random.Random(23)
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
    for _ in range(1000):
        low, high = sorted(chance.randrange(1000, 60_000, 100) for _ in range(2))
        unit, size = chance.choice([("K", 1e3), ("k", 1e3), ("千", 1e3), ("万", 1e4), ("元", 1), ("", 1)])
        between = chance.choice(["", unit]) + chance.choice(["-", " - ", "~", "—", "至"])
        text = f"{low / size:g}{between}{high / size:g}{unit}{chance.choice(['', '/月', '·13薪'])}"
        text = chance.choice([text, text.translate(wide)])
        salary = read_salary(text)
        assert (salary.low, salary.high, salary.period) == (low, high, Period.MONTH), text
        assert not salary.falls_short_of(read_minimum(str(high)))
        assert salary.falls_short_of(read_minimum(str(high + 1)))
        at = chance.choice([place for place, each in enumerate(text) if each.isdigit()])
        assert read_salary(f"{text[:at]}\ue035{text[at + 1 :]}") is None
        read_minimum("".join(chance.choices(text + "万千十.-", k=6)))  # must not raise


@pytest.mark.parametrize("written", ["25000", "25", '"25"', '"25K"', '"2.5万"', '"25k 以上"', '"25-35K"'])
def test_the_owners_minimum_means_what_it_says(written, tmp_path):
    greet = parse_settings(f"[greet]\nmin_salary = {written}", tmp_path).greet.model_dump()
    assert (why(greet, salary="15-24K"), why(greet, salary="15-25K")) == (["salary"], [])


@pytest.mark.parametrize(
    "line",
    [
        *[
            f"min_salary = {each}"
            for each in ("2.5", "300", "0", "-5", "true", '"8万"', '"25K以下"', '"面议"')
        ],
        'max_degree = "很高"',
        'city = ["杭州", ""]',
        "max_experience_years = 2\nmin_experience_years = 3",
    ],
)
def test_an_unclear_limit_is_refused_by_name(line, tmp_path):
    with pytest.raises(BadInput, match=f"greet.{line.split()[0]}"):
        parse_settings(f"[greet]\n{line}", tmp_path)


@pytest.mark.parametrize(
    ("minimum", "short", "enough"),
    [
        ("35K", "30-41万/年", "30-42万/年"),
        ("40万/年", "20-30K·13薪", "20-30K·14薪"),
        ("25K", "250元/天", "1200元/天"),
        ("300元/天", "200-250元/天", "3-4K"),
        ("25K", "10K以下", "10K以上"),
    ],
)
def test_pay_is_compared_across_periods(minimum, short, enough):
    assert why({"min_salary": minimum}, salary=short) == ["salary"]
    assert why({"min_salary": minimum}, salary=enough) == []


def test_what_a_job_does_not_say_filters_nothing_and_neither_do_the_defaults():
    assert why(STRICT, title="") == why(STRICT, experience="经验不限", degree="学历不限") == []
    assert why({}, "外包销售", salary="1-2K", experience="10年以上", degree="博士", headhunter=True) == []


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ({"title": "Java 后端"}, ["title_lacks"]),
        ({"description": "熟悉 Flask"}, ["description_lacks"]),
        ({"description": "熟悉ＤＪＡＮＧＯ，兼做銷售"}, ["description_has"]),
        ({"description": "Django，不涉及销售"}, []),
        *[({"experience": each}, ["too_senior"]) for each in ("10年以上", "八年以上", "6-8年")],
        *[({"experience": each}, ["too_junior"]) for each in ("应届生", "1年以内", "在校/应届")],
        *[
            ({"experience": each}, [])
            for each in ("5-10年", "1-3年", "2年以上", "若干", "三五年", "9-6年", "3年以上，不招应届")
        ],
        *[
            ({"degree": each}, ["degree"])
            for each in ("硕士", "博士研究生", "MBA/EMBA", "碩士", "硕士，博士优先")
        ],
        *[
            ({"degree": each}, [])
            for each in ("统招本科", "本科或硕士", "中专/中技", "硕士优先", "硕士（优先）")
        ],
        ({"headhunter": True}, ["headhunter"]),
        ({"city": "上海-徐汇区"}, ["city"]),
        *[({"city": each}, []) for each in ("杭州·余杭区", "浙江省杭州市", "杭州市")],
    ],
)
def test_each_filter(job, expected):
    assert why(STRICT, **job) == expected


@pytest.mark.parametrize(
    ("word", "hit", "miss"),
    [
        ("Java", "高级java8开发", "JavaScript 开发"),
        ("C", "C/C++ 开发", "C++ 与 C# 开发"),
        ("996", "接受996", "成立于1996年"),
        ("外包", "后端（外包）", "后端（非外包）"),
        ("销售", "南非销售", "非销售岗"),
        ("加班", "不得不加班", "无需出差和加班"),
        ("销售", "含销售性质", "不带销售性质"),
        ("(a+", "x(a+", "aa"),
    ],
)
def test_an_excluded_word_is_whole_and_not_denied(word, hit, miss):
    assert (why({"exclude_words": [word]}, hit), why({"exclude_words": [word]}, miss)) == (["title_has"], [])


def test_outsourcing_is_what_the_job_is_and_not_what_it_denies_or_manages():
    def found(text):
        return why({"exclude_outsourcing": True}, description=text)

    assert all(map(found, ["外包岗位", "需驻场银行", "劳务派遣", "华为OD", "非外包，但需驻场"]))
    assert all(map(found, ["Java开发（OD）", "华为-OD", "人力外派", "与第三方签订合同", "在客户现场办公"]))
    own = [
        "OD经理",
        "没有任何形式的外包",
        "无出差、驻场",
        "负责外包人员招聘",
        "非外包",
        "不是外包",
        "非 人力外包/派遣",
        "外包勿扰",
        "管理外包团队",
        "有外包经验优先",
        "外包装设计",
    ]
    assert list(filter(found, own)) == []


@pytest.mark.parametrize(
    ("limit", "active", "away"),
    [
        (
            30,
            "在线 刚刚活跃 本月活跃 2小时前在线 30天前在线 看不懂",
            "2月内活跃 近半年活跃 半年前活跃 1年前在线",
        ),
        (
            7,
            "本周活跃 3日内活跃 7天前在线 一周内在线 30天内在线 8月1日活跃",
            "2周内活跃 本月活跃 8天前在线 1个月前在线",
        ),
        (1, "今日活跃 昨日活跃 刚刚在线 5分钟前在线", "3日内活跃 本周活跃"),
        (0, "半年前活跃", ""),
    ],
)
def test_inactive_recruiters(limit, active, away):
    filtered = [
        each for each in f"{active} {away}".split() if why({"max_inactive_days": limit}, activity=each)
    ]
    assert filtered == away.split()


def test_remote_work_is_a_place():
    greet = {"city": ["杭州", "远程"]}
    assert why(greet, city="北京", viewed=False) == why(greet, "后端（远程）", city="北京") == []
    for text in ("支持远程办公", "可远程。", "Fully remote"):
        assert why(greet, city="北京", description=text) == []
    for text in ("", "不支持远程办公", "不可远程", "可远程面试", "远程医疗平台"):
        assert why(greet, city="北京", description=text) == ["city"]


@pytest.mark.parametrize(
    ("city", "expected"),
    [
        (None, [("Go", None)]),
        ("全国", [("Go", None)]),
        ("杭州市", [("Go", "杭州")]),
        ("杭州或远程", [("Go", "杭州"), ("Go 远程", None)]),
        (["杭州", "上海", "杭州市"], [("Go", "杭州"), ("Go", "上海")]),
    ],
)
def test_searches(city, expected):
    assert searches(GreetSettings(keywords=["Go"], city=city)) == expected


def test_closed_contacted_and_excluded_jobs_each_have_a_reason():
    posting = Posting(Job("后端", "星河示例科技"), "r1", "林女士", "", contacted=True, closed=True)
    settings = Settings.model_validate({"profile": {"exclude_companies": ["星河"]}})
    found = [each.code for each in reasons(posting, settings, viewed=False)]
    assert found == ["filter.closed", "filter.contacted", "screen.excluded_company"]


@pytest.mark.parametrize(
    ("entry", "same", "other"),
    [
        ("杭州云杉示例科技有限公司", "云杉示例", "杭州云海示例科技有限公司"),
        ("杭州云杉示例科技有限公司", "云杉示例科技(杭州…", "某科技公司"),
        ("云杉示例科技有限公司", "云杉示例科技股份有限公司上海分公司", "云杉示例餐饮"),
        ("云杉示例科技", "雲杉示例（杭州）科技", "云杉示例"),
        ("云杉示例", "云杉·示\u200b例", "云杉"),
        ("Acme Co., Ltd.", "ＡＣＭＥ", "Other Co., Ltd."),
    ],
)
def test_an_excluded_company_under_another_of_its_names(entry, same, other):
    settings = Settings.model_validate({"profile": {"exclude_companies": [entry]}})
    postings = (Posting(Job("后端", name), "r1", "林女士", "") for name in (same, other))
    assert [len(reasons(each, settings, viewed=False)) for each in postings] == [1, 0]


def test_a_recruiters_job_that_fails_waits_for_the_owner_with_both_values():
    job, settings = Job("Python 后端", salary="10-15K", city="北京"), {"greet": STRICT}
    verdict = screen(situation("还在看机会吗？", job=job, settings=settings))
    assert isinstance(verdict, Held)
    assert codes(verdict) == ["filter.salary"]
    assert verdict.reasons[0].say("en") == "The job pays 10-15K, below your minimum of 25K."
    for passing in (None, Job(""), replace(job, salary="面议")):
        assert screen(situation("还在看机会吗？", job=passing, settings=settings)) is None
