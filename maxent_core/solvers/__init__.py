"""The two loops behind every smooth solve: damped Newton and the ellipsoid method."""
