"""History, decisions and the outbox's state, in SQLite."""
