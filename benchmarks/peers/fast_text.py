"""jieba and fastText, on the stock stack's words.

python -m benchmarks.peers.fast_text MODEL INPUT
"""

import random
import sys
from pathlib import Path

import fasttext

from benchmarks.peers.stock import cut_rows, read_rows


def main(model: str, table: str) -> None:
    rows = read_rows(Path(table))
    lines = [f"__label__{row['label']} {' '.join(words)}\n" for row, words in zip(rows, cut_rows(rows), strict=True)]
    random.Random(0).shuffle(lines)
    corpus = Path(f"{model}.txt")
    corpus.write_text("".join(lines), "utf-8")
    fasttext.train_supervised(str(corpus), lr=1.0, epoch=25, thread=12, verbose=0).save_model(model)


if __name__ == "__main__":
    main(*sys.argv[1:])
