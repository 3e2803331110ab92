"""A seeded sample of benchmarks/mutation.py."""

from collections import Counter

import pytest

from harness.mutants import harmless, mistakes, try_mutants

FOLDERS = [("lake", "godot4"), ("snowy-rock", "godot3"), ("rock-classic", "unity"), ("water-classic", "unity-urp")]


def test_a_sample_of_mistakes_is_caught(built):
    results = [result for folder in FOLDERS for result in try_mutants(built(*folder), mistakes, 10)]
    counts = Counter(outcome for outcome, _ in results)
    # A sample this small cannot hold the benchmark's share closely: a few mutants compute the same as the original.
    assert counts["failed"] >= 28 and counts["verified"] <= 2, results


@pytest.mark.parametrize("folder", FOLDERS[:2])
def test_a_sample_of_harmless_edits_passes(built, folder):
    assert [result for result in try_mutants(built(*folder), harmless, 2) if result[0] != "verified"] == []
