"""Answers with several slips, or with slips that belong to no exercise."""

import itertools
import linecache
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import solutions
from autograder.exercises import find
from autograder.judge.forks import slipping
from autograder.judge.observe import Outcome, observe
from autograder.judge.reading.examine import examine
from autograder.judge.reading.findings import Clues, Inquiry, decode_findings, encode_findings
from autograder.judge.reading.gauge import Gauge
from autograder.judge.reading.twin import MAX_STEPS, Twin
from autograder.judge.wire import ReplyError, decode_outcome, encode_outcome
from benchmarks.diagnosis import answers
from tests.judge.test_fuzz import through_json

CELLS = itertools.count()


def defined(name, code, **notebook):
    """The answer as a kernel holds it, with its source kept."""
    filename = f"<test cell {next(CELLS)}>"
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    namespace = {"np": np, "__name__": "__main__", **notebook}
    namespace |= {need: getattr(solutions, need) for need in find(name).needs}
    exec(compile(code, filename, "exec"), namespace)
    return namespace[name]


def graded(code, **notebook):
    name = code.rpartition("def ")[2].partition("(")[0]
    return find(name).grade(defined(name, code.strip(), **notebook))


def test_every_pair_of_ndcg_slips_gets_both_names():
    exercise = find("ndcg_at_k")
    chosen = """exponential_gain grades_flattened discount_off_by_one no_logarithm ranking_not_cut
        ideal_from_the_ranking ideal_not_cut ideal_not_best_first cutoff_off_by_one""".split()  # noqa: SIM905
    slips = [next(slip for slip in exercise.slips if slip.name == name) for name in chosen]
    pairs = [two for two in itertools.combinations(slips, 2) if two[0].fork is not two[1].fork]
    both = 0
    for pair in pairs:
        named = exercise.grade(slipping(exercise.model, *pair), 1).mistakes
        assert named and set(named) <= {slip.name for slip in pair}
        both += len(named) == 2
    # One slip can undo another: an ideal made of the first k grades needs no cutting.
    assert len(pairs) > 30 and both >= len(pairs) - 3


COSINE = """
def cosine_similarity(a, b):
    dot = sum(x * y for x, y in zip(a, b))
    return dot / (sum(a**2) + sum(b**2))
"""
FUSION = """
def fuse_rankings(rankings, c):
    every = {d for ranking in rankings for d in ranking}
    return {d: sum(1 / (c + (r.index(d) if d in r else len(r))) for r in rankings) for d in every}
"""
EVERY_HIT = """
def reciprocal_rank(ranking, relevance):
    relevant = [d for d in relevance if relevance[d] > 0]
    hits = [1 / (i + 1) for i, d in enumerate(ranking) if d in relevant]
    return sum(hits) / len(relevant) if relevant else 0
"""
BRACKETS = """
def reciprocal_rank(ranking, relevance):
    for i, d in enumerate(ranking):
        if relevance.get(d, 0) > 0:
            return 1 / i + 1
    return 0
"""
OPENS_K = """
def probe_search(query, documents, centroids, lists, probes, k):
    rows = np.flatnonzero(np.isin(lists, np.argsort(-centroids @ query)[:k]))
    return rows[np.argsort(-documents[rows] @ query)[:k]]
"""
NEGATED = """
def within_angle(cosines, degrees):
    return ~(cosines >= np.cos(np.radians(degrees)))
"""


@pytest.mark.parametrize(
    ("code", "names"),
    [
        (
            COSINE,
            "no_square_roots added_the_lengths zero_vector_scores_zero dimensions_not_checked",
        ),
        (FUSION, "ranks_from_zero absent_document_gets_a_vote"),
        (EVERY_HIT, "averaged_over_the_relevant"),
        (BRACKETS, "missing_brackets"),
        (OPENS_K, "k_for_probes"),
        (NEGATED, "comparison_backwards"),
    ],
)
def test_each_slip_is_named_and_explained(code, names):
    result = graded(code)
    assert sorted(result.mistakes) == sorted(names.split())
    assert result.mistakes[0] == result.mistake
    assert all(explanation in result.message for _, explanation in result.further)


def test_a_later_slip_is_explained_as_it_stands_once_the_first_is_mended():
    first, second, at_an_edge, *_ = graded(COSINE).message.splitlines()
    assert "mended" not in first and second.startswith("Also, with that mended: ")
    assert at_an_edge.startswith("Also: It fails on")


