"""One file of each image format as an Image, mapped into memory where the format allows."""

import gzip
import warnings
from html import unescape
from math import prod
from os import SEEK_END
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyref.data.cube import ASK_FOR_AXIS, Image, as_image, stack
from pyref.data.decoding import file_text
from pyref.data.tiles import allocate
from pyref.errors import InputError

# Pixel scale, tie points, transformation, and the three tags of GeoTIFF's keys.
GEO_TAGS = (33550, 33922, 34264, 34735, 34736, 34737)
# For each interleave, the order in which the file holds rows (0), columns (1) and channels (2).
INTERLEAVES = {"bsq": (2, 0, 1), "bil": (0, 2, 1), "bip": (0, 1, 2)}
_BLOCK_BYTES = 1 << 24


def read_tiff(path: Path, channel_axis: int | None) -> Image:
    """A TIFF whose channels are samples of a pixel, planes or pages."""
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        _check_whole(tiff)
        tags = tiff.pages.first.tags
        full_size = [s for s in tiff.series if not (s.keyframe.is_reduced or s.keyframe.is_mask)]
        parts = [Image(_channels_last(_values(path, tiff, s), s, channel_axis)) for s in full_size]
        masks = [page.asarray() for page in _mask_pages(tiff, parts[0].shape[:2])]
        nodata = tags.valueof("GDAL_NODATA")
        return Image(
            stack(parts, [f"image {i} in the file" for i in range(1, len(parts) + 1)]),
            nodata=None if nodata is None else float(nodata),
            mask=masks[0] == 0 if masks else None,
            geotags=tuple(
                (tag.code, int(tag.dtype), tag.count, tag.value, True)
                for tag in tags
                if tag.code in GEO_TAGS
            ),
        )


def _check_whole(tiff: Any) -> None:
    """The last page must point to no other. tifffile only logs it when the later ones are lost."""
    tiff.filehandle.seek(tiff.pages.next_page_offset)
    if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise InputError(f"It is cut short or damaged after page {len(tiff.pages)}.")


def _values(path: Path, tiff: Any, series: Any) -> NDArray[Any]:
    if series.dataoffset is None:  # compressed or scattered
        return series.asarray(out=allocate(series.shape, series.dtype))
    return _mapped(path, tiff.byteorder + series.dtype.char, series.dataoffset, series.shape)


def _mask_pages(tiff: Any, shape: tuple[int, ...]) -> list[Any]:
    pages = (series.keyframe for series in tiff.series)
    return [page for page in pages if page.is_mask and page.shape == shape]


def _channels_last(values: NDArray[Any], series: Any, channel_axis: int | None) -> NDArray[Any]:
    others = [i for i, letter in enumerate(series.axes) if letter not in "YX"]
    wide = [i for i in others if values.shape[i] > 1]
    if len(wide) > 1:
        raise InputError(f"It has the axes {series.axes}, of {values.shape}; an image has three.")
    if series.axes == "QYX" and channel_axis is None:
        channel_axis = _unnamed_channel_axis(values.shape)
    if values.ndim == 3 and channel_axis is not None:
        return np.moveaxis(values, channel_axis, 2)
    values = np.moveaxis(values, [series.axes.index("Y"), series.axes.index("X")], [0, 1])
    return values.reshape(*values.shape[:2], -1)


def _unnamed_channel_axis(shape: tuple[int, ...]) -> int:
    """tifffile stores any array as pages, so its first axis may be the channels or the rows."""
    first, middle, last = shape
    if middle == last or (first != middle and 2 * first <= min(middle, last)):
        return 0
    if first == middle or 2 * last <= min(first, middle):
        return 2
    raise InputError(f"It does not say which axis of {shape} holds the channels. {ASK_FOR_AXIS}")


def read_envi(header: Path, data: Path | None) -> Image:
    """An ENVI image, with its wavelengths and no-data value, and without its bad bands."""
    from spectral.io import envi

    ends = ["", *(f".{end}" for end in (*envi.KNOWN_EXTS, *INTERLEAVES, "gz"))]
    beside = (
        header.with_name(header.stem + case(end)) for end in ends for case in (str, str.upper)
    )
    if not (data := data or next(filter(Path.is_file, beside), None)):
        raise InputError("Its data file is not beside it. Name that file instead.")
    with warnings.catch_warnings(), TemporaryDirectory() as folder:
        warnings.filterwarnings("ignore", "Parameters with non-lowercase names")
        # Spectral Python decodes a header as the system does, so it gets one in plain ASCII.
        copy = Path(folder, "plain.hdr")
        copy.write_bytes(file_text(header).encode("ascii", "xmlcharrefreplace"))
        file = envi.open(str(copy), str(data.absolute()))
    if isinstance(file, envi.SpectralLibrary):
        raise InputError("It is a library of spectra, not an image.")
    facts, axis = file.metadata, file.bands.centers
    nodata = facts.get("data ignore value")
    names = tuple(map(unescape, facts.get("band names", ())))
    if len(names) != file.nbands:  # a comma within a name splits it
        names = ()
    axis = np.array(axis) if axis is not None and len(axis) == file.nbands else None
    image = Image(
        _raw_cube(file, file.dtype, facts["interleave"].lower(), _envi_bytes(file)),
        variables=names or (() if axis is None else tuple(f"{x:.10g}" for x in axis)),
        axis=axis,
        axis_label="Channel"
        if axis is None
        else f"Wavelength ({unescape(file.bands.band_unit or 'no unit')})",
        nodata=None if nodata is None else float(nodata),
        sources=(header.absolute(), Path(file.filename)),
    )
    good = np.array(facts.get("bbl", [1]), dtype=float)
    return image if good.all() else image.take_channels(np.flatnonzero(good).tolist())


