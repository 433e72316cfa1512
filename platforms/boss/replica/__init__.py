"""An offline BOSS直聘."""
