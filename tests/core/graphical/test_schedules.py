import random

import numpy as np
import pytest

import maxent_core as mx

K = np.arange(1, 21)


def test_the_map_goes_both_ways():
    assert mx.equivalent_alphas([1] * 20) == pytest.approx(1 / K)
    betas = np.random.default_rng(0).uniform(0.1, 10, 50)
    assert mx.equivalent_betas(mx.equivalent_alphas(betas)) == pytest.approx(betas)
    with pytest.raises(mx.InputError, match=r"step 3.*no proximal twin"):
        mx.equivalent_betas([2, 1, 1])


@pytest.mark.parametrize(
    ("kind", "given", "settings", "formula", "values", "limit"),
    [
        ("constant", "beta", {"scale": 3}, "3", 3 + 0 * K, 0),
        ("constant", "alpha", {"scale": 3}, "3", 3 + 0 * K, 3),
        ("harmonic", "alpha", {"scale": 2}, "2/k", 2 / K, 0),
        ("harmonic", "beta", {}, "1 / K", 1 / K, 0),
        ("power", "alpha", {"exponent": 0.5}, "1/sqrt(k)", K**-0.5, 0),
        ("power", "beta", {"exponent": -1}, "k", K, 0),
        ("power", "beta", {"exponent": -2}, "k²", K**2, 6 / np.pi**2),
        ("power", "beta", {"exponent": -1.1}, "k^1.1", K**1.1, 1 / 10.5844484649),
        ("geometric", "alpha", {"scale": 4}, "4 × 2^−k", 4 / 2.0**K, 0),
        ("geometric", "beta", {"ratio": 2}, "2**k", 2.0**K, 1),
        ("geometric", "beta", {"ratio": 0.9}, "0.9^k", 0.9**K, 0),
    ],
)
def test_a_kind_and_its_formula(kind, given, settings, formula, values, limit):
    for found in (
        mx.schedule(kind, 20, given=given, **settings),
        mx.schedule("formula", 20, given=given, text=formula),
    ):
        assert (found.alphas if given == "alpha" else found.betas) == pytest.approx(values)
        assert found.limit == pytest.approx(limit, rel=1e-6) and found.stalls == (limit > 0)
        if found.betas is None:
            assert "no proximal twin" in found.no_twin
        else:
            assert mx.equivalent_alphas(found.betas) == pytest.approx(found.alphas)


@pytest.mark.parametrize(
    ("given", "text", "limit"),
    [
        ("alpha", "0.5 + 1/k", 0.5),
        ("alpha", "1/ln(k + 1)", 0),
        ("alpha", "max(1/k, 0.1)", 0.1),
        ("alpha", "(k + 1)/(2*k)", 0.5),
        ("alpha", "2 + sin(k)", None),
        ("alpha", "100 - k", None),
        ("beta", "k*(k + 1)", 1),
        ("beta", "k*log(k + 1)", 0),
        ("beta", "2 + sin(k)", 0),
        ("beta", "1 + k % 2", 0),
    ],
)
def test_limits_of_formulas(given, text, limit):
    assert mx.schedule("formula", 20, given=given, text=text).limit == pytest.approx(limit)


@pytest.mark.parametrize(
    "text", ["2, 1, 0.5", "2,1,.5", "[2 1 5E-1]", "2\r\n1\r\n\r\n1/2\n", "2; 1; 0,5;", "2\t1\t0,5"]
)
def test_lists_as_people_type_them(text):
    assert mx.schedule("list", text=text).alphas.tolist() == [2, 1, 0.5]


def test_a_list_stalls_when_it_levels_off():
    doubling = mx.schedule("list", given="beta", text="2 4 8 16 32 64 128 256 512 1024")
    assert doubling.stalls and doubling.limit is None
    assert not mx.schedule("list", given="beta", text="1 1 1 1 1 1").stalls


@pytest.mark.parametrize(
    "text",
    [
        *("", "k +", "x", "k.real", "k[0]", "'1'", "1j", "[k]", "k if k else 1", "k < 2", "sqrt"),
        *(
            "open('f')",
            "lambda: 1",
            "k = 1",
            "1; 2",
            "sqrt(k, k)",
            "sqrt(k, f=exp)",
            "min(k)",
            "\0",
        ),
        *("9^9^9^9", "1/(k - 3)", "-k", "log(-k)", "k+" * 200 + "k", "(" * 99 + "k", "1 << 99"),
    ],
)
def test_bad_formulas(text):
    with pytest.raises(mx.InputError):
        mx.schedule("formula", text=text)


@pytest.mark.parametrize(
    "settings",
    [
        *({"steps": steps} for steps in (0, 2.5, 10**12)),
        *({"kind": "list", "text": t} for t in ("", "1, two", "1, 0", "1/0", None, "1 " * 10_001)),
        {"kind": "linear"},
        {"given": "gamma"},
        {"scale": -1},
        {"ratio": np.nan},
        {"ratio": 2, "steps": 2000},
    ],
)
def test_bad_schedules(settings):
    with pytest.raises(mx.InputError):
        mx.schedule(**{"kind": "geometric"} | settings)


def test_fuzzed_text_gives_a_schedule_or_an_input_error():
    rng = random.Random(0)
    pieces = [*"kk123+-*/^(),;.% e", "1e308", "1e-300", "exp(", "log(", "max(", "'", "_", "//", "é"]
    accepted = 0
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        try:
            found = mx.schedule(
                rng.choice(["list", "formula"]), 5, given=rng.choice(["alpha", "beta"]), text=text
            )
        except mx.InputError:
            continue
        assert np.isfinite(found.alphas).all() and (found.alphas > 0).all()
        accepted += 1
    assert accepted > 100


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2k", "2*k"),
        ("1/(3(k+1))", "1/(3*(k+1))"),
        ("2 sqrt(k)", "2*sqrt(k)"),
        ("2k(k+1)(k+2)", "2*k*(k+1)*(k+2)"),
        ("1e-3k^2", "0.001*k*k"),
        ("(1/2)k + 2e", "k/2 + 2*e"),
        ("k log2(k+1)/2", "k*log2(k+1)/2"),
        ("exp(-.5k)", "exp(-k/2)"),
        ("1/k + 2 pi k", "1/k + 2*pi*k"),
    ],
)
def test_implicit_products(typed, meant):
    found, wanted = (mx.schedule("formula", 5, text=text).alphas for text in (typed, meant))
    assert found == pytest.approx(wanted)


@pytest.mark.parametrize("text", ["1/2k", "1/k ln(k+1)", "1/(k+1)(k+2)", "3*2^2k", "e^-2k"])
def test_an_ambiguous_product_is_refused(text):
    with pytest.raises(mx.InputError, match="two ways"):
        mx.schedule("formula", text=text)
