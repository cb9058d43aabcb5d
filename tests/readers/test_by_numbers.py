"""The layout follows from the numbers, whatever the words and the sizes. Advice leads to it too."""

import numpy as np
import pandas as pd
import pytest
import scipy.io
from numpy.testing import assert_array_equal

from pyref import Dataset, InputError, datasets, read


def spectra(n, p, seed=0):
    """Noisy mixtures of three bands, (n, p), and their axis."""
    rng = np.random.default_rng(seed)
    bands = np.exp(-(((np.linspace(0, 1, p) - np.c_[[0.25, 0.55, 0.8]]) / 0.12) ** 2))
    X = rng.uniform(0.2, 1, (n, 3)) @ bands + rng.normal(0, 0.003, (n, p))
    return X.round(4), 400.0 + 5 * np.arange(p)


@pytest.fixture(params=["csv", "xlsx"])
def write(request, tmp_path):
    def run(rows):
        path, frame = (
            tmp_path / f"a.{request.param}",
            pd.DataFrame(dict(enumerate(row)) for row in rows),
        )
        (frame.to_csv if request.param == "csv" else frame.to_excel)(
            path, header=False, index=False
        )
        return path

    return run


def in_rows(X, axis, names=None):
    names = names or [f"S{i + 1}" for i in range(len(X))]
    return [["ID", *axis], *([name, *row] for name, row in zip(names, X.tolist(), strict=True))]


NAMES = {
    "numbered": lambda n: [f"Probe {i + 1}" for i in range(n)],
    "letters": lambda n: [f"{chr(65 + i % 26)}{'x' * (i // 26)}" for i in range(n)],
    "doses": lambda n: [str(5 * (i + 1)) for i in range(n)],
}


@pytest.mark.parametrize("corner", ["Wavelength (nm)", "Длина волны", ""])
@pytest.mark.parametrize("write", ["csv"], indirect=True)
@pytest.mark.parametrize("style", NAMES)
@pytest.mark.parametrize(("n", "p"), [(2, 20), (12, 41), (60, 35)])
@pytest.mark.parametrize("row_numbers", [False, True])
def test_spectra_in_columns(write, corner, style, n, p, row_numbers):
    X, axis = spectra(n, p)
    rows = [[corner, *NAMES[style](n)], *np.c_[axis, X.T].tolist()]
    data = read(write([[i or "", *row] for i, row in enumerate(rows)] if row_numbers else rows))
    assert_array_equal(data.X, X)
    assert_array_equal(data.axis, axis)
    assert list(data.samples) == NAMES[style](n)


def test_spectra_in_columns_with_a_response_and_a_mean(write):
    X, axis = spectra(6, 30)
    block = np.c_[axis, X.T, X.mean(axis=0).round(4)].tolist()
    fat = [3.5, 1, 2, 7, 4, 6]
    data = read(write([["λ", *"ABCDEF", "Mittel"], ["fat", *fat, 3.9], *block]), y="fat")
    assert_array_equal(np.c_[data.y, data.X], np.c_[fat, X])


def test_an_axis_beside_each_spectrum_under_its_name(write):
    X, axis = spectra(3, 40)
    pairs = np.column_stack([column for x in X for column in (axis, x)]).tolist()
    data = read(write([["a", "", "b", "", "c", ""], ["nm", "Abs"] * 3, *pairs, [], ["Method"]]))
    assert_array_equal(data.X, X)
    assert data.samples == ("a", "b", "c")
    with pytest.raises(InputError, match="one axis for all"):
        read(write([["nm", "Abs"] * 3, *np.add(pairs, [0, 0, 0, 0, 2, 0]).tolist()]))


@pytest.mark.parametrize(
    "above", [[], [["Welle", "Signal"]], [["Scans", 32], ["Unit", "AU"], ["XYDATA"]]]
)
def test_a_file_of_one_spectrum(write, above):
    X, axis = spectra(1, 60)
    data = read(write([*above, *np.c_[axis, X[0]].tolist(), [">>> End <<<"]]))
    assert_array_equal(data.X, X)
    assert_array_equal(data.axis, axis)


