"""Holds a draft with a number that the evidence does not give, or gives for something else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autoreply.gate import words
from autoreply.gate.grounding.career import Figure, figures
from autoreply.gate.grounding.clauses import Clause, Mood
from autoreply.gate.grounding.review import Review
from autoreply.gate.grounding.terms import Term, Weight, sayings, specific, unexplained
from autoreply.gate.numbers import LOOSE, Quantity, quantities
from autoreply.gate.text import blanked
from autoreply.phrases import Phrase, phrase

_UNTOLD = {"", "anything"}  # 14个 may be people, 14项 may not
_MAX_NUMBERS = 24  # each is compared with the others
_YEAR = 360  # days, as in `words/units.toml`


def unsupported(review: Review) -> Iterator[Phrase]:
    sources = (review.evidence.resume, *review.evidence.fact_lines)
    known = [figure for source in sources for figure in figures(source, review.this_month)]
    counted = [_counted(clause) for clause in review.clauses]
    if sum(map(len, counted)) > _MAX_NUMBERS:
        yield phrase("claim.too_many_numbers", words=review.written, limit=_MAX_NUMBERS)
        return
    # A number that names no subject has that of the clause before or of the question, if no other took it.
    question = review.questions[-1:] if sum(map(bool, counted)) == 1 else []
    for place, (clause, said) in enumerate(zip(review.clauses, counted, strict=True)):
        borrows = place and not counted[place - 1] and _continues(clause, review.clauses[place - 1])
        context = [review.clauses[place - 1], *question] if borrows else question
        for quantity in said:
            matches = [figure for figure in known if _matches(quantity, figure)]
            if not matches and not _is_about_the_job(quantity, clause, review):
                yield phrase("claim.number", words=clause.quote(quantity.start, quantity.end))
            elif matches and clause.mood is Mood.STATES:
                rivals = [each for each in known if _is_rival(each, quantity, said)]
                is_total = quantity.kind == "duration" and words.search("figures.overall", clause.plain)
                is_misplaced = not is_total and _belongs_elsewhere(
                    _item(clause, quantity), context, matches, rivals
                )
                if is_misplaced or _counts_something_else(quantity, clause, matches):
                    yield phrase("claim.number_subject", words=clause.quote())


def _continues(clause: Clause, before: Clause) -> bool:
    """In 本科，6年经验 the years are not those of the degree."""
    leaves_school = words.search("figures.schooling", before.plain) and "经验" in clause.plain
    return not leaves_school and not words.search("figures.own_subject", clause.plain)


def _counted(clause: Clause) -> list[Quantity]:
    idioms = [each.span() for each in words.pattern("figures.not_counting").finditer(clause.plain)]
    found = [
        each
        for each in quantities(blanked(clause.plain, [*idioms, *sayings(clause.plain)]))
        if not each.idiom
    ]
    is_rate = len(found) > 1 and found[0].kind == "duration" and found[0].high == 1  # 一天管8张床
    return found[1:] if is_rate and found[1].kind != "duration" else found


def _item(clause: Clause, quantity: Quantity) -> Clause:
    """In 3年律所和4年法务, each number has its own subject."""
    cuts = [each.start() for each in words.pattern("figures.next_item").finditer(clause.plain)]
    start = max((at for at in cuts if at < quantity.start), default=0)
    end = min((at for at in cuts if at >= quantity.end), default=len(clause.plain))
    return replace(clause, start=clause.start + start, plain=clause.plain[start:end])


def _is_about_the_job(quantity: Quantity, clause: Clause, review: Review) -> bool:
    """A question may hold any number but a sum of money, which would be a demand unless they named it."""
    if clause.mood is Mood.STATES and not _echoes_their_size(quantity, clause, review):
        return False
    if clause.mood is Mood.ASKS and not (quantity.kind in ("", "money") and quantity.high >= 1000):
        return True
    theirs = quantities(review.theirs)
    return any(_comparable(quantity, each) and set(quantity.bounds) <= set(each.bounds) for each in theirs)


def _echoes_their_size(quantity: Quantity, clause: Clause, review: Review) -> bool:
    """20人的团队不小了, unless the owner was asked."""
    is_personal = any(clause.says(name) for name in ("self", "boast", "doing", "willing"))
    was_asked = any(each.mood is Mood.ASKS for each in review.questions)
    follows = words.pattern("figures.their_size").match(clause.plain[quantity.end :])
    return bool(follows) and quantity.start == 0 and not is_personal and not was_asked


def _comparable(one: Quantity, other: Quantity) -> bool:
    kinds = {one.kind, other.kind}
    return len(kinds) == 1 or (
        bool(kinds & _UNTOLD) and kinds <= LOOSE | {"money", "foreign_money", "people"}
    )


def _matches(said: Quantity, figure: Figure) -> bool:
    known = figure.quantity
    if said.kind == "month" and known.kind == "date":
        return (known.low - 1) % 12 + 1 == said.low
    if not _comparable(said, known):
        return False
    (low, high), (known_low, known_high) = said.bounds, known.bounds
    if said.kind == "date":
        return low <= known_low and known_high <= high
    if figure.computed:  # 3 years and 7 months may be called 3, 3.5 or 4 years
        step = min(said.size, _YEAR)
        return (
            said.size >= 30 and known_low - step < high and low <= known_high + step / 2 * (not said.at_least)
        )
    if said.at_least and low == high and known_low == known_high:  # 120 may be called 100多
        return low <= known_low < low * 1.5
    return (low, high) == (known_low, known_high) or (known_low == known_high and _is_vague(said, known_low))


def _is_vague(said: Quantity, value: float) -> bool:
    """两三年 for 3, 十几个 for 12."""
    low, high = said.bounds
    return said.kind not in ("", "money") and low <= value <= high <= low * 2


def _is_rival(figure: Figure, quantity: Quantity, said: Sequence[Quantity]) -> bool:
    alike = _comparable(quantity, figure.quantity) and not figure.quantity.idiom
    if quantity.kind == "duration" and quantity.bounds[1] * 4 <= _YEAR <= figure.quantity.bounds[0]:
        return False  # a notice period is never mistaken for a career
    return alike and not any(_matches(each, figure) for each in said)


def _counts_something_else(quantity: Quantity, clause: Clause, matches: Sequence[Figure]) -> bool:
    """160个品牌 for 160个组件."""
    counted = (term.word for term in specific(clause.plain) if term.start == quantity.end)
    noun = next(counted, "") if quantity.kind in ("anything", "things") else ""
    return bool(noun) and all(set(noun).isdisjoint(figure.beside) for figure in matches)


def _belongs_elsewhere(
    clause: Clause, context: Sequence[Clause], matches: Sequence[Figure], rivals: Sequence[Figure]
) -> bool:
    """Whether another number of the evidence fits the subject better: 带5个人, with 4 people and 5 years."""
    for each in (clause, *context):
        subject = _subject(each)
        if any(figure.about(subject) for figure in (*matches, *rivals)):
            return any(all(_fits_better(rival, own, subject) for own in matches) for rival in rivals)
    return False


def _fits_better(rival: Figure, own: Figure, subject: Sequence[Term]) -> bool:
    theirs, ours = rival.about(subject), own.about(subject)
    is_nearer = bool(rival.next_to(subject)) and not own.next_to(subject) and not own.computed
    return theirs > ours or (theirs == ours and is_nearer)


def _subject(clause: Clause) -> list[Term]:
    """With the pairs of characters that the word cutter lost, such as 月销."""
    telling = words.pattern("figures.telling").finditer(clause.plain)
    named = specific(clause.plain) + [Term(each[0], *each.span(), Weight.EVERYDAY) for each in telling]
    if present := words.pattern("figures.present_job").search(clause.plain):
        named.append(Term("@employed", *present.span(), Weight.NAME))
    numbers = [(each.start, each.end) for each in quantities(clause.plain)]
    rest = blanked(clause.plain, numbers + [(each.start, each.end) for each in named])
    pairs = ((start, rest[start : start + 2]) for at in unexplained(rest, "") for start in (at - 1, at))
    return named + [
        Term(pair, at, at + 2, Weight.WORD) for at, pair in pairs if len(pair) == 2 and pair.isalpha()
    ]
