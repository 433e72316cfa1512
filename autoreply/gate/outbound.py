"""The one gate. It clears or holds a whole batch."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence

import structlog

from autoreply.gate import attachment, conduct, contacts, form, greeting, limits, links, private, repeats
from autoreply.gate.commitments import agreement
from autoreply.gate.grounding import support
from autoreply.gate.situation import Situation
from autoreply.outcomes import Cleared, Draft, Held
from autoreply.phrases import Phrase, phrase

log = structlog.get_logger(__name__)

Check = Callable[[Draft, Situation], Iterable[Phrase]]

CONTENT: Sequence[Check] = (
    form.finished,
    greeting.wants_the_job,
    private.withheld,
    contacts.withheld,
    links.known,
    agreement.none_made,
    conduct.deeds,
    conduct.voice,
    conduct.prompt_text,
    support.evidenced,
    repeats.fresh,
    attachment.resume,
)
CHECKS: Sequence[Check] = (form.length, *CONTENT, limits.per_conversation)


def findings(draft: Draft, situation: Situation, checks: Sequence[Check]) -> tuple[Phrase, ...]:
    found: list[Phrase] = []
    for check in checks:
        try:
            found += check(draft, situation)
        except Exception:
            name = f"{check.__module__.rpartition('.')[2]}.{check.__name__}"
            log.exception("check crashed", step="gate", check=name)
            found.append(phrase("gate.crashed", check=name))
    return tuple(found)


def vet(
    draft: Draft, situation: Situation, concerns: tuple[Phrase, ...] = (), checks: Sequence[Check] = CHECKS
) -> Cleared | Held:
    """`concerns` are reasons, found earlier, for which the draft goes to the owner in any case."""
    reasons = concerns + tuple(each for each in findings(draft, situation, checks) if each not in concerns)
    if not reasons:
        return Cleared(draft)
    return Held(
        reasons, dataclasses.replace(draft, with_resume=draft.with_resume and situation.may_send_resume)
    )


def vet_approved(draft: Draft, situation: Situation) -> Cleared | Held:
    """The owner may say anything that the site will take. Other findings come back as warnings."""
    if reasons := tuple(form.sendable(draft.text, situation.site_limit)):
        return Held(reasons, draft)
    return Cleared(draft, findings(draft, situation, CONTENT))
