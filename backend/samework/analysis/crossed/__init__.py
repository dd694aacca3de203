"""The crossed estimator, which the manual calls the default test: for tasks in which every profile meets every item."""