@pytest.mark.parametrize("label", ["Minuten", "Temp"])
@pytest.mark.parametrize("start", [0, 30])
def test_a_series_of_spectra_in_rows_stays(write, label, start):
    (first, second), axis = spectra(2, 50)
    share = np.linspace(0, 1, 20)[:, None]
    X = (share * first + (1 - share) * second).round(4)
    data = read(write([[label, *axis], *np.c_[start + 2 * np.arange(20), X].tolist()]))
    assert_array_equal(data.X, X)


def test_each_piece_of_advice_on_a_column_of_times_is_right(write):
    X, axis = spectra(3, 40)
    path = write([["Time (s)", *"ABC"], *np.c_[axis, X.T].tolist()])
    with pytest.raises(
        InputError, match=r"--transpose.*--id-column.*--variables 'Time \(s\),A,B,C'"
    ):
        read(path)
    assert_array_equal(read(path, transpose=True).X, X)
    assert_array_equal(read(path, axis="time (s)").X, X)
    assert_array_equal(read(path, id_column="Time (s)").X, X.T)
    assert_array_equal(read(path, variables="Time (s),A,B,C").X, np.c_[axis, X.T])


def test_spectra_in_columns_with_no_axis_are_a_doubt(write):
    X = datasets.load("gasoline").X[:5]
    path = write([list("ABCDE"), *X.T.tolist()])
    with pytest.raises(InputError, match="--no-transpose"):
        read(path)
    assert_array_equal(read(path, transpose=True).X, X)
    assert_array_equal(read(path, transpose=False).X, X.T)


def test_an_axis_written_as_text_or_in_the_last_column(write):
    X, axis = spectra(4, 40)
    path = write([["", *"ABCD"], *([f"X{at:g}", *x] for at, x in zip(axis, X.T, strict=True))])
    with pytest.raises(InputError, match="--transpose"):
        read(path)
    assert_array_equal(read(path, transpose=True).axis, axis)
    assert_array_equal(
        read(write([["S1", "S2", "S3", "S4", "k"], *np.c_[X.T, axis].tolist()])).X, X
    )


def test_unordered_labels_of_variables_are_no_sample(write):
    rows = [["mass", "A", "B"], [55, 0.1, 0.4], [43, 0.3, 0.2], [71, 0.2, 0.6]]
    assert read(write(rows), transpose=True).variables == ("55", "43", "71")


def test_a_list_of_peaks_without_a_header_is_a_doubt(write):
    rng = np.random.default_rng(0)
    peaks = np.c_[40 + rng.integers(1, 9, 40).cumsum(), rng.integers(1, 999, 40) + 0.5]
    with pytest.raises(InputError, match="--transpose"):
        read(write(peaks.tolist()))
    assert_array_equal(read(write(peaks.tolist()), transpose=True).axis, peaks[:, 0])


@pytest.mark.parametrize("transpose", [None, True])
def test_spectra_under_one_another_are_refused(write, transpose):
    X, axis = spectra(3, 40)
    path = write([["onde", "valeur"], *np.c_[np.tile(axis, 3), X.ravel()].tolist()])
    with pytest.raises(InputError, match="under one another"):
        read(path, transpose=transpose)


@pytest.mark.parametrize("layout", ["first row", "first column", "beside"])
def test_an_axis_in_or_beside_an_array(tmp_path, layout):
    X, axis = spectra(7, 50)
    arrays = {"first row": {"A": np.r_[[axis], X]}, "first column": {"A": np.c_[axis, X.T]}}
    scipy.io.savemat(tmp_path / "a.mat", arrays.get(layout, {"A": X.T, "k": axis}))
    data = read(tmp_path / "a.mat")
    assert_array_equal(data.X, X)
    assert_array_equal(data.axis, axis)


def test_a_falling_first_spectrum_is_no_axis(tmp_path):
    X, _ = spectra(3, 50)
    X[0] = np.exp(-np.arange(50) / 10)
    np.save(tmp_path / "a.npy", X.T)
    assert_array_equal(read(tmp_path / "a.npy", transpose=True).X, X)


def test_an_evenly_spaced_y_beside_x_is_no_axis(tmp_path):
    X, y = spectra(3, 120)
    np.savez(tmp_path / "a.npz", X=X.T, y=y)
    assert_array_equal(read(tmp_path / "a.npz").y, y)


