import math

import numpy as np
import pytest
import sympy as sp
from scipy import special, stats
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler

import solutions
from simbook.evaluation import ndcg
from simbook.everyday import everyday
from simbook.figures.ch06_high_scores import other_topics, shared_offset
from simbook.retrieval import cosine_scores, unit
from tests.answers import assert_named, assert_right

t = sp.Symbol("t")


def numbers_in_prose(shown):
    rust, timetable = shown.table("false", "e5"), shown.table("trap", "e5")
    answer = shown.table("answer", "MiniLM")
    after = [shown.table(name, "after") for name in ("d1", "d2", "d3")]
    book, middling = everyday(), 0.75
    background = cosine_scores(*book.vectors("e5"))[other_topics(book)]
    near = shown('np.abs(scores["e5"] - {})')
    return {
        "cosines of **{}**, **{}** and **{}**": (rust, timetable, answer),
        "The {} says that leaves rust. The {} is": (rust, timetable),
        "has a spread of {},": shown.table("384", "measured"),
        "timetable's {} is": timetable,
        "are {} for $d_1$, {} for $d_2$ and {} for": [
            shown.table(name, "before") for name in ("d1", "d2", "d3")
        ],
        "now pass {},": math.floor(1000 * min(after)) / 1000,
        "that score is {}.": after[2],
        "score {} in place of 0, and exact opposites score {}.": [
            1 - (1 - cosine) / (1 + 2**2) for cosine in (0, -1)
        ],
        "e5's sits at {}.": shown.table("e5", "background mean"),
        "whatever passes {}": shown("unrelated above {}"),
        "keeps {} of the unrelated": shown.table("e5", "unrelated above 0.7"),
        "the answer's {} is": answer,
        "still has length {}.": shown("length of the mean passage: {}"),
        'such as "it passed {}"': 0.8,
        "A score of {} beats ... only {} of e5's": (middling, (background < middling).mean()),
        "scores them {} and {}.": (answer, shown.table("negated", "MiniLM")),
        "A probability of {} makes": near,
        "score about {},": near,
        "the whole {} even": 1,
        "even at {}.": rust,
        "temperature of {},": 0.01,  # e5's model card
    }


def plain_centred(query, documents):
    mean = [sum(column) / len(documents) for column in zip(*documents, strict=True)]
    q, *rows = ([x - m for x, m in zip(v, mean, strict=True)] for v in [query, *documents])
    return [np.dot(q, row) / math.hypot(*q) / math.hypot(*row) for row in rows]


def sklearn_centred(query, documents):
    centre = StandardScaler(with_std=False).fit(documents).transform
    return cosine_similarity(centre([query]), centre(documents))[0]


def scipy_share(scores, background):
    return stats.percentileofscore(background, scores, kind="strict") / 100


def plain_softmax(scores, temperature):
    weights = [math.exp((score - max(scores)) / temperature) for score in scores]
    return [weight / sum(weights) for weight in weights]


RIGHT = {
    "spread_by_chance": [[0.05, 5], (1 / math.sqrt(400), 0.25 / 0.05)],
    "right_angle_closes_steps": [
        [2 * t + 2 * t**2, 1 + 2 * t + 2 * t**2, 1 - 2 * t * (1 + t) / ((1 + t) ** 2 + t**2)]
    ],
    "offset_flips_the_winner": [[(1, 2), (10, 20), (-1, 0)]],
    "centred_cosines": [
        plain_centred,
        lambda q, d: cosine_scores(np.float32(q - d.mean(0)), np.float32(d - d.mean(0))),
        sklearn_centred,
    ],
    "share_beaten": [
        lambda scores, background: [
            sum(x < s for x in background) / len(background) for s in scores
        ],
        lambda scores, background: (background < scores[:, None]).mean(axis=1),
        scipy_share,
    ],
    "softmax_shares": [
        plain_softmax,
        lambda s, temperature: np.exp(s / temperature - np.logaddexp.reduce(s / temperature)),
        lambda s, temperature: special.softmax(np.float32(s) / temperature),
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_in_other_styles_pass(name):
    assert_right(name, RIGHT[name])


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("spread_by_chance", [0.0025, 100], "variance_for_deviation"),
        ("share_beaten", lambda s, b: [np.mean(b <= x) for x in s], "ties_counted"),
        (
            "softmax_shares",
            lambda s, x: [math.exp(a / x) / sum(math.exp(b / x) for b in s) for a in s],
            "exponential_overflows",
        ),
        (
            "softmax_shares",
            lambda s, x: special.softmax(s - s.max() / x),
            "temperature_cancels",
        ),
    ],
)
def test_wrong_answers_as_people_write_them_are_named(name, answer, mistake):
    assert_named(name, answer, mistake)


@pytest.mark.parametrize("seed", range(10))
def test_references_agree_with_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    query, documents = rng.normal(3, size=20), rng.normal(3, size=(9, 20))
    centred = solutions.centred_cosines(query, documents)
    assert centred == pytest.approx(sklearn_centred(query, documents))
    assert centred == pytest.approx(solutions.centred_cosines(2 * query, documents + query))
    scores, background = rng.integers(10, size=(2, 30)) / 10
    assert solutions.share_beaten(scores, background) == pytest.approx(
        scipy_share(scores, background)
    )
    assert solutions.softmax_shares(scores, 0.03) == pytest.approx(special.softmax(scores / 0.03))


@pytest.mark.parametrize(("offset", "order"), [(0, "d1, d2, d3"), (10, "d3, d2, d1")])
def test_the_slider_reverses_the_ranking(offset, order):
    assert order in shared_offset(offset).caption


def test_claims_in_the_prose():
    book = everyday()
    minilm, e5 = (cosine_scores(*book.vectors(model)) for model in ("minilm", "e5"))
    unrelated, relevant = other_topics(book), book.grades > 0
    assert round(0.81 * math.sqrt(384)) == 16
    assert round(minilm[unrelated].std() * math.sqrt(384)) == 2
    assert 0.7 < (minilm[relevant] <= 0.7).mean() < 0.75
    assert round(100 * (e5[unrelated] > 0.7).mean()) == 98
    assert minilm[unrelated].max() < 0.75
    assert round(100 * (e5[unrelated] < 0.75).mean()) == 27

    roles = ["false", "answer", "negated", "partial", "trap"]
    columns = [book.document_ids.index(f"autumn-leaves/{role}") for role in roles]
    for scores in (minilm, e5):
        assert (np.diff(scores[book.query_ids.index("autumn-leaves/1"), columns]) < 0).all()
    assert len(book.documents) == 40 * 8

    queries, passages = map(unit, book.vectors("e5"))
    centred = cosine_scores(queries - passages.mean(axis=0), passages - passages.mean(axis=0))
    assert -0.05 < (ndcg(centred, book.grades) - ndcg(e5, book.grades)).mean() < 0


def test_false_passages_are_not_labelled_relevant():
    book = everyday()
    wrong = [name.endswith(("/false", "/negated")) for name in book.document_ids]
    assert sum(wrong) == 80 and not book.grades[:, wrong].any()
