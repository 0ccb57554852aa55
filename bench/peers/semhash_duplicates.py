"""Usage: semhash_duplicates.py prepare MODEL_FOLDER, then semhash_duplicates.py CORPUS.jsonl MODEL_FOLDER

Prints the ids of the rows that semhash drops.
"""

import json
import sys
import time

from model2vec import StaticModel

corpus, folder = sys.argv[1:]

if corpus == "prepare":
    name = "minishlab/potion-base-8M"
    try:
        model = StaticModel.from_pretrained(name)
    except Exception:
        from model2vec.distill import distill

        # The same kind and size of model as the default, so the same speed, but not the same vectors.
        model = distill("sentence-transformers/all-MiniLM-L6-v2", pca_dims=256, quantize_to="float32")
        name = f"distilled from all-MiniLM-L6-v2, because {name} could not be downloaded"
    model.save_pretrained(folder)
    print(json.dumps({"model": name}))
else:
    from semhash import SemHash

    with open(corpus, encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    index = SemHash.from_records(rows, columns=["text"], model=StaticModel.from_pretrained(folder))
    dropped = [duplicate.record["id"] for duplicate in index.self_deduplicate().filtered]
    print(json.dumps({"dropped": dropped, "cpuSeconds": time.process_time()}))
