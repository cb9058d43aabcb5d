"""Reading files. The peers get the same file, and are told its layout."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import rdata
import scipy.io

import pyref
from benchmarks.case import Case
from benchmarks.outside import command, in_r

# The cases outlive cases(), so their files stay until the process ends.
SCRATCH = TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
HUNDRED_MEGABYTES = [(500, 20_000), (10_000, 1000), (1_000_000, 9)]


def spectra_csv(n: int, p: int) -> Path:
    """Named samples under a row of wavelengths, at ten bytes a number."""
    numbers = np.random.default_rng(1).random((100, p))
    rows = [",".join(f"{value:.7f}" for value in row) for row in numbers]
    header = ",".join(["sample", *map(str, range(900, 900 + 2 * p, 2))])
    path = FOLDER / f"{n}x{p}.csv"
    path.write_text("\n".join([header, *(f"S{i},{rows[i % 100]}" for i in range(n))]))
    return path


def as_saved_in_germany(clean: Path) -> Path:
    text = "Spektren, Größe 3\n\n" + clean.read_text().replace(",", ";").replace(".", ",")
    path = clean.with_suffix(".txt")
    path.write_text(text, encoding="cp1252", newline="\r\n")
    return path


def folder_case(n: int, p: int) -> Case:
    folder, axis = FOLDER / "folder", 900 + 2 * np.arange(p)
    folder.mkdir()
    for i in range(n):
        np.savetxt(folder / f"{i}.csv", np.c_[axis, np.sin(axis / 90 + i)], "%g", ",")

    def with_pandas() -> pd.DataFrame:
        return pd.concat([pd.read_csv(path, header=None)[1] for path in folder.iterdir()], axis=1)

    size, peers = f"{n} files × {p:,}", {"pandas.read_csv": with_pandas}
    return Case("read, folder of spectra", size, partial(pyref.read, folder), peers)


def text_cases() -> Iterator[Case]:
    for n, p in [(60, 401), (1000, 1000), *HUNDRED_MEGABYTES]:
        path = spectra_csv(n, p)
        size = f"{n:,} × {p:,}, {path.stat().st_size / 1e6:.3g} MB"
        peers = {"pandas.read_csv": partial(pd.read_csv, path)}
        yield Case("read, CSV", size, partial(pyref.read, path), peers)
        untidy = as_saved_in_germany(path)
        told = partial(pd.read_csv, untidy, sep=";", decimal=",", skiprows=2, encoding="cp1252")
        job = "read, CSV with a title and decimal commas"
        yield Case(job, size, partial(pyref.read, untidy), {"pandas.read_csv": told})
        if p == 1000:
            yield Case("pyref inspect", size, command("inspect", path))


def binary_cases(n: int) -> Iterator[Case]:
    data = pyref.Dataset(np.random.default_rng(1).random((n, 500)))
    size = f"{n:,} × 500"
    xlsx, mat, rds = (data.save(FOLDER / f"{n}.{suffix}") for suffix in ("xlsx", "mat", "rds"))
    npy = FOLDER / f"{n}.npy"
    np.save(npy, data.X)
    peers: dict[Path, dict[str, Callable[[], object]]] = {
        xlsx: {
            "pandas, openpyxl": partial(pd.read_excel, xlsx, engine="openpyxl"),
            "pandas, calamine": partial(pd.read_excel, xlsx, engine="calamine"),
        },
        mat: {"scipy.io.loadmat": partial(scipy.io.loadmat, mat)},
        rds: {"rdata": partial(rdata.read_rds, rds), "R": in_r("", f"readRDS('{rds.as_posix()}')")},
        npy: {"numpy.load": partial(np.load, npy)},
    }
    for path, others in peers.items():
        yield Case(f"read, {path.suffix}", size, partial(pyref.read, path), others)


def cases() -> Iterator[Case]:
    yield from text_cases()
    yield folder_case(200, 1000)
    yield from binary_cases(1000)
