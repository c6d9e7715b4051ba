import json
from io import StringIO

import pytest
from django.core.management import call_command

from classify.errors import MenleiError
from classify.model import Model
from tests.support import corpus


def write_table(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def table_rows(each, seed=0):
    return [{"id": e.id, "label": e.label, "text": e.document.text} for e in corpus.examples(each, seed=seed)]


def call(*arguments):
    output, errors = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=errors)
    return output.getvalue(), errors.getvalue()


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    call("fit", write_table(folder / "train.jsonl", table_rows(20)), "-o", folder / "model")
    return folder / "model"


def test_fit_takes_a_recipe(tmp_path):
    table = write_table(tmp_path / "train.jsonl", table_rows(4))
    _, notes = call("fit", table, "-o", tmp_path / "model", "--features", "tfidf", "--classifier", "knn")
    assert Model.load(tmp_path / "model").recipe.name == "tfidf:knn"
    assert "3 categories, 12 labelled pages" in notes


@pytest.mark.parametrize("output", ["train.jsonl", "missing/model", "."])
def test_fit_refuses_an_output_that_it_must_not_write(tmp_path, output):
    table = write_table(tmp_path / "train.jsonl", table_rows(2))
    before = table.read_bytes()
    with pytest.raises(MenleiError):
        call("fit", table, "-o", tmp_path / output)
    assert table.read_bytes() == before


def test_predict_streams_every_row_in_order(model_file, tmp_path):
    rows = [row | {"id": str(n)} for n, row in enumerate(table_rows(2, seed=1) * 300)]
    output, _ = call("predict", model_file, write_table(tmp_path / "new.jsonl", rows))
    answers = map(json.loads, output.splitlines())
    assert [(answer["id"], answer["label"]) for answer in answers] == [(row["id"], row["label"]) for row in rows]


def test_predict_explains_good_rows_and_reports_bad_ones(menlei, model_file, tmp_path):
    table = write_table(tmp_path / "new.jsonl", [{"id": "lost", "file": "lost.html"}, table_rows(1, seed=1)[0]])
    result = menlei("predict", model_file, table, "--explain", check=False)
    answer = json.loads(result.stdout)
    assert answer.keys() >= {"id", "label", "confidence", "known", "accepted", "top", "words"}
    assert answer["labels"] == [answer["label"]] == list(answer["words_by_label"])
    assert answer["words"][0]["word"] in corpus.TOPICS["体育"]
    assert result.returncode == 1 and "lost.html" in result.stderr


def test_predict_reads_the_elements_that_the_recipe_needs(tmp_path):
    rows = [{"label": row["label"], "xml": f"<doc><p>{row['text']}</p></doc>"} for row in table_rows(6)]
    model = tmp_path / "model"
    call("fit", write_table(tmp_path / "train.jsonl", rows), "-o", model, "--exclude-unit", "topic")
    plain = rows[0]["xml"]
    marked = plain.replace("</doc>", f"<topic>{table_rows(6)[-1]['text']}</topic></doc>")
    output, _ = call("predict", model, write_table(tmp_path / "pages.jsonl", [{"xml": plain}, {"xml": marked}]))
    first, second = map(json.loads, output.splitlines())
    assert first["top"] == second["top"]


def test_a_file_that_is_no_model_is_named(tmp_path):
    table = write_table(tmp_path / "new.jsonl", table_rows(1))
    with pytest.raises(MenleiError, match=r"new\.jsonl: This is not a Menlei model"):
        call("predict", table, table)


def test_evaluate_counts_unknown_labels_as_mistakes_and_says_so(model_file, tmp_path):
    rows = [*table_rows(3, seed=1), {"label": "天气", "text": "明晨有雾，午后转晴"}, {"text": "没有类别"}]
    table = write_table(tmp_path / "test.jsonl", rows)
    output, notes = call("evaluate", model_file, table, "--json")
    report = json.loads(output)
    assert (report["n"], report["accuracy"], report["unlabelled"]) == (10, 0.9, 1)
    assert report["accuracy_on_known"]["share"] == report["unknown_turned_away"]["share"] == 1
    assert "天气" in notes and "no label" in notes
    assert "Accuracy: 0.900 (0.596–0.982) of 10" in call("evaluate", model_file, table)[0]