READ = {
    "result_thrown_away": """
def float16_cosine(a, b):
    a.astype(np.float32)  # here
    b.astype(np.float32)
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))""",
    "notebook_variable": """
def share_beaten(scores, background):
    return [np.mean(unrelated < s) for s in scores]  # here""",
    "argument_unused": """
def share_beaten(scores, background):
    return [np.tanh(s) for s in scores]""",
    "return_inside_the_loop": """
def share_beaten(scores, background):
    shares = []
    for s in scores:
        shares.append(np.mean(background < s))
        return shares  # here""",
    "missing_brackets": """
def cosines_from_index(squared):
    return 2 - squared / 2  # here""",
    "cut_to_integers": """
def gaps_from_average(a):
    return [int(x - a.mean()) for x in a]  # here""",
    "aliased_rows": """
def cosine_matrix(queries, documents):
    out = [[0] * len(documents)] * len(queries)  # here
    for i, q in enumerate(normalize_rows(queries)):
        for j, d in enumerate(normalize_rows(documents)):
            out[i][j] = q @ d
    return out""",
    "indices_for_ids": """
def recall_at_k(ranking, relevance, k):
    relevant = [d for d in relevance if relevance[d] > 0]
    hits = [i for i in range(len(ranking[:k])) if i in relevant]  # here
    return len(hits) / len(relevant) if relevant else 0""",
    "changes_pile_up": """
def centred_cosines(query, documents):
    mean, out = documents.mean(axis=0), []
    for row in documents - mean:
        query = query - mean  # here
        out.append(row @ query / np.linalg.norm(row) / np.linalg.norm(query))
    return out""",
    "half_a_comparison": """
def cosine_similarity(a, b):
    x, y = np.linalg.norm(a), np.linalg.norm(b)
    if x or y == 0:  # here
        raise ValueError
    return a @ b / (x * y)""",
    "guard_misfires": """
def cosine_similarity(a, b):
    if a[0] < 0:  # here
        raise ValueError
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))""",
    "last_pass_only": """
def max_sim(query_tokens, document_tokens):
    for token in query_tokens:
        best = np.tanh(document_tokens @ token).max()  # here
    return best""",
    "wrong_variable": """
def float16_cosine(a, b):
    x = np.array(a, dtype=float)
    y = np.array(a, dtype=float)  # here
    return x @ y / (np.linalg.norm(x) * np.linalg.norm(y))""",
    "remembers_between_calls": """
shares = []
def share_beaten(scores, background):
    shares.extend(np.mean(background < s) for s in scores)  # here
    return shares""",
}


@pytest.mark.parametrize("name", READ)
def test_a_slip_in_the_code_is_named_with_its_line(name):
    result = graded(READ[name], unrelated=np.array([0.1, 0.6, 0.7]))
    assert result.mistake == name, result.message
    lines = [text.endswith("# here") for label, text in result.details if label == "Look at"]
    assert lines[:1] == [True] * ("# here" in READ[name])


def test_a_slip_in_the_code_composes_with_the_models():
    code = READ["aliased_rows"].replace("normalize_rows(queries)", "queries")
    assert graded(code).mistakes == ["aliased_rows", "queries_not_normalised"]


UNNAMED = """
def cosine_similarity(a, b):
    if len(a) != len(b) or not (a.any() and b.any()):
        raise ValueError
    dot = 0
    for x, y in zip(a, b):
        dot += x * y
    size = np.linalg.norm(a)
    return np.tanh(dot / size) if "<b>" else None
"""


def test_with_no_name_the_working_is_shown_folded():
    result = graded(UNNAMED)
    assert result.mistakes == [] and result.shows_case
    assert dict(result.working)["dot += x * y"] == "dot = 12, then 24"
    right = dict(result.details)["Right so far"]
    assert right == "On this input, `dot` is the dot product; `size` is the length of `a`"
    assert "<details>" in result.html() and "<b>" not in result.html()
    assert not graded(COSINE).working


def test_a_count_that_agrees_by_chance_is_not_called_right():
    code = """
def precision_recall_at(scores, relevant, threshold):
    kept = scores >= threshold
    tp = np.sum(kept & relevant)
    fp = np.sum(kept & ~relevant)
    return np.tanh(fp), np.tanh(tp + fp)"""
    right = dict(graded(code).details)["Right so far"]
    assert "`kept`" in right and "`fp`" not in right


