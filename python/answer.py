"""Answers and scores token ids with a model and its adapters, one JSON batch a line.

Usage: answer.py MODEL REVISION DEVICE DTYPE
"""

import json
import sys
from contextlib import AbstractContextManager, nullcontext

import torch
from peft import PeftModel
from transformers import set_seed
from trl.trainer.utils import create_model_from_path

replies, sys.stdout = sys.stdout, sys.stderr
name, revision, device, dtype = sys.argv[1:]
placement = "auto" if device == "cuda" else None
model = create_model_from_path(name, revision=revision, dtype=dtype, device_map=placement)
if not placement:
    model.to(device)
adapters = {}


def using(folder: str | None) -> AbstractContextManager:
    global model
    if folder is None:
        return model.disable_adapter() if adapters else nullcontext()
    if folder not in adapters:
        label = f"arm{len(adapters)}"
        if adapters:
            model.load_adapter(folder, adapter_name=label)
        else:
            model = PeftModel.from_pretrained(model, folder, adapter_name=label)
        adapters[folder] = label
    model.set_adapter(adapters[folder])
    model.eval()
    return nullcontext()


def score(tokens: list[int], start: int) -> list[float]:
    ids = torch.tensor([tokens], device=model.device)
    logits = model(input_ids=ids[:, :-1], use_cache=False, logits_to_keep=len(tokens) - start).logits[0]
    logprobs = logits[start - len(tokens) :].float().log_softmax(-1)
    return logprobs.gather(-1, ids[0, start:, None].to(logprobs.device))[:, 0].tolist()


def complete(prompts: list[list[int]], settings: dict) -> list[list[int]]:
    width = max(map(len, prompts))
    ends, temperature = settings["end_tokens"], settings["temperature"]
    sampling = {"temperature": temperature, "top_p": settings["top_p"], "top_k": 0} if temperature > 0 else {}
    try:
        output = model.generate(
            input_ids=torch.tensor([ends[:1] * (width - len(ids)) + ids for ids in prompts], device=model.device),
            attention_mask=torch.tensor([[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts], device=model.device),
            max_new_tokens=settings["max_tokens"],
            do_sample=temperature > 0,
            repetition_penalty=1.0,
            use_cache=True,
            eos_token_id=ends,
            pad_token_id=ends[0],
            **sampling,
        )
        return output[:, width:].tolist()
    except torch.OutOfMemoryError:
        if len(prompts) == 1:
            raise
    half = len(prompts) // 2
    return complete(prompts[:half], settings) + complete(prompts[half:], settings)


for line in sys.stdin:
    batch = json.loads(line)
    set_seed(batch["seed"])
    with using(batch["adapter"]), torch.no_grad():
        if batch["sampling"]:
            results = complete([item["tokens"] for item in batch["items"]], batch["sampling"])
        else:
            results = [score(**item) for item in batch["items"]]
    print(json.dumps(results), file=replies, flush=True)
