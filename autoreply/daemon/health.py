"""A platform's health: recording it, and what it allows."""

import structlog
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from autoreply.contract import Health, PlatformError
from autoreply.logs import redact
from autoreply.network import proxy_address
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


def state_after(error: Exception) -> Health:
    return error.health if isinstance(error, PlatformError) else Health.RETRYING


def describe(error: BaseException) -> str:
    if isinstance(error, DBAPIError) and error.orig:  # its own first line may be advice for programmers
        error = error.orig
    return redact(str(error).partition("\n")[0] or repr(error))


def record_failure(db: Session, name: str, error: Exception, step: str) -> None:
    platform, health = platform_row(db, name), state_after(error)
    if platform.health in REFUSALS:
        return
    if platform.health is not health:
        log.error("platform broke", platform=name, step=step, state=health, exc_info=error)
    detail = error.phrase if isinstance(error, Problem) else describe(error)
    platform.health, platform.reasons = health, (phrase(f"health.{health}", detail=detail, platform=name),)
    if health is Health.RETRYING and (address := proxy_address()):
        platform.reasons += (phrase("daemon.proxy", address=address),)


def record_success(db: Session, name: str) -> None:
    platform = platform_row(db, name)
    if platform.health is not Health.OK:
        log.info("platform recovered", platform=name, was=platform.health)
    platform.health, platform.reasons = Health.OK, ()
