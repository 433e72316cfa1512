"""The demo's model has a usable answer for each thing that the console can ask of it."""

import pytest

from autoreply.coach import analysis, evaluation, mock_interview, probing, tailoring
from autoreply.coach.material import gather
from autoreply.demo.morning import morning
from autoreply.greet import plain_words
from autoreply.settings import Mode
from autoreply.workspace import Workspace


@pytest.fixture
def workspace():
    with morning(show=False) as stage:
        yield (workspace := Workspace(stage.configure(Mode.APPROVE)))
        workspace.store.close()


@pytest.mark.parametrize(("language", "admission"), [("en", "demo's model"), ("zh", "演示用的模型")])
async def test_the_coach_works_and_admits_what_it_has_not_read(workspace, language, admission):
    material = gather(workspace, description="厨师", language=language)
    assert admission in (await analysis.analyse(workspace, material)).content["summary"]
    assert admission in (await evaluation.evaluate(workspace, material, "问", "答")).verdict.feedback
    assert (await probing.probe(workspace, material)).content["dropped"] == 0
    diff = (await tailoring.tailor(workspace, material)).content["diff"]
    assert [mark["words"] for line in diff for mark in line["marks"]] == ["Flink"]

    number, questions = mock_interview.start(workspace, material), set()
    for turn in (1, 2, 3):
        await mock_interview.ask_next(workspace, number, (pieces := []).append)
        mock_interview.answer(workspace, number, turn, "答")
        questions.add("".join(pieces))
    assert len(questions) == 3


async def test_only_the_jobs_pages_example_changes_the_filters(workspace):
    example = await plain_words.propose(workspace, "杭州或远程，25K 以上，不要外包")
    assert example.changes == {"city": ["杭州", "远程"], "min_salary": "25K"}
    other = await plain_words.propose(workspace, "北京")
    assert not other.changes
    assert "demo's model" in other.unexpressed[0]
