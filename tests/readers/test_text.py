"""One table in the forms that people save: the same numbers, or a message that names the cause."""

import csv
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pyref import InputError, read

CLEAN = """sample,class,octane,900,902,904
S1,a,85.3,0.11,0.125,1.31
S2,b,88.45,0.21,0.225,0.05
Café,a,87.1,-0.31,0.325,1234.5
S4,b,86,0.41,0.025,1.7
"""
X = [[0.11, 0.125, 1.31], [0.21, 0.225, 0.05], [-0.31, 0.325, 1234.5], [0.41, 0.025, 1.7]]
LINES = CLEAN.splitlines()
CELLS = [line.split(",") for line in LINES]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read_text(tmp_path):
    def run(text, codec="utf-8", **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(codec))
        return read(path, **options)

    return run


def each_line(pattern):
    return "".join(pattern.format(line) for line in LINES)


def quoted(rows):
    return "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "bars": CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": quoted(CELLS),
    "quoted decimal commas": quoted(line.split(";") for line in GERMAN.splitlines()),
    "Windows line ends": each_line("{}\r\n"),
    "old Mac line ends": each_line("{}\r"),
    "empty lines": each_line("\n{}\n  \n"),
    "rows of separators": each_line(",,,,,\n{}\n") + ",,,,,\n",
    "empty last column": each_line("{},\n"),
    "empty first column": each_line(",{}\n"),
    "separator after the data only": LINES[0] + "\n" + "".join(f"{r},\n" for r in LINES[1:]),
    "title": "NIR of fuels, 2024\n\n" + CLEAN,
    "padded title": "NIR of fuels,,,,,\n,,,,,\n" + CLEAN,
    "export details": "Instrument,NIR 5000\nScans,32\nRange,900,904\n" + CLEAN,
    "padded export details": "Scans,32,,,,\nRange,900,904,,,\n" + CLEAN,
    "comments": "# made on Monday\n" + CLEAN.replace("S2", "# lamp changed\nS2"),
    "notes below": CLEAN + "\nMeasured by the night shift\nScans,32\n",
    "declared separator": "sep=;\n" + GERMAN,
    "R's short header": quoted([CELLS[0][1:]]) + "\n" + "\n".join(LINES[1:]),
    "empty corner": CLEAN.removeprefix("sample"),
    "pandas' row numbers": "".join(f"{i - 1 if i else ''},{r}\n" for i, r in enumerate(LINES)),
    "exponents": CLEAN.replace("900", "9.00e+02").replace("0.125", "1.25E-01"),
    "names that span lines": re.sub(r"(?m)^(S\d|Café)", r'"\n\1\n"', GERMAN),
    "typographic minus": CLEAN.replace("-", "−"),
    "thousands comma": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands point": GERMAN.replace("1234,5", "1.234,5"),
    "thousands space": GERMAN.replace("1234,5", "1\u00a0234,5"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
}


def assert_is_the_table(data):
    assert_array_equal(data.X, X)
    assert_array_equal(data.y, [85.3, 88.45, 87.1, 86])
    assert_array_equal(data.axis, [900, 902, 904])
    assert data.samples == ("S1", "S2", "Café", "S4")
    assert data.variables == ("900", "902", "904")
    assert {name: list(values) for name, values in data.annotations.items()} == {
        "class": ["a", "b", "a", "b"]
    }


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(read_text, form):
    assert_is_the_table(read_text(FORMS[form], y="Octane"))


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read_text, codec):
    assert_is_the_table(read_text(CLEAN, codec, y="octane"))


@pytest.mark.parametrize(
    "name", ["Сега", "試料", "12 ℃, 49 µm", "é", "Å", "½°", "✅", "榔耻惠勒" * 9]
)
def test_utf8_is_not_taken_for_windows_text(read_text, name):
    assert read_text(CLEAN.replace("Café", f'"{name}"')).samples[2] == name


def test_stated_encoding(read_text):
    assert (
        read_text(CLEAN.replace("Café", "Сега"), "cp1251", encoding="cp1251").samples[2] == "Сега"
    )


def test_stated_utf16_without_a_byte_order_mark(read_text):
    assert_is_the_table(read_text(CLEAN, "utf-16-le", encoding="utf_16_le", y="octane"))


def test_an_accent_far_down_the_file(read_text):
    rows = "".join(f"S{i},0.{i},0.5\n" for i in range(9000))
    assert read_text(f"id,a,b\n{rows}Café,1,2\n", "cp1252").samples[-1] == "Café"


