"""Johnson's two methods, as two separate computations.

Regularization solves max θ·η + α H(η) at each temperature α. The proximal method solves
max θ·η − β D(η, η′) around its previous iterate η′. Both work on the regions' parameters, which
are their log-probabilities, because moments lose the small entries at ordinary temperatures.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..errors import InputError, check_limit
from ..results import frame, prints
from ..status import Status
from .factors import Variable
from .inner.agreement import InnerSolver, Newton, Solution
from .inner.continuation import Continuation, Guess, SolverName
from .inner.cost import check_path
from .inner.start import starting_parameters
from .model import Model, checked, state_chances
from .regions import Entropy
from .schedules.schedule import equivalent_alphas, temperatures

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_PATH_ENTRIES = 30_000_000


@prints("statuses alphas betas values bounds moments")
@dataclass(frozen=True, eq=False)
class EntropyPath:
    """The result of `regularized_path` or `proximal_path`. Arrays have one row for each step.

    Attributes
    ----------
    model, entropy : Model, Entropy
        The model, and the entropy H that was followed.
    betas : ndarray or None
        The proximal weights. None for a regularized path.
    alphas : ndarray
        The temperatures, or those equivalent to the βs.
    start : ndarray
        The moments before the first step, at α = ∞.
    moments : ndarray
        η, in the order of `model.features`.
    alphas_from_start, moments_from_start : ndarray
        The same with one row more, the start, in front.
    values : ndarray
        The expected score θ·η + constant.
    entropies : ndarray
        H(η), in nats.
    objectives : ndarray
        `values` + α H(η), which the path maximizes unless it was given a start. With the exact
        entropy, dividing by α gives ln Σ exp(score/α).
    bounds : ndarray
        An upper bound on every assignment's score, valid even if the step did not converge.
    gaps : ndarray
        `bounds` − `values`, the duality gap of the linear program.
    work : ndarray
        Newton steps or sweeps, hidden steps included. It is 0 where the guess was already right,
        and always with exact entropy, which has no inner problem.
    residuals : ndarray
        How far the regions' moments still disagree.
    statuses : tuple of Status
        `CONVERGED` means that the residual is within `tol`, and that rounding is estimated to
        have moved no moment by more than 1e-6. Otherwise `OUT_OF_STEPS` or `STALLED`.
    converged : bool
        Whether every step did.

    Methods
    -------
    marginal, to_frame

    Examples
    --------
    >>> model = mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0})
    >>> path = mx.regularized_path(model, mx.exact_entropy(model), [1, 0.1])
    >>> path
    EntropyPath
      statuses  2 × CONVERGED
      alphas    [1, 0.1]
      values    [0.542288, 0.996608]
      bounds    [1, 1]
      moments   2 × 3 array
    >>> path.moments_from_start.round(2)
    array([[0.5 , 0.5 , 0.25],
           [0.56, 0.38, 0.1 ],
           [0.99, 0.01, 0.  ]])
    """

    model: Model
    entropy: Entropy
    betas: Floats | None
    alphas: Floats
    start: Floats
    moments: Floats
    values: Floats
    work: Integers
    residuals: Floats
    statuses: tuple[Status, ...]
    parameters: Floats = field(repr=False)  # The regions', at the start and then at each step.
    # The same, but held where the path ended: larger ones give the same tables, less accurately.
    settled: Floats = field(repr=False)
    by_newton: bool = field(repr=False)  # Whether `work` counts Newton steps.
    longest: float = field(repr=False)  # The 1/α at which steps are cut short.

    def to_frame(self) -> DataFrame:
        """A row for each step, from 1.

        Returns
        -------
        pandas.DataFrame
            alpha, beta (if proximal), value, entropy, objective, bound, work, residual and status,
            then each moment, as in "P(a, b)".

        Examples
        --------
        >>> model = mx.Model({("a",): 1.0, ("a", "b"): -2.0})
        >>> path = mx.regularized_path(model, mx.exact_entropy(model), [1, 0.1])
        >>> path.to_frame()[["alpha", "P(a)"]].round(2).to_dict("index")
        {1: {'alpha': 1.0, 'P(a)': 0.61}, 2: {'alpha': 0.1, 'P(a)': 1.0}}
        """
        columns = {
            "alpha": self.alphas,
            "beta": self.betas,
            "value": self.values,
            "entropy": self.entropies,
            "objective": self.objectives,
            "bound": self.bounds,
            "work": self.work,
            "residual": self.residuals,
            "status": [status.name for status in self.statuses],
        }
        steps = range(1, len(self.alphas) + 1)
        return frame("step", steps, columns, self.moments, self.model.headings())

    def marginal(self, variable: Variable) -> Floats:
        """The probability of each state of one variable, at each step.

        Parameters
        ----------
        variable : hashable
            One of `model.variables`.

        Returns
        -------
        ndarray
            Steps × states.

        Examples
        --------
        >>> model = mx.Model.from_factors({("a",): [0, 1, 0.5]})
        >>> mx.regularized_path(model, mx.exact_entropy(model), [1, 0.1]).marginal("a").round(2)
        array([[0.19, 0.51, 0.31],
               [0.  , 0.99, 0.01]])
        """
        return state_chances(self.entropy.model, variable, self.moments)

    @property
    def moments_from_start(self) -> Floats:
        return np.vstack([self.start, self.moments])

    @property
    def alphas_from_start(self) -> Floats:
        return np.append(np.inf, self.alphas)

    @cached_property
    def bounds(self) -> Floats:
        model, entropy = self.model, self.entropy
        if entropy.exact:
            best = entropy.best_scores(entropy.share(model.theta)[None])
            return np.repeat(best + model.constant, len(self.alphas))
        moves = self.parameters[1:] - self.parameters[0]
        lengths = np.minimum(1 / self.alphas, self.longest)
        return split_bounds(model, entropy, moves, lengths) + model.constant

    @cached_property
    def entropies(self) -> Floats:
        return self.entropy.at(self.settled[1:])

    @property
    def objectives(self) -> Floats:
        return self.values + self.alphas * self.entropies

    @property
    def displacement(self) -> Floats:
        return self.parameters[-1] - self.parameters[0]

    @property
    def converged(self) -> bool:
        return all(status is Status.CONVERGED for status in self.statuses)

    @property
    def gaps(self) -> Floats:
        return self.bounds - self.values


def regularized_path(
    model: Model,
    entropy: Entropy,
    alphas: ArrayLike,
    start: ArrayLike | None = None,
    *,
    guess: Guess = "curved",
    solver: SolverName | InnerSolver = "newton",
    max_work: int | None = None,
    tol: float = 1e-11,
) -> EntropyPath:
    """Maximize θ·η + α H(η) over the entropy's polytope, for each temperature α.

    Any temperature may be asked for. A path is cooled until it has provably ended, and colder
    steps then repeat its end at no work.

    Parameters
    ----------
    model : Model
        Gives θ.
    entropy : Entropy
        Gives H. It may have been made for another θ on the same graph.
    alphas : array_like
        Positive temperatures, in any order.
    start : array_like, optional
        Moments η₀ strictly inside the polytope. H(η) is then replaced by −D(η, η₀).
    guess : {"curved", "extrapolated", "warm", "cold"}
        Where each inner solve begins: on a curve through the last five solutions; on the line in
        1/α through the last two (as "warm" after an unconverged one); with θ split between the
        regions as in the last solution; or with multipliers of zero. From a "curved" guess,
        Newton's method may take its last step on the factorization before. With `max_work`,
        "curved" is "extrapolated".
    solver : {"newton", "scaling"} or InnerSolver
        Newton's method, which takes a long step through hidden shorter ones; iterative scaling
        (Bregman projections), which slows as α falls; or your own.
    max_work : int, optional
        The most Newton steps or sweeps for one step, with no hidden steps. The solves are then
        inexact, and the two methods part. By default 200 Newton steps or 5,000 sweeps.
    tol : float
        The residual to reach at every temperature. The least is 1e-14.

    Returns
    -------
    EntropyPath

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> path = mx.regularized_path(triangle, mx.edgewise_entropy(triangle), [10, 1, 0.01])
    >>> path.values.round(3)
    array([1.575, 2.193, 3.   ])
    """
    alphas = temperatures(alphas, "α")
    check_entropy(model, entropy)
    follower = Continuation(entropy, model.theta, guess, solver, max_work, tol)
    return _regularized(model, follower, alphas, start)


def path_within(model: Model, entropy: Entropy, alphas: Floats, work: float) -> EntropyPath:
    """The regularized path, at as many of the first `alphas` as about so much `work` pays for."""
    return _regularized(model, Continuation(entropy, model.theta), alphas, None, work)


def _regularized(
    model: Model,
    follower: Continuation,
    alphas: Floats,
    start: ArrayLike | None,
    work: float = np.inf,
) -> EntropyPath:
    origin, reached = _origin(model, follower, alphas, start), np.inf
    steps: list[Solution] = []
    for inverse_temperature in np.minimum(1 / alphas, follower.longest).tolist():
        if inverse_temperature < reached:
            follower.restart(origin)
            reached = 0.0
        follower.progress = len(steps) / len(alphas)
        steps.append(follower.step(origin, reached, inverse_temperature))
        reached, work = inverse_temperature, work - steps[-1].work
        if work < steps[-1].work:
            break
    return _assemble(model, follower, alphas[: len(steps)], origin, steps)


def proximal_path(
    model: Model,
    entropy: Entropy,
    betas: ArrayLike,
    start: ArrayLike | None = None,
    *,
    guess: Guess = "curved",
    solver: SolverName | InnerSolver = "newton",
    max_work: int | None = None,
    tol: float = 1e-11,
) -> EntropyPath:
    """Maximize θ·η − β D(η, η′) for each β, where η′ is the previous iterate.

    D is the Bregman divergence of −H. A step's problem is set by θ, β and η′ alone, yet step k
    lands on the regularized path at 1/α = 1/β_1 + … + 1/β_k.

    Parameters
    ----------
    model : Model
        Gives θ.
    entropy : Entropy
        Gives H. It may have been made for another θ on the same graph.
    betas : array_like
        Positive weights, one for each step. A smaller one makes a longer step.
    start : array_like, optional
        The first iterate, strictly inside the polytope. By default, where H is greatest.
    guess, solver, max_work, tol
        As for `regularized_path`. A "cold" step still has its centre η′.

    Returns
    -------
    EntropyPath

    Examples
    --------
    >>> model = mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0})
    >>> entropy = mx.edgewise_entropy(model)
    >>> proximal = mx.proximal_path(model, entropy, [1, 1, 2])
    >>> proximal.alphas
    array([1. , 0.5, 0.4])
    >>> np.allclose(proximal.moments, mx.regularized_path(model, entropy, [1, 0.5, 0.4]).moments)
    True
    """
    betas = temperatures(betas, "β")
    check_entropy(model, entropy)
    follower = Continuation(entropy, model.theta, guess, solver, max_work, tol)
    iterate = origin = _origin(model, follower, alphas := equivalent_alphas(betas), start)
    follower.restart(origin)
    steps: list[Solution] = []
    for length in _within(1 / betas, follower.longest).tolist():
        follower.progress = len(steps) / len(betas)
        steps.append(follower.step(iterate, 0.0, length))
        iterate = steps[-1].parameters
    return _assemble(model, follower, alphas, origin, steps, betas)


def _origin(
    model: Model, follower: Continuation, alphas: Floats, start: ArrayLike | None
) -> Floats:
    """Where a path begins, if it is within the limits."""
    entropy = follower.entropy
    entries = len(alphas) * len(entropy.slot_columns)
    check_limit("Steps × parameters", entries, MAX_PATH_ENTRIES, "Use fewer steps.")
    if entropy.exact or isinstance(follower.problem.solver, Newton):
        check_path(model, entropy, alphas, follower.max_work)
    return starting_parameters(entropy, start)


def _within(lengths: Floats, limit: float) -> Floats:
    """The same steps, cut short where they would go on past `limit`."""
    lengths = np.minimum(lengths, limit)
    return np.clip(limit - np.append(0.0, lengths[:-1].cumsum()), 0.0, lengths)


def check_entropy(model: Model, entropy: Entropy) -> None:
    """Refuse an entropy that was made for other features or other forbidden states."""
    if not isinstance(entropy, Entropy):
        raise InputError("Give an entropy, such as exact_entropy(model).")
    if not _same_graph(checked(model), entropy.model):
        raise InputError("This entropy was made for a model on another graph. Make a new one.")


def _same_graph(model: Model, other: Model) -> bool:
    return model is other or (
        (model.variables, model.sizes, model.scopes) == (other.variables, other.sizes, other.scopes)
        and model.allowed.keys() == other.allowed.keys()
        and all(np.array_equal(table, other.allowed[s]) for s, table in model.allowed.items())
    )


def _assemble(
    model: Model,
    follower: Continuation,
    alphas: Floats,
    origin: Floats,
    steps: list[Solution],
    betas: Floats | None = None,
) -> EntropyPath:
    entropy = follower.entropy
    parameters = np.array([origin, *(step.parameters for step in steps)])
    moments = _moments(entropy, parameters, [None, *(step.moments for step in steps)])
    settled = parameters
    if any(step.settled is not None for step in steps):
        held = [step.parameters if step.settled is None else step.settled for step in steps]
        settled = np.array([origin, *held])
    return EntropyPath(
        model=model,
        entropy=entropy,
        betas=betas,
        alphas=alphas,
        start=moments[0],
        moments=moments[1:],
        values=moments[1:] @ model.theta + model.constant,
        work=np.array([step.work for step in steps]),
        residuals=np.array([step.residual for step in steps]),
        statuses=tuple(step.status for step in steps),
        parameters=parameters,
        settled=settled,
        by_newton=not entropy.exact and isinstance(follower.problem.solver, Newton),
        longest=follower.longest,
    )


def _moments(entropy: Entropy, parameters: Floats, known: list[Floats | None]) -> Floats:
    """The model's moments for each row. Those that a solve found are the more accurate."""
    missing = [row for row, moments in enumerate(known) if moments is None]
    if len(missing) == len(known):
        return entropy.moments(parameters)
    by_slot = np.array([parameters[0] if moments is None else moments for moments in known])
    if missing == [0]:  # Only the start, which needs no batch.
        by_slot[0] = entropy.messages.infer(parameters[0])[1]
    else:
        by_slot[missing] = entropy.slot_moments(parameters[missing])
    return entropy.averaged(by_slot)


def split_bounds(model: Model, entropy: Entropy, moves: Floats, lengths: Floats) -> Floats:
    """The bound on θ·η from each move of the parameters, taken as its length times a split of θ."""
    # Dividing by a vanishing length would only blow up the move's rounding.
    shortest = 1e-6 * abs(moves).max(axis=1) / (1 + abs(model.theta).max())
    splits = moves / np.maximum(lengths, shortest)[:, None]
    # The bound holds only if the shares add up to θ, so whatever they miss is shared out again.
    missing = -entropy.totals(splits * entropy.slot_weights)
    missing[:, : len(model.theta)] += model.theta
    splits += entropy.share(missing)
    return entropy.best_scores(splits)
