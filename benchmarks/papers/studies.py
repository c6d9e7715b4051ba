"""Each paper's own comparison: its methods, its claims, and the data that we test them on."""

from typing import NamedTuple


class Data(NamedTuple):
    title: str
    file: str
    protocol: str = "stratified"
    exclude_units: tuple[str, ...] = ()


class Claim(NamedTuple):
    """That one method beats another, in F1 or, if `quicker`, in the classifier's training time."""

    better: str
    worse: str
    paper_says: str
    quicker: bool = False


class Study(NamedTuple):
    title: str
    introduction: str
    reconstructed: str
    data: list[Data]
    #: By the name that the page gives it, each method as `menlei compare --method` takes it.
    methods: dict[str, str]
    claims: list[Claim]


PORTALS = [
    Data("`portals`, same sites", "portals/articles.jsonl"),
    Data("`portals`, across sites", "portals/articles.jsonl", "site"),
]
ELIFE = Data("`elife`", "elife.jsonl", exclude_units=("article-categories",))
REUTERS = Data("`reuters`", "reuters.jsonl")
THUCNEWS = Data("`thucnews`", "thucnews.jsonl", "split")
REUTERS_FEATURES = "selection=information-gain:terms=2000"

STUDIES = [
    Study(
        "1. Tag weights, reduct and VPRS weights",
        "吴欣远 and 林建辉 used 3,141 Chinese pages in nine categories, the 1,000 words with the most information "
        "gain, and a linear SVM. Our baseline has the same 1,000 words.",
        "every tag weight but TITLE and H3, and the formulas of γ and of the VPRS weight. The graded γ, and stopping "
        "the reduct at the paper's 673 words, are ours. The rows for strict γ and the minimal reduct read the paper "
        "literally.",
        PORTALS,
        {
            "TF-IDF": "tfidf:svm:selection=information-gain:terms=1000",
            "tags": "tag:svm",
            "reduct": "tag-reduct:svm",
            "minimal reduct": "tag-reduct:svm:keep=0",
            "graded VPRS": "vprs:svm",
            "strict VPRS": "vprs:svm:quality=strict",
        },
        [
            Claim("tags", "TF-IDF", "+2.40 points of F1"),
            Claim("reduct", "tags", "shorter training", quicker=True),
            Claim("graded VPRS", "reduct", "+2.96 points of F1"),
            Claim("strict VPRS", "reduct", "+2.96 points of F1"),
        ],
    ),
    Study(
        "2. Position and Web layers",
        "刘海峰, 姚泽清, 汪泽焱 and 张学仁 used 1,200 Chinese pages in five categories, and kNN. Our saved pages have "
        "no anchor text, which the paper puts in layer 1.",
        "the order of the eight positions, which the paper lists twice and differently, and layer 2 of its equation "
        "10, which is misprinted.",
        PORTALS,
        {
            "TF-IDF": "tfidf:knn",
            "position": "position:knn",
            "linear": "web-linear:knn",
            "nonlinear": "web-nonlinear:knn",
        },
        [
            Claim("position", "TF-IDF", "precision .815 against .721, recall .862 against .767"),
            Claim("linear", "TF-IDF", "precision .862 against .721, recall .824 against .767"),
            Claim("nonlinear", "linear", "precision .876 against .862, recall .857 against .824"),
        ],
    ),
    Study(
        "3. Maximum-margin SVDD",
        "罗琦 used 4,500 stories of the ten largest Reuters-21578 classes, information gain, an RBF kernel and five "
        "folds, as we do. The paper's table and its parameters are lost, so each classifier has its defaults. All "
        "share one kernel and one implementation of it.",
        "the primal and dual problems, and the formula of the neighbour rule. The depth rule is ours.",
        [REUTERS],
        {
            "one against one": f"tfidf:svm-ovo:{REUTERS_FEATURES}",
            "one against the rest": f"tfidf:svm-ovr:{REUTERS_FEATURES}",
            "SVDD": f"tfidf:svdd:{REUTERS_FEATURES}",
            "SVDD, depth rule": f"tfidf:svdd:{REUTERS_FEATURES}:rule=depth",
        },
        [
            Claim("SVDD", "one against one", "more accurate"),
            Claim("SVDD", "one against the rest", "more accurate"),
            Claim("SVDD", "one against one", "shorter training", quicker=True),
            Claim("SVDD", "one against the rest", "shorter training", quicker=True),
        ],
    ),
    Study(
        "4. The structured link vector model",
        "基于核方法的XML文档自动分类 used 12,107 IEEE articles from INEX, which we could not obtain. Its figures below "
        "leave out the two elements that gave the label away, as ours leave out `article-categories`.",
        "none. Making G positive semi-definite, drawing half the pairs from one category, and folding rare paths into "
        "their ancestors are ours.",
        [ELIFE, *PORTALS],
        {
            "TF-IDF": "tfidf:svm",
            "elements": "slvm:svm:unit=element:unit_length=false",
            "paths": "slvm:svm:unit_length=false",
            "unit length": "slvm:svm",
            "learned G": "slvm-learned:svm",
        },
        [
            Claim("paths", "TF-IDF", "micro-F1 .761 against .708"),
            Claim("paths", "elements", ".761 against .742"),
            Claim("unit length", "paths", ".902 against .761"),
            Claim("learned G", "unit length", ".946 against .902"),
        ],
    ),
    Study(
        "5. P-SLVM",
        "魏东平 and 马弋惠 used 5,000 XML documents from each of Wikipedia and Reuters-21578, χ² selection, and a BP "
        "network with 75 hidden units. The paper's tables are lost. Both methods here have the same 5,000 terms.",
        "all three formulas: the path's depth weight, its deviation from Poisson, and the term weight. Flooring the "
        "expected counts and taking the deviation's logarithm are ours.",
        [ELIFE, *PORTALS],
        {"SLVM": "slvm:bp:selection=chi2:terms=5000", "P-SLVM": "p-slvm:bp"},
        [Claim("P-SLVM", "SLVM", "better precision, recall and F1")],
    ),
]
