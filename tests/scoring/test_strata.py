import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fitlimits.oracle.beta import posterior
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import CHANCE
from fitlimits.scoring.strata import combined_beta, stratified_sharp_bounds, stratify

CELLS = st.tuples(st.sampled_from([1, 2, 3, 5, 20, 300]), st.floats(0, 1), st.integers(1, 200))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(CELLS, min_size=1, max_size=6))
def test_strata_hold_every_trial_and_give_ordered_answers(cells):
    passes, rates, stimuli = map(np.array, zip(*cells, (2, 0.5, 1), strict=True))
    counts = Counts.tally(passes.repeat(stimuli), (passes * rates).astype(int).repeat(stimuli))
    strata = stratify(counts)
    assert sum(stratum.trials for stratum in strata) == counts.trials
    assert all(stratum.passes.max() > 1 for stratum in strata)
    sharp, beta = stratified_sharp_bounds(strata), combined_beta([*map(posterior, strata)])
    ends = [0, sharp.interval[0], sharp.lower, sharp.upper, sharp.interval[1], CHANCE]
    assert np.diff(ends).min() > -1e-9
    assert 0 <= beta.interval[0] <= beta.interval[1] <= CHANCE + 1e-9
