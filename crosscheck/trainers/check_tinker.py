"""Gives Agar's files and settings to the Tinker cookbook's dataset builders, under its Qwen3 renderer."""

import logging
import runpy
from pathlib import Path

from cases import *
from tinker_cookbook.preference.dpo_datasets import DPODatasetBuilderFromComparisons
from tinker_cookbook.preference.preference_datasets import ComparisonBuilderFromJsonl
from tinker_cookbook.renderers import get_renderer
from tinker_cookbook.supervised.data import FromConversationFileBuilder
from tinker_cookbook.supervised.types import ChatDatasetBuilderCommonConfig

logging.getLogger("tinker_cookbook").setLevel(logging.ERROR)
load_with_tools = runpy.run_path(str(Path(__file__).resolve().parents[2] / "examples/tinker_loader.py"))["load_with_tools"]


def common(max_length: int | None, train_on_what: str | None = None) -> ChatDatasetBuilderCommonConfig:
    return ChatDatasetBuilderCommonConfig(
        model_name_for_tokenizer=TOKENIZER, renderer_name="qwen3", batch_size=1, max_length=max_length, train_on_what=train_on_what
    )


def labelled(datum) -> dict:
    targets, weights = (datum.loss_fn_inputs[name].data for name in ("target_tokens", "weights"))
    return {"input_ids": targets, "labels": [token if weight else -100 for token, weight in zip(targets, weights)]}


def data_of(builder) -> list[dict]:
    dataset, _ = builder()
    return [labelled(datum) for index in range(len(dataset)) for datum in dataset.get_batch(index)]


for name, rows, *flags in [("plain", PLAIN), ("reasoning", REASONING), ("weight 0", MASKED), ("per reply", REASONING, "--per-reply")]:
    settings = export(rows, "tinker", "messages", *flags)["settings"]
    builder = FromConversationFileBuilder(file_path=settings.pop("file_path"), common_config=common(**settings))
    expect(f"messages {name}", rows, data_of(builder))
for flags in ([], ["--per-reply"]):
    settings = export(TOOLS, "tinker", "messages", *flags)["settings"]
    expect(" ".join(["messages tools", *flags]), TOOLS, [labelled(datum) for datum in load_with_tools(get_renderer("qwen3", tokenizer), **settings)])

settings = export(PAIRS, "tinker", "preference")["settings"]
comparisons = ComparisonBuilderFromJsonl(train_path=settings.pop("train_path"))
data = data_of(DPODatasetBuilderFromComparisons(comparison_builder=comparisons, common_config=common(**settings)))
expect("preference", PAIRS, data[0::2], data[1::2])
finish()
