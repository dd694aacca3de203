"""The paired estimator, for tasks whose items come in variants."""
