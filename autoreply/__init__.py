"""Answers recruiters in a job seeker's name. The public Python surface is `autoreply.contract`."""
