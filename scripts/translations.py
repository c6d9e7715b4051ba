"""Bring the Chinese catalogue up to date with the code, compile it, and list what is left to translate.

Run `uv run python scripts/translations.py`. Django's `makemessages` would miss the templates of `Message`s and errors.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polib
from django.utils.translation.template import templatize

ROOT = Path(__file__).parent.parent
CATALOGUE = ROOT / "webapp/locale/zh_Hans/LC_MESSAGES/django.po"
PACKAGES = ("classify", "crawler", "webapp")
#: Commands speak English.
UNTRANSLATED = ROOT / "webapp/console"
FUNCTIONS = {"_", "gettext", "gettext_lazy", "gettext_noop", "message"}
_IN_TEMPLATE = re.compile(r"""\b(?:gettext|_)\(u?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\)""")


def _name(node: ast.expr) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _error_classes(trees: list[ast.Module]) -> set[str]:
    """Those that take a template first, which one with a constructor of its own does not."""
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    classes = [node for node in classes if all(getattr(part, "name", "") != "__init__" for part in node.body)]
    errors = {"MenleiError"}
    while more := {node.name for node in classes if errors & set(map(_name, node.bases))} - errors:
        errors |= more
    return errors


def _in_python(tree: ast.Module, errors: set[str]) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            # `super().__init__("…")` and `type(error)("…")` make errors too.
            case ast.Call(func=function, args=[ast.Constant(value=str(text)), *_]) if _name(function) in {
                *FUNCTIONS,
                *errors,
                "__init__",
            } or ast.unparse(function).startswith("type("):
                yield text


def _in_template(source: str) -> Iterator[str]:
    return map(ast.literal_eval, _IN_TEMPLATE.findall(templatize(source)))


def strings() -> dict[str, list[str]]:
    """Each string that the site may show, with the files that hold it."""
    paths = [path for package in PACKAGES for path in sorted((ROOT / package).rglob("*"))]
    paths = [path for path in paths if not path.is_relative_to(UNTRANSLATED)]
    trees = {path: ast.parse(path.read_text("utf-8")) for path in paths if path.suffix == ".py"}
    errors = _error_classes(list(trees.values()))
    texts = {path: _in_python(tree, errors) for path, tree in trees.items()}
    texts |= {path: _in_template(path.read_text("utf-8")) for path in paths if path.suffix == ".html"}
    found = defaultdict(list)
    for path, found_there in texts.items():
        for text in dict.fromkeys(found_there):
            found[text].append(path.relative_to(ROOT).as_posix())
    return found


def main() -> None:
    catalogue = polib.pofile(str(CATALOGUE), wrapwidth=0)
    known = {entry.msgid: entry.msgstr for entry in catalogue}
    catalogue[:] = [
        polib.POEntry(msgid=text, msgstr=known.get(text, ""), occurrences=[(files[0], "")])
        for text, files in strings().items()
    ]
    catalogue.save()
    catalogue.save_as_mofile(str(CATALOGUE.with_suffix(".mo")))
    if missing := [entry.msgid for entry in catalogue.untranslated_entries()]:
        sys.exit("\n".join([*missing, f"Translate these {len(missing)} in {CATALOGUE}, then run this again."]))


if __name__ == "__main__":
    main()
