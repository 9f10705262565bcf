"""One colour for each thing, on every page. The hues are told apart by colour-blind readers."""

# Name: (light theme, dark theme). Specs use the light shade; the player swaps in the dark one.
SHADES = {
    "paper": ("#ffffff", "#12161d"),
    "ink": ("#1c2330", "#e8ecf2"),
    "muted": ("#566173", "#a6b0bf"),
    "grey": ("#98a2b3", "#6f7b8d"),
    "faint": ("#e4e8ef", "#29313e"),
    "path": ("#0b66b8", "#5eb0f5"),
    "proximal": ("#d98200", "#f5ad3d"),
    "target": ("#00856a", "#35c9a0"),
    "relaxed": ("#a8509a", "#dc8fcf"),
    "alert": ("#c8400a", "#ff8257"),
    "sky": ("#41a9d8", "#b4e1f7"),
    "brown": ("#74401c", "#d9b08c"),
    "olive": ("#7f8c00", "#c9d45a"),
    "state0": ("#f2877a", "#d96a5e"),
    "state1": ("#62aef0", "#3d8ad1"),
    "state2": ("#e8c231", "#b8961a"),
    "state3": ("#b294ea", "#8f6fd1"),
    "state4": ("#4fc7ae", "#25a089"),
    "state5": ("#f0a3d0", "#c46ba0"),
    "state6": ("#a4c95c", "#779c32"),
    "state7": ("#bd9a78", "#94724f"),
}

PAPER, INK, MUTED, GREY, FAINT = (SHADES[n][0] for n in ("paper", "ink", "muted", "grey", "faint"))
PATH = SHADES["path"][0]  # the entropy path, the ellipsoid, shading by marginals, upper bounds
PROXIMAL = SHADES["proximal"][0]  # proximal iterates, and any second method or next state
TARGET = SHADES["target"][0]  # what is sought: objective, target, optimum, exact answer
RELAXED = SHADES["relaxed"][0]  # relaxations and lower bounds
ALERT = SHADES["alert"][0]  # what is violated or cut away
SKY = SHADES["sky"][0]
BROWN, OLIVE = SHADES["brown"][0], SHADES["olive"][0]  # the paths of block and tree entropies

STATES = tuple(shades[0] for name, shades in SHADES.items() if name.startswith("state"))
SERIES = (PATH, PROXIMAL, TARGET, RELAXED, SKY, ALERT)
