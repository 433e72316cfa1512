"""A platform's health: recording it, and what it allows."""

import structlog
from sqlalchemy.orm import Session

from autoreply.contract import Health, PlatformError
from autoreply.logs import redact
from autoreply.phrases import Problem, phrase
from autoreply.store.queries import platform_row
from autoreply.store.tables import Platform

log = structlog.get_logger(__name__)

REFUSALS = {Health.CHALLENGE, Health.PAGE_BLANKED}  # final until the owner resumes
NEEDS_OWNER = {*REFUSALS, Health.NEEDS_LOGIN, Health.PAGE_CHANGED}


def state(platform: Platform) -> Health:
    return Health.PAUSED if platform.paused and platform.health not in REFUSALS else platform.health


def has_refused(db: Session, name: str) -> bool:
    return platform_row(db, name).health in REFUSALS


def may_work(db: Session, name: str) -> bool:
    return state(platform_row(db, name)) not in {Health.PAUSED, *REFUSALS}


def record_failure(db: Session, name: str, error: Exception, step: str) -> None:
    platform = platform_row(db, name)
    health = error.health if isinstance(error, PlatformError) else Health.RETRYING
    if platform.health is not health:
        log.error("platform broke", platform=name, step=step, state=health, exc_info=error)
    detail = (
        error.phrase if isinstance(error, Problem) else redact(str(error).partition("\n")[0] or repr(error))
    )
    platform.health, platform.reasons = health, (phrase(f"health.{health}", detail=detail, platform=name),)


def record_success(db: Session, name: str) -> None:
    platform = platform_row(db, name)
    if platform.health is not Health.OK:
        log.info("platform recovered", platform=name, was=platform.health)
    platform.health, platform.reasons = Health.OK, ()