def _envi_bytes(file: Any) -> NDArray[np.uint8]:
    """The data file, unpacked. Bytes to spare mean a wrong header, which would scramble pixels."""
    path, needed = Path(file.filename), file.offset + prod(file.shape) * file.sample_size
    if int(file.metadata.get("file compression", 0)):
        content = allocate((needed,), np.uint8)
        with gzip.open(path) as packed:
            for start in range(0, needed, _BLOCK_BYTES):
                packed.readinto(content[start : start + _BLOCK_BYTES].data)
            present = packed.seek(0, SEEK_END)
    else:
        content = _mapped(path, np.uint8, 0, (needed,))
        present = path.stat().st_size
    if present != needed:
        raise InputError(
            f"{path.name} holds {present:,} bytes, and its header explains {needed:,}. "
            "Correct its samples, lines, bands, data type or header offset."
        )
    return content


def read_lan(path: Path) -> Image:
    """An ERDAS 7.x image of 8 or 16 bits."""
    from spectral.io import erdas

    file = erdas.open(str(path.absolute()))
    # Spectral Python takes the 8-bit values for signed, and the 16-bit ones for little-endian.
    dtype = "u1" if file.sample_size == 1 else "<>"[file.byte_order] + "i2"
    size = file.offset + prod(file.shape) * file.sample_size
    return Image(_raw_cube(file, dtype, "bil", _mapped(path, np.uint8, 0, (size,))))


def _raw_cube(file: Any, dtype: DTypeLike, interleave: str, content: NDArray[Any]) -> NDArray[Any]:
    if interleave not in INTERLEAVES:
        raise InputError(f"Its interleave must be bsq, bil or bip; got {interleave!r}.")
    order = INTERLEAVES[interleave]
    stored = content[file.offset :].view(dtype).reshape([file.shape[i] for i in order])
    return stored.transpose(np.argsort(order))


def _mapped(path: Path, dtype: DTypeLike, offset: int, shape: tuple[int, ...]) -> NDArray[Any]:
    needed, present = offset + prod(shape) * np.dtype(dtype).itemsize, path.stat().st_size
    if present < needed:
        raise InputError(f"{path.name} is cut short: it has {present:,} of {needed:,} bytes.")
    return np.memmap(path, dtype, "r", offset, shape)


def read_array(path: Path, pick: str | None, channel_axis: int | None) -> Image:
    """The one three-way array of a MATLAB or NumPy file, or the one that ``pick`` names."""
    from pyref.data.readers.binary.matrix import Matrix
    from pyref.data.readers.containers import load_parts
    from pyref.data.readers.options import Options
    from pyref.data.readers.selection import LEFT_OUT

    parts = load_parts(path, Options())
    matrices = {name: p for name, p in parts.items() if isinstance(p, Matrix) and p.size}
    arrays = {name: _folded(matrix.values, matrix) for name, matrix in matrices.items()}
    held = ", ".join(f"{name} {array.shape}" for name, array in arrays.items()) or "no arrays"
    names = [name for name, a in arrays.items() if (a.ndim == 3 if pick is None else name == pick)]
    if pick is None and len(arrays) == 1 and next(iter(arrays.values())).ndim == 2:
        names = list(arrays)  # one band
    if len(names) != 1:
        wanted = "one array with three axes" if pick is None else f"an array named {pick!r}"
        advice = " Name the image with pick (--pick)." if arrays and pick is None else ""
        raise InputError(f"It must hold {wanted}, but holds {held}.{advice}")
    matrix, cube = matrices[names[0]], np.atleast_3d(arrays[names[0]])
    if not matrix.image_shape:
        return as_image(cube, channel_axis=channel_axis)
    left_out = matrix.annotations.get(LEFT_OUT)
    image = Image(
        cube,
        variables=matrix.labels.get(1, ()),
        axis=matrix.axes.get(1),
        axis_label=matrix.titles.get(1, "Channel"),
        mask=None if left_out is None else _folded(left_out != "", matrix),
    )
    return as_image(image, channel_axis=channel_axis)


def _folded(pixels: NDArray[Any], matrix: Any) -> NDArray[Any]:
    """PLS_Toolbox keeps an image's pixels in rows, in MATLAB's order."""
    shape = (*matrix.image_shape, *pixels.shape[1:])
    return pixels.reshape(shape, order="F") if matrix.image_shape else pixels
