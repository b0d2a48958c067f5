"""Scans in and out, through SimpleITK. It lists axes as x, y, z, and its arrays have them the other way round."""

import contextlib
import gzip
import math
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import FileError, GridwaveError, InputError, brief, need, option
from gridwave.formats.files import Source, extension, reason, refusing_damage
from gridwave.formats.raster import Raster, check_band
from gridwave.formats.request import Request
from gridwave.formats.results.replacing import replacing
from gridwave.grid.geo.frame import Frame, Spacing, frame_or_spacing, world_point
from gridwave.grid.geo.units import length_symbol, metres_in
from gridwave.grid.tiles import Tiles
from gridwave.runtime import memory

_NIFTI, _NRRD, _META = "NiftiImageIO", "NrrdImageIO", "MetaImageIO"
_KINDS = {".nii": _NIFTI, ".nii.gz": _NIFTI, ".nrrd": _NRRD, ".nhdr": _NRRD, ".mha": _META, ".mhd": _META}
_LONGEST_HEADER = 1 << 20
_DENSEST = 1032  # the most bytes that one deflated byte can stand for
_UNIT = "gridwave_unit"  # ITK writes no unit of its own to a NRRD or a MetaImage
_DAMAGED = "This scan is damaged or cut short"
_DATA_FILE = r"(?i)(?:^|[\r\n])[ \t]*(?:data ?file|ElementDataFile)[ \t]*[=:][ \t=:]*([^\r\n]*)"
_stderr_lock = threading.Lock()


def read_scan(request: Request) -> Raster:
    source, band = request.source, request.get("band")
    if source.data is not None or extension(source.path) not in _KINDS:
        raise InputError(f"A scan is read from a file whose name ends in one of {', '.join(_KINDS)}.")
    values, frame, files = _read(source)
    check_band(band, len(values))
    if band is None and len(values) > 1:
        raise InputError(f"This scan has {len(values)} channels or times. Say which, as in {option('band', 1)}.")
    values = values[0] if len(values) == 1 else values[band - 1].copy()
    if values.ndim == 3 and request.holds == "heights":
        raise InputError("Heights are 2-D, and this scan is a volume.")
    if request.needs_walls and request.holds == "costs" and not request.has("walls", "costs"):
        raise InputError(
            f"This scan holds numbers. Name its walls, as in {option('walls', 0)} or {option('walls', '0-499')}, "
            f"or pass {option('costs', 'values')}."
        )
    return Raster(Tiles(values), "classes", frame, files=files)


def _read(source: Source) -> tuple[NDArray[Any], Spacing, tuple[str, ...]]:
    """The values, with channels or times along a first axis; their frame; and the data file, if it is another."""
    itk, kind = need("SimpleITK", "scans", "A scan"), _KINDS[extension(source.path)]
    header = "" if kind == _NIFTI else _header(source)
    data = _data_file(source, header)
    reader = itk.ImageFileReader()
    reader.SetImageIO(kind)
    reader.SetFileName(os.path.abspath(source.path))
    with _quietly():
        reader.ReadImageInformation()
        notes = {key: reader.GetMetaData(key) for key in reader.GetMetaDataKeys()}
        dtype = itk.GetArrayViewFromImage(itk.Image([1, 1], reader.GetPixelID())).dtype
    shape, channels = reader.GetSize()[::-1], reader.GetNumberOfComponents()
    if dtype.kind == "c" or len(shape) < 2 or not all(shape):
        raise InputError(f"A scan must hold real numbers in 2-D or 3-D; got {dtype} in the shape {shape}.")
    count = math.prod(shape) * channels
    if kind == _NIFTI:
        _check_length(data.size * _DENSEST, count)
    elif re.search(r"(?im)^\s*(encoding: *(gz|bz)|CompressedData\W+[t1])", header):
        _check_length(data.size * _DENSEST, count * dtype.itemsize)
    else:
        is_text = re.search(r"(?im)^\s*(encoding: *(ascii|te?xt)|BinaryData\W+[f0])", header)
        _check_length(data.size - len(header) * (data is source), count * (1 if is_text else dtype.itemsize))
    memory.require(4 * count * dtype.itemsize, "This scan")
    stored = _nifti_floats(source, notes, count) if kind == _NIFTI else None
    with _alone(source.path) as path, _quietly(heeding=kind == _META):
        reader.SetFileName(path)
        values = itk.GetArrayFromImage(reader.Execute())
    values = np.moveaxis(values, -1, 0) if values.ndim > len(shape) else values
    values = values.reshape(-1, *shape[-3:])
    if stored is not None:  # ITK turns inf and NaN into 0, which would make walls free to cross
        np.copyto(values, stored.reshape(values.shape), where=~np.isfinite(stored).reshape(values.shape))
    axes = values.ndim - 1
    sizes = reader.GetSpacing()[:axes][::-1]
    frame_or_spacing(None, sizes, values.shape[1:])  # which checks them
    direction = np.reshape(reader.GetDirection(), (len(shape), -1))[:axes, :axes].ravel().tolist()
    frame = Spacing(sizes, _unit(kind, header, notes), pose=(reader.GetOrigin()[:axes], tuple(direction)))
    return values, frame, () if data is source else (data.path,)


