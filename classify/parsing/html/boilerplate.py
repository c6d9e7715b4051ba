"""Tell a site's boilerplate from an article's text, by class and id names and by common phrases.

Structure decides where the article is. These patterns only clean it up, and name no particular site. Each has a limit
on the line's length, set on sample pages, so that a paragraph that merely uses such a phrase is kept.
"""

import re
from functools import lru_cache

from classify.parsing.dates import find_dates
from classify.parsing.html.boxes import Box, Line

_FOOTER_LINES = 10
_BOILERPLATE_TAGS = {"nav", "aside", "footer", "menu"}
_BOILERPLATE_NAME = re.compile(
    r"comments?\b|\bcomment(?!a)|footer|recommend|\brelate|copyright|breadcrumb|disclaim|pagina|advert|qrcode|"
    r"display:none|\b(?:cmt|pinglun|mianze|shengming|tuijian|xgxw|navbox|catlinks|toc|reflist|popup|modal|dialog)\b"
)
#: These also turn up among the names of an article's own box, as in "content has-sidebar".
_DOUBTFUL_NAME = re.compile(
    r"share|sidebar|follow|\b(?:ads?|gg|nav|navbar|menu|foot|side|aside|hot|rank|tags?|crumbs?|pager|reply|replies|"
    r"statement|login|tool(?:s|bar)?|ewm|erweima|keywords?|references|alert|app|subscribe|donate|reward)\b"
)
_CONTENT_NAME = re.compile(r"\b(?:content|body|text|main|hentry)\b")

#: The label of a credit or a counter: 责任编辑, 来源, 发布时间, 浏览次数.
_ROLE = (
    r"(?:[责責]任|值班|执行|本文|本期|文字|图片|[实實][习習]|[视視][频頻]|新媒体|网络)?"
    r"(?:[编編] ?[辑輯]|[责責主美][编編]|[审審] ?[核校读稿签]|[初复终一二三][审審]|校 ?[对對]|总?[监監] ?[制製]|"
    r"[统統][筹籌]|策[划劃]|排版|供稿|撰[稿文]|[摄攝]影|作 ?者|"
    r"(?:文章|信息|[资資]料|稿件|内容|[图圖]片)?[来來] ?源|原[标標][题題]|关键[词字]|關鍵[詞字]|[标標][签籤]|"
    r"(?:[发發][布佈表稿]|(?:最[后後])?更新)(?:[时時][间間]|日期)|字[号號体體]|分享[到至]?|"
    r"(?:[浏瀏][览覽]|[点點][击擊]|[阅閱][读讀]|[访訪][问問])(?:次?[数數]|量))"
)
#: A page's buttons: 打印本页, 关闭窗口, 返回顶部.
_TOOL = (
    r"(?:[打列]印|[关關][闭閉]|收藏|[纠糾][错錯]|[举舉][报報]|返回)(?:本?[页頁文稿]面?|窗口|[顶頂]部|首[页頁]|列表)?"
)
#: A line that starts with either, or is an advertisement's label, a read-aloud button, a font-size switch or a pager.
_LABELLED = re.compile(
    rf"[\W_]*(?:{_ROLE} ?(?:[:：/|｜丨】]|$)|[文图圖] ?[/|｜丨／]|{_TOOL}(?:[^\w，、]|$)|"
    r"(?:[广廣]告|[资資]料[图圖]片?|(?:正在)?加[载載]中?|(?:[语語]音)?(?:播[报報]|朗[读讀]))\W*$|"
    r"共 ?\d+ ?[条條页頁篇](?:[记記][录錄])?(?:\W|$).{0,20}[页頁])|"
    r".*(?:大\W{1,3}中\W{1,3}小|小\W{1,3}中\W{1,3}大|[上下]一[页頁]\W*(?:\d|[下尾末]|$))"
)
#: 本报记者 某某, or 某某报道.
_BYLINE = re.compile(
    r"[^，。]{0,14}(?:[记記]者|通[讯訊][员員]|[编編][辑輯])[ /|｜][^，。“]{2,20}|"
    r"[^，。]{2,28}(?:[报報][道導]|/文)[:：）〕】 ]*"
)
_AROUND_DATE = re.compile(r"[:：|/]|[来來]源|[发發][布佈表]|\d \S+$")
_EDITOR = re.compile(r"(?:\W*本文来源.*|[^，。]{0,30})(?:[责責]任[编編][辑輯]|[责責][编編]) ?[:：]")
_CALL_TO_ACTION = re.compile(
    r"[扫掃]一[扫掃]|(?:[扫掃]描|[长長]按|[识識][别別]).{0,10}(?:二[维維][码碼]|QR)|[扫掃][码碼描][关關]注|"
    r"(?:[欢歡]迎|[请請]|[点點][击擊我]).{0,12}(?:[关關]注|[订訂][阅閱]|下[载載]).{0,20}(?:公[众眾][号號]|微信|微博|客户端|(?i:app))|"
    r"下[载載]客户端|[点點][击擊].{0,6}(?:[进進]入|查看|[阅閱][读讀]|[蓝藍]字|上方|下方|此[处處])|查看更多|更多精彩|"
    r"[点點]此\w{2}|(?:立即|[马馬]上|快[来來]?|[欢歡]迎)(?:加入|[订訂][阅閱]|追[踪蹤]).{0,12}(?:[频頻]道|社[群团團]|粉[丝絲]|好友)|"
    r"[欢歡]迎.{0,4}(?:投稿|爆料)|^【.{0,6}[征徵]稿】$|"
    r"[浏瀏][览覽]器.{0,6}不支[持援]|^\W*[展收][开起]全?文?\W*$|[点點].{0,3}在看"
)
_LEGAL = re.compile(
    r"[转轉][载載]|[侵版授][权權]|著作[权權]|[仅僅不]代表|不构成.{0,6}建议|信息(?:存储|发布)|上传并发布|传递更多信息|注明(?:出处|来源)|原作者"
)
#: A notice speaks of the site or the page itself, as a report on a lawsuit does not.
_OF_ITSELF = re.compile(
    r"本(?:[网網站文报報社]|平台|[内內]容|作品)|版[权權][所归歸]|违者必究|[联聯][系繫].{0,4}删除|[请請]?注明"
)
#: The imprint is the footer that says who runs the site: copyright, 主办单位, ICP licence.
_IMPRINT = re.compile(
    r"版[权權]所有|©|(?i:copyright)|[主承][办辦](?:[单單]位)?[:：]|[主承][办辦]$|ICP[备证備 ]|公网安备"
)
_LEGAL_OPENING = re.compile(
    r"\W*(?:免[责責]|版[权權])[声聲]明|\W*未[经經].{0,20}(?:不得|禁止|[严嚴]禁).{0,12}[转轉][载載]"
)
_STATEMENT = re.compile(r"\W*\w{0,4}[声聲]明[:：】]")
#: The headings that follow an article: 相关阅读, 网友评论, 上一篇.
_AFTERWORD = re.compile(
    r"\W*(?:(?:相[关關]|延伸|推[荐薦]|[热熱][门門点點]|往期|更多|精彩|[扩拓]展){1,2}"
    r"(?:[点點]?[阅閱][读讀]?|新[闻聞]|文章|[报報][道導]|推[荐薦]|[链鏈]接|[连連][结結]|回[顾顧]|[内內]容|[资資][讯訊]|[专專][题題]|[视視][频頻]|稿件)|"
    r"你可能[也还還]?(?:想看|喜[欢歡]|感[兴興]趣)|猜你喜[欢歡]|[热熱][门門]\w{0,4}(?:推[荐薦]|排行)|(?:[网網]友|最新|[热熱][门門]|全部|[发發]表|我要)[评評][论論])\W*$|"
    r"\W*[上下]一[篇条條则則](?:文章|新[闻聞])?(?:[^\w，]|$)"
)


