#!/usr/bin/env python3
"""Races `goap` against Fast Downward on every PDDL problem under a folder.

A problem's domain is `NAME-domain.pddl` or `domain.pddl` beside it. Both planners are timed as
whole processes, in CPU seconds. Needs `pip install up-fast-downward`, on Linux or macOS.
"""

import argparse
import json
import math
import re
import resource
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

SEARCH = (
    "astar(lmcut(), pruning=limited_pruning("
    "pruning=atom_centric_stubborn_sets(), min_required_pruning_ratio=0.2))"
)
# Below this, Fast Downward's time is mostly that of starting Python and reading the task.
HEAVY_SECONDS = 0.5


class Result(NamedTuple):
    cost: float | None
    seconds: float

    def __str__(self) -> str:
        return f"{'-' if self.cost is None else format(self.cost, 'g'):>8}{self.seconds:9.3f}"


def run(*command: object) -> tuple[str, float]:
    """The command's output and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as scratch:
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=scratch, stdout=subprocess.PIPE, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return done.stdout, max(seconds, 0.001)


def ours(goap: Path, domain: Path, problem: Path, limit: int) -> Result:
    output, seconds = run(goap, "plan", domain, problem, "--json", "--time-limit", limit)
    return Result(json.loads(output or "{}").get("cost"), seconds)


def theirs(driver: Path, domain: Path, problem: Path, limit: int) -> Result:
    output, seconds = run(
        sys.executable, driver, "--overall-time-limit", limit, domain, problem, "--search", SEARCH
    )
    cost = re.search(r"Plan cost: (\d+)", output)
    return Result(float(cost[1]) if cost else None, seconds)


def domain_of(problem: Path) -> Path:
    own = problem.with_name(f"{problem.stem}-domain.pddl")
    return own if own.exists() else problem.with_name("domain.pddl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--goap", type=Path, default=Path("target/release/goap"))
    parser.add_argument("--seconds", type=int, default=60, help="the limit for each run")
    arguments = parser.parse_args()
    folder, goap = arguments.folder.resolve(), arguments.goap.resolve()
    problems = sorted(path for path in folder.rglob("*.pddl") if "domain" not in path.stem)
    package = find_spec("up_fast_downward")
    if not package or not package.origin:
        parser.error("Fast Downward is missing: pip install up-fast-downward")
    if not goap.is_file():
        parser.error(f"{goap} is missing: cargo build --release")
    if not problems:
        parser.error(f"{folder} holds no PDDL problems")
    driver = Path(package.origin).parent / "downward" / "fast-downward.py"

    print(f"{'cost and seconds':<52}{'goap':>17}{'Fast Downward':>17}")
    races: list[tuple[Result, Result]] = []
    for problem in problems:
        task = (domain_of(problem), problem, arguments.seconds)
        we, they = ours(goap, *task), theirs(driver, *task)
        name = problem.relative_to(folder)
        print(f"{name!s:<52}{we}{they}{they.seconds / we.seconds:9.1f}x", flush=True)
        if we.cost is not None and they.cost is not None and not math.isclose(we.cost, they.cost):
            sys.exit(f"{name}: the costs differ")
        races.append((we, they))

    solved = [sum(result.cost is not None for result in side) for side in zip(*races)]
    print(f"Of {len(races)} tasks, goap solved {solved[0]} and Fast Downward {solved[1]}.")
    both = [race for race in races if all(result.cost is not None for result in race)]
    for title, least in (("tasks that both solved", 0.0), ("heavy ones", HEAVY_SECONDS)):
        if ratios := [they.seconds / we.seconds for we, they in both if they.seconds >= least]:
            mean, worst = geometric_mean(ratios), min(ratios)
            print(f"{len(ratios)} {title}: geometric mean {mean:.1f}x, worst {worst:.1f}x")


if __name__ == "__main__":
    main()
