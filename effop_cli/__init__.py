"""Latent semantic analysis and effective operators for tagged collections."""

__version__ = "0.1.0"
