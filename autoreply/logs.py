"""The log file: one JSON line per event, with the whole chain of causes and never a key."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

import structlog

_secrets: set[str] = set()
_SHORTEST_SECRET = 6  # local servers take "x" for a key, and hiding that would garble everything


def keep_secret(value: str) -> None:
    if len(value) >= _SHORTEST_SECRET:
        _secrets.add(value)


def redact(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, "[key]")
    return text


def log_path(data_dir: Path) -> Path:
    return data_dir / "autoreply.log"


def start_logging(data_dir: Path) -> None:
    handler = RotatingFileHandler(log_path(data_dir), maxBytes=2_000_000, backupCount=3, encoding="utf-8")
    render = structlog.processors.JSONRenderer(ensure_ascii=False)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info,
                lambda logger, level, event: redact(str(render(logger, level, event))),
            ]
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("autoreply").setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk must not turn each line into a traceback
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )


def stop_logging() -> None:
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)


def log_crash(error: Exception) -> None:
    if structlog.is_configured():
        structlog.get_logger(__name__).error("command failed", step="command", exc_info=error)
