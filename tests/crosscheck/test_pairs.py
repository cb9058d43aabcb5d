"""Any two functions: ports that are faithful pass, and slips are found, shrunk and named."""

import subprocess
from dataclasses import dataclass

import numpy as np
import pytest
import rdata
from scipy.io import loadmat

import crosscheck
from crosscheck.arguments import parse_arguments
from crosscheck.inputs import noise
from pyref import InputError

Y, X = 5 + noise(1, 30), 3 + noise(2, 12, 4) * [1, 2, 3, 4]
EMA_M = "function z = ema(y, a)\n  z = filter(a, [1, a - 1], y, (1 - a) * y(1));\nend"
EMA_PY = """
    def smooth(signal, weight):
        z = [signal[0]]
        for value in signal[1:]:
            z.append(weight * value + (1 - weight) * z[-1])
        return z
"""


def failed_kinds(result):
    return {
        kind for kind, record in zip(result.kinds, result.records, strict=True) if record.failed
    }


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (lambda y: y.sum(), lambda y: y[:30].sum(), "sizes"),
        (lambda y: y.argmax(), lambda y: y.argsort(kind="stable")[-1], "ties"),
        (lambda y: np.floor(y + 0.5), lambda y: y.round(), "ties"),
        (lambda y: y % 2, lambda y: np.fmod(y, 2), "signs"),
        (lambda y: y.var(), lambda y: np.mean(y**2) - y.mean() ** 2, "offset"),
        (lambda y: y / y.max(), lambda y: y / (y.max() + 1e-12), "units"),
        (lambda y: y[1:].sum(), lambda y: y[1] + y[2:].sum(), "single"),
    ],
)
def test_a_slip_that_the_example_hides_is_found_under_its_kind(first, second, kind):
    result = crosscheck.compare(first, second, {"y": Y})
    assert result.records[0].passed
    assert kind in failed_kinds(result)
    assert not np.array_equal(*(answer(f, result.smallest) for f in (first, second)))
    assert crosscheck.compare(first, second, {"y": Y}, skip=list(failed_kinds(result)))


def answer(function, inputs):
    try:
        return function(**inputs)
    except IndexError:
        return None


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (lambda X, a: a * np.cov(X.T, ddof=0), "divisor is n,"),
        (lambda X, a: 2.5 * a * np.cov(X.T), "2.5 times"),
        (lambda X, a: (1 - a) * np.cov(X.T), "used as 1 − a"),
        (lambda X, a: 0.3 * np.cov(X.T), "`a` is ignored"),
        (lambda X, a: a * np.cov(X), "other axis"),
    ],
)
def test_the_cause_is_named(second, words):
    result = crosscheck.compare(lambda X, a: a * np.cov(X.T), second, {"X": X, "a": 0.3})
    assert words in " ".join(result.diagnoses)
    assert "pyref" not in result.summary()


