import pytest

from classify.errors import InputError, LimitError
from classify.example import Original
from classify.parsing.originals import parse_original


def parse(text, encoding="utf-8"):
    return parse_original(Original(text.encode(encoding), "xml"), units=True)


def test_fields_and_units_of_a_namespaced_article():
    document = parse(
        """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "absent.dtd">
        <article xmlns="urn:a" xmlns:m="urn:m"><front><article-title>Of <italic>mice</italic></article-title>
        <pub-date><day>30</day><month>10</month><year>2012</year></pub-date>
        <abstract><p>In&nbsp;short.</p></abstract><kwd>sleep</kwd><kwd>memory</kwd></front>
        <body><title>Methods</title><p>We <!-- x --><bold>fed</bold> them <m:mi>n</m:mi> times.</p></body></article>"""
    )
    assert (document.headline, document.abstract, document.keywords) == ("Of mice", "In short.", "sleep memory")
    assert document.published.date().isoformat() == "2012-10-30"
    assert document.paragraphs[-2:] == ["Methods", "We fed them n times."]
    assert document.spans == [("h2", "Methods"), ("b", "fed")]
    assert document.units["article/body/p"] == "We\nthem\ntimes."
    assert document.units["article/body/p/mi"] == "n"


@pytest.mark.parametrize(
    ("declared", "encoding"), [("GB2312", "gbk"), ("Big5", "big5"), ("UTF-16", "utf-16"), ("GBK", "utf-8")]
)
def test_declared_encodings(declared, encoding):
    text = "今天早上我去公园跑步".replace("园", "園")
    assert parse(f'<?xml version="1.0" encoding="{declared}"?><正文>{text}</正文>', encoding).text == text


@pytest.mark.parametrize("text", ["Müller und Söhne", "Un café à Paris", "Größe"])
def test_a_declared_western_encoding(text):
    assert parse(f'<?xml version="1.0" encoding="ISO-8859-1"?><a>{text}</a>', "latin-1").text == text


def test_html_kept_as_text_loses_its_tags():
    assert parse("<item><content><![CDATA[<p>一&nbsp;二</p><p>三</p>]]></content></item>").paragraphs == ["一 二", "三"]


def test_external_entities_and_dtds_are_never_read(tmp_path):
    (text := tmp_path / "private.txt").write_text("private")
    (dtd := tmp_path / "a.dtd").write_text('<!ENTITY outer "private">')
    doctype = f'<!DOCTYPE a SYSTEM "{dtd.as_uri()}" [<!ENTITY file SYSTEM "{text.as_uri()}"><!ENTITY own "自己">]>'
    assert parse(f"{doctype}<a>&own;&file;&outer;</a>").text == "自己"


def test_a_parameter_entity_is_never_read(tmp_path):
    (dtd := tmp_path / "a.dtd").write_text('<!ENTITY outer "private">')
    assert parse(f'<!DOCTYPE a [<!ENTITY % set SYSTEM "{dtd.as_uri()}"> %set;]><a>文&outer;</a>').text == "文"


def test_an_entity_bomb_is_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(LimitError, match="expand"):
        parse(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>')


def test_deep_nesting_is_refused():
    assert parse("<a>" * 250 + "文" + "</a>" * 250).text == "文"
    with pytest.raises(LimitError, match="nested deeper"):
        parse("<a>" * 300 + "</a>" * 300)


def test_malformed_xml_names_its_line():
    with pytest.raises(InputError, match="line 2"):
        parse("<a>\n<b></a>")
