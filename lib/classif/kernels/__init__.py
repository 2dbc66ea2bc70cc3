"""Chapter 9: kernels, and two methods besides the SVM that use them."""

from classif.kernels.kernel import Kernel
from classif.kernels.logistic import KernelLogisticRegression
from classif.kernels.pca import KernelPCA

__all__ = ["Kernel", "KernelLogisticRegression", "KernelPCA"]
