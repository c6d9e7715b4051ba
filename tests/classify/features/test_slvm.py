from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classify.document import Document
from classify.features.slvm import LearnedSlvmFeatures, SlvmFeatures, kernel_factor
from classify.features.units import choose_units, unit_of

WORDS = ["goal", "team", "bank", "loan", "exam", "news"]
PATHS = ["doc/title", "doc/body/p", "doc/note"]


def random_pages(random, count):
    return [Document(units={path: " ".join(random.choice(WORDS, 3)) for path in PATHS}) for _ in range(count)]


def double_sum(pages, units, G, unit_length):
    """The paper's equation 12, for every pair of pages, scaled so that each page has length 1."""
    holders = {word: sum(any(word in text for text in page.units.values()) for page in pages) for word in WORDS}

    def vector(text):
        values = np.array([text.count(word) * (1 + log((1 + len(pages)) / (1 + holders[word]))) for word in WORDS])
        return values / np.linalg.norm(values) if unit_length else values

    vectors = [[vector(page.units[unit]) for unit in units] for page in pages]
    K = np.array([[sum(g * x[p] @ y[q] for (p, q), g in np.ndenumerate(G)) for y in vectors] for x in vectors])
    return K / np.sqrt(np.outer(K.diagonal(), K.diagonal()))


@given(st.integers(0, 1000), st.booleans(), st.sampled_from([SlvmFeatures, LearnedSlvmFeatures]))
@settings(max_examples=20)
def test_the_features_kernel_is_the_papers_double_sum_and_is_positive_semi_definite(seed, unit_length, cls):
    pages, scheme = random_pages(np.random.default_rng(seed), 8), cls(unit_length=unit_length, sublinear=False)
    if learned := cls is LearnedSlvmFeatures:
        scheme.set_params(pairs=200)
    rows = scheme.fit_transform(pages, [0, 1] * 4).toarray()
    expected = double_sum(
        pages, scheme.units_, scheme.factor_ @ scheme.factor_.T if learned else np.eye(3), unit_length
    )
    assert rows @ rows.T == pytest.approx(expected, abs=1e-5)
    assert np.linalg.eigvalsh(expected).min() > -1e-9


def test_g_is_symmetrised_then_pruned_then_clipped():
    factor = kernel_factor(np.array([[1, 3, 0.01], [1, 1, 0], [0, 0, 1.5]]), prune=0.02)
    # [[1, 2], [2, 1]] has eigenvalues 3 and -1, which leaves 1.5 everywhere. The largest eigenvalue is scaled to 1.
    assert factor @ factor.T == pytest.approx(np.array([[1.5, 1.5, 0], [1.5, 1.5, 0], [0, 0, 1.5]]) / 3)


def test_the_learned_g_favours_the_unit_that_tells_the_category():
    pages, labels = random_pages(np.random.default_rng(0), 40), [0, 1] * 20
    for page, label in zip(pages, labels, strict=True):
        page.units["doc/note"] = ("sport", "money")[label]
    scheme = LearnedSlvmFeatures(pairs=1000).fit(pages, labels)
    strengths = dict(zip(scheme.units_, (scheme.factor_**2).sum(axis=1), strict=True))
    assert strengths.pop("doc/note") > 10 * max(strengths.values())


def test_rare_paths_fold_into_their_ancestors_and_boilerplate_takes_no_place():
    pages = [
        Document(units={"d/p": f"long text {n}", f"d/meta/rare{n}": f"x{n}", "d/meta/legal": "same"}) for n in range(9)
    ]
    units = choose_units(pages, "path", 2)
    assert sorted(units) == ["d/meta", "d/p"]
    assert [unit_of(path, "path", units) for path in ("d/meta/rare3/b", "d/p", "other/p")] == ["d/meta", "d/p", None]


def test_element_units_join_one_name_wherever_it_stands():
    pages = [Document(units={"d/a/name": "goal", "d/b/name": "team"}), Document(units={"d/a/name": "bank"})]
    assert SlvmFeatures(unit="element").fit(pages).units_ == ["name"]
    assert SlvmFeatures(unit="path").fit(pages).units_ == ["d/a/name", "d/b/name"]


def test_text_of_an_unknown_structure_counts_as_the_main_text():
    pages = [Document(units={"d/t": "x", "d/p": "goal team"}), Document(units={"d/t": "y", "d/p": "bank loan"})]
    rows = SlvmFeatures().fit(pages).transform(["goal team", Document(units={"d/p": "goal team"})]).toarray()
    assert rows[0].any() and rows[0] == pytest.approx(rows[1])
