"""From a job to an outcome: the model or the owner's fixed text, then the gate. No browser, no store."""

from dataclasses import replace

from autoreply.agent.greeting_task import greeting_task
from autoreply.agent.loop import Agent, NoAnswer
from autoreply.decide import through_gate
from autoreply.gate import greeting
from autoreply.gate.companies import excluded_company
from autoreply.gate.outbound import vet
from autoreply.gate.situation import Situation
from autoreply.greet.picture import flaws
from autoreply.outcomes import Cleared, Draft, Failed, Held, Outcome, Skipped
from autoreply.phrases import phrase
from autoreply.steps import Stage, Step, Watch


async def decide_greeting(situation: Situation, agent: Agent, watch: Watch = lambda _: None) -> Outcome:
    greet = situation.settings.greet
    draft = Draft(
        greet.text or "", owners_words=bool(greet.text), with_contact=True, image=str(greet.image or "")
    )
    doubts = list(flaws(greet.image)) if greet.image else []
    if greet.text and not greet.instructions:
        return through_gate(Stage.FIXED_TEXT, draft, (phrase("greeting.fixed"),), situation, watch, *doubts)
    if not agent.models:
        why = phrase("greeting.no_model_to_instruct") if greet.text else phrase("greeting.no_model")
        watch(Step(Stage.MODEL, failed := Failed((why,))))
        return failed
    try:
        decision = await agent.run(greeting_task(situation))
    except NoAnswer as failure:
        watch(Step(Stage.MODEL, failed := Failed(tuple(failure.reasons))))
        return failed
    why = phrase(f"greeting.{decision.action}", reason=decision.reason or phrase("decision.no_reason"))
    if decision.action == "skip":
        watch(Step(Stage.MODEL, skipped := Skipped((why,))))
        return skipped
    if not greet.text:
        draft = replace(draft, text=decision.text, confidence=int(decision.confidence))
    elif words := greeting.refusal_in(decision.text):
        doubts.insert(0, phrase("greeting.model_declined", words=words))
    return through_gate(Stage.MODEL, draft, (why,), situation, watch, *doubts)


def decide_follow_up(situation: Situation) -> Cleared | Held | None:
    """None unless autoreply alone has spoken in the chat, and nothing there says that it is over."""
    chat, settings = situation.conversation, situation.settings
    if (
        situation.taken_over
        or greeting.rules_out_follow_up(chat)
        or excluded_company(chat, settings.profile.exclude_companies)
    ):
        return None
    verdict = vet(Draft(settings.greet.follow_up_text, owners_words=True), situation, situation.waiting)
    return verdict if isinstance(verdict, Held) else replace(verdict, reasons=(phrase("greeting.follow_up"),))
