import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.errors import InputError, LimitError
from classify.text.user_dictionary import parse_user_dictionary
from classify.text.words import cut, cut_folded

#: Model-written, with names that only the hidden Markov model can find.
SAMPLE = """记者昨天从市教育局获悉，今年全市高考报名人数比去年增加3.5%，考点将增至四十二个。
主教练陈晓岚赛后表示，球队在下半场的防守出现了问题，但年轻球员的表现令人欣慰。
央行宣布下调存款准备金率0.5个百分点，分析人士认为此举有助于稳定市场预期。
这款新手机支持5g网络，售价2999元，将于10月1日在杭研大厦首发。
south china's exporters said orders rose in march, the trade ministry reported."""


@pytest.mark.filterwarnings("ignore")
def test_words_agree_with_python_jieba(tmp_path):
    jieba = pytest.importorskip("jieba")
    original = jieba.Tokenizer()
    original.tmp_dir = tmp_path
    assert cut_folded(SAMPLE) == original.lcut(SAMPLE)


@given(st.text(st.characters() | st.sampled_from("銀行体育İ\ud800\r\n")))
def test_the_pieces_join_to_give_the_text_as_it_was_written(text):
    assert "".join(cut(text)) == text


def test_traditional_text_is_cut_like_its_simplified_twin():
    assert cut("銀行調整貸款利率") == ["銀行", "調整", "貸款", "利率"]


def test_a_user_dictionary_may_be_jiebas_a_list_or_a_spreadsheets():
    text = '\ufeff云计算 5 n\r\n\r\n# a remark\r\n"元宇宙",3\r\n区块链;\r\n  云计算\t9\r\n'
    assert parse_user_dictionary(text) == ("云计算", "元宇宙", "区块链")


@pytest.mark.parametrize(("text", "error"), [("\n# nothing\n", InputError), ("词" * 51, LimitError)])
def test_an_unusable_dictionary_is_refused(text, error):
    with pytest.raises(error, match="each line"):
        parse_user_dictionary(text)