def test_a_counter_in_an_array(tmp_path):
    X, _ = spectra(12, 20)
    np.save(tmp_path / "a.npy", np.c_[1:13, X])
    with pytest.raises(InputError, match=r"counts the rows.*--id-column 1"):
        read(tmp_path / "a.npy")
    assert_array_equal(read(tmp_path / "a.npy", id_column=1).X, X)


def test_a_second_axis_row(write):
    X, axis = spectra(8, 12)
    path = write([["1/cm", *(1e7 / axis).round(1)], *in_rows(X, axis)])
    with pytest.raises(InputError, match=r"is an axis.*--exclude ID"):
        read(path)
    assert_array_equal(read(path, exclude="ID").X, X)
    assert_array_equal(read(path, skip_rows=1).axis, axis)


@pytest.mark.parametrize("place", ["below", "above", "after each"])
def test_summary_rows_in_any_language(write, place):
    X, axis = spectra(9, 10)

    def summary(part):
        mean, sd = part.mean(axis=0), part.std(axis=0, ddof=1)
        return [["Moyenne", *mean.round(4)], ["Écart", *sd.round(4)], ["Maxi", *part.max(axis=0)]]

    header, *rows = in_rows(X, axis)
    body = {
        "below": [*rows, [], *summary(X)],
        "above": [*summary(X), *rows],
        "after each": [
            row for i in (0, 3, 6) for row in (*rows[i : i + 3], *summary(X[i : i + 3]))
        ],
    }
    data = read(write([header, *body[place]]))
    assert_array_equal(data.X, X)
    assert "summaries of other rows: Moyenne, Écart, Maxi" in data.description


def test_repeated_times_are_no_summaries(write):
    hours = np.repeat(np.linspace(0, 12, 15), 4)
    assert len(read(write([["hours", "c"], *np.c_[hours, np.exp(-hours)].tolist()]), y="c").X) == 60


@pytest.mark.parametrize("p", [1, 3])
def test_a_long_saved_table_of_unnamed_variables_reads_back(tmp_path, p):
    X = np.random.default_rng(0).random((40, p))
    assert_array_equal(read(Dataset(X).save(tmp_path / "a.csv")).X, X)


def test_a_mixture_that_is_named_like_the_samples_is_one(write):
    X, axis = spectra(5, 10)
    assert len(read(write(in_rows(np.r_[X, [X.mean(axis=0)]], axis))).X) == 6


@pytest.mark.parametrize(("at", "name"), [(0, 2024), (0, 25), (20, 2024), (20, 25)])
def test_a_stray_number_among_the_names(write, at, name):
    X, axis = spectra(6, 20)
    data = read(write(in_rows(np.insert(X, at, 24 + X[:, 5], axis=1), np.insert(axis, at, name))))
    assert_array_equal(data.X, X)
    assert list(map(float, data.annotations)) == [name]


def test_a_rounded_axis_keeps_an_end_that_falls_to_zero(write):
    X, _ = spectra(4, 60)
    X = np.c_[X[:, :-1] + 90, np.zeros(4)]
    rows = in_rows(X, (400 + 0.48 * np.arange(60)).round())
    assert_array_equal(read(write([["Sample ID", *rows[0][1:]], *rows[1:]])).X, X)


@pytest.mark.parametrize(
    "column",
    [
        np.arange(1, 21),
        np.delete(np.arange(301, 323), [4, 9]),
        20240101 + np.arange(20) % 7,
        45300 + np.arange(20) // 2,
    ],
    ids=["counter", "counter with holes", "date", "day of a spreadsheet"],
)
@pytest.mark.parametrize("at", [0, 3])
def test_counters_and_dates_are_no_variables(write, column, at):
    X = np.random.default_rng(0).lognormal([0, 3, 6], 0.3, (20, 3)).round(2)
    names = np.insert(np.array(["Säure", "Mg", "Prolin"], object), at, "Nº")
    assert_array_equal(read(write([list(names), *np.insert(X, at, column, axis=1).tolist()])).X, X)


