"""What the benchmarks share: the real product on the replicas, and a report against a budget."""

import os
import platform
import statistics
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from autoreply.demo.server import serve_sites
from autoreply.demo.site import Site
from autoreply.logs import start_logging, stop_logging
from autoreply.registry import platform_names, replica_class
from autoreply.workspace import Workspace

LATENCY_SECONDS = 0.2
NO_PACING = {"active_hours": ["00:00-24:00"], "reply_delay_seconds": [0, 0], "gap_seconds": [0, 0]}


@contextmanager
def on_replicas(**settings: Any) -> Iterator[tuple[Workspace, dict[str, Site]]]:
    """A fresh workspace in auto mode, whose headless browser can reach only the replicas."""
    sites: dict[str, Site] = {name: replica_class(name)() for name in platform_names()}
    for site in sites.values():
        site.latency = LATENCY_SECONDS
    with tempfile.TemporaryDirectory() as folder, serve_sites(*sites.values()) as args:
        config = Path(folder, "config.toml")
        fixed = {"data_dir": "data", "browser": {"headless": True, "args": args}}
        config.write_text(tomlkit.dumps({"mode": "auto", "pacing": NO_PACING} | settings | fixed), "utf-8")
        workspace = Workspace(config)
        start_logging(workspace.store.data_dir)
        try:
            with closing(workspace.store):
                yield workspace, sites
        finally:
            stop_logging()


def report(seconds: Mapping[str, Sequence[float]], median_budget: float) -> bool:
    """Print a line for each series, and say whether every median is within the budget."""
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    passed = True
    for name, samples in seconds.items():
        if len(samples) < 2:
            print(f"{name:8} too few samples")
            passed = False
            continue
        median = statistics.median(samples)
        p95 = statistics.quantiles(samples, n=20, method="inclusive")[-1]
        verdict = f"{'within' if median <= median_budget else 'OVER'} the budget of {median_budget:g} s"
        print(f"{name:8} median {median:.2f} s  p95 {p95:.2f} s  {len(samples)} samples  {verdict}")
        passed &= median <= median_budget
    return passed