@pytest.mark.parametrize("title", ["", "Fuels\n\n"])
def test_spectra_in_columns(read_text, title):
    columns = "\n".join(";".join(column) for column in zip(*CELLS, strict=True))
    assert_is_the_table(read_text(title + columns.replace(".", ","), y="octane", transpose=True))


def test_spectra_in_columns_keep_numeric_sample_names_and_the_axis_label(read_text):
    text = "Wavelength (nm),101,102\n900,0.1,0.4\n902,0.3,0.2\n904,0.2,0.6\n"
    data = read_text(text, transpose=True)
    assert_array_equal(data.X, [[0.1, 0.3, 0.2], [0.4, 0.2, 0.6]])
    assert (data.samples, data.axis_label) == (("101", "102"), "Wavelength (nm)")
    assert_array_equal(data.axis, [900, 902, 904])


def test_spectra_in_columns_under_the_short_header_of_r(read_text):
    data = read_text('"A" "B"\n"900" 0.1 0.4\n"902" 0.3 0.2\n"904" 0.2 0.6\n', transpose=True)
    assert (data.samples, data.variables) == (("A", "B"), ("900", "902", "904"))


def test_a_long_title_above_columns_set_off_by_spaces(read_text):
    title = "Study 12\n\nData:  1 Response\n  14 Observations\n b1 = 500  250  2.3E+02  2.7E+00\n\n"
    data = read_text(title + "Data:  y   x\n  10.07E0  77.6E0\n 14.73E0 114.9E0\n17.9 141\n", y="y")
    assert_array_equal(data.y, [10.07, 14.73, 17.9])
    assert_array_equal(data.X, [[77.6], [114.9], [141]])


