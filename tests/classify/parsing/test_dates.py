from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.parsing.dates import BEIJING, parse_date


@pytest.mark.parametrize(
    ("written", "beijing"),
    [
        ("发布时间：2022/6/8 9:03:15", "2022-06-08 09:03:15"),
        ("2019年10月09日08:13", "2019-10-09 08:13:00"),
        ("2019-09-3010:53:42", "2019-09-30 10:53:42"),
        ("2024.3.5 下午 3:20", "2024-03-05 15:20:00"),
        ("2024年3月5日 星期二 上午12:05", "2024-03-05 00:05:00"),
        ("２０２２年０７月２５日", "2022-07-25 00:00:00"),
        ("二〇二三年十二月二十一日", "2023-12-21 00:00:00"),
        ("二○一○年十月三十日", "2010-10-30 00:00:00"),
        ("113/05/27", "2024-05-27 00:00:00"),
        ("中華民國98年1月2日", "2009-01-02 00:00:00"),
        ("2024-04-19T23:30:00.000Z", "2024-04-20 07:30:00"),
        ("2024-04-19T23:30:00-05:00", "2024-04-20 12:30:00"),
        ("Fri, 19 Apr 2024 23:30:00 GMT", "2024-04-20 07:30:00"),
        ("March 5th, 2024 1:00 PM", "2024-03-05 13:00:00"),
        ("1713569400000", "2024-04-20 07:30:00"),
        ("19-10-08 12:00", "2019-10-08 12:00:00"),
    ],
)
def test_spellings(written, beijing):
    assert str(parse_date(written)) == f"{beijing}+08:00"


@pytest.mark.parametrize(
    "written", ["", "3月5日", "昨天 10:20", "2023-02-30", "2024年", "010-6267-5082", "110.12.13.4", "0000-00-00"]
)
def test_an_unknown_date_stays_unknown(written):
    assert parse_date(written) is None


@given(
    st.datetimes(datetime(1950, 1, 1), datetime(2090, 1, 1)),
    st.sampled_from(
        ["%Y-%m-%d %H:%M:%S", "%Y年%m月%d日 %H时%M分%S秒", "来源：本站 %Y/%m/%d %H:%M:%S 点击：5", "%Y%m%d%H%M%S"]
    ),
)
def test_any_moment_is_read_back(moment, spelling):
    assert parse_date(moment.strftime(spelling)) == moment.replace(microsecond=0, tzinfo=BEIJING)


@given(st.text("0129-/.:年月日 二〇十廿TZ+", max_size=24))
def test_any_text_gives_a_beijing_time_or_none(text):
    assert (moment := parse_date(text)) is None or moment.tzinfo == BEIJING
