"""The running example, Spambase, MNIST and a table of loans. Nothing is downloaded."""

from classif.datasets.lecture import load_lecture
from classif.datasets.shipped import load_credit, load_mnist, load_spam

__all__ = ["load_credit", "load_lecture", "load_mnist", "load_spam"]
