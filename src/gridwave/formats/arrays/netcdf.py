"""NetCDF, read as an xarray is. GDAL would swap axes that are stored as (x, y), and miss a bare lat and lon."""

import os
from dataclasses import replace

from gridwave.errors import InputError, need
from gridwave.formats.arrays.xarrays import UNDECODED, read_xarray, xarray
from gridwave.formats.files import refusing_damage
from gridwave.formats.raster import Raster
from gridwave.formats.request import Request

_DAMAGED = "This NetCDF file is cut short or damaged"


def read_netcdf(request: Request) -> Raster:
    netcdf, source = need("netCDF4", "xarray", "A NetCDF file"), request.source
    path = os.path.abspath(source.path)  # the library would take other names for URLs
    with refusing_damage(_DAMAGED), netcdf.Dataset(path, memory=source.data) as file:
        sizes = (variable.size * variable.dtype.itemsize for variable in file.variables.values())
        if file.disk_format == "NETCDF3" and source.size < sum(sizes):  # the library would read the rest as zeros
            raise InputError(f"{_DAMAGED}: its header claims more values than it holds.")
        dataset = xarray.open_dataset(xarray.backends.NetCDF4DataStore(file), **UNDECODED)
        raster = read_xarray(replace(request, source=replace(source, held=dataset)))
        return replace(raster, values=raster.array())
