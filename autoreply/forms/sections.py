"""Which settings each form has. `locales/console_field.toml` has their labels and hints."""

from autoreply.forms.fields import Control, Field
from autoreply.forms.groups import Blocks, NamedValues, Singles

Group = Singles | Blocks | NamedValues


def _number(name: str) -> Field:
    return Field(name, Control.NUMBER, required=True)


_NAME_AND_VALUE = (Field("name", required=True), Field("value", Control.TEXT, required=True))

PROFILE = Singles(
    "profile",
    (Field("profile.resume"), Field("profile.attachment"), Field("profile.exclude_companies", Control.LIST)),
)
INSTRUCTIONS = Singles(
    "instructions",
    (Field("reply.instructions", Control.TEXT), Field("reply.second_opinion", Control.SWITCH)),
)
RULES = Blocks(
    "reply.rules",
    (
        Field("name", required=True),
        Field("pattern", Control.PATTERN, required=True),
        Field("text", Control.TEXT, required=True),
    ),
)
REPLIES = Singles(
    "replies",
    (
        _number("reply.max_chars"),
        _number("reply.max_per_conversation"),
        _number("reply.max_per_day"),
        _number("reply.max_age_hours"),
        _number("reply.stand_back_minutes"),
        _number("reply.resume_min_confidence"),
        Field("reply.send_resume", Control.SWITCH),
    ),
)
PACING = Singles(
    "pacing",
    (
        Field("pacing.reply_delay_seconds", Control.PAIR, required=True),
        Field("pacing.gap_seconds", Control.PAIR, required=True),
        _number("pacing.poll_seconds"),
        _number("pacing.max_page_loads_per_day"),
        Field("pacing.active_hours", Control.LIST, required=True),
    ),
)
BUDGET = Singles(
    "budget",
    (
        Field("budget.max_cost_per_day", Control.NUMBER),
        Field("budget.currency", Control.CHOICE, required=True, choices=("USD", "CNY")),
        Field("budget.max_tokens_per_day", Control.NUMBER),
    ),
)
MODELS = Blocks(
    "models",
    (
        Field("model", required=True),
        Field("api_base"),
        Field("api_key_env"),
        Field("timeout_seconds", Control.NUMBER),
        Field("temperature", Control.NUMBER),
        Field("prices", Control.PAIR),
    ),
)
SEARCH = Singles(
    "search",
    (
        Field("greet.keywords", Control.LIST),
        Field("greet.city", Control.LIST),
        _number("greet.max_inactive_days"),
    ),
)
JOB_FILTERS = Singles(
    "job_filters",
    (
        Field("greet.require_title_words", Control.LIST),
        Field("greet.exclude_title_words", Control.LIST),
        Field("greet.require_words", Control.LIST),
        Field("greet.exclude_words", Control.LIST),
        Field("greet.min_salary"),
        Field("greet.max_degree"),
        Field("greet.min_experience_years", Control.NUMBER),
        Field("greet.max_experience_years", Control.NUMBER),
        Field("greet.exclude_headhunters", Control.SWITCH),
        Field("greet.exclude_outsourcing", Control.SWITCH),
    ),
)
GREETING = Singles(
    "greeting",
    (
        Field("greet.text", Control.TEXT),
        Field("greet.instructions", Control.TEXT),
        Field("greet.image"),
        Field("greet.follow_up_days", Control.NUMBER),
        Field("greet.follow_up_text", Control.TEXT),
    ),
)
ROUNDS = Singles(
    "rounds",
    (
        Field("greet.enabled", Control.SWITCH),
        Field("greet.workdays_only", Control.SWITCH),
        _number("greet.every_hours"),
        _number("greet.max_per_day"),
        Field("greet.gap_seconds", Control.PAIR, required=True),
        _number("greet.max_pages_per_search"),
        _number("greet.max_pages_per_day"),
    ),
)

SECTIONS: dict[str, tuple[Group, ...]] = {
    "profile": (PROFILE,),
    "facts": (NamedValues("profile.facts", _NAME_AND_VALUE),),
    "private": (NamedValues("profile.private", _NAME_AND_VALUE),),
    "rules": (RULES,),
    "instructions": (INSTRUCTIONS,),
    "greeting": (SEARCH, JOB_FILTERS, GREETING, ROUNDS),
    "limits": (REPLIES, PACING, BUDGET),
    "models": (MODELS,),
}
