from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

import maxent_core  # noqa: F401  Loads the BLAS libraries that are limited below.

threadpool_limits(1)

PUBLIC = Path(__file__).parents[2] / "shared" / "public"


@pytest.fixture(scope="session")
def public():
    """The folder of other people's published instances, which is not part of the project."""
    if not PUBLIC.is_dir():
        pytest.skip("the public instances are not beside this checkout")
    return PUBLIC
