"""One Markdown template per task; names that start with an underscore are shared fragments."""
