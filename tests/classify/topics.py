"""Generated pages on any number of topics. A topic's words are made of characters that all topics share."""

import random

from classify.document import Document
from classify.example import Example

_CHARACTERS = "".join(bytes([0xB0 + n // 94, 0xA1 + n % 94]).decode("gb2312") for n in range(1500))


def vocabulary(name, size=40):
    rng = random.Random(name)
    return ["".join(rng.choices(_CHARACTERS, k=2)) for _ in range(size)]


def pages(topic, count, seed=0, *, site="", labelled=True, purity=0.3, words=60, template=""):
    rng, own, common = random.Random(f"{topic} {seed} {site}"), vocabulary(topic), vocabulary("common", 300)

    def text(length):
        return "".join(rng.choice(own if rng.random() < purity else common) for _ in range(length)) + "。"

    return [
        Example(
            f"{topic} {seed} {site} {n}",
            Document.from_text(f"{text(words // 2)}\n{text(words // 2)}\n{template}", text(5)),
            topic if labelled else None,
            site,
        )
        for n in range(count)
    ]


def collection(topics, each, seed=0, **options):
    return [example for topic in topics for example in pages(topic, each, seed, **options)]


def predict(model, examples):
    return model.predict(example.document for example in examples)


def accuracy(model, examples):
    return sum(p.label == e.label for p, e in zip(predict(model, examples), examples, strict=True)) / len(examples)


def accepted(model, examples):
    return sum(p.accepted for p in predict(model, examples)) / len(examples)
