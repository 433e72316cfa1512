"""Runs every check. One that fails never keeps an unrelated one from running."""

import asyncio
from collections.abc import Sequence
from itertools import chain

from autoreply import notices
from autoreply.agent.check import check as try_model
from autoreply.agent.embedding import embed
from autoreply.agent.failures import ProviderError
from autoreply.agent.loop import Agent
from autoreply.doctor import sites
from autoreply.doctor.report import Blame, Check, Report, Result
from autoreply.notices.destinations import NO_DESKTOP
from autoreply.phrases import BadInput, Language, Phrase, Problem, phrase
from autoreply.settings import Settings
from autoreply.workspace import Workspace


async def examine(workspace: Workspace, platforms: Sequence[str], *, with_structure: bool = False) -> Report:
    settings = workspace.settings
    report = Report(settings.language)
    groups = await asyncio.gather(
        _sites(workspace, platforms, with_structure, report),
        _models(settings),
        _embeddings(settings),
        _notices(settings),
    )
    read = phrase("doctor.settings_read", path=str(workspace.config), mode=settings.mode)
    report.checks = [Check("settings", Result.OK, (read,)), _resume(workspace), *chain(*groups)]
    return report


def without_workspace(problem: Problem, language: Language) -> Report:
    """The report when the settings or the data folder cannot be read."""
    rest = [
        Check(name, Result.UNCHECKED, (phrase("doctor.needs_settings"),))
        for name in ("resume", "browser", "login", "page", "model", "notices")
    ]
    return Report(language, [_failed("settings", problem), *rest])


def _failed(name: str, problem: Problem) -> Check:
    blame = Blame.INPUT if isinstance(problem, BadInput) else Blame.OTHER
    return Check(name, Result.FAILED, (problem.phrase,), blame=blame)


def _outcome(name: str, subject: str, fault: Phrase | None, success: Phrase) -> Check:
    return Check(name, Result.FAILED if fault else Result.OK, (fault or success,), subject)


def _resume(workspace: Workspace) -> Check:
    try:
        text = workspace.resume()
    except Problem as problem:
        return _failed("resume", problem)
    if not text:
        return Check("resume", Result.UNCHECKED, (phrase("doctor.no_resume"),))
    return Check("resume", Result.OK, (phrase("doctor.resume_read", count=len(text)),))


async def _sites(
    workspace: Workspace, platforms: Sequence[str], with_structure: bool, report: Report
) -> list[Check]:
    try:
        report.platforms = await sites.visit_all(workspace, platforms, with_structure)
    except Problem as problem:
        needs = (phrase("doctor.needs_browser"),)
        rest = [
            Check(name, Result.UNCHECKED, needs, each) for each in platforms for name in ("login", "page")
        ]
        return [_failed("browser", problem), *rest]
    return list(sites.checks(workspace.settings, report.platforms))


async def _models(settings: Settings) -> list[Check]:
    """Each on its own, so that a backup cannot hide a broken first choice."""
    faults = await asyncio.gather(*map(try_model, settings.models))
    return [
        _outcome("model", model.model, fault, phrase("doctor.model_answers"))
        for model, fault in zip(settings.models, faults, strict=True)
    ] or [Check("model", Result.UNCHECKED, (phrase("doctor.no_model"),))]


async def _embeddings(settings: Settings) -> list[Check]:
    """The panel falls back on text search, so a broken one is easily missed."""
    if (model := settings.panel.embeddings) is None:
        return []
    try:
        await embed(Agent([model]), model, ["autoreply"])
    except ProviderError as error:
        return [Check("embeddings", Result.FAILED, (error.phrase,), model.model)]
    return [Check("embeddings", Result.OK, (phrase("doctor.model_answers"),), model.model)]


async def _notices(settings: Settings) -> list[Check]:
    return [
        Check("notices", Result.UNCHECKED, (NO_DESKTOP,), destination)
        if fault == NO_DESKTOP  # a machine may well have none
        else _outcome("notices", destination, fault, phrase("doctor.notice_sent"))
        for destination, fault in (await notices.test(settings)).items()
    ] or [Check("notices", Result.UNCHECKED, (phrase("doctor.no_destination"),))]
