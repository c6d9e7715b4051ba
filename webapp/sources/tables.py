"""Sources as a table, to import and export."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from classify.errors import InputError, located
from classify.parameters import parse_boolean
from webapp.core.database import writing
from webapp.core.spreadsheet import csv_lines
from webapp.pages.categories import category_named
from webapp.sources.changes import check_source, find_source, save_source
from webapp.sources.models import Schedule, Source

if TYPE_CHECKING:
    from classify.inputs.tables import OnProblem

#: Each column's other headings, among them the site's own in both languages.
_COLUMNS = {
    "url": "address link 网址 地址 链接 網址 信源网址 信源地址 栏目网址 栏目地址 栏目链接 网站地址 网页地址",
    "category": "label 类别 分类 门类 類別 分類",
    "name": "名称 名字 名稱 信源名称 网站名称 source 信源",
    "schedule": "抓取周期 周期 频率 计划 抓取频率 抓取週期 頻率",
    "enabled": "启用 是否启用 啟用",
    "intranet": "on-an-intranet 内网信源 内网 是否内网 內網",
    "delay": "seconds-between-requests 请求间隔 延迟 间隔",
    "encoding": "编码 編碼",
    "link_pattern": "链接规则 链接模式",
    "content_selector": "正文选择器 内容选择器",
    "groups": "group 分组 组 信源组 信源分组 所属分组 群组 分組 群組",
}
#: The first spelling of each is the one that is written. The site's own are among the others.
SCHEDULES = {
    Schedule.ADAPTIVE: ["adaptive", "asoftenasitpublishes", "自适应", "随更新频率"],
    Schedule.MANUAL: ["manual", "onlywhenasked", "仅手动", "never", "手动", "僅手動"],
    Schedule.QUARTER_HOURLY: ["15min", "every15minutes", "每15分钟", "15分钟"],
    Schedule.HOURLY: ["hourly", "everyhour", "每小时", "每1小时", "1小时"],
    Schedule.SIX_HOURLY: ["6h", "every6hours", "每6小时", "6小时"],
    Schedule.DAILY: ["daily", "everyday", "每天", "每日"],
    Schedule.WEEKLY: ["weekly", "everyweek", "每周", "每週"],
}
#: What the site's form calls a source without a category. 综合 alone may well be a category.
_MIXED = ("综合（由模型归类）", "综合(由模型归类)", "Mixed (the model decides)")
_SWITCHES = {True: "yes", False: "no"}
#: The apostrophe by which an export keeps a cell from running as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@＝＋－＠])")


@dataclass
class ImportCounts:
    added: int = 0
    updated: int = 0


def describe(source: Source) -> dict[str, Any]:
    """A source's settings, by column."""
    values = {name: getattr(source, name) for name in _COLUMNS}
    return values | {
        "category": source.category and source.category.name,
        "schedule": SCHEDULES[Schedule(source.schedule)][0],
    }


def export_sources(sources: Iterable[Source]) -> Iterator[str]:
    """The lines of a CSV file that imports back the same."""
    rows = (
        [_SWITCHES[cell] if isinstance(cell, bool) else cell for cell in describe(source).values()]
        for source in sources
    )
    return csv_lines(list(_COLUMNS), rows)


def import_sources(name: str, stream: IO[bytes], *, on_problem: OnProblem, on_note: OnProblem) -> ImportCounts:
    """A row updates the source with its address, in the cells that it fills. A bad row is reported and left out.

    `on_note` is told which columns and sheets were ignored.
    """
    from classify.inputs.tables import Columns, read_table

    headings = Columns({column: others.split() for column, others in _COLUMNS.items()}, needed=["url"])
    imported = ImportCounts()
    # By source id: the line that set it, and that line's cells.
    lines: dict[int, tuple[int, dict[str, str]]] = {}
    try:
        for row in read_table(name, stream, headings, on_problem=on_problem, on_note=on_note).rows:
            try:
                cells = {column: _FORMULA_GUARD.sub("", cell) for column, cell in row.values.items()}
                source = find_source(cells["url"]) if "url" in cells else None
                if source and source.pk in lines:
                    _check_repeat(cells, *lines[source.pk])
                    continue
                saved = _save(source or Source(), cells)
                lines[saved.pk] = (row.line, cells)
                if source is None:
                    imported.added += 1
                else:
                    imported.updated += 1
            except InputError as error:
                on_problem(located(name, row.line, error.message))
    except InputError as error:
        on_problem(located(name, 0, error.message))
    return imported


def _check_repeat(cells: dict[str, str], earlier_line: int, earlier_cells: dict[str, str]) -> None:
    """A source may be listed twice with the same settings. Its address may be spelled differently."""
    if cells | {"url": ""} != earlier_cells | {"url": ""}:
        raise InputError("line {line} has the same address, with other settings", line=earlier_line)


def _save(source: Source, cells: dict[str, str]) -> Source:
    if "url" not in cells:
        raise InputError("it has no address")
    for column, cell in cells.items():
        if column != "category":
            setattr(source, column, parse_setting(column, cell))
    check_source(source)
    with writing():
        if "category" in cells:
            source.category = None if cells["category"] in _MIXED else category_named(cells["category"])
        return save_source(source)


def parse_setting(column: str, cell: str) -> Any:
    word = "".join(unicodedata.normalize("NFKC", cell).split()).lower()
    if column == "delay":
        number = re.fullmatch(r"(\d*[.,]?\d+(?:e[-+]?\d+)?)(s|秒)?", word)
        if number:
            return float(number[1].replace(",", "."))
        raise InputError("the delay must be a number of seconds, not {value}", value=cell[:50])
    word = word.removesuffix(".0")  # spreadsheets may write 1 as 1.0
    if column == "schedule":
        for schedule, words in SCHEDULES.items():
            if word in words or word == str(int(schedule)):
                return schedule
        names = ", ".join(words[0] for words in SCHEDULES.values())
    elif column in ("enabled", "intranet"):
        switch = parse_boolean(word)
        if switch is not None:
            return switch
        names = ", ".join(_SWITCHES.values())
    else:
        return cell
    raise InputError("{column} must be one of {choices}, not {value}", column=column, choices=names, value=cell[:50])
