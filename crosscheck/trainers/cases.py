"""Corpora in which each text says whether it is to be learnt, and the check of what a trainer made of them."""

import atexit
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import MODEL, Refused, agar, learnt, say, verdict, write_jsonl  # noqa: E402
from transformers import AutoConfig, AutoTokenizer  # noqa: E402

FOLDER = Path(tempfile.mkdtemp(prefix="agar-crosscheck-"))
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)
# Qwen's conventions, with every turn's reasoning kept, since each trainer has a renderer for them.
TEMPLATE = """{% if tools %}<|im_start|>system
{{ tools | tojson }}<|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
{% if message.role == 'assistant' %}{% generation %}{% if message.reasoning_content %}<think>
{{ message.reasoning_content }}
</think>

{% endif %}{{ message.content }}{% for call in message.tool_calls or [] %}<tool_call>
{{ {'name': call.function.name, 'arguments': call.function.arguments} | tojson }}
</tool_call>{% endfor %}<|im_end|>{% endgeneration %}{% else %}{{ message.content }}<|im_end|>{% endif %}{{ '\\n' }}{% endfor %}
{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""

TOKENIZER = str(FOLDER / "tokenizer")
tokenizer = AutoTokenizer.from_pretrained(MODEL)
tokenizer.chat_template = TEMPLATE
tokenizer.save_pretrained(TOKENIZER)
AutoConfig.from_pretrained(MODEL).save_pretrained(TOKENIZER)


def call(name: str, **arguments) -> dict:
    return {"id": f"id-{name}", "type": "function", "function": {"name": name, "arguments": arguments}}


def tool(name: str, **properties) -> dict:
    parameters = {"type": "object", "properties": {key: {"type": kind} for key, kind in properties.items()}}
    return {"type": "function", "function": {"name": name, "description": f"Seen{name}", "parameters": parameters}}


def chat(*messages, **more) -> dict:
    return {"messages": list(messages), **more}


# A word that starts with Learn must carry loss, one with Seen must be there without it, and one with Never must be absent.
PLAIN = [
    chat(say("system", "SeenRules"), say("user", "SeenA 🌊"), say("assistant", "LearnA Søby"), metadata={"score": 1}),
    chat(say("user", "SeenB"), say("assistant", "LearnB"), say("user", "SeenC"), say("assistant", "LearnC"), metadata={"score": "n/a"}),
    {"prompt": "NeverA", "completion": "NeverB", "label": False},
]
REASONING = [*PLAIN, chat(say("user", "SeenD"), say("assistant", "LearnD", "LearnThought"))]
MASKED = [*PLAIN, chat(say("user", "SeenE"), say("assistant", "SeenWrong", weight=0), say("user", "SeenF"), say("assistant", "LearnE"))]
ARGUMENTS = {"port": "LearnPort", "day": "2024-05-01", "ticket": 2**53 + 1, "berth": None}
TOOLS = [
    *PLAIN,
    chat(
        say("user", "SeenG"),
        say("assistant", "LearnAside", tool_calls=[call("tide", **ARGUMENTS), call("wind", hill="LearnHill")]),
        say("tool", "SeenTide", tool_call_id="id-tide"),
        say("tool", "SeenWind", tool_call_id="id-wind"),
        say("assistant", "LearnF"),
        tools=[tool("tide", port="string"), tool("wind", hill="string")],
    ),
]
PAIRS = [
    {
        "prompt": [say("user", "SeenA"), say("assistant", "SeenB"), say("user", "SeenC")],
        "chosen": [say("assistant", "LearnGood", "LearnThought")],
        "rejected": [say("assistant", "AvoidBad")],
    },
    {"prompt": "SeenD", "chosen": "LearnFine", "rejected": "AvoidPoor"},
]
LABELLED = [*PAIRS, {"prompt": "SeenE", "completion": "AvoidFive", "label": False}]
DOCUMENTS = [{"text": "LearnHarbour."}, {"text": "LearnPier.<|endoftext|>"}]
WORD = re.compile(r"(?:Learn|Seen|Never|Avoid)[A-Za-z][a-z]*")
faults: list[str] = []


def export(rows: list[dict], trainer: str, form: str, *flags: str) -> dict:
    """Returns Agar's result, whose `settings` are all that a check passes to the trainer."""
    folder = Path(tempfile.mkdtemp(dir=FOLDER))
    out = folder / ("data" if trainer == "llama-factory" else "train.parquet" if "--parquet" in flags else "train.jsonl")
    corpus = write_jsonl(folder / "corpus.jsonl", rows)
    return agar("export", corpus, "--trainer", trainer, "--format", form, "--tokenizer", TOKENIZER, "--out", out, *flags)


def report(name: str, found: list[str]) -> None:
    verdict(name, found)
    faults.extend(found)


def expect(name: str, rows: list[dict], batches: list[dict], avoided: list[dict] = ()) -> None:
    """`batches` hold the `input_ids` and `labels` that the trainer learns from, and `avoided` those it steers away from."""
    words = set(WORD.findall(str(rows)))
    seen = "\n".join(tokenizer.decode(row["input_ids"]) for row in [*batches, *avoided])
    runs = [run for row in batches for run in learnt(tokenizer, row)]
    against = [run for row in avoided for run in learnt(tokenizer, row)]
    found = []
    for kinds, text in ((("Learn",), "\n".join(runs)), (("Avoid",), "\n".join(against)), (("Learn", "Seen", "Avoid"), seen)):
        wanted, got = {word for word in words if word.startswith(kinds)}, set(WORD.findall(text))
        if wanted != got:
            found.append(f"{'/'.join(kinds)}: missing {sorted(wanted - got)}, unwanted {sorted(got - wanted)}")
    if rows is TOOLS and not any('"day": "2024-05-01", "ticket": 9007199254740993, "berth": null}' in run for run in runs):
        found.append(f"the arguments changed: {[run for run in runs if 'LearnPort' in run]}")
    ending = "<|endoftext|>" if rows is DOCUMENTS else "<|im_end|>"
    for row in [*batches, *avoided]:
        last = "".join(learnt(tokenizer, row)).rstrip()
        if not last.endswith(ending) or last.removesuffix(ending).rstrip().endswith("|>"):
            found.append(f"does not end with one {ending}: {last!r}")
    report(name, found)


def expect_refusal(name: str, code: str, *arguments) -> None:
    try:
        export(*arguments)
    except Refused as refusal:
        return report(name, [] if refusal.code == code else [f"refused with {refusal.code}"])
    report(name, ["accepted"])


def completion(prompt: list[int], reply: list[int]) -> dict:
    return {"input_ids": prompt + reply, "labels": [-100] * len(prompt) + reply}


def finish() -> None:
    sys.exit(1 if faults else 0)
