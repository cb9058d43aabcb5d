from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
import scipy.io

from pyref import Dataset, InputError, read
from pyref.data.readers import limits

FILES = Path(__file__).parent / "files"


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="the limit is"):
        read(FILES / "write-csv.csv")


@pytest.mark.parametrize("suffix", [".npz", ".mat", ".xlsx", ".rds"])
def test_a_small_file_that_unpacks_past_the_limit(tmp_path, monkeypatch, suffix):
    path, zeros = tmp_path / f"a{suffix}", np.zeros((50, 20))
    if suffix == ".npz":
        np.savez_compressed(path, X=zeros)
    elif suffix == ".mat":
        scipy.io.savemat(path, {"s": {"X": zeros}}, do_compression=True)
    elif suffix == ".xlsx":
        Dataset(zeros).save(path)
    else:
        path = FILES / "matrix-column.rds"
    read(path)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(path)


def test_a_stray_cell_far_from_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"] = 1, 2
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="spans more than 50,000,000 cells"):
        read(tmp_path / "a.xlsx")


def test_a_stray_cell_is_found_however_its_xml_is_laid_out(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"] = 1, 2
    book.save(tmp_path / "a.xlsx")
    usual, other = b'<c r="XFD100000" t="n">', b'<c t="n" r="XFD100000">\n  '
    with ZipFile(tmp_path / "a.xlsx") as old, ZipFile(tmp_path / "b.xlsx", "w") as new:
        assert usual in old.read("xl/worksheets/sheet1.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(usual, other))
    with pytest.raises(InputError, match="spans more than 50,000,000 cells"):
        read(tmp_path / "b.xlsx")


def test_a_cell_that_is_only_formatted_does_not_count(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([1.5, 2.5])
    book.active.append([0.5, 0.25])
    book.active["XFD100000"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", header=False).X.tolist() == [[1.5, 2.5], [0.5, 0.25]]


@pytest.mark.parametrize("name", ["v7.mat", "nested.RData", "frame.rds"])
def test_a_file_cut_short(tmp_path, name):
    (tmp_path / name).write_bytes((FILES / name).read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / name)


@pytest.mark.parametrize("suffix", [".xlsx", ".mat", ".rds", ".npy", ".npz", ".bin"])
def test_a_file_of_another_kind(tmp_path, suffix):
    (tmp_path / f"a{suffix}").write_bytes(bytes(range(256)) * 4)
    with pytest.raises(InputError, match=r"damaged, or is not|not text"):
        read(tmp_path / f"a{suffix}")


def test_no_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "a.csv")
    with pytest.raises(InputError, match="folder holds no files"):
        read(tmp_path)
