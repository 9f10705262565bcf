import random

import numpy as np
import pytest
from scipy.special import zeta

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
        ("beta", "k^1.01", 1 / zeta(1.01)),
        ("beta", "3^k/2^k", 0.5),
        ("beta", "k^pi", 1 / zeta(np.pi)),
        ("beta", "k^1.01 + k^1.005", None),
    ],
)
def test_limits_of_formulas(given, text, limit):
    assert mx.schedule("formula", 20, given=given, text=text).limit == pytest.approx(limit)


@pytest.mark.parametrize(
    "text", ["2, 1, 0.5", "2,1,.5", "[2 1 5E-1]", "2\r\n1\r\n\r\n1/2\n", "2; 1; 0,5;", "2\t1\t0,5"]
)
def test_lists_as_people_type_them(text):
    assert mx.schedule("list", text=text).alphas.tolist() == [2, 1, 0.5]


def test_a_list_takes_a_doubtful_comma_as_a_separator_and_never_guesses_at_thousands():
    assert mx.schedule("list", text="2,1").alphas.tolist() == [2, 1]
    assert mx.schedule("list", text="1,5, 0,25").alphas.tolist() == [1.5, 0.25]
    with pytest.raises(mx.AmbiguousError):
        mx.schedule("list", text="1,000 500")


def test_a_list_says_nothing_of_what_comes_after_it():
    doubling = mx.schedule("list", given="beta", text="2 4 8 16 32 64 128 256 512 1024")
    assert doubling.stalls is None and doubling.limit is None


FATES = {
    ("beta", True): "k^1.01; k*log(k+1)^1.5; k^1.00000000000000000001; k^k; exp(sqrt(k)); 1.0001^k;"
    "k^2 + sin(k); 2^floor(k/3); k^log(k+1); k^2*(2 + cos(k)); 2^k + k; 2^k/k^9; max(k, k^2/1e200);"
    "k*log(k+1)*log(log(k+3))^1.1; 1 + (k/1e200)^2; k^(2 + 1/k); ceil(k/2)^2; 4^log2(k); k^sqrt(2)",
    ("beta", False): "k^3/(k^2+1); k*log(k+1)*log(log(k+3)); k^0.1*k^0.9; (k^(1/3))^3; k + 1e6;"
    "min(k^2, 1e200); k*log2(k+1); 1e9*k^0.999; 0.7^k; (2 + sin(k))*k; log(2^k + 1); 1/sin(1/k)",
    ("beta", None): "(k+1)^2 - k^2; k^(1 + 1/k); k^2*abs(sin(k)); 100 - k; (k - 50)^2; 1e9 - k;"
    "k^(1 + sin(k)); 1 + k^2*(k % 2); min(9^9^9^9, k); k^(1 + 1e-9999)",
    ("alpha", True): "1; k; 2 + sin(k); 1e-200 + 1/k; max(0.5^k, 1e-9); 2^(1/k); cos(1/k)",
    (
        "alpha",
        False,
    ): "1/log(log(k+3)); k^-0.001; 1e9*0.9999^k; (2 + sin(k))/k; log(1 + 1/k); k/2^k",
    ("alpha", None): "abs(sin(k)); sqrt(k+1) - sqrt(k); 100 - k; 1 - k/1e9",
}


@pytest.mark.parametrize(("given", "stalls"), FATES)
def test_a_stall_is_proved_refuted_or_unknown(given, stalls):
    for text in FATES[given, stalls].split(";"):
        assert mx.schedule("formula", 5, given=given, text=text).stalls is stalls, text


def test_bertrands_series_in_disguise():
    rng = random.Random(0)
    bases = ["(k + 2)", "((k^3 + 5)/(k^2 + 1))", "sqrt(4k^2 + k)", "ceil(k + 2 + sin(k))"]
    for _ in range(200):
        exponents = [rng.choice([1, 1, 1, 0, 0.99, 1.01, 2]) for _ in range(3)]
        factors = [form.format(rng.choice(bases)) for form in ("{}", "ln({})", "ln(3 + log2({}))")]
        text = "*".join(f"{factor}^{p}" for factor, p in zip(factors, exponents, strict=True))
        found = mx.schedule("formula", 5, given="beta", text=text)
        assert found.stalls is (exponents > [1, 1, 1]), text
        assert found.limit is None or found.limit < found.alphas[-1]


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