def test_findings_cross_the_wire_and_made_up_ones_do_not():
    exercise, answer = find("cosine_matrix"), defined("cosine_matrix", READ["aliased_rows"])
    outcomes = observe(answer, exercise.inputs(0))
    result = exercise.judge(outcomes, 0)
    sent = through_json(encode_findings(examine(answer, result.inquiry)))
    findings = decode_findings(sent, len(result.inquiry.inputs))
    assert exercise.reconsidered(result, outcomes, 0, findings) == exercise.grade(answer)
    for forged in ([[["a secret", 1, "", ""]], [], []], [[], [[[], True, []]], []], {}):
        with pytest.raises(ReplyError):
            decode_findings(forged, 3)


def test_edits_cannot_loop_for_ever_or_touch_the_notebook():
    code = """
def magnitude(a):
    i = total = 0
    while i != len(a):
        try:
            total += np.tanh(a[i])
        except:
            pass
        i += 1
    seen.append(total)
    return total"""
    seen = []
    assert graded(code, seen=seen).working
    assert len(seen) == len(find("magnitude").inputs(0))


def test_an_endless_edit_gets_the_full_allowance_of_steps_on_one_case_only():
    code = """
def magnitude(a):
    while passes(a) < 0:
        pass
    return 1"""
    counted = []
    twin = Twin.of(defined("magnitude", code, passes=abs))
    twin.outside["passes"] = lambda a: counted.append(a) or a
    cases = [(1,), *[(-1,)] * 18, (2,)]
    gauge = Gauge(twin, Inquiry(cases, True, cases[0], Clues((Outcome(1),), (), (), 20, 0)))
    counted.clear()
    outcomes = gauge.outcomes(twin.build())
    assert [outcome.value for outcome in outcomes] == [1, *[None] * 18, 1]
    assert MAX_STEPS < len(counted) < 3 * MAX_STEPS


def test_no_edit_puts_a_list_inside_itself():
    """NumPy would take all the memory there is to make an array of it."""
    code = "def magnitude(a):\n    rows = [1]\n    rows += [x for x in a]\n    return rows"
    twin = Twin.of(defined("magnitude", code))
    (function,) = twin.functions
    assert twin.run(twin.build([function]), ([2],)).value == [1, 2]
    function.body[-2].value.elt.id = "rows"
    with pytest.raises(RecursionError):
        twin.build([function])


def test_the_twin_makes_no_huge_array():
    twin = Twin.of(defined("magnitude", "def magnitude(a):\n    return np.ones(a).sum()"))
    assert twin.run(twin.build(), ([2, 3],)).value == 6
    assert twin.run(twin.build(), ([8] * 7,)).failure.kind == "MemoryError"


@pytest.mark.parametrize(
    "call",
    [
        "np.linalg.svd(a)",
        "np.linalg.lstsq(a, a[:, 0])",
        "from numpy.linalg import pinv; pinv(a)",
        "import numpy.linalg as la; la.svd(a)",
        "import numpy; numpy.linalg.svd(a)",
    ],
)
def test_the_twin_decomposes_no_infinity(call):
    """LAPACK would never return."""
    twin = Twin.of(defined("magnitude", f"def magnitude(a):\n    {call}\n    return 1"))
    matrix = np.arange(12.0).reshape(4, 3)
    assert twin.run(twin.build(), (matrix,)).value == 1
    matrix[0, 0] = np.inf
    assert "did not converge" in twin.run(twin.build(), (matrix,)).failure.message


def test_a_line_whose_slip_has_no_name_is_set_apart():
    code = """
def pq_distances(query, codes, codebooks):
    pieces, out = np.split(query, len(codebooks)), []
    for row in codes:
        total = 0
        for j, code in enumerate(row):
            total += np.linalg.norm(pieces[j] - codebooks[j][code])
            out.append(total)
    return out"""
    result = graded(code)
    rows = dict(result.details)
    assert result.mistakes == ["wrong_indentation"]
    assert "out.append" in rows["Look at"] and "total +=" in rows["Also check"]


def test_no_sound_line_is_blamed_for_a_returned_exception():
    code = """
def dot_product(a, b):
    if len(a) == len(b):
        return np.dot(a, b)
    return ValueError("they differ")"""
    result = graded(code)
    assert result.mistakes == ["no_error_raised"] and "Look at" not in dict(result.details)


