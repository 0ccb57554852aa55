"""Compares Agar's text, ids and masks with transformers', under the chat templates that TRL ships."""

import sys
import tempfile
from pathlib import Path

import trl
from harness import MODEL, agar, chats, read_jsonl, runs, thinking_chats, verdict, write_jsonl
from transformers import AutoTokenizer

TEMPLATES = Path(trl.__file__).parent / "chat_templates"
QWEN = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"]
THINK = ["<think>", "</think>"]
LLAMA = ["<|begin_of_text|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
GEMMA = ["<bos>", "<start_of_turn>", "<end_of_turn>"]

# Each template, the control tokens that MODEL's vocabulary lacks for it, and the rows that Agar must refuse.
FAMILIES = {
    "smollm2": ([], {"tool-call"}),
    "qwen2_5": (QWEN, set()),
    "qwen3": (QWEN + THINK, {"two-exchange+reasoning"}),
    "qwen3_6": (QWEN + THINK, set()),
    "gemma3": (GEMMA, {"tool-call"}),
    "llama3": (LLAMA, {"tool-call"}),
    "llama3_1": (LLAMA, set()),
}

# What TRL supervises and Agar does not: the template's line break after the stop token, and empty think markers.
# The marker's last line breaks do carry loss where they share a token with a reply's indent.
EXPLAINED = {"\n", "<think>\n\n</think>", "<think>\n\n</think>\n\n", "</think>\n\n"}


def tokenizer_for(family: str, tokens: list[str]):
    """A family with no tokens to add uses MODEL's tokenizer as the Hub serves it."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    if tokens:
        tokenizer.add_tokens(tokens, special_tokens=True)
        tokenizer.bos_token = tokens[0] if tokens in (LLAMA, GEMMA) else None
        tokenizer.chat_template = (TEMPLATES / f"{family}.jinja").read_text()
    return tokenizer


def compare(tokenizer, marked: str, row: dict, text: str, tokens: dict) -> tuple[list[str], set[str]]:
    """Returns the faults, and the text that only TRL supervises."""
    chat = {"conversation": row["messages"], "tools": row.get("tools"), "preserve_thinking": True}
    faults = []
    if text != tokenizer.apply_chat_template(**chat, tokenize=False):
        faults.append("text differs")
    ids = tokens["input_ids"]
    if ids != tokenizer.apply_chat_template(**chat, return_dict=True)["input_ids"]:
        faults.append("ids differ")

    theirs = tokenizer.apply_chat_template(
        **chat, chat_template=marked, return_dict=True, return_assistant_tokens_mask=True
    )
    ours = [label != -100 for label in tokens["labels"]]
    mask = theirs["assistant_masks"]
    if theirs["input_ids"] == ids:
        extra = runs(tokenizer, ids, [a and not b for a, b in zip(ours, mask)])
        only_theirs = set(runs(tokenizer, ids, [b and not a for a, b in zip(ours, mask)]))
    else:
        # The marked Qwen3 template adds empty markers that the stock one leaves out, so compare turn by turn.
        turns = list(zip(runs(tokenizer, ids, ours), runs(tokenizer, theirs["input_ids"], mask), strict=True))
        extra = [turn for turn, other in turns if turn not in other]
        only_theirs = {rest for turn, other in turns for rest in other.split(turn) if rest}
    if extra or only_theirs - EXPLAINED:
        faults.append(f"masks differ: only Agar {extra}, only TRL {only_theirs - EXPLAINED}")
    return faults, only_theirs


def check(family: str, added: list[str], refusals: set[str], folder: Path) -> bool:
    tokenizer = tokenizer_for(family, added)
    name = MODEL
    if added:
        tokenizer.save_pretrained(name := folder / family)
    thinking = thinking_chats()
    rows = chats(reasoning=False) + thinking
    if THINK[0] not in added:
        refusals = refusals | {row["id"] for row in thinking}
    corpus = write_jsonl(folder / "rows.jsonl", rows)

    exported = {}
    for form in ("text", "tokens"):
        out = folder / f"{form}.jsonl"
        agar("export", corpus, "--format", form, "--tokenizer", name, "--skip-unfit", "--out", out)
        exported[form] = {row["id"]: row for row in read_jsonl(out)}

    marked = (TEMPLATES / f"{family}_training.jinja").read_text()
    faults, differences = [], set()
    for row in rows:
        key = row["id"]
        if (key in refusals) == (key in exported["tokens"]):
            faults.append(f"{key}: {'accepted' if key in refusals else 'refused'}")
        elif key not in refusals:
            found, only_theirs = compare(tokenizer, marked, row, exported["text"][key]["text"], exported["tokens"][key])
            faults += [f"{key}: {fault}" for fault in found]
            differences |= only_theirs
    counts = f"{len(exported['tokens'])} rows compared, {len(refusals)} to refuse"
    return verdict(f"{family}: {counts}; only TRL supervises {sorted(differences)}", faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = [check(family, *settings, Path(scratch)) for family, settings in FAMILIES.items()]
    sys.exit(0 if all(results) else 1)
