"""Situations for the pure parts: the screen, the gate and the prompts."""

from datetime import UTC, datetime

from autoreply.contract import Conversation, Kind, Message, Sender
from autoreply.gate.situation import Situation
from autoreply.settings import Settings

NOW = datetime(2026, 12, 25, 2, tzinfo=UTC)  # 10:00 in China


def situation(*said, settings=None, resume="", company="示例科技", job=None, **rest):
    """Each of `said` is a recruiter's text, or (sender, text), or (sender, text, kind)."""
    lines = [(Sender.RECRUITER, each) if isinstance(each, str) else each for each in said or ["您好"]]
    messages = tuple(
        Message(f"m{number}", Sender(sender), Kind(kind[0] if kind else "text"), text, NOW)
        for number, (sender, text, *kind) in enumerate(lines, 1)
    )
    conversation = Conversation("r1", "林女士", company, job, messages)
    return Situation(conversation, Settings.model_validate(settings or {}), resume, **{"now": NOW} | rest)


def codes(verdict):
    return [reason.code for reason in verdict.reasons] if verdict else []
