import json

PAGE = "<title>泳馆暑期免费开放_青禾网</title><h1>泳馆暑期免费开放</h1>"
PAGE += "<div>2024-07-01 08:00</div><p>五家场馆每天上午向中小学生开放。</p>"


def test_extract_prints_one_line_of_json_for_each_page(menlei, tmp_path):
    (page := tmp_path / "a.html").write_bytes(PAGE.encode("gbk"))
    result = menlei("extract", page, "--content-type", "text/html; charset=gbk")
    assert json.loads(result.stdout) == {
        "id": page.as_posix(),
        "kind": "article",
        "title": "泳馆暑期免费开放",
        "text": "五家场馆每天上午向中小学生开放。",
        "published": "2024-07-01T08:00:00+08:00",
    }


def test_a_bad_row_is_one_line_and_the_exit_status_says_so(menlei, tmp_path):
    (table := tmp_path / "t.csv").write_text("id,text\n1,甲\n2,\n3,丙\n", encoding="utf-8")
    result = menlei("extract", table, check=False)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["1", "3"]
    assert result.stderr.splitlines() == [f"{table.as_posix()}, line 3: it has no text, html, xml or file"]
    assert result.returncode == 1