def is_boilerplate(box: Box) -> bool:
    return box.tag in _BOILERPLATE_TAGS or _is_boilerplate_name(box.names)


@lru_cache(maxsize=8192)
def _is_boilerplate_name(words: str) -> bool:
    return bool(_BOILERPLATE_NAME.search(words) or (_DOUBTFUL_NAME.search(words) and not _CONTENT_NAME.search(words)))


def is_credit_or_toolbar(text: str) -> bool:
    """A labelled credit, such as 来源：, or a row of page tools."""
    return len(text) < 100 and bool(_LABELLED.match(text)) and "。" not in text[:-1]


def is_byline(text: str) -> bool:
    return len(text) < 32 and bool(_BYLINE.fullmatch(text))


def is_dateline(text: str) -> bool:
    """A date with, at most, a source and some counters around it."""
    if not 6 < len(text) < 100 or "，" in text or text[-1] == "。":
        return False
    dates = find_dates(text)
    if not dates:
        return False
    found = dates[0]
    return found.has_time or found.end - found.start > len(text) / 2 or bool(_AROUND_DATE.search(text))


def is_call_to_action(text: str, has_link: bool) -> bool:
    """A request to scan a code, follow an account, download an app or click."""
    if len(text) > (120 if has_link else 60) or not _CALL_TO_ACTION.search(text):
        return False
    return has_link or text[-1] != "。" or bool(re.search("[关關]注|更多|投稿", text))  # a report may tell how to scan


def is_legal_notice(text: str) -> bool:
    """A copyright notice or a disclaimer. The longer the line, the more legal terms it must have."""
    if len(text) > 400:
        return False
    if _LEGAL_OPENING.match(text):
        return True
    if _STATEMENT.match(text):
        return bool(_LEGAL.search(text) or _OF_ITSELF.search(text))
    return bool(_OF_ITSELF.search(text)) and len(set(_LEGAL.findall(text))) > 1 + len(text) // 150


def imprint_lines(lines: list[Line]) -> list[int]:
    """The numbers of the lines at the foot of a page that say whose site it is."""
    numbers = []
    for number in range(max(0, len(lines) - _FOOTER_LINES), len(lines)):
        text = lines[number].text
        if len(text) < 250 and text[-1] != "。" and _IMPRINT.search(text):
            numbers.append(number)
    return numbers


def ends_article(text: str) -> bool:
    """The editor's credit, or the heading of related links or of comments."""
    return len(text) < 100 and bool(_AFTERWORD.match(text) or _EDITOR.match(text))
