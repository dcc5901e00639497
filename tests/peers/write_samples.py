"""Writes the files of tests/grids/written, each through its format's own library.

Usage: write_samples.py FOLDER
"""

import shutil
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk


def write_filters(path, version):
    filters = {
        "zstd": hdf5plugin.Zstd(),
        "blosc": hdf5plugin.Blosc(),
        "bzip2": hdf5plugin.BZip2(),
        "lz4": hdf5plugin.LZ4(),
        "lzf": {"compression": "lzf"},
    }
    with h5py.File(path, "w", libver=version) as file:
        for name, options in filters.items():
            file.create_dataset(
                name,
                data=np.arange(600.0).reshape(20, 30) % 7,
                chunks=(15, 30),
                **options,
            )


def write_unclosed(path, swmr):
    """A copy of a file that its writer has flushed and not closed."""
    live = path.with_suffix(".live")
    with h5py.File(live, "w", libver="v110") as file:
        file.create_dataset("a", data=[1.0, 2, 3], maxshape=(None,), chunks=(4,))
        if swmr:
            file.swmr_mode = True
        file.flush()
        shutil.copy(live, path)
    live.unlink()


def add(data, name, values):
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    data.AddArray(array)


def save(grid, writer, path):
    writer.SetInputData(grid)
    writer.SetFileName(str(path))
    writer.Write()


def write_image(path):
    image = vtkCommonDataModel.vtkImageData()
    image.SetDimensions(3, 3, 2)
    image.SetOrigin(2, 0, 0)
    image.SetSpacing(1, 2, 3)
    points = np.array([image.GetPoint(i) for i in range(18)], "f4")
    add(image.GetPointData(), "p", points @ np.float32([1, 10, 100]))
    add(image.GetPointData(), "velocity", points * np.float32([1, 2, 3]))
    save(image, vtkIOXML.vtkXMLImageDataWriter(), path)


def write_two_cells(folder):
    x, unit = np.array([0.0, 1, 4]), np.array([0.0, 1])
    straight = vtkCommonDataModel.vtkRectilinearGrid()
    straight.SetDimensions(3, 2, 2)
    straight.SetXCoordinates(numpy_to_vtk(x))
    straight.SetYCoordinates(numpy_to_vtk(unit))
    straight.SetZCoordinates(numpy_to_vtk(unit))
    sheared = vtkCommonDataModel.vtkStructuredGrid()
    sheared.SetDimensions(3, 2, 2)
    points = vtkCommonCore.vtkPoints()
    points.SetData(numpy_to_vtk(np.array([[i + j, j, k] for k in unit for j in unit for i in x]), deep=True))
    sheared.SetPoints(points)
    for grid in (straight, sheared):
        add(grid.GetCellData(), "c", np.array([4.0, 8]))
    save(straight, vtkIOXML.vtkXMLRectilinearGridWriter(), folder / "stretched.vtr")
    save(sheared, vtkIOXML.vtkXMLStructuredGridWriter(), folder / "sheared.vts")


def main():
    folder = Path(sys.argv[1])
    write_filters(folder / "filters.h5", "v110")
    write_filters(folder / "version_2.h5", "v200")
    write_unclosed(folder / "open.h5", swmr=False)
    write_unclosed(folder / "swmr.h5", swmr=True)
    write_image(folder / "image.vti")
    write_two_cells(folder)


if __name__ == "__main__":
    main()
