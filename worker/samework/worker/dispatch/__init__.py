"""Dispatch: making calls within the limits on concurrency, rates and money that all workers share."""