def test_a_variable_that_a_later_line_spoils_is_not_called_right():
    code = UNNAMED.replace("    size =", "    dot = np.tanh(dot)\n    size =")
    assert (
        dict(graded(code).details)["Right so far"] == "On this input, `size` is the length of `a`"
    )


def test_an_answer_that_does_more_than_calculate_is_not_run_again(tmp_path):
    code = "def magnitude(a):\n    open(log, 'a').write('x')\n    return np.tanh(a).sum()"
    assert not graded(code, log=tmp_path / "log").working
    assert len((tmp_path / "log").read_text()) == len(find("magnitude").inputs(0))


def test_a_set_does_not_pass_for_a_sorted_list():
    exercise = find("still_to_judge")
    outcomes = observe(lambda *case: set(exercise.reference(*case)), exercise.inputs(0))
    sent = [decode_outcome(through_json(encode_outcome(outcome))) for outcome in outcomes]
    result = exercise.judge(sent, 0)
    assert (result.score, result.mistakes) == (0, ["set_has_no_order"])
    any_order = find("unseen_queries")
    assert any_order.grade(lambda *case: set(any_order.reference(*case))).status == "correct"


def test_a_pair_of_arrays_is_described_as_one():
    result = find("exact_search").grade(lambda q, d, k: (np.tanh(q[0] @ d.T),) * min(k, 2))
    assert "Item 1 of your result" in result.message and "shape (1, 2) is wanted" in result.message


@pytest.mark.parametrize(
    ("name", "answer", "names", "says"),
    [
        ("search_budget", [15.36, 4, 768 * 10**9], "wrong_unit", "items 1 and 2 of 3"),
        ("search_budget", [14.3, 3.7, 7], "wrong_unit", "Every item"),
        ("translated_threshold", [0.3, 0.4, 0.7, 0.55], "", "items 1, 3 and 4 of 4"),
        (
            "three_database_scores",
            [sp.sqrt(14), 10, sp.Rational(1, 3)],
            "took_the_root dot_product_not_negated",
            "items 1 and 2",
        ),
        ("precision_at_base_rate", 0.138, "rate_applied_to_all_pairs", "all the pairs"),
        ("precision_at_base_rate", 0.139, "decimal_not_exact", "exact value"),
        ("distance_by_hand", 45, "added_the_vectors squared_distance", "left squared"),
        ("search_budget", [15, 360, 0, 0, 4, 0, 0, 0, 768, 0, 0, 0], "commas_in_a_number", "1_000"),
        ("order_by_alignment", ["b, c, a"], "one_long_string", "quotes of its own"),
        ("distance_by_hand", sp.sqrt(3), "", "Write out each step"),
        ("cosine_by_hand", sp.Rational(1, 2), "missing_root", "you may have made another"),
        ("cosine_from_bits", -sp.sqrt(3) / 2, "wrong_sign", "minus"),
        ("cosine_from_bits", 2 / sp.sqrt(3), "reciprocal", "upside down"),
        ("cosine_from_bits", sp.Rational(3, 4), "missing_root", "root"),
        ("cosine_from_bits", sp.sqrt(3), "off_by_a_factor", "factor"),
    ],
)
def test_by_hand_slips_are_named_item_by_item(name, answer, names, says):
    result = find(name).grade(answer)
    assert result.mistakes == names.split()
    assert says in result.message and "keep fractions" not in result.message


def test_right_answers_in_odd_styles_are_accepted():
    right = answers(Path(__file__).with_name("right_answers.txt"))
    assert len(right) == 40
    for answer in right:
        assert find(answer.exercise).grade(answer.defined(), 7).status == "correct", answer.code


def test_an_edit_that_merely_hides_a_slip_names_nothing():
    code = """
def magnitude(a):
    length = 0
    for x in a:
        length = np.tanh(length + x * x) if x else length
    return length"""
    assert graded(code).mistakes == []


