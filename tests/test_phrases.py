import re
import string
from pathlib import Path

from autoreply.contract import Health, Kind, Obstacle, Sender
from autoreply.phrases import catalogue
from autoreply.store.tables import BatchState


def blanks(wording):
    return {name for _, name, _, _ in string.Formatter().parse(wording) if name}


def test_every_phrase_has_both_languages_with_the_same_blanks():
    for code, wording in catalogue().items():
        assert wording.keys() == {"en", "zh"}, code
        assert blanks(wording["en"]) == blanks(wording["zh"]), code


def test_every_code_in_the_source_is_worded():
    source = "".join(file.read_text("utf-8") for file in Path(__file__).parents[1].glob("autoreply/**/*.py"))
    used = set(re.findall(r'(?:phrase|Problem|BadInput|BadValue|Error|say|words)\(\s*"(\w+\.\w+)"', source))
    for topic, names in {"kind": Kind, "sender": Sender, "state": BatchState}.items():
        used |= {f"{topic}.{name}" for name in names}
    used |= {f"obstacle.{name}" for name in set(Obstacle) - {Obstacle.CALLED_OFF}}
    used |= {f"health.{name}" for name in set(Health) - {Health.OK, Health.PAUSED}}
    assert used - catalogue().keys() == set()
