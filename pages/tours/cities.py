"""Where cities come from, and how far apart they are."""

import inspect
from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace
from scipy.linalg import eigh
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall
from scipy.spatial.distance import cdist

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.formats.cities import numbered
from maxent_core.formats.tsplib import is_tour_alone
from maxent_core.tours.distances import Routes

from ..common.display.text import counted
from ..common.models.graphs import assignment
from ..common.models.opening import options_of
from ..common.scene.drawing import Drawing, File, Node, check_drawable
from ..common.scene.scene import Scene

Pattern = Literal["uniform", "clusters", "grid"]
Travel = Literal["straight", "whirlwind"]

TOUR_FILES = "Cities or distances as CSV, or a TSPLIB file with its .tour file if you have one"


def straight(cities: Floats) -> Floats:
    return cdist(cities, cities)


def whirlwind(cities: Floats) -> Floats:
    """Travel is cheaper anticlockwise round the middle. Each trip takes its cheapest route."""
    x, y = (cities - 50).T
    tailwind = (np.outer(x, y) - np.outer(y, x)) / max(np.hypot(x, y).max(), 50)
    direct = cdist(cities, cities) - 0.8 * tailwind
    return floyd_warshall(csgraph_from_dense(direct, null_value=np.inf))


_TRAVEL = {"straight": straight, "whirlwind": whirlwind}


def places_of(drawing: Drawing) -> Floats:
    """The canvas is 100 wide and 100 high, and y points up."""
    return np.array([(100 * node.x, 100 - 100 * node.y) for node in drawing.nodes]).round(6)


def instance_of(drawing: Drawing, travel: Travel) -> mx.TourInstance:
    if not drawing.file:
        places = places_of(drawing)
        return mx.TourInstance("", _TRAVEL[travel](places), places)
    instance = mx.parse_tsplib(drawing.file.text, decimal=drawing.file.decimal)
    if len(instance.distances) != len(drawing.nodes):
        raise mx.InputError("The drawing does not have the file's cities. Open the file again.")
    return instance


def given_length(drawing: Drawing, instance: mx.TourInstance) -> float | None:
    """The length of the tour that came with the file, if one did."""
    extra = drawing.file.extra if drawing.file else ""
    tour = mx.parse_tsplib_tour(extra) if extra else instance.tour
    return None if tour is None else mx.tour_length(instance.distances, tour)


def distances_code(drawing: Drawing, travel: Travel) -> str:
    if drawing.file:
        decimal = f", decimal={drawing.file.decimal!r}" if drawing.file.decimal else ""
        return (
            "import maxent_core as mx\n\n"
            f"{assignment('text', drawing.file.text)}\n"
            f"distances = mx.parse_tsplib(text{decimal}).distances"
        )
    routes = ""
    if travel == "whirlwind":
        routes = "from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall\n"
    return f"""import numpy as np
{routes}from scipy.spatial.distance import cdist

import maxent_core as mx


{inspect.getsource(_TRAVEL[travel]).replace("Floats", "np.ndarray")}

{assignment("cities", places_of(drawing).tolist())}
distances = {travel}(np.array(cities))"""


def generate_cities(pattern: Pattern, size: int, seed: int) -> Drawing:
    check_drawable(size, 0)
    rng = np.random.default_rng(seed)
    if pattern == "uniform":
        points = rng.random((size, 2))
    elif pattern == "clusters":
        centres = rng.random((2 + size // 15, 2))
        points = centres[np.arange(size) % len(centres)] + rng.normal(0, 0.07, (size, 2))
    else:
        side = int(np.ceil(np.sqrt(size)))
        points = np.column_stack(np.divmod(np.arange(size), side))[:, ::-1] * [1.0, -1.0]
    return drawing_at(points, numbered(size))


def with_random_city(drawing: Drawing, rng: np.random.Generator) -> Drawing:
    names = set(drawing.names)
    name = next(str(k) for k in range(1, len(names) + 2) if str(k) not in names)
    x, y = rng.uniform(0.03, 0.97, 2).round(3).tolist()
    return replace(drawing, nodes=(*drawing.nodes, Node(name, x, y)))


def load_cities(scene: Scene, files: Sequence[File]) -> tuple[Scene, str]:
    """An instance, a tour of it, or both. A tour alone joins the instance that is open."""
    tours = [file for file in files if is_tour_alone(file.text)]
    instances = [file for file in files if file not in tours]
    if not instances and scene.drawing.file:
        instances = [scene.drawing.file]
    if len(instances) != 1 or len(tours) > 1:
        raise mx.InputError("Open one file of cities, with at most one .tour file beside it.")
    decimal = options_of(files[0]).get("decimal", instances[0].decimal)
    file = File(instances[0].name, instances[0].text, tours[0].text if tours else "", decimal)
    instance = mx.parse_tsplib(file.text, decimal=decimal)
    size = len(instance.distances)
    check_drawable(size, 0)
    if file.extra and len(mx.parse_tsplib_tour(file.extra)) != size:
        raise mx.InputError(f"The .tour file is not for this instance, which has {size} cities.")
    cities = counted(size, "city", "cities")
    has_tour = tours or instance.tour is not None
    remarks = [f"Read {cities} and a tour." if has_tour else f"Read {cities}.", *instance.notes]
    points = instance.positions
    if points is None:
        points = estimated_places(instance.distances)
        remarks.append("The file has no coordinates, so the map only approximates its distances.")
    drawing = replace(drawing_at(points, instance.names), file=file)
    return scene.replace(drawing=drawing), " ".join(remarks)


def estimated_places(distances: Floats) -> Floats:
    """Classical scaling, nudged so that cities at distance zero can be told apart."""
    size = len(distances)
    shortest = Routes(np.minimum(distances, distances.T))
    connected = shortest.lengths < shortest.ceiling
    routes = np.where(connected, shortest.lengths, 2 * shortest.lengths[connected].max())
    squares = (routes / (routes.max() or 1.0)) ** 2
    centred = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares
    values, vectors = eigh(np.pad(centred / 2, (0, 1)), subset_by_index=(size - 1, size))
    turns = 2.4 * np.arange(size)
    nudges = 0.025 * np.column_stack([np.cos(turns), np.sin(turns)])
    return (vectors * np.sqrt(values.clip(0)))[:size, ::-1] + nudges


def drawing_at(points: Floats, names: Sequence[str]) -> Drawing:
    low, high = points.min(axis=0), points.max(axis=0)
    fitted = 0.5 + (points - (low + high) / 2) / ((high - low).max() or 1.0) * [0.96, -0.96]
    rows = zip(names, fitted.round(3).tolist(), strict=True)
    return Drawing(tuple(Node(name, x, y) for name, (x, y) in rows))
