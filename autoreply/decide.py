"""From a situation to an outcome: screen, rules, model or facts, gate. No browser, no store."""

from dataclasses import replace

from autoreply import answers
from autoreply.agent import second_opinion
from autoreply.agent.loop import Agent, NoAnswer
from autoreply.agent.reply_task import Decision, reply_task
from autoreply.gate.outbound import vet
from autoreply.gate.screen import screen
from autoreply.gate.situation import Situation
from autoreply.outcomes import Cleared, Draft, Failed, Held, Outcome, Skipped
from autoreply.phrases import Phrase, phrase
from autoreply.steps import Stage, Step, Watch

REJECTED = "screen.rejected"
UNGROUNDED = ("claim.", "leak.link")  # how the codes begin for what the profile does not support


async def decide(situation: Situation, agent: Agent, watch: Watch = lambda _: None) -> Outcome:
    watch(Step(Stage.SCREEN, verdict := screened(situation)))
    if verdict:
        return verdict
    if answer := _by_rule(situation):
        return through_gate(Stage.RULE, *answer, situation, watch)
    watch(Step(Stage.RULE))
    if not agent.models:
        watch(Step(Stage.MODEL))
        return _by_facts(situation, watch, Held((*_concerns(situation), phrase("decision.no_model"))))
    try:
        decision = await agent.run(reply_task(situation))
    except NoAnswer as failure:
        if failure.nearest is None:
            watch(Step(Stage.MODEL, failed := Failed(tuple(failure.reasons))))
            return Held(_concerns(situation)) if situation.waiting else failed
        decision = failure.nearest  # the gate holds it, for the same reason as the task refused it
    outcome = _act_on(decision, situation, watch)
    if isinstance(outcome, Cleared) and situation.settings.reply.second_opinion:
        return await _read_again(outcome, situation, agent, watch)
    return outcome


def screened(situation: Situation) -> Held | Skipped | None:
    """A "好的" does not take a waiting chat out of the inbox. A rejection does, and so does a recall."""
    verdict = screen(situation)
    if isinstance(verdict, Skipped) and situation.waiting and situation.unanswered:
        return verdict if is_rejection(verdict) else Held(_concerns(situation))
    return verdict


def is_rejection(outcome: object) -> bool:
    return isinstance(outcome, Skipped) and any(reason.code == REJECTED for reason in outcome.reasons)


def _concerns(situation: Situation) -> tuple[Phrase, ...]:
    return (phrase("screen.still_waiting", why=situation.waiting),) if situation.waiting else ()


def _by_rule(situation: Situation) -> tuple[Draft, tuple[Phrase, ...]] | None:
    if situation.resume_requested_by_card:
        return None  # a rule's text would settle the request without answering it
    texts = [message.text for message in situation.unanswered]
    for rule in situation.settings.reply.rules:
        if any(rule.pattern.search(text) for text in [*texts, "\n".join(texts)]):
            return Draft(rule.text, owners_words=True), (phrase("decision.rule", name=rule.name),)
    return None


def _by_facts(
    situation: Situation, watch: Watch, otherwise: Held, reworded: str = "", *, remembered_only: bool = False
) -> Cleared | Held:
    if answer := answers.from_facts(situation, reworded=reworded, remembered_only=remembered_only):
        return through_gate(Stage.FACTS, *answer, situation, watch)
    watch(Step(Stage.FACTS))
    return replace(otherwise, question=answers.question_for_owner(situation, reworded))


def _act_on(decision: Decision, situation: Situation, watch: Watch) -> Outcome:
    concerns, why = _concerns(situation), _models_reason(decision)
    draft = Draft(decision.text, decision.action == "reply_and_send_resume", False, int(decision.confidence))
    if decision.action == "skip":
        watch(Step(Stage.MODEL, skipped := Skipped((why,))))
        return Held(concerns) if concerns else skipped
    if decision.action == "escalate":
        reasons = vet(draft, situation, (*concerns, why)).reasons if draft.text else (*concerns, why)
        watch(Step(Stage.MODEL, held := Held(reasons, draft if draft.text else None)))
        # A model that names no missing answer may have seen something else that needs the owner.
        return _by_facts(situation, watch, held, decision.question, remembered_only=not decision.question)
    verdict = through_gate(Stage.MODEL, draft, (why,), situation, watch)
    if isinstance(verdict, Held) and any(each.code.startswith(UNGROUNDED) for each in verdict.reasons):
        return _by_facts(situation, watch, verdict, remembered_only=True)
    return verdict


def _models_reason(decision: Decision) -> Phrase:
    if not decision.reason and decision.action.startswith("reply"):
        return phrase("decision.unexplained_reply")
    return phrase(f"decision.{decision.action}", reason=decision.reason or phrase("decision.no_reason"))


def through_gate(
    author: Stage, draft: Draft, why: tuple[Phrase, ...], situation: Situation, watch: Watch, *doubts: Phrase
) -> Cleared | Held:
    """Any `doubts` hold the draft, whatever the gate finds."""
    watch(Step(author, draft, why))
    watch(Step(Stage.GATE, verdict := vet(draft, situation, (*_concerns(situation), *doubts))))
    return verdict if isinstance(verdict, Held) else replace(verdict, reasons=why)


async def _read_again(cleared: Cleared, situation: Situation, agent: Agent, watch: Watch) -> Cleared | Held:
    if cleared.draft.owners_words:
        return cleared
    why = await second_opinion.objection(cleared.draft, situation, agent)
    held = Held((why,), cleared.draft) if why else None
    watch(Step(Stage.SECOND_OPINION, held))
    return held or cleared
