"""A reward function for TRL's GRPO that asks `agar rewards`. AGAR_REWARDS holds that command, as a JSON list."""

import json
import os
import subprocess
from collections.abc import Callable
from functools import cache

from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object
from transformers import TrainerState


@cache
def server() -> subprocess.Popen:
    command = json.loads(os.environ["AGAR_REWARDS"])
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def score(step: int, group: list[tuple[str, str]]) -> list[dict[str, float]]:
    request = {"step": step, "row": json.loads(group[0][0]), "answers": [answer for _, answer in group]}
    print(json.dumps(request), file=server().stdin, flush=True)
    reply = server().stdout.readline()
    if not reply:
        raise RuntimeError("agar rewards has stopped. Its error is above.")
    return json.loads(reply)


def reward(completions: list, row: list[str], trainer_state: TrainerState, log_metric: Callable, **_) -> list[float]:
    state = PartialState()
    own = [(labels, turns[-1].get("content") or "") for labels, turns in zip(row, completions)]
    # A prompt's answers may be spread over devices, and the one monitor must see them together.
    rollouts = gather_object(own)
    size = int(os.environ["AGAR_GROUP_SIZE"])
    scores = [None]
    if state.is_main_process:
        groups = (rollouts[start : start + size] for start in range(0, len(rollouts), size))
        scores = [[one for group in groups for one in score(trainer_state.global_step + 1, group)]]
    scores = broadcast_object_list(scores)[0]
    for name in sorted(scores[0].keys() - {"reward"}):
        log_metric(f"served/{name}", sum(one[name] for one in scores) / len(scores))
    return [one["reward"] for one in scores[state.process_index * len(own) :][: len(own)]]
