"""Scans, against SimpleITK's own reading and writing."""

import pickle
import sys

import numpy as np
import pytest
from samples_volumes import META, NRRD

import gridwave as gw
from gridwave.formats.results.targets import SCANS
from gridwave.grid.grid import data_of

itk = pytest.importorskip("SimpleITK")
VALUES = np.random.default_rng(0).uniform(1, 9, (5, 6, 7))


def turned(file, values=VALUES, packed=False):
    image = itk.GetImageFromArray(values)
    image.SetSpacing((0.5, 0.75, 2))
    image.SetOrigin((10, -20, 30))
    image.SetDirection(itk.VersorTransform((1, 2, 3), 0.7).GetMatrix())
    itk.WriteImage(image, str(file), packed)
    return image


def refusal(file, capfd):
    with pytest.raises(gw.GridwaveError) as caught:
        gw.load(file, costs="values")
    assert capfd.readouterr() == ("", "")
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("end", SCANS)
def test_a_field_lies_over_its_scan(tmp_path, end):
    image = turned(tmp_path / "in.nii")
    grid = pickle.loads(pickle.dumps(gw.load(tmp_path / "in.nii", costs="values")))
    np.testing.assert_array_equal(grid.cost, VALUES)
    field = pickle.loads(pickle.dumps(gw.distance_field(grid, (0, 0, 0))))
    gw.save(out := tmp_path / f"out{end}", field)
    saved = itk.ReadImage(str(out))
    np.testing.assert_array_equal(itk.GetArrayFromImage(saved), field.distance)
    for part in ("GetSpacing", "GetOrigin", "GetDirection"):
        np.testing.assert_allclose(getattr(saved, part)(), getattr(image, part)(), atol=1e-5)
    assert data_of(gw.load(out, costs="values")).frame.unit == "mm"


@pytest.mark.parametrize("shape", [(2, 3), (1, 2, 3)])
@pytest.mark.parametrize("end", SCANS)
def test_walls_survive(tmp_path, end, shape):
    cost = np.reshape([1, np.inf, 2, 3, 4, 5], shape)
    gw.save(tmp_path / f"a{end}", gw.Grid.from_cost(cost, spacing=(2,) * len(shape)))
    np.testing.assert_array_equal(gw.load(tmp_path / f"a{end}", costs="values").cost, cost)


def test_nifti_is_in_millimetres_and_marks_what_was_not_reached(tmp_path):
    (tmp_path / "a.nrrd").write_bytes(NRRD.replace(b"encoding", b'units: "um" "um" "um"\nencoding'))
    gw.save(tmp_path / "a.nii", gw.distance_field(gw.load(tmp_path / "a.nrrd", walls=0, costs=1), (1, 1, 1)))
    saved = itk.ReadImage(str(tmp_path / "a.nii"))
    assert saved.GetSpacing() == pytest.approx((0.001, 0.002, 0.003))
    assert saved[0, 0, 0] == -1


def test_a_packed_nifti_is_not_mistaken_for_its_namesake(tmp_path):
    turned(tmp_path / "a.nii", VALUES + 1)
    turned(tmp_path / "a.nii.gz")
    np.testing.assert_array_equal(gw.load(tmp_path / "a.nii.gz", costs="values").cost, VALUES)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("end", SCANS)
def test_a_file_cut_short(tmp_path, capfd, end, packed):
    turned(tmp_path / f"a{end}", packed=packed)
    data = max(tmp_path.iterdir(), key=lambda file: file.stat().st_size)
    data.write_bytes(data.read_bytes()[:-40])
    assert "cut short" in refusal(tmp_path / f"a{end}", capfd)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.raw", "there is none"),
        ("//127.0.0.1/a.raw", "network"),
        ("http://127.0.0.1/a", "network"),
        ("LIST", "one file"),
    ],
)
def test_a_data_file_must_be_here(tmp_path, capfd, name, words):
    (tmp_path / "a.nhdr").write_bytes(NRRD[:-9] + f"data file: {name}\n".encode())
    (tmp_path / "a.mhd").write_bytes(META[:-8].replace(b"LOCAL", name.encode()))
    assert words in refusal(tmp_path / "a.nhdr", capfd)
    assert words in refusal(tmp_path / "a.mhd", capfd)


@pytest.mark.parametrize(("name", "content"), [("a.nrrd", NRRD), ("a.mha", META)])
def test_a_header_that_declares_too_much(tmp_path, capfd, name, content):
    (tmp_path / name).write_bytes(content.replace(b"2 2 2", b"9000 9000 9000"))
    assert "header is wrong" in refusal(tmp_path / name, capfd)


def test_a_missing_extra(tmp_path, capfd, monkeypatch):
    (tmp_path / "a.nrrd").write_bytes(NRRD)
    monkeypatch.setitem(sys.modules, "SimpleITK", None)
    assert "gridwave[scans]" in refusal(tmp_path / "a.nrrd", capfd)


def test_another_scans_data_is_kept(tmp_path):
    turned(tmp_path / "a.mhd")
    with pytest.raises(gw.GridwaveError, match="isn't its own"):
        gw.save(tmp_path / "a.nhdr", gw.Grid([[True]]))
    grid = gw.load(tmp_path / "a.mhd", costs="values")
    np.testing.assert_array_equal(grid.cost, VALUES)
    gw.save(tmp_path / "a.mhd", VALUES + 1, like=grid)
    np.testing.assert_array_equal(gw.load(tmp_path / "a.mhd", costs="values").cost, VALUES + 1)


def test_numbers_need_a_meaning(tmp_path):
    turned(tmp_path / "a.mha")
    with pytest.raises(gw.GridwaveError, match="Name its walls"):
        gw.load(tmp_path / "a.mha")


def test_a_header_is_not_named_like_a_series(tmp_path):
    with pytest.raises(gw.GridwaveError, match="series"):
        gw.save(tmp_path / "50%.nhdr", gw.Grid([[True]]))


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_a_headers_unit(tmp_path, newline):
    header = NRRD[:-8].replace(b"encoding", b'units: "um" "um" "um"\nencoding')
    (tmp_path / "a.nrrd").write_bytes(header.replace(b"\n", newline) + NRRD[-8:])
    assert data_of(gw.load(tmp_path / "a.nrrd", costs="values")).frame.unit == "µm"