BY_CHANCE = {
    "cut_to_integers": """
def int8_dot(a, b):
    return int(a) @ int(b)""",
    "sorted_by_id": """
def trec_order(scores):
    lookup = {}
    for name in scores:
        lookup[scores[name]] = name
    return [lookup[score] for score in sorted(lookup)]""",
    "no_logarithm": """
def contrastive_loss(scores, temperature):
    e = np.exp((scores - scores.max()) / temperature)
    shares = e.diagonal() / e.sum(axis=1)
    return np.log(shares.mean())""",
    "step_missing": """
def normalize_rows(matrix):
    result = matrix
    for i, j in np.ndindex(matrix.shape):
        result[i][j] = matrix[i][j] / np.linalg.norm(matrix[i])
    return result""",
    "wrong_axis step_missing": """
def centred_cosines(query, documents):
    mean, spread = documents.mean(axis=0), documents.std(axis=0)
    rows, q = (documents - mean) / spread, (query - mean) / spread
    return rows @ q / np.linalg.norm(rows, axis=1) / np.linalg.norm(q)""",
    "no_division": """
def cosines_from_index(squared):
    return 0.3 * squared * squared - squared""",
}


@pytest.mark.parametrize("names", BY_CHANCE)
def test_a_name_that_is_untrue_of_the_code_is_not_given(names):
    result = graded(BY_CHANCE[names])
    assert result.score == 0 and set(names.split()).isdisjoint(result.mistakes)


@pytest.mark.parametrize(
    ("code", "name", "untrue"),
    [
        (
            """
def top_k(scores, k):
    return np.argsort(scores)[-k:]""",
            "ties_to_the_higher_index",
            ["higher index first", "scores are in order"],
        ),
        (
            """
def precision_recall_at(scores, relevant, threshold):
    accepted = scores >= threshold
    hits = np.sum(accepted == relevant)
    precision = np.sum(accepted & relevant) / np.sum(accepted) if np.sum(accepted) else 0
    return precision, hits / np.sum(relevant) if np.sum(relevant) else 0""",
            "wrong_operator",
            ["arithmetic"],
        ),
        (
            """
def closeness_from_faiss(scores):
    return 1 - np.sqrt(np.clip(scores, 0, 1) / 2)""",
            "clipped_from_above",
            ["the result"],
        ),
        (
            """
def contrastive_loss(scores, temperature):
    s = (scores - scores.max()) / temperature
    return np.mean(np.log(np.exp(s).sum(axis=1)) - np.diag(s))""",
            "exponential_overflows",
            ["overflow"],
        ),
        (
            """
def projected_scores(queries, documents, signs):
    out = np.zeros((len(queries), len(documents)))
    for i, q in enumerate(queries):
        total = 0
        for j, d in enumerate(documents):
            total += (q @ signs) @ (d @ signs)
            out[i, j] = total / signs.shape[1]
    return out""",
            "not_reset",
            ["only once", "outer loop"],
        ),
    ],
)
def test_a_slip_is_not_described_as_other_code_would_make_it(code, name, untrue):
    result = graded(code)
    assert name in result.mistakes
    assert not [words for words in untrue if words in str(result)]


def test_an_operation_that_the_code_lacks_is_named_whatever_else_is_wrong():
    code = """
def projected_scores(queries, documents, signs):
    return np.sign(queries @ signs) @ np.sign(documents @ signs).T + 7"""
    assert graded(code).mistakes == ["no_division"]


@pytest.mark.parametrize("line", ["rows.append(rows)", "rows += rows", "n *= n"])
def test_a_value_that_runs_away_stops_the_twin(line):
    # An edit may make any of these, and NumPy fills the memory given a list that holds itself.
    code = f"""
def magnitude(a):
    rows, n = [1], 3
    for _ in range(20):
        {line}
    return 0"""
    twin = Twin.of(defined("magnitude", code))
    assert twin.run(twin.build(), (np.ones(2),)).failure


@pytest.mark.parametrize(
    "code",
    [
        """
def gaps_from_average(a):
    out = a.copy()
    out[:] = a - a.mean()
    return out""",
        """
def probe_search(query, documents, centroids, lists, probes, k):
    opened = np.isin(lists, np.argsort(-centroids @ query)[:probes])
    return np.argsort(-(documents @ query) * opened)[: min(k, opened.sum())]""",
        """
def float16_cosine(a, b):
    x, y = a / a.max(), b / a.max()
    return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y)))""",
        """
def unseen_queries(train, test):
    seen = {d: grade for labels in train.values() for d, grade in labels.items()}
    return [q for q in test if not any(min(g, seen.get(d, 0)) > 0 for d, g in test[q].items())]""",
        """
def fill_budget(scores, lengths, budget):
    order = np.lexsort((lengths, -scores))
    return order[lengths[order].cumsum() <= budget]""",
    ],
)
def test_a_slip_that_few_inputs_show_loses_marks(code):
    assert graded(code).status != "correct"
