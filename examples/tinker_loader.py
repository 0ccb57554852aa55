"""Loads a `--trainer tinker` export that has tools, which the cookbook's FromConversationFileBuilder cannot."""

import json

from tinker_cookbook.renderers import ToolCall, get_text_content
from tinker_cookbook.supervised.data import conversation_to_datum


def load_with_tools(renderer, file_path: str, train_on_what: str, max_length: int | None):
    """Yields a datum for each row. The export prints the last three arguments."""
    for row in map(json.loads, open(file_path)):
        messages = row["messages"]
        for message in messages:
            if "tool_calls" in message:
                message["tool_calls"] = [ToolCall(**call) for call in message["tool_calls"]]
        if "tools" in row:
            system = get_text_content(messages.pop(0)) if messages[0]["role"] == "system" else ""
            masks = {"trainable": False} if train_on_what == "customized" else {}
            prefix = renderer.create_conversation_prefix_with_tools(json.loads(row["tools"]), system)
            messages = [message | masks for message in prefix] + messages
        yield conversation_to_datum(messages, renderer, max_length, train_on_what)
