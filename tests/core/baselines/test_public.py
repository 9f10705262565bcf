"""The bounds on other people's models, against their published ln Z."""

import numpy as np
import pytest

import maxent_core as mx

LOG10_Z = {
    "06-grid3x3": 14.889867,
    "07-grid4x4": 44.449544,
    "ChestClinic": -0.957464,
    "DBN_11": 58.530663,
    "Grids_11": 169.408361,
    "Grids_12": 303.085957,
    "Promedus_24": -5.861811,
    "Segmentation_11": -23.996092,
    "uai-dual-circ-reduced": -0.081324,
}


@pytest.mark.parametrize("name", LOG10_Z)
def test_the_bounds_bracket_the_known_value(public, name):
    model = mx.read_uai(public / "uai" / f"{name}.uai", public / "uai" / f"{name}.uai.evid")
    bounds = mx.log_partition_bounds(model)
    assert -np.inf < bounds.lower < LOG10_Z[name] * np.log(10) < bounds.upper < np.inf
    assert bounds.path.converged
