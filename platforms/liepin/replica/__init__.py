"""An offline 猎聘."""
