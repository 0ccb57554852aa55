"""Holds Agar to Python's rendering of every chat template that TRL ships, with and without reasoning."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import trl
from harness import CLI, chats, learnt, read_jsonl, say, thinking_chats, verdict, write_jsonl
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

TEMPLATES = Path(trl.__file__).parent / "chat_templates"
CONTROL = re.compile(r"<[|｜][^<>\s'\"]+>|<[\w/]+\|>|</?think>|<(?:start|end)_of_\w+>|\[/?[A-Z_]{4,}\]|</s>|<eos>")
# It opens another reply after the last one, whether asked to or not.
REFUSED = {"llama3_1_v2"}
# One process for all exports, since there are hundreds.
DRIVER = """
const { exportCorpus } = await import(process.argv[1]);
const jobs = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
for (const [corpus, options] of jobs) await exportCorpus(corpus, options).catch(({ code, message }) => {
  if (code !== "nothing-left") console.log(options.out, message);
});
"""


def stand_in(template: str) -> PreTrainedTokenizerFast:
    """One token a byte, and one for each control string of the template."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    inner = Tokenizer(models.BPE({byte: index for index, byte in enumerate(alphabet)}, []))
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=inner, bos_token="<s>", eos_token="</s>", chat_template=template)
    tokenizer.add_tokens(sorted(set(CONTROL.findall(template))), special_tokens=True)
    return tokenizer


def corpus_rows() -> list[dict]:
    masked = [say("user", "Which pier?"), say("assistant", "Pier nine.", weight=0), say("user", "Sure?"), say("assistant", "Pier two.")]
    return [*chats(reasoning=False), *thinking_chats(), {"id": "masked", "messages": masked}]


def texts_of(message: dict) -> list[str]:
    """What must show in the rendered row. A template may quote a tool's result."""
    texts = [message.get("reasoning_content", ""), "06:40" if message["role"] == "tool" else message["content"]]
    for call in message.get("tool_calls", []):
        texts += [call["function"]["name"], "neap", "9007199254740993"]
    return [text.strip() for text in texts if text.strip()]


def python_keeps_all(tokenizer, row: dict) -> bool:
    """Whether some key and some switch make Python write the whole row, so that Agar need not have refused it."""
    for key in ("reasoning_content", "thinking", "reasoning"):
        messages = [{key if name == "reasoning_content" else name: value for name, value in turn.items()} for turn in row["messages"]]
        try:
            text = tokenizer.apply_chat_template(
                messages, tools=row.get("tools"), tokenize=False, enable_thinking=True, preserve_thinking=True
            )
        except Exception:
            continue
        wanted = Counter(part for message in row["messages"] for part in texts_of(message))
        if all(text.count(part) >= times for part, times in wanted.items()) and ("tools" not in row or "Tides" in text):
            return True
    return False


def faults_of(tokenizer, row: dict, written: dict, tokens: dict) -> list[str]:
    faults = []
    variables = written.get("chat_template_kwargs", {})
    theirs = tokenizer.apply_chat_template(written["messages"], tools=written.get("tools"), tokenize=False, **variables)
    ours = tokenizer.decode(tokens["input_ids"])
    # GLM ends a reply by opening the next turn, so Agar adds that token to the last one.
    if ours != theirs and not (theirs.startswith("[gMASK]") and ours == theirs + "<|user|>"):
        at = next((at for at, pair in enumerate(zip(ours, theirs)) if pair[0] != pair[1]), min(len(ours), len(theirs)))
        faults.append(f"Agar writes {ours[max(at - 30, 0) : at + 40]!r}, Python {theirs[max(at - 30, 0) : at + 40]!r}")
    if variables.get("enable_thinking", "reasoning" in row["id"]) != ("reasoning" in row["id"]):
        faults.append("the thinking switch is wrong")
    runs = learnt(tokenizer, tokens)
    faults += [f"no stop token is learnt after {run[-30:]!r}" for run in runs if not re.search(r"(>|\])$", run)]
    for message in row["messages"]:
        wanted = message["role"] == "assistant" and message.get("weight") != 0
        for text in texts_of(message) if message["role"] != "tool" else []:
            if any(text in run for run in runs) != wanted:
                faults.append(f"{text!r} is {'not ' if wanted else ''}supervised")
    return faults


def check(name: str, tokenizer, rows: list[dict], folder: Path) -> bool:
    exported = {}
    for form in ("messages", "tokens"):
        path = folder / f"{form}.jsonl"
        exported[form] = {row["id"]: row for row in read_jsonl(path)} if path.exists() else {}
    faults = []
    for row in rows:
        key = row["id"]
        if key in exported["tokens"]:
            faults += [f"{key}: {fault}" for fault in faults_of(tokenizer, row, exported["messages"][key], exported["tokens"][key])]
        elif name not in REFUSED and python_keeps_all(tokenizer, row):
            faults.append(f"{key}: refused, though Python writes all of it")
    return verdict(f"{name}: {len(exported['tokens'])} of {len(rows)} rows", faults)


if __name__ == "__main__":
    names = sys.argv[1:] or sorted(path.stem for path in TEMPLATES.glob("*.jinja") if not path.stem.endswith("_training"))
    with tempfile.TemporaryDirectory() as scratch:
        rows = corpus_rows()
        corpus = str(write_jsonl(Path(scratch) / "rows.jsonl", rows))
        tokenizers = {name: stand_in((TEMPLATES / f"{name}.jinja").read_text()) for name in names}
        jobs = []
        for name, tokenizer in tokenizers.items():
            tokenizer.save_pretrained(folder := f"{scratch}/{name}")
            for form in ("messages", "tokens"):
                jobs.append([corpus, {"format": form, "tokenizer": folder, "skipUnfit": True, "out": f"{folder}/{form}.jsonl"}])
        library = CLI.with_name("index.js").as_uri()
        subprocess.run(["node", "--input-type=module", "-e", DRIVER, library], input=json.dumps(jobs), text=True, check=True)
        results = [check(name, tokenizer, rows, Path(scratch) / name) for name, tokenizer in tokenizers.items()]
    print(f"{sum(results)} of {len(results)} templates agree.")
    sys.exit(0 if all(results) else 1)
