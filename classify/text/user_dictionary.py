"""A user's own words, in jieba's dictionary format or as a plain list."""

import re

from classify.errors import InputError, LimitError

MAX_WORDS = 500_000
MAX_WORD_LENGTH = 50


def parse_user_dictionary(text: str) -> tuple[str, ...]:
    """The first field of each line. jieba's frequency and part of speech may follow it, and are ignored."""
    first_fields = (re.split(r"[\s,;，；]", line.strip("\ufeff \t\u3000"), maxsplit=1)[0] for line in text.splitlines())
    words = tuple(dict.fromkeys(word for field in first_fields if (word := field.strip('"')) and word[0] != "#"))
    if not words:
        raise InputError("The user dictionary has no words. Write one word on each line")
    if len(words) > MAX_WORDS or max(map(len, words)) > MAX_WORD_LENGTH:
        raise LimitError(
            "A user dictionary may have {words} words of up to {length} characters, one on each line",
            words=MAX_WORDS,
            length=MAX_WORD_LENGTH,
        )
    return words
