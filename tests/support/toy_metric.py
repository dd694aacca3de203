"""A whole text metric, for the test of the registries."""

from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.metrics.base import Scorer


class Commas:
    key, method = "commas/1", "Counts commas."

    def measure(self, replies):
        return [Measure(Status.OK, reply.text.count(",") + len(reply.text) % 7 / 100) for reply in replies]


SCORER = Scorer(MetricInfo(name="commas", label="Comma count", meaning="How many.", unit="commas"), lambda _: Commas())
