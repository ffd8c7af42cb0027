"""Times the `goap` command on generated problems of two sizes, and its fixed costs.

Usage: python3 benches/interfaces.py [GOAP] [--only WORD]

Every figure is CPU time, user and system, of the `goap` process. Needs Linux or macOS.
"""

import argparse
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).parent.parent
SMALL_FILE = str(ROOT / "examples" / "courier.toml")
STEPS = (100, 1000)
FLAGS_A_STEP = 5
ACTIONS_A_STEP = 50
REQUESTS = 20
NO_TIME_LIMIT = "--time-limit=inf"


@dataclass
class Runner:
    goap: str
    folder: Path

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def seconds(self, args: list[str], requests: list[Json] | None = None, runs: int = 1) -> float:
        """The mean of the runs, each with a new memory file. All must succeed."""
        lines = "".join(json.dumps(request) + "\n" for request in requests or [])
        source = Path(self.write("requests.jsonl", lines))
        before = children_seconds()
        for _ in range(runs):
            (self.folder / "memory").unlink(missing_ok=True)
            with source.open() as stdin, (self.folder / "replies").open("w") as stdout:
                subprocess.run([self.goap, *args], stdin=stdin, stdout=stdout, check=True)
        spent = children_seconds() - before
        replies = (self.folder / "replies").read_text().splitlines()
        for reply in replies if requests else []:
            if json.loads(reply)["status"] not in ("solved", "ok", "recorded", "act", "done"):
                raise RuntimeError(reply[:400])
        return spent / runs

    def each_request(self, args: list[str], requests: list[Json], first: int = 1) -> float:
        """The mean of the requests after the first ones, without loading."""
        whole, start = self.seconds(args, requests), self.seconds(args, requests[:first])
        return (whole - start) / (len(requests) - first)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def corridor(steps: int) -> Json:
    """Doors in a row. Each opens in many ways, and each way leaves one of five marks."""
    state: Json = {f"mark{i}": False for i in range(steps * FLAGS_A_STEP)}
    actions = [
        {
            "name": f"pass{door}_{way}",
            "cost": 1 + way,
            "pre": {"at": f"room{door}"},
            "effects": {
                "at": f"room{door + 1}",
                f"mark{door * FLAGS_A_STEP + way % FLAGS_A_STEP}": True,
            },
        }
        for door in range(steps)
        for way in range(ACTIONS_A_STEP)
    ]
    return {"state": state | {"at": "room0"}, "goal": {"at": f"room{steps}"}, "actions": actions}


def chain(steps: int) -> Json:
    """A tree of research: each advance needs the one before, and most actions lead nowhere."""
    count = steps * FLAGS_A_STEP
    actions = [
        {
            "name": f"study{step}_{way}",
            "cost": 1 + way,
            "pre": {f"known{step * FLAGS_A_STEP}": True},
            "effects": {f"known{(step + 1) * FLAGS_A_STEP - way % FLAGS_A_STEP}": True},
        }
        for step in range(steps)
        for way in range(ACTIONS_A_STEP)
    ]
    state = {f"known{i}": i == 0 for i in range(count + 1)}
    return {"state": state, "goal": {f"known{count}": True}, "actions": actions}


