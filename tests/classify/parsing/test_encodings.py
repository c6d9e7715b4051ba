import pytest

from classify.example import Original
from classify.parsing.encodings import decode, encoding_of, short_text_encoding
from classify.parsing.originals import parse_original

SIMPLIFIED, TRADITIONAL = "今天天气很好，适合出门。", "今天天氣很好，適合出門。"


@pytest.mark.parametrize("label", ["", "<meta charset=utf-8>", "<meta charset=iso-8859-1>"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, encoding) for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        (SIMPLIFIED + "𠮷", "gb18030"),
        (TRADITIONAL, "big5"),
    ],
)
def test_short_files_with_a_wrong_label_or_none(text, encoding, label):
    assert decode(Original((label + text).encode(encoding))) == label + text


def test_utf_8_labelled_as_gb2312_and_big_endian_utf_16():
    assert decode(Original(f"<meta charset=gb2312>{SIMPLIFIED}".encode())).endswith(SIMPLIFIED)
    assert decode(Original(f"\ufeff{SIMPLIFIED}".encode("utf-16-be"))) == SIMPLIFIED


@pytest.mark.parametrize(("label", "encoding"), [("<meta charset=utf-8>", "utf-8"), ("", "gbk")])
def test_a_cut_character_damages_only_itself(label, encoding):
    whole = (SIMPLIFIED * 5).encode(encoding)
    assert decode(Original(label.encode() + whole + whole[:1] + b"..." + whole)).count(SIMPLIFIED) == 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_page_is_parsed_in_its_encoding(encoding):
    assert parse_original(Original(f"<p>{SIMPLIFIED * 3}".encode(encoding))).paragraphs == [SIMPLIFIED * 3]


def test_a_cut_character_in_a_utf_8_page_is_replaced():
    whole = (SIMPLIFIED * 3).encode()
    page = Original(b"<p class='" + whole[:2] + b"'>" + whole + whole[:2] + b"<b>" + whole, encoding="utf-8")
    assert parse_original(page).paragraphs == [f"{SIMPLIFIED * 3}\ufffd{SIMPLIFIED * 3}"]


def test_a_known_encoding_is_used_as_it_is():
    assert decode(Original("café".encode("cp1252"), encoding="cp1252")) == "café"
    assert (
        decode(Original("日本語です".encode("shift_jis"), content_type="text/html; charset=Shift_JIS")) == "日本語です"
    )


@pytest.mark.parametrize("header", ["", "text/html; charset=gb2312", "text/html; charset=iso-8859-1"])
@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_wrong_header_and_a_long_ascii_start(encoding, header):
    markup = "<style>" + ".a { margin: 0 }\n" * 3000 + "</style>" + SIMPLIFIED * 3
    assert decode(Original(markup.encode(encoding), content_type=header)) == markup


@pytest.mark.parametrize("stray", ["体".encode()[:2], "<!-- 统计代码 -->".encode("gbk")])
def test_stray_bytes_do_not_garble_a_utf_8_page(stray):
    assert decode(Original(b"<title>" + stray + b"</title>" + (SIMPLIFIED * 20).encode())).endswith(SIMPLIFIED * 20)


def test_a_declared_charset_counts_where_the_bytes_show_none():
    assert encoding_of(Original(b"<meta charset=gbk><p>plain")) == "gbk"
    assert decode(Original("<meta charset=big5>屋邨街市".encode("big5hkscs"))).endswith("屋邨街市")


@pytest.mark.parametrize("text", ["", "plain", "a=~{bc~};"])
def test_ascii_stays_as_it_is(text):
    assert decode(Original(text.encode())) == text


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("name", ["体育", "财经/1.txt", "附件1.pdf"])
def test_a_short_file_name(name, encoding):
    data = name.encode(encoding)
    assert data.decode(short_text_encoding(data)) == name
