"""What the checks share: the CLI, and a row of each shape."""

import json
import subprocess
from itertools import groupby
from pathlib import Path

CLI = Path(__file__).resolve().parent.parent / "dist" / "cli.js"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Refused(Exception):
    def __init__(self, error: dict):
        super().__init__(error["message"])
        self.code = error["code"]


def agar(*arguments) -> dict:
    done = subprocess.run(["node", CLI, *map(str, arguments), "--json"], capture_output=True, text=True)
    if not done.stdout:
        raise RuntimeError(done.stderr)
    result = json.loads(done.stdout)
    if done.returncode:
        raise Refused(result["error"])
    return result


def write_jsonl(path: Path, rows) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_jsonl(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def runs(tokenizer, ids: list[int], mask: list[bool]) -> list[str]:
    """The runs of text that the mask picks out."""
    pairs = groupby(zip(ids, mask), key=lambda pair: pair[1])
    return [tokenizer.decode([token for token, _ in run]) for wanted, run in pairs if wanted]


def learnt(tokenizer, row: dict) -> list[str]:
    return runs(tokenizer, row["labels"], [label != -100 for label in row["labels"]])


def verdict(name: str, faults: list[str]) -> bool:
    print(f"{'FAIL' if faults else 'ok  '} {name}", *faults, sep="\n       ", flush=True)
    return not faults


def say(role: str, content: str, reasoning: str | None = None, **more) -> dict:
    return {"role": role, "content": content, **({"reasoning_content": reasoning} if reasoning else {}), **more}


def chats(reasoning: bool) -> list[dict]:
    def reply(content: str, thought: str, **more) -> dict:
        return say("assistant", content, thought if reasoning else None, **more)

    arguments = {"port": "Søby", "days": 2, "depth": 1.5, "flags": ["spring", "neap"], "exact": True, "ticket": 2**53 + 1}
    call = {"type": "function", "function": {"name": "tide_table", "arguments": arguments}}
    parameters = {"type": "object", "properties": {"port": {"type": "string", "description": "A harbour's name"}}}
    tool = {"type": "function", "function": {"name": "tide_table", "description": "Tides", "parameters": parameters}}
    question = say("user", "When is high water at Søby? 🌊")
    answer = reply("At 06:40, and again at 19:05.\n\nBring boots 🥾", "The table gives two.\nBoth matter.")
    return [
        {"id": "single", "messages": [question, answer]},
        {"id": "padded", "messages": [say("user", " Low water?\n"), reply("  Around noon.\n", "Six hours on.")]},
        {
            "id": "two-exchange",
            "messages": [
                say("system", "You schedule ferries."),
                question,
                answer,
                say("user", "Can we leave at 07:00?"),
                reply("Yes.", "Twenty minutes after high water is safe."),
            ],
        },
        {
            "id": "tool-call",
            "tools": [tool],
            "messages": [
                question,
                reply("", "I should look it up.", tool_calls=[call]),
                say("tool", '{"high": ["06:40", "19:05"]}'),
                answer,
            ],
        },
    ]


def thinking_chats() -> list[dict]:
    return [{**row, "id": row["id"] + "+reasoning"} for row in chats(reasoning=True)]