def test_a_sorted_measurement_is_a_variable(write):
    X = np.random.default_rng(0).lognormal([8, 0, 0.5], 0.5, (40, 3)).round(2)
    X = X[X[:, 0].argsort()]
    assert_array_equal(read(write([list("abc"), *X.tolist()])).X, X)


@pytest.mark.parametrize(("n", "p"), [(1, 6), (1, 9), (4, 8), (25, 12)])
@pytest.mark.parametrize("step", [1, 60])
def test_short_spectra_in_columns_are_never_read_as_rows(write, n, p, step):
    X = datasets.load("gasoline").X[:n, :: 400 // p][:, :p]
    path = write([["Fala", *NAMES["letters"](n)], *np.c_[410 + step * np.arange(p), X.T].tolist()])
    with pytest.raises(InputError, match=r"If each column is a spectrum|If it is their axis"):
        read(path)
    assert_array_equal(read(path, axis="Fala").X, X)


def test_the_bands_of_a_filter_instrument_are_a_doubt(write):
    bands = [1445, 1680, 1722, 1734, 1759, 1818, 1940, 1982, 2100, 2139, 2310]
    X = datasets.load("gasoline").X[:4, ::40]
    path = write([["Filtre", *"ABCD"], *np.c_[bands, X.T].tolist()])
    with pytest.raises(InputError, match="--transpose"):
        read(path)
    assert_array_equal(read(path, transpose=True).X, X)


def test_evenly_spaced_codes_name_the_samples(write):
    rows = [[101, 0, 2], [104, 1, 0], [107, -1, 0], [110, 1, 1], [113, -1, -1]]
    assert read(write([["ID", "a", "b"], *rows])).samples == ("101", "104", "107", "110", "113")


def test_an_axis_beside_each_spectrum_under_any_name(write):
    X, axis = spectra(3, 40)
    header = ["xa", "a", "xb", "b", "xc", "c"]
    pairs = np.column_stack([column for x in X for column in (axis, x)])
    assert_array_equal(read(write([header, *np.add(pairs, [0, 0, 0.01, 0, 0, 0]).tolist()])).X, X)
    with pytest.raises(InputError, match="one axis for all"):
        read(write([header, *np.add(pairs, [0, 0, 0, 0, 40, 0]).tolist()]))


@pytest.mark.parametrize("n", [1, 2])
def test_a_standard_deviation_beside_each_spectrum_is_no_sample(write, n):
    X, axis = spectra(n, 40)
    columns = np.column_stack([column for x in X for column in (axis, x, x[::-1] / 8)]).tolist()
    path = write([["a", "", "", "b", "", ""][: 3 * n], ["nm", "Abs", "Std.Dev."] * n, *columns])
    with pytest.raises(InputError, match=r"--exclude Std\.Dev\.\)"):
        read(path)
    data = read(path, exclude="Std.Dev.")
    assert_array_equal(data.X, X)
    assert data.samples == (("a", "b") if n > 1 else ("Abs",))


@pytest.mark.parametrize("form", ["by sample", "by wavelength", "blocks"])
def test_every_long_form_is_named(write, form):
    X, axis = spectra(3, 12)
    cells = [[at, value] for x in X.tolist() for at, value in zip(axis, x, strict=True)]
    blocks = [row for i in (0, 12, 24) for row in (["Onda", "Abs"], *cells[i : i + 12], [])]
    rows = {"by sample": cells, "by wavelength": sorted(cells), "blocks": blocks[1:]}[form]
    with pytest.raises(InputError, match="under one another"):
        read(write([["Onda", "Abs"], *rows]))


@pytest.mark.parametrize(("header", "p"), [([], 60), ([["counts"]], 200)])
def test_a_bare_smooth_column_is_a_doubt(write, header, p):
    X, _ = spectra(1, p)
    with pytest.raises(InputError, match="--transpose"):
        read(write(header + X.T.tolist()))
    assert_array_equal(read(write(header + X.T.tolist()), transpose=True).X, X)
    assert len(read(write(header + np.sort(X).T.round(1).tolist())).X) == p


@pytest.mark.parametrize("functions", [[np.median], [np.min, np.max]])
def test_a_median_or_the_extremes_without_a_mean(write, functions):
    X, axis = spectra(6, 20)
    rows = [[name, *f(X, axis=0).round(4)] for name, f in zip("ÄÖ", functions, strict=False)]
    assert_array_equal(read(write([*in_rows(X, axis), *rows])).X, X)


def test_a_short_counter_in_the_last_column_is_a_doubt(write):
    X = np.random.default_rng(0).lognormal([0, 3, 6], 0.3, (7, 3)).round(2)
    with pytest.raises(InputError, match="counts the rows"):
        read(write([["Fe", "Cu", "Zn", "Pořadí"], *np.c_[X, 1:8].tolist()]))


def test_a_table_above_the_table_is_no_title(tmp_path):
    X = np.random.default_rng(0).random((12, 8)).round(3)
    path = tmp_path / "a.csv"
    tables = [
        pd.DataFrame(part, columns=list(names))
        for part, names in [(X[:, :3], "abc"), (X[:, 3:], "defgh")]
    ]
    path.write_text("\n".join(table.to_csv(index=False, lineterminator="\n") for table in tables))
    with pytest.raises(InputError, match=r"several tables.*--skip-rows 14"):
        read(path)
    assert_array_equal(read(path, skip_rows=14).X, X[:, 3:])


def test_a_table_under_the_table_is_no_note(write):
    X, axis = spectra(12, 6)
    path = write([*in_rows(X, axis), [], ["fat"], *X[:, :1].tolist()])
    with pytest.raises(InputError, match=r"several tables.*--skip-rows 0"):
        read(path)
    assert_array_equal(read(path, skip_rows=0).X, X)


def test_the_ends_of_an_axis_are_not_stretched_over_chosen_columns(tmp_path):
    np.save(tmp_path / "a.npy", spectra(4, 50)[0])
    with pytest.raises(InputError, match="FIRST:STEP:LAST"):
        read(tmp_path / "a.npy", axis="600:698", variables="1:10")
    assert read(tmp_path / "a.npy", axis="600:2:618", variables="1:10").axis[1] == 602


@pytest.mark.parametrize("corner", ["time", "Zeit / min", "Pixel"])
@pytest.mark.parametrize("start", [0, 12])
def test_one_long_trace_is_one_sample(write, corner, start):
    X, _ = spectra(1, 150)
    path = write([[corner, "signal"], *np.c_[start + np.arange(150), X[0]].tolist()])
    assert_array_equal(read(path).X, X)
    assert read(path, y="signal").X.shape == (150, 1)


def test_an_axis_that_is_rounded_to_less_than_its_step(write):
    X, _ = spectra(3, 1500)
    axis = (400 + 0.48 * np.arange(1500)).round()
    assert_array_equal(read(write([["k", *"ABC"], *np.c_[axis, X.T].tolist()])).X, X)


def test_a_spectrum_of_noise_is_one_sample(write):
    noise = np.random.default_rng(0).normal(size=200).round(3)
    assert_array_equal(read(write(np.c_[180 + 0.375 * np.arange(200), noise].tolist())).X, [noise])


def test_a_potential_that_sweeps_up_and_down_is_an_axis(write):
    volts = np.r_[0:400:4, 400:0:-4] / 1000 - 0.1
    current = (np.tanh(20 * volts) + np.sin(np.arange(200) * np.pi / 100)).round(4)
    data = read(write([["E", "I"], *np.c_[volts, current].tolist()]))
    assert_array_equal(data.X, [current])
    assert data.axis == pytest.approx(volts)


def test_a_second_axis_beside_one_spectrum_is_no_sample(write):
    X, axis = spectra(1, 120)
    shift = (1e7 / 390 - 1e7 / axis).round(2)
    path = write(
        [["Piksel", "Fala", "Przesunięcie", "Sygnał"], *np.c_[0:120, axis, shift, X[0]].tolist()]
    )
    with pytest.raises(InputError, match=r"is an axis.*--exclude"):
        read(path, transpose=True)
    assert_array_equal(read(path, transpose=True, exclude="Przesunięcie").X, X)


def test_a_small_table_above_a_trace_is_skipped(tmp_path):
    X, axis = spectra(1, 120)
    peaks = (
        "[Peaks]\nNo\tTime\tArea\tHeight\tWidth\n1\t14.2\t1452\t116\t0.2\n\n[Trace]\nTime\tSignal\n"
    )
    rows = "".join(f"{at}\t{value}\n" for at, value in zip(axis, X[0], strict=True))
    (tmp_path / "a.txt").write_text(peaks + rows)
    assert_array_equal(read(tmp_path / "a.txt").X, X)


ANALYTES = ["Eisen", "Kupfer", "Zink", "Blei", "Calcium", "Mangan", "Nickel"]


def test_a_list_of_peaks_with_samples_in_columns_is_a_doubt(write):
    X = np.random.default_rng(0).lognormal([8, 2, 4, 0, 10, 6, 1], 0.4, (12, 7)).round(2)
    indices = [1046, 1047, 1066, 1180, 1183, 1420, 1902]
    rows = ([*labels, *row] for *labels, row in zip(indices, ANALYTES, X.T.tolist(), strict=True))
    path = write([["RI", "Stoff", *NAMES["numbered"](12)], *rows])
    with pytest.raises(InputError, match="rows differ in scale"):
        read(path)
    assert_array_equal(read(path, transpose=True).X, X)


def test_variables_down_the_first_column_are_a_doubt(write):
    X = np.random.default_rng(0).lognormal([8, 2, 4, 0, 10, 6, 1], 0.4, (12, 7)).round(2)
    rows = ([name, *row] for name, row in zip(ANALYTES, X.T.tolist(), strict=True))
    path = write([["Stoff", *NAMES["numbered"](12)], *rows])
    with pytest.raises(InputError, match="rows differ in scale"):
        read(path)
    assert_array_equal(read(path, transpose=True).X, X)
    assert_array_equal(read(path, transpose=False).X, X.T)


@pytest.mark.parametrize(
    ("corner", "names"), [("Lösung", NAMES["numbered"](6)), ("sample", list("abcdef"))]
)
def test_a_dilution_series_stays_in_rows(write, corner, names):
    X = (np.random.default_rng(0).uniform(0.8, 1.2, (6, 7)) * np.c_[10.0 ** np.arange(6)]).round(2)
    rows = ([name, *row] for name, row in zip(names, X.tolist(), strict=True))
    assert_array_equal(read(write([[corner, *ANALYTES], *rows])).X, X)


def test_named_variables_in_long_form_are_a_doubt(write):
    values = np.random.default_rng(0).lognormal(0, 1, 144).round(3)
    rows = [[f"R{i // 12 % 3}", 24 * (i // 36), f"M{i % 12}", x] for i, x in enumerate(values)]
    path = write([["Réplica", "Horas", "Metabolito", "Valor"], *rows])
    with pytest.raises(InputError, match="each sample has a row"):
        read(path)
    assert_array_equal(read(path, y="Valor").y, values)


def test_a_calibration_from_many_laboratories_is_not_in_long_form(tmp_path):
    rng = np.random.default_rng(0)
    amounts = rng.permutation(np.repeat([1.0, 2, 5, 10, 20, 50], 20))
    X = np.c_[amounts, amounts + rng.normal(size=120)].round(3)
    labs = np.array([f"lab {letter}" for letter in "ABCDEFGHIJ" * 12], dtype=object)
    Dataset(X, variables=("conc", "area"), annotations={"lab": labs}).save(tmp_path / "a.csv")
    assert_array_equal(read(tmp_path / "a.csv").X, X)


def test_long_curves_with_an_axis_and_a_unit_each_are_a_doubt(write):
    X, _ = spectra(2, 150)
    volume = np.arange(150) / 50
    path = write(
        [["ml", "mAU", "ml", "bar"], *np.c_[volume, 900 * X[0], 4 * volume, X[1] / 99].tolist()]
    )
    with pytest.raises(InputError, match="is ordered"):
        read(path, transpose=False)


def test_rows_of_mostly_zeros_are_no_minima(write):
    rng = np.random.default_rng(0)
    X = rng.lognormal(1, 1, (14, 120)).round(1) * (rng.random((14, 120)) < 0.04)
    rows = ([name, *row] for name, row in zip(NAMES["letters"](14), X.tolist(), strict=True))
    assert_array_equal(read(write([["Art", *NAMES["letters"](120)], *rows])).X, X)
