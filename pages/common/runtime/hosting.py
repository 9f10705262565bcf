"""Whom the server serves, as the command tells it through the environment."""

ROOM_VARIABLE = "MAXENT_LAB_ROOM"  # the address at which a classroom joins
REPLICA_VARIABLE = "MAXENT_LAB_REPLICA"  # set if a proxy may stand in front
LOOPBACK = ("localhost", "127.0.0.1", "::1")
