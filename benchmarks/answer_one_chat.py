"""Browser time to open, read and answer one chat. docs/benchmarks.md has the method."""

import asyncio
import sys
from itertools import pairwise

from harness import on_replicas, report

from autoreply import views
from autoreply.daemon.once import run_once
from autoreply.demo.site import Opening

CHATS = 30
MEDIAN_BUDGET_SECONDS = 1.5
RULE = {"name": "still looking", "pattern": "还在看.*机会", "text": "在看的，方便介绍一下岗位吗？"}


def measure() -> dict[str, list[float]]:
    with on_replicas(reply={"rules": [RULE], "max_per_day": CHATS}) as (workspace, sites):
        for site in sites.values():
            for number in range(CHATS):
                chat = site.add_chat(f"招聘者{number}", "示例科技", job=Opening())
                site.post(chat, "您好，请问还在看机会吗？", seconds_ago=600 - number)
        asyncio.run(run_once(workspace))
        for name, site in sites.items():
            if any(site.sent_to(chat) != [RULE["text"]] for chat in site.chats):
                sys.exit(f"{name} did not answer each chat exactly once: {views.status(workspace)}")

    arrivals = {name: [each.at for each in site.received] for name, site in sites.items()}
    # Once one platform has finished, the other has the browser to itself, which would flatter it.
    first_finish = min(times[-1] for times in arrivals.values())
    return {
        name: [later - earlier for earlier, later in pairwise(times) if later <= first_finish]
        for name, times in arrivals.items()
    }


if __name__ == "__main__":
    sys.exit(0 if report(measure(), MEDIAN_BUDGET_SECONDS) else 1)