REFUSED = {
    "a missing value in row 2 \\(S2\\), column '902'": CLEAN.replace("0.225", ""),
    "a missing value in row 1 \\(S1\\), column '900'": CLEAN.replace("0.11,0.125", "NA,NA"),
    "a missing value in row 1 \\(S1\\), column '900', the first of 3": CLEAN.replace(
        "85.3,0.11,0.125,1.31", ",,,"
    ),
    "a missing value in row 2, column 'a'": "a,b\n1.5,2\nNA,NA\n3,1\n",
    "an infinite value in row 2": CLEAN.replace("0.225", "Inf"),
    "text '<0.01' in row 2 \\(S2\\), column '902'": CLEAN.replace("0.225", "<0.01"),
    "text 'O.11' in row 1 \\(S1\\)": CLEAN.replace("0.11", "O.11"),
    "text 'mg/L' in row 1": "conc,abs\nmg/L,AU\n1.5,0.2\n2.5,0.1\n",
    "text 'sample'|text 'a'": "a,b\n1.5,2\na,b\n3,1\n2,7\n",
    "'1,234' may stand before decimals or between thousands": "a;b\n1,234;5\n2,500;7\n",
    "'1.234' may stand before decimals or between thousands": "a;b\n1.234;5\n2.500;7\n",
    "'1,234' in row 2, column 'a' does not have the decimal mark": 'a,b\n0.5,5\n"1,234",7\n',
    "may be one number or two": "1,5\n2,25\n3,75\n",
    "row 2 \\(S2\\), column 'column 7', which has no name": CLEAN.replace("0.21", "0,21"),
    "has 3 cells, but the rows under it have 5": "id,a,b\nS1,0,5,1,5\nS2,2,5,0,1\n",
    "has 4 cells, but the rows under it have 3": "Sample name  a  b\nS1 0.5 1.5\nS2 2.5 0.1\n",
    "Row 2 of the data has fewer than 3 cells": "a b c\n1.5 2 1\n3   4\n5 1 8\n1 3 2\n",
    "Row 1501 of the data has more than the 2 cells": "a,b\n" + "1.5,2\n" * 1500 + "1,5,2\n",
    "Line 1502 has more than the 2 cells": "a,b\n" + "1.5,2\n" * 1500 + "1,5,2,5\n",
    "looks like a summary": CLEAN + "Total,,350,0.4,0.9,1200\n",
    "Row 5 .* repeats the header": CLEAN + CLEAN,
    "column 3 is unlike the others": "0.1,0.3,1\n0.4,0.2,0\n0.2,0.5,1\n",
    "column 2 is unlike the others": "Sample 1 0.5 0.7\nSample 2 0.1 0.3\nSample 3 0.2 0.2\n",
    "looks like an axis": ",A\n" + "".join(f"{900 + 2 * i},0.{i}\n" for i in range(5)),
    "Row 1 .* is an axis": "V1,V2,V3\n900,902,904\n0.1,0.3,0.2\n0.4,0.2,0.6\n",
    "may be a header or a sample": "1,2,3\n4,6,5\n9,7,8\n",
    "text 'n.d.' in row 1": "a,b\nn.d.,2\n1.5,3\nn.d.,1\nn.d.,7\n",
    "quotation mark": CLEAN.replace("S4", '"S4'),
    "'Tablet' counts the rows": "Tablet,a,b\n" + "".join(f"{i},0.{i},2.5\n" for i in range(1, 7)),
    "column 1 is unlike the others": "1007,0.1,0.3\n1003,0.4,0.2\n1011,0.2,0.5\n",
    "file is empty": "",
    "every row is empty": "\n ,, \n",
    "no data under it": "a,b,c\n",
    "No column of numbers": "colour,size\nred,5 mm\nblue,7 mm\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_or_a_doubt_is_named(read_text, message):
    with pytest.raises(InputError, match=f"^data.csv: .*({message})"):
        read_text(REFUSED[message])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a;b\n1,234;5\n2,500;7\n", {"decimal": ","}, [[1.234, 5], [2.5, 7]]),
        ("a;b\n1,234;5\n2,500;7\n", {"decimal": "."}, [[1234, 5], [2500, 7]]),
        ("a;b\n1,234;5\n0,5;7\n", {}, [[1.234, 5], [0.5, 7]]),
        ("nm,A,B\n900,0.1,0.4\n902,0.3,0.2\n", {}, [[0.1, 0.3], [0.4, 0.2]]),
        (CLEAN + "Summe,,346.85,0.42,0.7,1237.56\n", {}, X),
        ("x\n1,5\n2,25\n", {}, [[1.5], [2.25]]),
        ("x,y\n1,5\n2,25\n", {}, [[1, 5], [2, 25]]),
        ("1,5\n2,25\n", {"decimal": ","}, [[1.5], [2.25]]),
        ("1,5\n2,25\n", {"separator": ","}, [[1, 5], [2, 25]]),
        ("1,2,3\n4,6,5\n9,7,8\n", {"header": True}, [[4, 6, 5], [9, 7, 8]]),
        ("1,2,3\n4,6,5\n9,7,8\n", {"header": False}, [[1, 2, 3], [4, 6, 5], [9, 7, 8]]),
        ("900,902,904\n0.1,0.2,0.3\n", {}, [[0.1, 0.2, 0.3]]),
        ("0.1,0.3,0.2\n0.4,0.2,0.6\n", {}, [[0.1, 0.3, 0.2], [0.4, 0.2, 0.6]]),
        ("A,0.1,0.3\nB,0.4,0.2\n", {}, [[0.1, 0.3], [0.4, 0.2]]),
        ("100.1\n98.6\n101.5\n", {}, [[100.1], [98.6], [101.5]]),
        ("# exported\n115 33\n32 -20\n", {}, [[115, 33], [32, -20]]),
        ("Spectra of May\n\nID 900 902\nA 5 4\nB 5 3\n", {}, [[5, 4], [5, 3]]),
        (
            "-5,214;1,337;6,117\n7,751;-6,733;0,2\n",
            {},
            [[-5.214, 1.337, 6.117], [7.751, -6.733, 0.2]],
        ),
        ("# a b\n0.1 0.3\n0.4 0.2\n", {"variables": "b"}, [[0.3], [0.2]]),
        ('"a"\n"1",0.5\n"2",0.25\n', {}, [[0.5], [0.25]]),
        ("name\tv\nLot 12\t5\nLot 13\t7\n", {}, [[5], [7]]),
        ("c,a\nmg/L,AU\n1.5,0.2\n2.5,0.1\n", {"exclude": 1}, [[1.5, 0.2], [2.5, 0.1]]),
        ("c,a\nmg/L,AU\n1.5,0.2\n2.5,0.1\n", {"skip_rows": 1}, [[1.5, 0.2], [2.5, 0.1]]),
        (CLEAN + "Total,,346.85,0.42,0.7,1237.56\n", {"exclude": "total"}, X),
    ],
)
def test_small_tables_and_the_options_that_settle_a_doubt(read_text, text, options, expected):
    assert_array_equal(read_text(text, **options).X, expected)


