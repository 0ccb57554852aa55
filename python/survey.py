"""Prints what a trial must know before it trains: the packages, the devices, the model's size and TRL's settings.

Usage: survey.py MODEL_FOLDER METHOD...
"""

import json
import sys
from importlib import import_module
from importlib.metadata import version

import torch
from transformers import AutoConfig, AutoModelForCausalLM

folder, *methods = sys.argv[1:]
packages = {name: version(name) for name in ("trl", "peft", "transformers", "torch")}
parsers = {method: import_module(f"trl.scripts.{method}").make_parser() for method in methods}

config = AutoConfig.from_pretrained(folder)
with torch.device("meta"):
    parameters = AutoModelForCausalLM.from_config(config).num_parameters()
text = config.get_text_config()

gpus = range(torch.cuda.device_count())
survey = {
    "packages": packages,
    "device": "cuda" if gpus else "mps" if torch.backends.mps.is_available() else "cpu",
    "gpus": [{"name": torch.cuda.get_device_name(gpu), "free_bytes": torch.cuda.mem_get_info(gpu)[0]} for gpu in gpus],
    "bfloat16": bool(gpus) and torch.cuda.is_bf16_supported(including_emulation=False),
    "model": {"parameters": parameters, "layers": text.num_hidden_layers, "width": text.hidden_size},
    "settings": {method: list(vars(parser.parse_known_args([])[0])) for method, parser in parsers.items()},
}
print(json.dumps(survey))
