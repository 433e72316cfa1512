"""The résumé reworded for one job, as a diff against the original."""

import asyncio
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from autoreply.agent.loop import Task
from autoreply.coach import results
from autoreply.coach.asking import ask
from autoreply.coach.material import Material
from autoreply.coach.placeholders import Masked
from autoreply.coach.tailoring_marks import Mark, Marker
from autoreply.coach.tailoring_moves import moved
from autoreply.phrases import Phrase, phrase
from autoreply.store.tables import Preparation
from autoreply.workspace import Workspace

KIND = "tailoring"
PATIENCE = 4  # a model's timeout suits a short reply, and here it writes out the whole résumé


class Rewritten(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    resume: Annotated[str, Field(min_length=1)]
    notes: list[str] = []


class Line(BaseModel):
    change: Literal["kept", "removed", "added"]
    text: str
    marks: list[Mark] = []


class Tailoring(BaseModel):
    resume: str  # with the contact details restored
    notes: list[str]
    diff: list[Line]

    @property
    def mark_count(self) -> int:
        return sum(len(line.marks) for line in self.diff)

    @property
    def verdict(self) -> Phrase:
        if self.mark_count:
            return phrase("coach.marks", count=self.mark_count)
        is_changed = any(line.change != "kept" for line in self.diff)
        return phrase("coach.no_marks" if is_changed else "coach.unchanged")


async def tailor(workspace: Workspace, material: Material) -> Preparation:
    material.require_job()
    material.require_resume()
    masked = Masked.of(material.situation)
    task = Task(KIND, material.context() | {"resume": masked.text}, Rewritten, patience=PATIENCE)
    rewritten = await ask(workspace, task)
    # Grounding a long résumé takes seconds, which would stall the console.
    tailoring = await asyncio.to_thread(_compared, masked, rewritten, Marker(material.situation))
    return results.keep(workspace, KIND, material, tailoring)


def _compared(masked: Masked, rewritten: Rewritten, marker: Marker) -> Tailoring:
    mended = masked.mended(rewritten.resume)
    diff = list(_diff(masked, mended, marker))
    return Tailoring(resume=masked.filled(mended) + "\n", notes=rewritten.notes, diff=diff)


def _diff(masked: Masked, mended: str, marker: Marker) -> Iterator[Line]:
    old, new = (
        [line.rstrip() for line in text.split("\n") if line.strip()] for text in (masked.text, mended)
    )
    misplaced = moved(old, new)
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for tag, old_from, old_to, new_from, new_to in changes:
        for line in old[old_from:old_to] if tag != "equal" else ():
            yield Line(change="removed", text=masked.filled(line))
        for place, line in enumerate(new[new_from:new_to], new_from):
            marks = [] if line in old else marker.marks(line)
            # A kept line has moved too, if the heading above it has.
            marks += [Mark(words=words, reason="moved") for words in misplaced.get(place, ())]
            yield Line(change="kept" if tag == "equal" else "added", text=masked.filled(line), marks=marks)