@pytest.mark.parametrize(
    ("header", "variables", "axis"),
    [
        ("ID,fat,900,902,904", 3, [900, 902, 904]),
        ("code,fat,904,902,900", 3, [904, 902, 900]),
        ("batch,fat,X900,X902,X904", 3, [900, 902, 904]),
        ("No.,fat,900 nm,902 nm,904.5 nm", 3, [900, 902, 904.5]),
        ("id,fat,4000 cm-1,3998 cm-1,3996 cm-1", 3, [4000, 3998, 3996]),
        ('ID,fat,996,998,"1,000"', 3, [996, 998, 1000]),
        ("ID,fat,996,998,1.000", 3, [996, 998, 1000]),
        ("ID,fat,data_900_5,data_902_5,data_904_25", 3, [900.5, 902.5, 904.25]),
        ("sample,fat,1,2,3", 3, None),
        ("Sample ID,y,x1,x2,x3", 3, None),
        ("tablet_id,fat,Acid number,K232,K270", 4, None),
    ],
)
def test_a_numeric_id_or_reference_is_no_channel(read_text, header, variables, axis):
    data = read_text(f"{header}\n17,5.5,0.1,0.3,0.2\n12,7.25,0.4,0.2,0.6\n")
    assert len(data.variables) == variables
    assert data.variables[0] == next(csv.reader([header]))[-variables]
    assert_array_equal(data.X[:, -3:], [[0.1, 0.3, 0.2], [0.4, 0.2, 0.6]])
    assert_array_equal(data.axis, axis)


def test_a_series_of_names_leaves_the_reference_aside(read_text):
    names = ",".join(f"V{j}" for j in range(1, 10))
    data = read_text(f"{names},fat\n" + "3,1,4,1,5,9,2,6,5,35.5\n2,7,1,8,2,8,1,8,2,45.5\n")
    assert data.X.shape == (2, 9)
    assert "Set aside: fat" in data.summary()


@pytest.mark.parametrize("position", [0, 20])
def test_a_reference_without_a_header_must_be_named(tmp_path, position):
    rng = np.random.default_rng(1)
    spectra = np.sin(np.linspace(0, 5, 20)) * rng.uniform(0.5, 1, (6, 1))
    reference = rng.uniform(80, 90, 6)
    np.savetxt(tmp_path / "a.txt", np.insert(spectra, position, reference, axis=1))
    with pytest.raises(InputError, match=f"column {position + 1} is unlike the others"):
        read(tmp_path / "a.txt")
    data = read(tmp_path / "a.txt", y=position + 1)
    assert_array_equal(data.X, spectra)
    assert_array_equal(data.y, reference)


def test_names_stay_as_they_are_written(read_text):
    data = read_text('id,a,b\n007,0.1,2\n1.10,0.3,1\nNA,0.2,5\n"two\nlines",0.5,4\n')
    assert data.samples == ("007", "1.10", "NA", "two\nlines")


def test_repeated_sample_names_can_group_replicates(read_text):
    data = read_text("sample,a,b\nS1,0.1,2\nS1,0.3,1\nS2,0.2,5\n")
    assert list(data.column("sample")) == list(data.samples) == ["S1", "S1", "S2"]


def test_the_description_says_how_the_file_was_read(read_text, tmp_path):
    data = read_text("Fuels\n" + GERMAN)
    assert data.sources == ((tmp_path / "data.csv").resolve(),)
    assert data.description.splitlines() == [
        "Text with semicolons between cells and decimal commas",
        "Rows skipped above the table: 1",
        "Sample names: S1, S2, Café, S4",
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_that_is_large_enough_to_be_parsed_in_parts(read_text, ending):
    values = np.random.default_rng(0).random((30_000, 30)).round(6)
    lots = ["1019"] * 15_000 + ["0919"] * 14_999 + ["QC"]
    rows = [
        f"S{i},{lot},{str(row)[1:-1]}"
        for i, (lot, row) in enumerate(zip(lots, values.tolist(), strict=True))
    ]
    rows[20_000:20_000] = ["# lamp changed", ",,,", ""]
    header = ",".join(["ID", "lot", *map(str, range(900, 930))])
    data = read_text(ending.join(["Größe", "", header, *rows, "", "End of run"]), "cp1252")
    assert_array_equal(data.X, values)
    assert data.column("lot").tolist() == lots
    assert "Skipped as comments: # lamp changed" in data.description