def test_a_disagreement_shrinks_to_a_few_short_numbers():
    result = crosscheck.compare(np.median, lambda a: np.sort(a)[len(a) // 2], {"a": noise(3, 500)})
    (small,) = result.smallest.values()
    assert len(small) == 4  # the shortest even length that is tried
    assert np.array_equal(small, small.round(3))


def test_rounding_is_told_from_error_by_the_problems_sensitivity():
    A = np.vander(np.linspace(1, 2, 9)) + 0.0
    case = {"A": A, "b": noise(1, 9)}

    def by_qr(A, b):
        Q, R = np.linalg.qr(A)
        return np.linalg.solve(R, Q.T @ b)

    def solved(A, b):
        return np.linalg.solve(A, b)

    result = crosscheck.compare(solved, by_qr, case, skip="all")
    assert result
    assert result.records[0].error > 1e-10
    assert not crosscheck.compare(solved, lambda A, b: 1.01 * by_qr(A, b), case, skip="all")
    easy = case | {"A": np.eye(9) + 0.1}
    assert not crosscheck.compare(solved, lambda A, b: (1 + 1e-9) * by_qr(A, b), easy, skip="all")


def test_an_output_that_rounding_alone_decides_is_no_agreement():
    def chaos(y):
        x = y / 10
        for _ in range(200):
            x = 4 * x * (1 - x)
        return x

    result = crosscheck.compare(chaos, lambda y: chaos(y / 2), {"y": Y}, skip="all")
    assert not result
    assert "could not be compared" in result.summary()


def test_refusing_is_agreement_only_if_both_do():
    def root(y):
        if y.min() < 0:
            raise ValueError("negative")
        return np.sqrt(y)

    assert "refused by both" in crosscheck.compare(root, root, {"y": Y}).summary()
    assert crosscheck.compare(root, lambda y: np.sqrt(y), {"y": Y})
    result = crosscheck.compare(root, lambda y: np.sqrt(abs(y)), {"y": Y})
    assert failed_kinds(result) == {"signs"}
    assert "do not both run" in result.summary()
    with pytest.raises(InputError, match="fails on your inputs: ValueError: negative"):
        crosscheck.compare(root, root, {"y": -Y})


def test_signs_and_order_are_free_only_on_request():
    def first(X, k):
        _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
        return {"s": s[:k], "P": Vt[:k].T}

    def second(X, k):
        s, P = first(X, k).values()
        return s[::-1], -P[:, ::-1]

    case = {"X": X, "k": 2}
    assert "--free-signs P --free-order s,P" in crosscheck.compare(first, second, case).summary()
    crosscheck.assert_same(first, second, case, free_signs="P", free_order="s,P")
    with pytest.raises(AssertionError, match="do not agree"):
        crosscheck.assert_same(first, second, case, free_order="s,P")


def test_a_vectors_free_sign_is_one_sign():
    case = {"y": Y - 5}
    assert crosscheck.compare(lambda y: y, lambda y: -y, case, free_signs="output1")
    assert not crosscheck.compare(lambda y: y, lambda y: abs(y), case, free_signs="output1")


def test_outputs_pair_by_name_then_position_and_can_be_picked():
    @dataclass
    class Result:
        top: float
        centre: float
        label: str = "text"

    def first(y):
        return {"mean": y.mean(), "top": y.max(), "label": "text"}

    def second(y):
        return Result(y.max(), y.mean())

    assert crosscheck.compare(first, second, {"y": Y}, outputs=["centre", "top"])
    assert not crosscheck.compare(first, second, {"y": Y}, outputs="mean=top")
    with pytest.raises(InputError, match="label of first is not numeric"):
        crosscheck.compare(first, second, {"y": Y})
    assert not crosscheck.compare(lambda y: (y, 2 * y), lambda y: y, {"y": Y})


def test_single_numbers_may_stand_for_a_vector():
    vector, numbers = lambda y: np.r_[y.min(), y.max()], lambda y: (y.min(), y.max())
    assert crosscheck.compare(vector, numbers, {"y": Y})
    assert crosscheck.compare(numbers, vector, {"y": Y})
    assert not crosscheck.compare(vector, lambda y: numbers(y)[::-1], {"y": Y})


@pytest.mark.octave
def test_a_function_for_rows_gets_rows(write):
    path = write("steps.m", "function d = steps(y)\n  d = [0, diff(y)];\nend")
    crosscheck.assert_same(path, lambda y: np.diff(y, prepend=y[0]), {"y": Y}, skip="all")


def test_imaginary_parts_count():
    result = crosscheck.compare(lambda y: np.fft.fft(y), lambda y: np.fft.fft(y).conj(), {"y": Y})
    assert result.diagnoses == ["`output1_imaginary` is right but for its sign."]


@pytest.mark.parametrize(
    ("first", "options", "words"),
    [
        (lambda y: y + np.random.default_rng().random(), {}, "random"),
        (lambda y: y, {"skip": "tie"}, "no kind or argument tie"),
        (lambda y: y, {"free_signs": "P"}, "no output named P"),
        (lambda y: y, {"cases": []}, "Give an example"),
        (lambda y: y, {"cases": [{"y": Y}, {"x": Y}]}, "same arguments"),
        (lambda y: y, {"cases": {"y": None}}, "real numbers"),
        ("nothing.m", {}, "no file"),
    ],
)
def test_bad_input_is_refused(first, options, words):
    with pytest.raises(InputError, match=words):
        crosscheck.compare(first, lambda y: y, **{"cases": {"y": Y}} | options)


def test_arguments_from_the_command_line(write, tmp_path):
    table = write("a table.csv", "time;level\n1;2,5\n2;3,5\n3;9,0\n")
    texts = ["k=3", "a=3e-1", "on=TRUE", "how=mean", "v=[1, 2]", f"y={table}:level"]
    *scalars, v, y = parse_arguments(texts).values()
    assert [(type(s), s) for s in scalars] == [(int, 3), (float, 0.3), (bool, True), (str, "mean")]
    assert (v.tolist(), v.dtype, y.tolist()) == ([1, 2], float, [2.5, 3.5, 9])
    for text, words in (("y=typo.csv", "no file"), ("a=0,3", "as 0.5"), ("a", "NAME=VALUE")):
        with pytest.raises(InputError, match=words):
            parse_arguments([text])


@pytest.mark.octave
def test_the_command_records_an_m_file_for_a_machine_without_octave(run_crosscheck, write):
    original, port = write("ema.m", EMA_M), write("port.py", EMA_PY)
    write("y.csv", "\n".join(map(str, Y)))
    arguments = ["--arg", "a=0.3", "--arg", "y=y.csv", "--record", "kept"]
    live = run_crosscheck("compare", "ema.m", "port.py", *arguments)
    assert live.returncode == 0, live.stdout + live.stderr
    port.write_text(port.read_text().replace("[signal[0]]", "[0]"))
    wrong = run_crosscheck("compare", "kept", "port.py", engines=False)
    assert wrong.returncode == 1
    assert "element 1: 0, where ema.m (recorded) has" in wrong.stdout
    saved = original.parent / "crosscheck-output"
    assert np.array_equal(
        loadmat(saved / "smallest.mat")["y"][:, 0], np.load(saved / "smallest.npz")["y"]
    )
    assert not list(original.parent.rglob(".hypothesis"))
    original.write_text(EMA_M + "\n% changed")
    with pytest.raises(InputError, match="stale"):
        crosscheck.compare(original.parent / "kept", port)


@pytest.mark.octave
def test_an_exported_function_runs_in_matlab_with_its_helper(write, tmp_path):
    write("twice.m", "function y = twice(x)\n  y = 2 * x;\nend")
    path = write("peak.m", "function [top, at] = peak(y)\n  [top, at] = max([twice(y), 0]);\nend")
    crosscheck.export_function(tmp_path / "out", path, {"y": Y}, indices="at", rows="y")
    subprocess.run(["octave-cli", "--norc", "--eval", "run_all"], cwd=tmp_path / "out", check=True)

    def peak(y):
        return np.r_[2 * y, 0].max(), np.r_[2 * y, 0].argmax()

    crosscheck.assert_same(tmp_path / "out", peak)
    assert not crosscheck.compare(tmp_path / "out", lambda y: (2 * y.max(), y.argmax() + 1))
    with pytest.raises(InputError, match="crosscheck compare"):
        crosscheck.import_answers(tmp_path / "out")


@pytest.mark.r
def test_r_with_indices_and_its_smallest_inputs(write, tmp_path):
    text = "helper <- function() 1\nmeans <- function(rows, X) colMeans(X[rows, ])"
    case = {"X": X, "rows": [1, 12, 3, 3, 5]}
    with pytest.raises(InputError, match=r"Name one, as .*a.R:means"):
        crosscheck.compare(write("a.R", text), lambda X, rows: 0, case)
    code = f"{tmp_path / 'a.R'}:means"
    result = crosscheck.compare(code, lambda X, rows: X[rows].mean(0), case, indices="rows")
    assert failed_kinds(result) == {"single"}
    result.save_smallest(tmp_path)
    in_r, in_python = (
        rdata.read_rda(tmp_path / "smallest.RData"),
        np.load(tmp_path / "smallest.npz"),
    )
    assert np.array_equal(in_r["rows"], in_python["rows"] + 1)
    assert np.array_equal(in_r["X"], in_python["X"])


def test_a_task_of_ones_own(write, tmp_path):
    write("ema/model.py", EMA_PY)
    write("ema/from_zero.py", EMA_PY.replace("[signal[0]]", "[0.0]"))
    write("ema/y.csv", "\n".join(map(str, Y)))
    definition = """
        reference = "model.py"
        implementations = ["model.py", "from_zero.py"]
        outputs = {z = "the smoothed signal"}
        cases = [{signal = "y.csv", weight = 0.3}, {weight = 0.9, signal = [1, 4, 2]}]
        mistakes = {"It starts from 0." = "from_zero.py"}
    """
    folder = write("ema/task.toml", definition).parent
    result = crosscheck.verify(folder, folder / "from_zero.py")
    assert result.diagnoses == ["It starts from 0."]
    assert "does not agree with model.py on smooth" in result.summary()
    assert "pyref" not in result.summary()
    assert [record.passed for record in crosscheck.run(folder)] == [True, True, False, False]
    write("ema/task.toml", definition + "    tolerence = 0.1")
    with pytest.raises(InputError, match="has the key tolerence"):
        crosscheck.verify(folder, folder / "model.py")


def test_a_long_smooth_column_is_a_vector(tmp_path):
    signal = np.sin(np.arange(300) / 20)
    np.savetxt(tmp_path / "signal.csv", signal)
    assert parse_arguments([f"y={tmp_path / 'signal.csv'}"])["y"].tolist() == signal.tolist()