@contextlib.contextmanager
def _alone(path: str) -> Iterator[str]:
    """Asked for a.nii.gz, ITK takes its values from any a.nii beside it. It is then given a copy."""
    if extension(path) == ".nii.gz" and os.path.exists(path[:-3]):
        with tempfile.TemporaryDirectory() as folder:
            yield shutil.copyfile(path, os.path.join(folder, "scan.nii.gz"))
    else:
        yield os.path.abspath(path)


def _header(source: Source) -> str:
    """A NRRD's header ends with an empty line, and a MetaImage's by saying where its data is."""
    head, is_nrrd = source.head(_LONGEST_HEADER), _KINDS[extension(source.path)] == _NRRD
    end = re.search(rb"\n\r?\n|\r\r" if is_nrrd else rb"(?m)^[ \t]*ElementDataFile[ \t]*[=:].*\n?", head)
    if end is None and not (is_nrrd and len(head) < _LONGEST_HEADER):
        raise InputError(f"{_DAMAGED}: its header has no end.")
    return head[: end.end() if end else None].decode("latin-1").replace("\r", "\n")


def _data_file(source: Source, header: str) -> Source:
    """ITK opens whatever a header names, so the name is checked first."""
    data = source
    for found in re.findall(_DATA_FILE, header):
        name = os.fsdecode(found.encode("latin-1")).strip()
        if name in ("LOCAL", "Local", "local") and _KINDS[extension(source.path)] == _META:
            continue
        if re.match(r"[/\\]{2}|[/\\](vsi|\?\?)|\w[\w+.-]+:[/\\]", name):
            raise InputError(
                f"Its data is on a network, at {brief(name)}. Copy it beside the header, and name it there."
            )
        if name.startswith("LIST") or "%" in name or name == "-":
            raise InputError(f"Its data must be in one file; got {brief(name)}. Save the scan as a .nrrd or a .mha.")
        data = source.beside(name)
    return data


def _check_length(held: int, declared: int) -> None:
    if held < declared:
        raise InputError(f"This scan is cut short, or its header is wrong: it lacks the {declared:,} bytes declared.")


def _nifti_floats(source: Source, notes: dict[str, str], count: int) -> NDArray[Any] | None:
    """The stored numbers, if they are floats. It checks their length too, as ITK reads a short file without a word."""
    is_packed = extension(source.path) == ".nii.gz"
    start, width = int(float(notes["vox_offset"])), int(notes["bitpix"]) // 8
    is_float = notes["datatype"] in ("16", "64")
    with (
        refusing_damage(_DAMAGED),
        (gzip.open if is_packed else open)(source.path, "rb") as file,
    ):
        is_colour = notes["datatype"] in ("128", "2304")  # whose width covers all its channels
        _check_length(file.seek(0, os.SEEK_END), start + count * (1 if is_colour else width))
        if not is_float:
            return None
        file.seek(0)
        order = ">" if file.read(2) == b"\0\0" else "<"  # the header starts with its own length
        file.seek(start)
        return np.frombuffer(file.read(count * width), f"{order}f{width}")


def _unit(kind: str, header: str, notes: dict[str, str]) -> str:
    if kind == _NIFTI:  # ITK gives every stated unit as millimetres
        return "mm" if int(notes.get("xyzt_units", 0)) & 7 else ""
    stated = re.search(rf'(?im)^(?:(?:space )?units:[ "]*|DistanceUnits\W+|{_UNIT}\W+)([^"\r\n]+)', header)
    return length_symbol(stated[1].encode("latin-1").decode(errors="replace")) if stated else ""


