"""The options that choose a method, shared by every command that trains."""

import argparse
from pathlib import Path
from typing import Any

from classify.example import Original
from classify.methods import CLASSIFIERS, FEATURES, TOKENS, Recipe, parse_params
from classify.text.user_dictionary import parse_user_dictionary


class ListMethods(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        for heading, methods in (("Features", FEATURES), ("Classifiers", CLASSIFIERS)):
            print(f"{heading}:")
            for method in methods.values():
                print(f"  {method.name:<15}{method.description}")
                for name, parameter in method.parameters().items():
                    print(f"{'':<19}{f'{name}={parameter.default}':<34} {parameter.allowed}")
        parser.exit()


def add_recipe_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("method")
    for flag, methods in (("--features", FEATURES), ("--classifier", CLASSIFIERS)):
        names = f"{', '.join(methods)} (default: {next(iter(methods))})"
        group.add_argument(flag, choices=methods, type=str.lower, metavar=flag[2].upper(), help=names)
    group.add_argument("--tokens", choices=TOKENS, help="jieba words, or characters and their pairs")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    group.add_argument("--param", **repeated, metavar="NAME=VALUE", help="such as features.alpha=0.9; repeatable")
    group.add_argument("--user-dict", type=Path, metavar="FILE", help="words to keep whole, one on each line")
    group.add_argument("--exclude-unit", **repeated, metavar="UNIT", help="an element or path to ignore; repeatable")
    group.add_argument("--list-methods", action=ListMethods, nargs=0, help="show every method with its parameters")


def text_options(options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a `Recipe` that do not depend on its method."""
    user_words: tuple[str, ...] = ()
    if options["user_dict"]:
        from classify.parsing.originals import decode

        user_words = parse_user_dictionary(decode(Original(Path(options["user_dict"]).read_bytes(), "text")))
    units = [unit.strip() for listed in options["exclude_unit"] for unit in listed.split(",") if unit.strip()]
    return {"tokens": options["tokens"], "user_words": user_words, "exclude_units": units}


def recipe_from_options(options: dict[str, Any]) -> Recipe:
    chosen = {role: options[role] for role in ("features", "classifier") if options[role]}
    return Recipe(**chosen, params=parse_params(options["param"]), **text_options(options))
