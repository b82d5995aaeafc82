"""Bringing the margins and the facts to one scale, for the network."""

from typing import NamedTuple, Self

import numpy as np

from blogtrawl.models.numeric.arrays import Floats

_LEAST_SPREAD = 0.15  # keeps a rare feature from being blown up


class Scaler(NamedTuple):
    centres: Floats
    spreads: Floats

    @classmethod
    def fit(cls, features: Floats) -> Self:
        known = np.ma.masked_invalid(_signed_log(features))
        centres, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + _LEAST_SPREAD
        return cls(centres.astype(np.float32), spreads.astype(np.float32))

    def standardise(self, features: Floats) -> Floats:
        """Zero is a feature's usual value, and stands in for one that is unknown (NaN)."""
        values: Floats = (_signed_log(features) - self.centres) / self.spreads
        values[np.isnan(values)] = 0
        return values


def _signed_log(features: Floats) -> Floats:
    logs: Floats = np.copysign(np.log1p(np.abs(features)), features)
    return logs
