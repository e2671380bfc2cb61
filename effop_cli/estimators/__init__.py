"""effop as scikit-learn estimators, for pipelines and searches over parameters."""