@contextlib.contextmanager
def _quietly(trouble: str = _DAMAGED, heeding: bool = False) -> Iterator[None]:
    """ITK's libraries print their complaints from C. With `heeding`, one is a failure, which MetaIO may not raise."""
    with _stderr_lock, tempfile.TemporaryFile() as log:
        usual = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield
        except (RuntimeError, UnicodeError, TypeError) as error:
            cause = re.sub(r".*ERROR: (\w+ ?\(\w+\): )?|^\[nrrd\] \w+: ", "", str(error).strip().splitlines()[-1])
            is_stale = cause.startswith("Reason:")  # MetaIO quotes whatever errno last held
            raise InputError(f"{trouble}." if is_stale else f"{trouble}: {reason(cause)}.") from None
        finally:
            os.dup2(usual, 2)
            os.close(usual)
        log.seek(0)
        if heeding and re.search(rb"(?i)compress failed|not read completely", log.read()):
            raise InputError(f"{trouble}.")


def write_scan(file: str, values: NDArray[Any], frame: Frame | None) -> None:
    itk, kind = need("SimpleITK", "scans", "A scan"), _KINDS[extension(file)]
    memory.require(6 * values.nbytes, "Saving this scan")
    sizes, origin, direction = _geometry(frame, values.ndim)
    unit = frame.unit if isinstance(frame, Spacing) else ""
    scale = (metres_in(unit) or 1e-3) / 1e-3 if kind == _NIFTI else 1  # ITK's NIfTI is always in millimetres
    values = values.astype(np.float32) if values.dtype == np.float16 else values
    if extension(file) in (".nhdr", ".mhd") and re.search("^LIST|%", os.path.basename(file)):
        raise InputError(f"A header would take the name {brief(file)} for a series of files. Choose another.")
    with replacing(file) as scratch:
        # A header names its data file after itself, so it is written under its own name.
        folder, name = os.path.join(os.path.dirname(scratch), "scan"), os.path.basename(file)
        os.mkdir(folder)
        written = os.path.join(folder, name[: -len(extension(file))] + extension(file))
        with _quietly("It couldn't be written"):
            image = itk.GetImageFromArray(values, isVector=False)
            image.SetSpacing([size * scale for size in sizes])
            image.SetOrigin([part * scale for part in origin])
            image.SetDirection(direction)
            if length_symbol(unit):
                image.SetMetaData(_UNIT, unit.replace("µ", "u").replace("Å", "angstrom"))
            itk.WriteImage(image, written, imageIO=kind)
        _check_written(written, values)
        for data in set(os.listdir(folder)) - {os.path.basename(written)}:
            beside = os.path.join(os.path.dirname(file), data)
            if os.path.lexists(beside) and not _is_data_of(file, beside):
                raise FileError(f"Its data would replace {brief(data)}, which isn't its own. Choose another name.")
            os.replace(os.path.join(folder, data), beside)
        os.replace(written, scratch)


def _check_written(file: str, values: NDArray[Any]) -> None:
    """ITK doesn't notice every failed write."""
    with contextlib.suppress(InputError, FileError):
        if np.array_equal(_read(Source(file))[0].ravel(), values.ravel(), equal_nan=True):
            return
    raise FileError("It couldn't be written whole. Is the disk full?")


def _is_data_of(file: str, data: str) -> bool:
    with contextlib.suppress(GridwaveError, OSError):
        return os.path.samefile(_data_file(Source(file), _header(Source(file))).path, data)
    return False


def _geometry(frame: Frame | None, axes: int) -> tuple[Any, Any, Any]:
    """The spacing, the centre of the first cell, and the direction, as ITK has them."""
    if isinstance(frame, Spacing) and frame.pose:
        return frame.sizes[::-1], frame.pose[0], frame.pose[1]
    if isinstance(frame, Spacing) and len(frame.axes) == axes:
        steps, origin = np.diag([axis.step for axis in frame.axes[::-1]]), [axis.origin for axis in frame.axes[::-1]]
        return frame.sizes[::-1], origin, np.sign(steps).astype(float).ravel().tolist()
    if frame is None or isinstance(frame, Spacing):
        return frame.sizes[::-1] if frame else [1.0] * axes, [0.0] * axes, np.eye(axes).ravel().tolist()
    steps = np.reshape(frame.transform, (2, 3))[:, :2]
    sizes = np.hypot(*steps)
    return sizes.tolist(), world_point(frame, 0.5, 0.5), (steps / sizes).ravel().tolist()
