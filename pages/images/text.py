"""What the images page says."""

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import bound, counted, number
from .compute import ALPHAS, Denoising
from .picture import MAX_SIDE
from .settings import ImagesScene

FORMULA = r"""\begin{aligned}
\text{score}(x) &= \textstyle\sum_p [x_p = y_p] + w \sum_{p \sim q} [x_p = x_q] \\
\eta(\alpha) &= \arg\max\; \theta \cdot \eta + \alpha H(\eta)
\end{aligned}"""


def sentences(found: Denoising) -> list[str]:
    return [*(_on_the_way(found, step) for step in range(len(ALPHAS) - 1)), _at_the_end(found)]


def unlike(found: Denoising) -> str:
    """With no noise added, the picture may be noisy already, and a change is then no error."""
    return "wrong" if found.changed else "changed"


def _on_the_way(found: Denoising, step: int) -> str:
    gap = bound(max(found.bounds[step] - found.scores[step], 0), 1, upper=True)
    return (
        f"At temperature α = {number(ALPHAS[step], 2)}, entropy leaves "
        f"{counted(found.undecided[step], 'pixel')} undecided. Giving each its likeliest colour "
        f"gets {found.wrong[step]:,} {unlike(found)}, and scores within {gap} of the best."
    )


def _at_the_end(found: Denoising) -> str:
    pixels, wrong = counted(found.noisy.size, "pixel"), found.wrong[-1]
    cleaned = (
        f"Noise changed {found.changed:,} of {pixels}. Rewarding neighbours that agree leaves "
        f"{wrong:,} wrong."
        if found.changed
        else f"No noise is added. Rewarding neighbours that agree changes {wrong:,} of {pixels}."
    )
    if found.optimal is None:
        return f"{cleaned} Let go to look for a proof."
    if not found.optimal:
        gap = bound(found.bounds[-1] - found.scores[-1], 2, upper=True)
        return f"{cleaned} The bound stays up to {gap} above its score, so a better one may exist."
    proved = f"{cleaned} The score meets the upper bound, which proves it optimal"
    if found.original_score < found.scores[-1] - 1e-6:
        return f"{proved}: even the original scores less."
    return f"{proved}."


def readouts(found: Denoising) -> dict[str, Text]:
    scores = [_points(score) for score in found.scores]
    bounds = [bound(value, 2, upper=True) for value in found.bounds]
    if found.optimal:
        bounds[-1] = scores[-1]
    return {
        "α": each([number(alpha, 2) for alpha in ALPHAS]),
        "score": each(scores),
        "upper bound": each(bounds),
        "original's score": _points(found.original_score),
    }


def _points(score: float) -> str:
    return f"{abs(score):.2f}"  # No score is negative, but rounding can leave a −0.


def notes(scene: ImagesScene, found: Denoising) -> list[str]:
    said, (height, width) = [], found.noisy.shape
    if (height, width) != (len(scene.pixels), len(scene.pixels[0])):
        said.append(
            f"With {scene.labels} colours a side has at most {MAX_SIDE[scene.labels]} pixels, so "
            f"this is a copy shrunk to {width}×{height}. Your picture keeps its size."
        )
    if not found.converged:
        said.append("Some steps did not converge: their marginals are rough, but the bounds hold.")
    return said
