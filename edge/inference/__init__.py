"""The two ways in which Touchline runs a model: a LiteRT network and an RBF SVM."""

from edge.inference.network import Network, softmax
from edge.inference.store import load_arrays, save_arrays
from edge.inference.svm import Svm

__all__ = ["Network", "Svm", "load_arrays", "save_arrays", "softmax"]
