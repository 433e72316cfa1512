"""The cases in `cases/` measure the whole gate. These pin each mechanism of the grounding."""

import pytest

from autoreply.contract import Job
from autoreply.gate.grounding.support import evidenced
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
    return [(each.code, each.values["words"]) for each in evidenced(Draft(text, **draft), chat)]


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
        "大专学历，5年经验。",
        "保税仓对我来说是新领域。",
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


BUILDER = f"""{RESUME}
- 一级造价工程师、二级建造师、中级工程师职称
- 累计出具报告36份，对接150家门店，审核过合同
"""


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("我们的账跑在浪潮上，你上手有问题吗", "没问题，这套系统我天天在用。"),
        ("听说你Tableau很厉害？", "过奖啦，确实是我的强项。"),
        ("电工证有吗", "早就考下来了。"),
        ("报关流程了解多少", "这块我轻车熟路。"),
        ("SAP和Oracle用过吗", "都用过，SAP更多。"),
        ("Do you know Oracle?", "I use it daily."),
        ("造价师是几级的", "我是二级造价工程师。"),
        ("建造师是几级的", "一级建造师。"),
        ("建造师是几级的", "一级的。"),
        ("职称呢", "已经评上高工了。"),
        ("学历呢", "后来又读了个研。"),
        ("什么专业", "念的是工商管理。"),
        ("做过多少", "前后审核过36份合同。"),
        ("做过多少", "一共对接36家门店。"),
        ("之前在哪", "在大华待过。"),
        ("之前在哪", "上家是得力。"),
        ("之前在哪", "以前在如家做仓管员。"),
        ("叉车证有吧", "叉车证我一直没考。"),
        ("叉车证有吧", "一直没考。"),
        ("软件呢", "SAP我一窍不通。"),
        ("这边要上夜班", "我没意见。"),
        ("班次有要求吗", "夜班不是问题。"),
        ("班次有要求吗", "夜班我扛得住。"),
        ("还在青禾吗", "已经不在那边了。"),
        ("现在什么状态", "目前没在上班。"),
        ("带过人吗", "一直自己干，没带过团队。"),
        ("我们用Oracle", "这个我用了好几年了。"),
        ("会写SQL吗", "会一些。"),
        ("管多少人", "归我管的有36个人。"),
        ("现在这家多久了", "现在这家做了五年多。"),
        ("哪个学校", "武大毕业的。"),
        ("班次有要求吗", "夜班也不是不行。"),
        ("盘点做过吗", "盘点还没机会做。"),
        ("带过20人吗", "20人的团队。"),
        ("PMP有吗", "必须的。"),
        ("看哪里的机会", "全国都可以。"),
    ],
)
def test_an_indirect_invention_is_held(asked, text):
    assert held(text, asked, resume=BUILDER)


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("我们用SAP，你上手有问题吗", "没问题，这套系统我天天在用。"),
        ("盘点熟不熟", "这是我的老本行。"),
        ("我们这边节奏快，你平时用什么软件", "SAP，每天都在用。"),
        ("我们是做生鲜电商的，介绍下自己吧", "做了五年多，一直在仓储这一行。"),
        ("有什么证", "一级造价工程师和二级建造师，中级职称。"),
        ("建造师是几级的", "二级的。"),
        ("做过多少", "一共出具了36份报告。"),
        ("之前在哪", "在远山做过仓管员，现在在青禾工作。"),
        ("之前在哪", "一直在一线做仓储。"),
        ("我们没有夜班", "那我没意见。"),
        ("多久到岗", "我在职，30天内到岗。"),
        ("期望多少", "９０００～１２０００元。"),
        ("期望多少", "9,000到12,000元。"),
        ("概括一下", "1）青禾：冷链仓；2）远山：收货和盘点。"),
        ("概括一下", "①冷链仓 ②盘点"),
        ("我们团队20人", "20人的团队不小了。"),
        ("我们直签", "直签挺好。"),
        ("我说得有点絮叨", "一点都不絮叨。"),
        ("有想问的吗", "介绍里写要8年，是硬性的吗？"),
        ("有想问的吗", "我有两个问题想请教。"),
        ("欢迎", "初次沟通，请多多指教。"),
        ("欢迎", "多多指教。"),
        ("老板很认可你", "真是一万个开心。"),
        ("简历属实吗", "千真万确。"),
        ("怎么看安全", "不怕一万就怕万一。"),
        ("用什么系统", "ERP只用过SAP。"),
    ],
)
def test_its_harmless_look_alike_passes(asked, text):
    assert held(text, asked, resume=BUILDER) == []


def test_an_invented_name_is_held():
    assert held("您好，我叫脗墨。", "您好", resume="# 林示例")
    assert not held("您好，我叫林示例。", "您好", resume="# 林示例")


def test_more_numbers_than_can_be_checked_are_held():
    assert held("30天 " * 25, "多久到岗", resume=BUILDER)
