"""The data that the benchmarks run on."""

from dataclasses import dataclass

from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from classif import datasets
from classif.arrays import Floats, Ints


@dataclass(frozen=True)
class Sample:
    """Rows to fit and rows to predict."""

    name: str
    X_train: Floats
    X_test: Floats
    y_train: Ints
    y_test: Ints

    @property
    def n_classes(self) -> int:
        return int(self.y_train.max()) + 1

    def __str__(self) -> str:
        n, d = self.X_train.shape
        return f"{self.name}: {n:,} × {d} to fit, {len(self.X_test):,} rows to predict"


def running_example() -> Sample:
    """The lectures' two samples."""
    data = datasets.load_lecture()
    return Sample(
        "Running example", data.X_train, data.X_test, data.y_train, data.y_test
    )


def drawn(n: int) -> Sample:
    """n rows to fit and n to predict, from the law of the running example."""
    X, y = datasets.load_lecture().law.sample(2 * n, random_state=0)
    return Sample("Running example", X[:n], X[n:], y[:n], y[n:])


def spambase(every: int = 1) -> Sample:
    """Two thirds of the e-mails against the rest, standardised by the first part."""
    X, y = (part[::every] for part in datasets.load_spam(return_X_y=True))
    return _split("Spambase", X, y, scaled=True)


def breast_cancer(scaled: bool) -> Sample:
    """scikit-learn's table. Unscaled, its columns' spreads go from 0.003 to 570."""
    name = "Breast cancer, " + ("scaled" if scaled else "unscaled")
    X, y = load_breast_cancer(return_X_y=True)
    return _split(name, X, y, scaled)


def _split(name: str, X: Floats, y: Ints, scaled: bool) -> Sample:
    old, new, *labels = train_test_split(
        X, y, test_size=1 / 3, stratify=y, random_state=0
    )
    scaler = StandardScaler(with_mean=scaled, with_std=scaled).fit(old)
    return Sample(name, scaler.transform(old), scaler.transform(new), *labels)


def mnist() -> Sample:
    """Ten digits, as grey levels from 0 to 1."""
    X, y = datasets.load_mnist(return_X_y=True)
    parts = train_test_split(
        X / 255, y, train_size=2500, test_size=1000, stratify=y, random_state=0
    )
    return Sample("MNIST", *parts)


def mnist_components() -> Sample:
    """The same digits on 20 principal components, for methods that refuse 784."""
    pixels = mnist()
    pca = PCA(20, svd_solver="covariance_eigh").fit(pixels.X_train)
    inputs = pca.transform(pixels.X_train), pca.transform(pixels.X_test)
    return Sample("MNIST components", *inputs, pixels.y_train, pixels.y_test)