def checklist(steps: int) -> Json:
    """Chores in any order, so that every state has as many successors as there are chores left."""
    count = steps * FLAGS_A_STEP
    actions = [
        {"name": f"do{i}", "cost": 1 + i // count, "effects": {f"done{i % count}": True}}
        for i in range(steps * ACTIONS_A_STEP)
    ]
    state = {f"done{i}": False for i in range(count)}
    return {"state": state, "goal": {f"done{i}": True for i in range(steps)}, "actions": actions}


def as_toml(problem: Json) -> str:
    def entries(table: Json) -> list[str]:
        return [f"{key} = {value(item)}" for key, item in table.items()]

    def value(item: object) -> str:
        return f"{{ {', '.join(entries(item))} }}" if isinstance(item, dict) else json.dumps(item)

    lines = ["[state]", *entries(problem["state"]), "[goal]", *entries(problem["goal"])]
    for action in problem["actions"]:
        lines += ["[[actions]]", *entries(action)]
    return "\n".join(lines)


PDDL_DOMAIN = """(define (domain corridor) (:types room way mark)
  (:predicates (at ?r - room) (next ?a ?b - room) (leaves ?w - way ?m - mark)
    (marked ?r - room ?m - mark))
  (:functions (price ?w - way) (total-cost))
  (:action pass :parameters (?a ?b - room ?w - way ?m - mark)
    :precondition (and (at ?a) (next ?a ?b) (leaves ?w ?m))
    :effect (and (not (at ?a)) (at ?b) (marked ?a ?m) (increase (total-cost) (price ?w)))))"""


def pddl_corridor(steps: int) -> str:
    counts = {"room": steps + 1, "way": ACTIONS_A_STEP, "mark": FLAGS_A_STEP}
    objects = [f"{kind}{i} - {kind}" for kind, count in counts.items() for i in range(count)]
    init = [f"(next room{i} room{i + 1})" for i in range(steps)]
    for way in range(ACTIONS_A_STEP):
        init.append(f"(leaves way{way} mark{way % FLAGS_A_STEP}) (= (price way{way}) {1 + way})")
    return f"""(define (problem walk) (:domain corridor) (:objects {" ".join(objects)})
      (:init (at room0) {" ".join(init)}) (:goal (at room{steps}))
      (:metric minimize (total-cost)))"""


def jobs(run: Runner, steps: int) -> Iterator[tuple[str, Callable[[], float]]]:
    shapes = {
        "chain, TOML": ([run.write("chain.toml", as_toml(chain(steps)))], "study0_0", "known1"),
        "corridor, JSON": (
            [run.write("hall.json", json.dumps(corridor(steps)))],
            "pass0_0",
            "mark1",
        ),
        "corridor, PDDL": (
            [run.write("domain.pddl", PDDL_DOMAIN), run.write("walk.pddl", pddl_corridor(steps))],
            "(pass room0 room1 way0 mark0)",
            "(marked room0 mark1)",
        ),
    }
    for shape, (files, action, flag) in shapes.items():
        for name, job in commands(run, files, action, flag).items():
            yield f"{shape}: {name}", job
    chores = run.write("chores.json", json.dumps(checklist(steps)))
    yield "checklist, JSON: `plan`", lambda: run.seconds(["plan", chores, NO_TIME_LIMIT])


def commands(
    run: Runner, files: list[str], action: str, flag: str
) -> dict[str, Callable[[], float]]:
    states = run.write("states.jsonl", (json.dumps({flag: True}) + "\n") * REQUESTS)
    serve = ["serve", *files, NO_TIME_LIMIT]
    durable = [*serve, "--memory", str(run.folder / "memory")]
    record = {"op": "record", "steps": [{"action": action, "outcome": "success"}]}
    plans: list[Json] = [{"op": "plan", "state": {flag: True}}] * REQUESTS
    episode: list[Json] = [{"op": "start"}] + [{"op": "observe", "outcome": "success"}] * STEPS[0]
    sensing = [request | {"state": {flag: True}} for request in episode]
    return {
        "`plan`": lambda: run.seconds(["plan", *files, NO_TIME_LIMIT]),
        "`plan --order`": lambda: run.seconds(["plan", *files, NO_TIME_LIMIT, "--order"]),
        f"`bench`, {REQUESTS} states": lambda: run.seconds(["bench", *files, "--states", states]),
        f"`serve`, {REQUESTS} plans": lambda: run.seconds(serve, [record, *plans]),
        "`serve`, 1,000 records": lambda: run.seconds(serve, [record | {"state": {}}] * 1000),
        f"`serve`, an agent's {STEPS[0]} steps": lambda: run.seconds(serve, episode),
        "the same, sensing": lambda: run.seconds(serve, sensing),
        "the same, with `--memory`": lambda: run.seconds(durable, sensing),
    }


def print_growth(run: Runner, only: str) -> None:
    print("| Job, loading included | A tenth | 5,000 facts, 50,000 actions, 1,000 steps | Growth |")
    print("|---|---|---|---|")
    small, large = (
        {name: job() for name, job in jobs(run, steps) if only in name} for steps in STEPS
    )
    for name, seconds in large.items():
        growth = seconds / small[name]
        print(f"| {name} | {small[name] * 1e3:.0f} ms | {seconds * 1e3:.0f} ms | {growth:.0f}× |")


def print_fixed_costs(run: Runner) -> None:
    print("\n| On `examples/courier.toml` | CPU time |\n|---|---|")
    version = plan = 0.0
    for _ in range(10):
        version += run.seconds(["--version"], runs=20) / 10
        plan += run.seconds(["plan", SMALL_FILE], runs=20) / 10
    print(f"| `goap --version` | {version * 1e6:.0f} µs |")
    print(f"| `goap plan` | {plan * 1e6:.0f} µs, {plan / version:.2f}× that |")
    rounds: dict[str, list[Json]] = {
        "`plan`": [{"op": "plan"}],
        "`estimate`": [{"op": "estimate", "action": "ride_lift", "context": {"load": 40}}],
        "`record`": [{"op": "record", "steps": [{"action": "ride_lift", "outcome": "success"}]}],
        "`start` or `observe`": [{"op": "start"}] + [{"op": "observe", "outcome": "success"}] * 5,
    }
    for name, requests in rounds.items():
        each = run.each_request(["serve", SMALL_FILE], requests * (30_000 // len(requests)))
        print(f"| `serve`: one {name} request, its work included | {each * 1e6:.1f} µs |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "goap", nargs="?", default=ROOT / "target/release/goap", help="the binary to time"
    )
    parser.add_argument(
        "--only", default="", help="time only the large jobs with this in their name"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = Runner(str(args.goap), Path(folder))
        print_growth(run, args.only)
        print_fixed_costs(run)


if __name__ == "__main__":
    main()
