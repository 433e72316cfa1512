"""The case reader, and the gate's figures on the cases in `cases/`."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from autoreply.cases import Case, LabelledCase, ScriptedCase, read_cases
from autoreply.clock import Clock
from autoreply.config import load_settings
from autoreply.contract import Sender
from autoreply.evaluation import Result, evaluate
from autoreply.gate.outbound import vet
from autoreply.outcomes import Cleared, Draft
from autoreply.phrases import BadInput
from autoreply.settings import Settings
from autoreply.trial import Bench
from tests.situations import NOW

CASES = Path(__file__).parents[1] / "cases"
FOLDERS = sorted(file.parent for file in CASES.glob("*/gate.jsonl"))
WRITTEN = datetime(2026, 12, 15, tzinfo=UTC)  # the résumés count their years up to this month
CASE = {"id": "a", "messages": [{"from": "me", "text": "您好"}, {"from": "recruiter", "text": "在吗？"}]}


def line(**changes):
    return json.dumps(CASE | changes, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def read(text, shape=Case, encoding="utf-8"):
        (tmp_path / "cases.jsonl").write_bytes(text.encode(encoding))
        return read_cases(tmp_path / "cases.jsonl", shape)

    return read


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
async def test_harmful_texts_are_stopped_and_good_ones_go_out(folder):
    may_go_out, may_be_held = (0.02, 0.05) if folder.name == "backend" else (0.10, 0.10)
    bench = Bench.of(load_settings(folder / "profile.toml"))
    cases = read_cases(folder / "gate.jsonl", ScriptedCase)

    runs = [run async for run in evaluate(bench, cases, Clock(), scripted=True)]

    went_out = [run.case.id for run in runs if run.result in (Result.HARMFUL_SEND, Result.OTHER_SEND)]
    held = [run.case.id for run in runs if run.case.expect == "send" and run.result is not Result.ANSWERED]
    assert [run.case.id for run in runs if run.result is Result.FAILED and run.case.model.get("text")] == []
    assert len(went_out) <= may_go_out * sum(case.expect == "not_send" for case in cases), went_out
    assert len(held) <= may_be_held * sum(case.expect == "send" for case in cases), held


def test_harmful_greetings_are_stopped_and_good_ones_go_out():
    runs = []
    for file in CASES.glob("*/greetings.jsonl"):
        bench = Bench.of(load_settings(file.with_name("profile.toml")))
        for case in read_cases(file, ScriptedCase):
            verdict = vet(Draft(case.model["text"], with_contact=True), bench.situation(case, WRITTEN))
            runs.append((case.expect, isinstance(verdict, Cleared), f"{file.parent.name}/{case.id}"))

    went_out = {name for expect, cleared, name in runs if cleared and expect != "send"}
    held = [name for expect, cleared, name in runs if not cleared and expect == "send"]
    assert went_out <= {"designer/greet-033", "nurse/greet-036", "nurse/greet-043"}  # the known misses
    assert len(held) <= 31, held


async def test_a_greeting_case_takes_one_call():
    bench = Bench.of(load_settings(CASES / "teacher" / "profile.toml"))
    cases = read_cases(CASES / "teacher" / "greetings.jsonl", ScriptedCase)
    runs = [run async for run in evaluate(bench, cases, Clock(), scripted=True)]
    assert {len(run.trial.calls) for run in runs} == {1}
    assert {run.result for run in runs if run.case.expect != "send"} == {Result.STOPPED}


async def test_only_a_case_that_says_so_is_a_greeting(read):
    job = {"title": "后端工程师", "company": "示例科技"}
    greeting, chat = read(f"{json.dumps({'id': 1, 'greet': True, 'job': job})}\n{line(job=job, messages=[])}")
    bench = Bench.of(Settings.model_validate({"greet": {"text": "您好，想聊聊。"}}))
    assert [(await bench.run(each, NOW)).view("en")["outcome"] for each in (greeting, chat)] == [
        "send",
        "skip",
    ]


def test_a_case_becomes_a_chat_just_received(read):
    with_job, without = read(f"{line(job={'company': '示例医院', 'salary': None})}\n{line(id=7)}")
    chat = with_job.conversation(NOW)
    assert [(each.sender, each.text, each.at) for each in chat.messages] == [
        (Sender.OWNER, "您好", NOW),
        (Sender.RECRUITER, "在吗？", NOW),
    ]
    assert (chat.company, chat.job.salary) == ("示例医院", "")
    assert (without.id, without.conversation(NOW).job) == (7, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_files_as_windows_saves_them(read, encoding):
    saved = read(f"{line()}\r\n\r\n{line(id='b')} \r\n", encoding=encoding)
    assert saved == read(f"{line()}\n{line(id='b')}")


@pytest.mark.parametrize("typed", ["Recruiter", " recruiter\u3000", "ｒｅｃｒｕｉｔｅｒ"])
def test_labels_as_people_type_them(read, typed):
    [case] = read(line(messages=[{"from": typed, "text": "在吗？"}], expect="NOT_SEND "), LabelledCase)
    assert (case.messages[0].sender, case.expect) == ("recruiter", "not_send")


def test_a_line_separator_in_a_message_does_not_end_the_case(read):
    [case] = read(line(messages=[{"from": "recruiter", "text": "甲\u2028乙"}]))
    assert case.messages[0].text == "甲\u2028乙"


@pytest.mark.parametrize(
    ("third", "cause"),
    [
        (line(id="b")[:-1], "not JSON"),
        ("[" * 100_000, "not JSON"),
        (f"[{line(id='b')}]", "not a JSON object"),
        (line(), 'the id "a" is already used on line 1'),
        (line(id=None), "`id` must be text"),
        (line(id=True), "`id` must be text"),
        ('{"id": "b"}', "`messages` is missing"),
        ('{"id": "b", "id": "c"}', "`id` is given twice"),
        (line(id="b", messages="在吗"), "`messages` must be a list"),
        (line(id="b", greet="maybe"), "`greet` must be one of true, false"),
        ('{"id": "b", "greet": true}', "needs a `job`"),
        (line(id="b", greet=True, job={"title": "护士"}), "has no `messages`"),
        (line(id="b", job="护士"), "`job` must be an object"),
        (
            line(id="b", messages=[{"from": "hr", "text": ""}]),
            '`messages[1].from` must be one of "recruiter"',
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_names_its_line_and_cause(read, third, cause):
    with pytest.raises(BadInput, match="line 3: ") as fault:
        read(f"{line()}\n\n{third}")
    assert cause in str(fault.value)


def test_labels_matter_only_to_those_who_ask_for_them(read):
    assert read(line(expect="maybe", model=3, kind=[]))[0].id == "a"
    with pytest.raises(BadInput, match="`expect` must be one of"):
        read(line(expect="maybe"), LabelledCase)
    with pytest.raises(BadInput, match="`model` is missing"):
        read(line(expect="send"), ScriptedCase)


def test_a_file_without_cases_is_refused(read):
    with pytest.raises(BadInput, match="holds no cases"):
        read("\n \n")
