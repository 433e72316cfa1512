"""The panel's graph, and running it on one application."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from autoreply.agent.provider import load_litellm
from autoreply.coach import results
from autoreply.coach.asking import coach_agent
from autoreply.coach.graph import END, START, Edge, Graph
from autoreply.coach.material import Material
from autoreply.coach.panel.house_rules import retrieve
from autoreply.coach.panel.papers import Papers, masker_for
from autoreply.coach.panel.report import KIND, ORGANISER, REJECTER, RETRIEVAL, REVIEWERS, SUPERVISOR, Report
from autoreply.coach.panel.reviewers import review
from autoreply.coach.panel.sitting import Sitting, Watcher
from autoreply.coach.panel.supervisor import supervise
from autoreply.coach.panel.writers import organise, reject
from autoreply.phrases import BadInput, Problem
from autoreply.store.tables import Preparation
from autoreply.workspace import Workspace


def _on_turn(agent: str, label: str) -> Edge[Sitting]:
    return Edge(SUPERVISOR, agent, label, lambda sitting: agent in sitting.due)


def _rules_wanted(sitting: Sitting) -> bool:
    """Beside the reviews, so that an invitation does not wait for it."""
    return sitting.due == REVIEWERS and bool(sitting.papers.house_rules.strip())


_NODES: dict[str, Callable[[Sitting], Awaitable[None]]] = {
    SUPERVISOR: supervise,
    **{name: partial(review, name) for name in REVIEWERS},
    RETRIEVAL: retrieve,
    ORGANISER: organise,
    REJECTER: reject,
}

PANEL = Graph[Sitting](
    _NODES,
    [
        Edge(START, SUPERVISOR),
        *(_on_turn(name, "first") for name in REVIEWERS),
        Edge(SUPERVISOR, RETRIEVAL, "first, if given", _rules_wanted),
        _on_turn(SUPERVISOR, "no single verdict, once"),
        _on_turn(ORGANISER, "invite"),
        _on_turn(REJECTER, "reject"),
        *(Edge(name, SUPERVISOR) for name in _NODES if name != SUPERVISOR),
        Edge(SUPERVISOR, END, "summary", lambda sitting: not sitting.due),
    ],
    max_steps=6,  # a plan, the reviews, two tries at a verdict, a letter, the summary
)


async def convene(
    workspace: Workspace, material: Material, papers: Papers, watcher: Watcher = lambda *_: None
) -> Preparation:
    """Returns the stored result. A panel that stops half-way is stored too, and its report says why."""
    situation = material.situation
    coach_agent(workspace)  # refuses if there is no model
    material.require_job()
    assert material.job
    if not (cv := papers.cv.strip() or situation.resume):
        raise BadInput("panel.no_cv")
    papers = replace(papers, cv=cv)
    await asyncio.to_thread(load_litellm)  # or its seconds would be put down to the first call

    number = results.keep(workspace, KIND, material, Report()).id
    mask = masker_for(papers, situation)
    sitting = Sitting(workspace, number, material.job, papers, mask, material.language, watcher)
    try:
        await asyncio.to_thread(lambda: sitting.documents)  # masking long papers would stall the console
        await PANEL.run(sitting)
    except Problem as problem:
        sitting.report.problem = problem.phrase.say(sitting.language)
    finally:
        sitting.report.seconds = sitting.elapsed()
        results.revise(workspace, number, sitting.report)
    return results.find(workspace, number)
