import random
from itertools import product

import numpy as np
import pytest

import maxent_core as mx
from tests.core.graphical import cases

BAYES = "BAYES\n2\n2 2\n2\n1 0\n2 0 1\n\n2\n0.3 0.7\n\n4\n0.9 0.1 0.2 0.8\n"

# log10 Z (None where the junction tree is past the limit) and ln MAP.
PUBLISHED = {
    "06-grid3x3": (14.889867, 33.9132),
    "07-grid4x4": (44.449544, 102.06202),
    "ChestClinic": (-0.957464, -3.652222),
    "DBN_11": (None, 133.464195),
    "Grids_11": (None, 387.894789),
    "Grids_12": (303.085957, 695.82487),
    "Promedus_24": (-5.861811, -14.051126),
    "Segmentation_11": (-23.996092, -56.036789),
    "uai-dual-circ-reduced": (-0.081324, -2.642235),
}
# The ln MAP of the other public files. Promedus_27's and Segmentation_14's meet their bounds.
LARGER = {
    "CSP_11": -3.694313,
    "CSP_12": -3.155394,
    "ObjectDetection_15": -229.945736,
    "ObjectDetection_47": -189.127175,
    "Pedigree_11": -65.744317,
    "Promedus_27": -19.46752,
    "Segmentation_14": -100.495677,
    "c432.isc.cnf": 0,
    "linkage_16": -143.66208,
    "log-2.cnf": 0,
}


def marginals(model):
    path = mx.regularized_path(model, mx.exact_entropy(model), [1])
    return path.moments[0, : len(model.variables)]


def markov(count, *factors):
    scopes = " ".join(f"{len(scope)} {' '.join(map(str, scope))}" for scope, _ in factors)
    tables = " ".join(f"{len(table)} {' '.join(map(str, table))}" for _, table in factors)
    return mx.parse_uai(f"MARKOV {count} {'2 ' * count} {len(factors)} {scopes} {tables}")


def read_public(public, name):
    return mx.read_uai(public / "uai" / f"{name}.uai", public / "uai" / f"{name}.uai.evid")


@pytest.mark.parametrize(
    "text",
    [
        BAYES,
        BAYES.lower().replace("\n", "\r\n"),
        BAYES.replace("\n", "\r"),
        "\ufeff" + " ".join(BAYES.split()),
        "Bayes net of two nodes\n\n" + BAYES.replace(" ", "\t").replace("0.7", "0.7 # prior"),
        "# BAYES 3\n" + BAYES.replace("0.", ".").replace(".9", "+9E-1"),
        BAYES.replace("2 0 1", "2 1 0").replace("0.1 0.2", "0.2 0.1"),
    ],
)
def test_table_layout_however_it_is_saved(text):
    assert marginals(mx.parse_uai(text)) == pytest.approx([0.7, 0.59])


@pytest.mark.parametrize("evidence", ["1 1 1", "1\r\n1 1 1\r\n", "# seen\n2 1 1 1 1"])
def test_evidence(evidence):
    model = mx.parse_uai(BAYES, evidence)
    assert mx.log_partition(model) == pytest.approx(np.log(0.59))
    assert marginals(model) == pytest.approx([0.56 / 0.59, 1])


@pytest.mark.parametrize("evidence", [None, "", "0", "1\n0"])
def test_no_evidence(evidence):
    assert mx.parse_uai(BAYES, evidence).forbidden == ()


def test_number_spelling():
    model = markov(2, ((0, 1), ["1e-05", "1E+3", ".5", "1e-400"]))
    scores = [model.score({0: a, 1: b}) for a, b in product((0, 1), repeat=2)]
    assert scores == pytest.approx([*np.log([1e-5, 1e3, 0.5]), -400 * np.log(10)])


@pytest.mark.parametrize("build", [mx.exact_entropy, mx.edgewise_entropy, mx.tree_entropy])
@pytest.mark.parametrize(
    ("factors", "best", "value"),
    [
        (
            [((0, 1, 2), [0, 1, 1, 0, 1, 0, 0, 1]), *(((v,), [1, 2]) for v in range(3))],
            "111",
            np.log(8),
        ),
        (
            [((0, 1), np.exp([-1, -3, -3, -1])), *(((v,), np.exp([-2, -1])) for v in (0, 1))],
            "11",
            -3,
        ),
        ([((0, 1), [0, 5, 3, 3])], "01", np.log(5)),
        ([((), [3]), ((0,), [2, 1])], "0", np.log(6)),
    ],
    ids=["parity", "all scores negative", "joint against marginal", "a constant factor"],
)
def test_hard_cases(build, factors, best, value):
    model = markov(len(best), *factors)
    found = mx.certify(model, mx.proximal_path(model, build(model), [1, 1]))
    assert found.optimal and found.value == pytest.approx(value)
    assert "".join(map(str, found.assignment.values())) == best


@pytest.mark.parametrize("scale", [1, 300, 1e9])
@pytest.mark.parametrize("seed", range(4))
def test_round_trip(seed, scale, tmp_path):
    small = cases.random_model(np.random.default_rng(seed), zeros=seed % 2)
    theta = dict(zip(small.features, scale * small.theta, strict=True)) | {(9,): 0, (7, 8): 0}
    model = mx.Model(theta, scale * small.constant, small.forbidden)
    mx.write_uai(model, tmp_path / "model.uai")
    again = mx.read_uai(tmp_path / "model.uai")
    assert again.features == model.scopes
    assert again.theta == pytest.approx(model.theta, rel=1e-14, abs=1e-15)
    assert again.constant == pytest.approx(model.constant, rel=1e-14)
    assert np.array_equal(cases.vertices(again), cases.vertices(model))


