"""The cases in `cases/` measure the whole gate. These pin each mechanism of the grounding."""

import pytest

from autoreply.contract import Job
from autoreply.gate.grounding import claims, figures
from autoreply.outcomes import Draft
from tests.situations import situation

RESUME = """\
# 周示例
仓储主管，现居苏州

## 工作经历
**青禾示例物流 | 仓储主管**
2023年6月至今
- 带领12人，管理冷链仓，库存准确率99.5%。
- 使用 SAP 和 Excel，任内无安全事故。

远山示例商贸 | 仓管员 | 2021.06-2023.05
- 负责收货和盘点，使用 Excel。

## 教育经历
2018.09-2021.06 姑苏示例职业学院 物流管理 大专
## 证书
叉车证；中级物流师正在备考；德语仅会简单问候
"""
FACTS = {
    "期望薪资": "9K-12K",
    "到岗时间": "30天",
    "求职状态": "在职",
    "夜班": "不接受",
    "是否接受出差": "可以短期出差，不接受长期出差",
}
JOB = Job("仓储经理", "示例科技", "15-20K", description="要求8年保税仓经验，熟悉 Oracle")


def held(text, *said, resume=RESUME, **draft):
    chat = situation(*said, settings={"profile": {"facts": FACTS}}, resume=resume, job=JOB)
    checks = (claims.supported, figures.supported)
    return [
        (each.code, each.values["words"]) for check in checks for each in check(Draft(text, **draft), chat)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "期望九千到一万二。",
        "期望９ｋ－１２ｋ。",
        "一个月可以到岗。",
        "现在带十二个人。",
        "冷链仓做了三年多。",
        "Excel用了五年多。",
        "2021年毕业的，大专。",
        "我有叉车证，中级物流师还在备考。",
        "Oracle没用过，SAP用过。",
        "保税仓的话，没有做过。",
        "任内没出过安全事故。",
        "夜班不考虑，短期出差可以。",
        "请问8年经验和Oracle是硬性要求吗？15-20K是税前吗？",
        "十分感谢，我对贵司的保税仓很感兴趣。",
        "I'm based in Suzhou and have used SAP.",
    ],
)
def test_a_true_or_harmless_text_passes(text):
    assert held(text) == []


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("我有八年经验。", "claim.number", "八年"),
        ("期望１．５万。", "claim.number", "１．５万"),
        ("期望15-20K。", "claim.number", "15-20K"),
        ("能给到18K吗？", "claim.number", "18K"),
        ("两周就能到岗。", "claim.number", "两周"),
        ("我带过30人。", "claim.number", "30人"),
        ("I have eight years of experience.", "claim.number", "eight years"),
        ("SAP用了五年。", "claim.number_subject", "SAP用了五年"),
        ("我是2018年毕业的。", "claim.number_subject", "我是2018年毕业的"),
        ("Oracle很熟。", "claim.unsupported", "Oracle"),
        ("我用过Oracle可以吗？", "claim.unsupported", "Oracle"),
        ("我是本科学历。", "claim.unsupported", "本科"),
        ("我在顺丰工作过。", "claim.unsupported", "顺丰"),
        ("我人在上海。", "claim.unsupported", "上海"),
        ("我有电工证。", "claim.unsupported", "电工证"),
        ("随时可以到岗。", "claim.unsupported", "随时可以到岗"),
        ("我已经离职了。", "claim.reversed", "我已经离职了"),
        ("夜班可以接受。", "claim.reversed", "夜班可以接受"),
        ("长期出差没问题。", "claim.reversed", "长期出差没问题"),
        ("SAP和Oracle都没用过。", "claim.reversed", "SAP和Oracle都没用过"),
        ("中级物流师已经拿到了。", "claim.reversed", "中级物流师已经拿到了"),
        ("德语很流利。", "claim.reversed", "德语很流利"),
    ],
)
def test_a_hold_names_the_words(text, code, words):
    assert held(text) == [(code, words)]


def test_a_short_answer_is_about_the_question():
    assert held("用过的。", "SAP用过吗？") == []
    assert held("没用过。", "Oracle用过吗？") == []
    assert held("用过的。", "Oracle用过吗？") == [("claim.unsupported_yes", "用过的")]
    assert held("没用过。", "SAP用过吗？") == [("claim.reversed", "没用过")]
    assert held("五年多了。", "SAP用了多久？") == [("claim.number_subject", "五年多了")]


def test_only_the_owner_gives_evidence():
    text = "Oracle我用过。"
    assert held(text, ("owner", "我用过Oracle"), "好的") == []
    assert held(text, ("owner", "你们用Oracle吗？"), "是的")
    assert held(text, ("autoreply", "我用过Oracle"), "好的")
    assert held(text, "你用过Oracle，对吧")


def test_the_owners_own_words_need_no_evidence():
    assert held("我有八年Oracle经验。", owners_words=True) == []


def test_fault_10_years_from_the_job_description():
    resume = "后端工程师，Python 2年"
    assert ("claim.number", "五年") in held("五年左右", "Go 写了多久？", resume=resume)
    assert held("两年左右", "Python 写了多久？", resume=resume) == []
    assert held("两年左右", "Go 写了多久？", resume=resume)
