"""Chapter 9: neural networks."""

from classif.networks.network import NeuralNetwork

__all__ = ["NeuralNetwork"]
