"""Runs one of TRL's scripts on an adapter that is already trained, which their own flags cannot name.

Usage: continue_adapter.py METHOD ADAPTER --config CONFIG
"""

import sys
from importlib import import_module

from peft import PeftModel
from trl import get_quantization_config
from trl.trainer.utils import create_model_from_path

method, adapter, *flags = sys.argv[1:]
script = import_module(f"trl.scripts.{method}")
script_args, training_args, model_args, dataset_args = script.make_parser().parse_args_and_config(flags)

quantization = get_quantization_config(model_args)
base = create_model_from_path(
    model_args.model_name_or_path,
    revision=model_args.model_revision,
    dtype=model_args.dtype,
    attn_implementation=model_args.attn_implementation,
    device_map=None,
    **({"quantization_config": quantization} if quantization else {}),
)
# The script hands this value to its trainer, which takes a model as well as a name.
model_args.model_name_or_path = PeftModel.from_pretrained(base, adapter, is_trainable=True)
model_args.use_peft = False
script.main(script_args, training_args, model_args, dataset_args)