@pytest.mark.parametrize(
    ("text", "evidence", "message"),
    [
        ("", None, "MARKOV or BAYES"),
        (BAYES.replace("2 2\n", "2 3\n"), None, "Table 1 has 4 entries, but its factor needs 6"),
        (BAYES.replace("2 2\n", "2 0\n"), None, "Variable 1 has no states"),
        ("MARKOV 1 3 0", "1 0 3", "states are 0 to 2"),
        ("MARKOV 1 99999999999 0", None, "limit"),
        (BAYES[:-5], None, "ends before the end of table 1"),
        (BAYES + "2 1 1", None, "goes on after"),
        (BAYES.replace("2 0 1", "2 0 2"), None, "has variable 2"),
        (BAYES.replace("2 0 1", "2 0 0"), None, "twice"),
        (BAYES.replace("\n4\n", "\n3\n"), None, "needs 4"),
        (BAYES.replace("0.3", "0,3"), None, "'0,3'"),
        (BAYES.replace("0.3", "nan"), None, "'nan'"),
        (BAYES.replace("0.3", "-0.3"), None, "negative"),
        (BAYES.replace("0.3 0.7", "0 0"), None, "all zeros"),
        ("MARKOV 999999999999", None, "limit"),
        ("MARKOV 1 2 999999999999", None, "limit"),
        ("MARKOV 1 2 1 60", None, "limit"),
        ("MARKOV 0 0", None, "no variables"),
        (BAYES, "1 5 0", "variable 5"),
        (BAYES, "1 0 2", "not 0 or 1"),
        (BAYES, "2 0 0 0 1", "both values"),
        (BAYES, "2 0 0", "one sample"),
        (BAYES, "2 1 0 0 1 0 1", "one sample"),
        (BAYES, "1 rain 0", "'rain'"),
    ],
)
def test_bad_files_name_the_cause(text, evidence, message):
    with pytest.raises(mx.InputError, match=message):
        mx.parse_uai(text, evidence)


def test_fuzzed_files_give_a_model_or_an_input_error():
    rng = random.Random(0)
    odd = [
        "",
        "0",
        "1",
        "2",
        "-1",
        "1e999",
        "1e-99999999999",
        "9" * 400,
        "#",
        "\0",
        "٣",
        "0e5",
        "-0",
    ]
    accepted = 0
    for _ in range(3000):
        files = [BAYES.split(), ["1", "1", "0"]]
        for words in rng.choices(files, [4, 1], k=rng.randint(1, 3)):
            words[rng.randrange(len(words))] = rng.choice(odd)
        try:
            value = mx.log_partition(mx.parse_uai(*map(" ".join, files)))
        except mx.InputError:
            continue
        assert np.isfinite(value)
        accepted += 1
    assert accepted > 100


@pytest.mark.parametrize("name", PUBLISHED)
def test_public_bounds(public, name):
    model, (log10_z, best) = read_public(public, name), PUBLISHED[name]
    path = mx.regularized_path(model, mx.edgewise_entropy(model), np.geomspace(10, 1e-3, 15))
    found = mx.certify(model, path)
    assert path.converged and path.bounds.min() >= best - 1e-6
    assert best - 1e-4 < found.value <= best + 1e-6 <= found.upper_bound + 2e-6
    if log10_z:
        assert mx.log_partition(model) / np.log(10) == pytest.approx(log10_z, abs=1e-6)


@pytest.mark.parametrize("name", LARGER)
def test_every_public_file_gets_an_allowed_assignment_and_a_bound(public, name):
    model, best = read_public(public, name), LARGER[name]
    found = mx.certify(model, mx.regularized_path(model, mx.block_entropy(model, []), [1]))
    assert -np.inf < found.value == model.score(found.assignment) <= best + 1e-6
    assert best - 1e-6 <= found.upper_bound < np.inf
    assert found.optimal == (name[:3] not in ("CSP", "Ped", "lin"))
    assert found.value == pytest.approx(best, abs=1e-6) or name == "linkage_16"


@pytest.mark.parametrize(
    "name", ["CSP_12", "Grids_12", "Pedigree_11", "Promedus_24", "Promedus_27", "Segmentation_14"]
)
def test_public_marginals(public, name):
    published = np.array((public / "uai" / f"{name}.uai.MAR").read_text().split()[2:], float)
    model = read_public(public, name)
    path = mx.regularized_path(model, mx.exact_entropy(model), [1])
    found = [x for v, states in model.states.items() for x in (states, *path.marginal(v)[0])]
    assert found == pytest.approx(published, abs=2e-6)


@pytest.mark.parametrize("name", sorted(PUBLISHED.keys() - {"DBN_11"}))
def test_public_tightening(public, name):
    found = mx.tighten(read_public(public, name)).certificate
    assert found.optimal and found.value == pytest.approx(PUBLISHED[name][1], abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_many_states_are_read_and_written(seed):
    factors = cases.random_factors(np.random.default_rng(seed), zeros=seed % 2)
    scores = cases.joint_scores(factors)
    words = ["MARKOV", scores.ndim, *scores.shape, len(factors)]
    words += [number for scope, _ in factors for number in (len(scope), *scope)]
    words += [number for _, table in factors for number in (table.size, *np.exp(table).flat)]
    model = mx.parse_uai(" ".join(map(str, words)))
    for read in model, mx.parse_uai(mx.format_uai(model)):
        assert tuple(read.states.values()) == scores.shape
        found = [read.score(dict(enumerate(x))) for x in np.ndindex(scores.shape)]
        assert found == pytest.approx(scores.ravel())
