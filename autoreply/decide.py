"""From a situation to an outcome: screen, rules, model, gate. It touches neither browser nor store."""

import dataclasses

from autoreply.agent.loop import Agent, NoAnswer
from autoreply.agent.reply_task import Decision, reply_task
from autoreply.gate.outbound import vet
from autoreply.gate.screen import screen
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft, Failed, Held, Outcome, Skipped
from autoreply.phrases import Phrase, phrase


async def decide(situation: Situation, agent: Agent) -> Outcome:
    if verdict := screen(situation):
        return verdict
    concerns = (phrase("screen.still_waiting", why=situation.waiting),) if situation.waiting else ()
    if answer := _by_rule(situation):
        return _through_gate(*answer, situation, concerns)
    if not agent.models:
        return Held((*concerns, phrase("decision.no_model")))
    try:
        decision = await agent.run(reply_task(situation))
    except NoAnswer as failure:
        if failure.nearest is None:
            return Held(concerns) if concerns else Failed(tuple(failure.reasons))
        decision = failure.nearest  # the gate holds it, for the same reason as the task refused it
    return _act_on(decision, situation, concerns)


def _by_rule(situation: Situation) -> tuple[Draft, Phrase] | None:
    if situation.resume_requested_by_card:
        return None  # a rule's text would settle the request without answering it
    texts = [message.text for message in situation.unanswered]
    for rule in situation.settings.reply.rules:
        if any(rule.pattern.search(text) for text in [*texts, "\n".join(texts)]):
            return Draft(rule.text, owners_words=True), phrase("decision.rule", name=rule.name)
    return None


def _act_on(decision: Decision, situation: Situation, concerns: tuple[Phrase, ...]) -> Outcome:
    why = phrase(f"decision.{decision.action}", reason=decision.reason)
    draft = Draft(decision.text, decision.action == "reply_and_send_resume", False, int(decision.confidence))
    match decision.action:
        case "skip":
            return Held(concerns) if concerns else Skipped((why,))
        case "escalate":
            return vet(draft, situation, (*concerns, why)) if draft.text else Held((*concerns, why))
        case _:
            return _through_gate(draft, why, situation, concerns)


def _through_gate(draft: Draft, why: Phrase, situation: Situation, concerns: tuple[Phrase, ...]) -> Outcome:
    verdict = vet(draft, situation, concerns)
    return verdict if isinstance(verdict, Held) else dataclasses.replace(verdict, reasons=(why,))
