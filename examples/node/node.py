"""Drives `goap serve` as a ROS node would: from a timer, and from the results of actions.

    python3 examples/node/node.py [PATH_TO_GOAP]

A rover makes its rounds. It gets stuck in the yard when that is muddy, and learns to take the road.
The script fails if it does not. With ROS 2, `Executive` is the `Node` and `Base` its action client.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Planner:
    """One line out, and one line back."""

    def __init__(self, server: "subprocess.Popen[str]") -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies = server.stdin, server.stdout

    def call(self, op: str, **fields: object) -> Message:
        print(json.dumps({"op": op, **fields}), file=self.requests, flush=True)
        line = self.replies.readline()
        if not line:
            raise ConnectionError("goap serve has ended")
        reply: Message = json.loads(line)
        if reply["status"] == "error":
            raise ValueError(reply["message"])
        return reply


@dataclass
class Base:
    """A simulated rover: it takes a goal, and calls back when that is over."""

    muddy: bool = False
    place: str = "dock"
    clock: int = 0
    goal: str | None = None
    due: int = 0
    history: list[str] = field(default_factory=list)
    on_result: Callable[[str], None] = print

    def send_goal(self, action: str) -> None:
        self.goal, self.due = action, self.clock + (12 if "road" in action else 6)
        self.history.append(action)

    def cancel_goal(self) -> None:
        self.finish("cancelled")

    def spin_once(self) -> None:
        self.clock += 1
        if self.goal is None or self.clock < self.due or (self.muddy and "yard" in self.goal):
            return
        if self.goal.startswith("drive"):
            self.place = "pump" if "pump" in self.goal else "dock"
        self.finish("success")

    def finish(self, outcome: str) -> None:
        self.goal = None
        self.on_result(outcome)


class Executive:
    """Passes news to the agent, and its orders to the base. No callback waits for an action."""

    def __init__(self, planner: Planner, base: Base) -> None:
        self.planner, self.base = planner, base
        self.status = "idle"
        base.on_result = self.on_result

    def on_mission(self) -> None:
        self.tell("start")

    def on_timer(self) -> None:
        """The agent notices a timeout only when it hears the time."""
        self.tell("sense")

    def on_result(self, outcome: str) -> None:
        self.tell("observe", outcome=outcome)

    def tell(self, op: str, **fields: object) -> None:
        base = self.base
        news = {"at": base.clock, "state": {"at": base.place}, "context": {"muddy": base.muddy}}
        reply = self.planner.call(op, **news, **fields)
        self.status = reply["status"]
        if self.status != "wait":
            step = reply.get("action") or reply.get("pending") or ""
            print(f"{base.clock:4} s  {self.status:9} {step:18} {reply['reason'].split(':')[0]}")
        if self.status == "act":
            base.send_goal(reply["action"])
        elif self.status == "stop":
            base.cancel_goal()
        elif self.status == "escalated":
            self.tell("approve")  # A real node asks its operator, and goes on spinning meanwhile.


def make_round(executive: Executive, muddy: bool) -> int:
    """Spins until the mission is over, and counts its tries at the yard."""
    print(f"\nThe yard is {'muddy' if muddy else 'dry'}.")
    base = executive.base
    base.muddy, base.history = muddy, []
    executive.on_mission()
    while executive.status in ("act", "wait"):
        executive.on_timer()
        base.spin_once()
    if executive.status != "done":
        sys.exit(f"the round ended as {executive.status}")
    return sum("yard" in action for action in base.history)


def main() -> None:
    goap = sys.argv[1] if len(sys.argv) > 1 else "goap"
    command = [goap, "serve", str(Path(__file__).with_name("rover.toml"))]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as server:
        executive = Executive(Planner(server), Base())
        tries = [make_round(executive, muddy) for muddy in [False, True] * 4]
    print(f"\nTries at the yard, by round: {tries[::2]} when dry, {tries[1::2]} when muddy.")
    if tries[-2:] != [2, 0]:
        sys.exit("the rover has not learned to avoid the yard only when it is muddy")


if __name__ == "__main__":
    main()
