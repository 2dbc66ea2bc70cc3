"""The running example, drawn in the order in which the lectures draw it in R."""

from dataclasses import dataclass

import numpy as np

from classif._checks import check_count
from classif.arrays import Floats, Ints
from classif.datasets.r_random import RRandom
from classif.laws import Mixture

NOISE_VARIANCE = 1 / 5


@dataclass(frozen=True, repr=False, eq=False)
class Lecture:
    """A training set, a test set, and the law that both were drawn from."""

    X_train: Floats
    y_train: Ints
    X_test: Floats
    y_test: Ints
    law: Mixture


def draw(random: RRandom, n: int, centres: Floats) -> tuple[Floats, Ints]:
    """n points around the centres, ten red then ten blue; red rows come first."""
    y = np.sort(random.coins(n).astype(np.intp))[::-1].copy()
    chosen = random.indices_among_ten(n) + 10 * (1 - y)
    noise = np.sqrt(NOISE_VARIANCE) * random.normals(2 * n).reshape(n, 2)
    return centres[chosen] + noise, y


def load_lecture(seed: int = 30) -> Lecture:
    """Two classes in the plane, each a mixture of ten Gaussians.

    Returns an object with `X_train` and `y_train` (200 rows), `X_test` and `y_test`
    (10,000 rows), and `law`. The points are those that R draws after
    `set.seed(seed)`. Both samples list class 1 first, so shuffle before splitting.
    """
    check_count(seed, "seed", minimum=-(2**31) + 1)
    random = RRandom(seed)
    red = random.normals(20).reshape(2, 10).T + [1, 0]
    blue = random.normals(20).reshape(2, 10).T + [0, 1]
    centres = np.vstack([red, blue])
    train = draw(random, 200, centres)
    # The lectures set the same seed again before they draw the test set.
    test = draw(RRandom(seed), 10_000, centres)
    law = Mixture(centres, labels=np.repeat([1, 0], 10), covariance=NOISE_VARIANCE)
    return Lecture(*train, *test, law)
