"""Fields and labels for maps that outgrow one machine, on Dask. They run on the current Dask client, if any."""

from gridwave.errors import need

need("dask.array", "dask", "gridwave.distributed")

from gridwave.distributed.fields import distance_field  # noqa: E402
from gridwave.distributed.grids import from_cost, from_heights  # noqa: E402
from gridwave.distributed.labels import label  # noqa: E402

__all__ = ["distance_field", "from_cost", "from_heights", "label"]
