"""Decides whether a shader drew what was expected.

Both sides compute in 32-bit floats, so they agree closely except where rounding decides the result: on a hard edge, or
far from the origin. No fixed bound suits those pixels and all the others. So a pixel that is past the bound is held
against how far the expected picture itself moves there when its inputs are nudged by a few rounding errors.
"""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from toolkit.arrays import Bools, Floats, linear_to_srgb
from toolkit.parameters import Values
from toolkit.raster.scenes import Surface
from toolkit.verify.trials import Trial, nudged
from toolkit.words import listing

BOUND = 0.001  # a quarter of an 8-bit level, or a millimetre
RELATIVE_BOUND = 4e-6  # added, for positions far from the origin
NUDGES = 3  # pairs
SLACK = 2  # times the largest move under a nudge
STRAYS = 2  # wrong pixels that a trial may have
MOST_EXCUSED = 0.1  # of the pixels of a varied trial: those are chosen so that rounding decides very little

Outputs = Mapping[str, Floats]  # (height, width, channels) by name
Drawing = Mapping[str, Floats | Surface]  # by the name of each way in which the engine may run the shader


@dataclass(frozen=True, eq=False)
class Pictures:
    expected: Outputs
    actual: Outputs
    errors: Mapping[str, Floats]  # (height, width) by output: the largest difference of any channel


@dataclass(frozen=True, eq=False)
class Comparison:
    """One trial, drawn in one way."""

    trial: str
    way: str
    passed: bool
    pixels: int
    wrong: int
    excused: int  # pixels past the bound, but within what rounding can do
    not_finite: int  # pixels at which the shader gave NaN or infinity
    largest: float  # finite difference
    differing: tuple[str, ...]  # the outputs that have wrong pixels
    values: Values  # those that stood in for the material's
    pictures: Pictures | None
    lost: bool  # the shader put a vertex at NaN or infinity, which counts for every pixel

    def __str__(self) -> str:
        where = f"in the trial '{self.trial}'" + (f" ({self.way})" if self.way else "")
        if self.lost:
            return f"the shader moves a vertex to NaN or infinity {where}"
        if self.not_finite:
            return f"the shader gives NaN or infinity at {self._share(self.not_finite)} of the pixels {where}"
        outputs = listing(self.differing)
        verb = "differ" if len(self.differing) > 1 else "differs"
        return f"{outputs} {verb} at {self._share(self.wrong)} of the pixels, by up to {self.largest:.3f}, {where}"

    def _share(self, count: int) -> str:
        return f"{max(count / self.pixels, 0.001):.1%}"


@dataclass(frozen=True, eq=False)
class Expectation:
    """What a trial should look like. Each picture is drawn when it is first needed, and kept."""

    trial: Trial
    draw: Callable[[Trial], Drawing]
    _drawn: dict[tuple[int, int], dict[str, Outputs]] = field(default_factory=dict)

    def outputs(self, way: str, nudge: int = 0, sign: int = 0) -> Outputs:
        if (nudge, sign) not in self._drawn:
            trial = nudged(self.trial, f"nudge {nudge}", sign) if sign else self.trial
            self._drawn[nudge, sign] = {name: outputs_of(drawn) for name, drawn in self.draw(trial).items()}
        ways = self._drawn[nudge, sign]
        # A reference may tell only the colour spaces apart, and a model has one way that stands for all.
        return ways.get(way) or ways.get(way.partition(",")[0]) or next(iter(ways.values()))


def outputs_of(drawn: Floats | Surface) -> Outputs:
    if not isinstance(drawn, Surface):
        return {"colour": drawn[..., :3]}
    if isinstance(drawn.alpha, np.ndarray):  # an overlay's parts count as far as they show
        alpha = drawn.alpha[..., None]
        parts = outputs_of(replace(drawn, alpha=1.0))
        return {name: alpha * part for name, part in parts.items() if name != "coverage"} | {"alpha": alpha}
    return {
        "albedo": linear_to_srgb(drawn.albedo),  # in linear light, the bound would span three levels near black
        "normal": drawn.normal,
        "smoothness": drawn.smoothness[..., None],
        "metallic": drawn.metallic[..., None],
        "occlusion": np.broadcast_to(np.float32(1) - drawn.occluded, drawn.covered.shape)[..., None],
        "position": drawn.position,
        "coverage": drawn.covered[..., None].astype(np.float32),
        **({"emission": linear_to_srgb(drawn.emission)} if isinstance(drawn.emission, np.ndarray) else {}),
    }


def compare(expectation: Expectation, way: str, drawn: Floats | Surface, ignored: Container[str] = ()) -> Comparison:
    expected = {name: part for name, part in expectation.outputs(way).items() if name not in ignored}
    actual = dict(outputs_of(drawn))
    for outputs in (expected, actual) if "emission" in (*expected, *actual) else ():
        outputs.setdefault("emission", np.zeros_like(actual["albedo"]))
    errors = {name: _distance(actual[name], expected[name]) for name in expected}
    bounds = {name: BOUND + RELATIVE_BOUND * _largest_channel(np.abs(part)) for name, part in expected.items()}
    lost = isinstance(drawn, Surface) and bool(drawn.lost)
    not_finite = np.any([~np.isfinite(_largest_channel(np.abs(part))) for part in actual.values()], axis=0) | lost

    def past(slack: Mapping[str, Floats]) -> dict[str, Bools]:
        return {name: ~(error <= bounds[name] + SLACK * slack[name]) for name, error in errors.items()}

    slack = {name: np.zeros_like(error) for name, error in errors.items()}
    faults = suspects = past(slack)
    for nudge in range(NUDGES):
        if _count(faults) <= STRAYS:
            break
        for sign in (1, -1):
            moved = {**expected, **expectation.outputs(way, nudge, sign)}
            slack = {name: np.fmax(slack[name], _distance(moved[name], expected[name])) for name in slack}
        faults = past(slack)

    wrong, excused = _count(faults), _count(suspects) - _count(faults)
    if expectation.trial.rough:
        # Where rounding decides much of the picture, a few nudges cannot find every pixel that it decides.
        passed = wrong <= STRAYS + excused // 8
    elif excused > MOST_EXCUSED * not_finite.size:
        passed, faults, excused = False, suspects, 0
    else:
        passed = wrong <= STRAYS
    return Comparison(
        expectation.trial.name,
        way,
        passed and not not_finite.any(),
        not_finite.size,
        _count(faults),
        excused,
        int(not_finite.sum()),
        max(float(error[np.isfinite(error)].max(initial=0)) for error in errors.values()),
        tuple(name for name, pixels in faults.items() if pixels.any()),
        expectation.trial.changed,
        Pictures(expected, actual, errors),
        lost,
    )


def _largest_channel(picture: Floats) -> Floats:
    return np.asarray(np.maximum.reduce([picture[..., channel] for channel in range(picture.shape[-1])]))


def _distance(a: Floats, b: Floats) -> Floats:
    return _largest_channel(np.abs(a - b))


def _count(faults: Mapping[str, Bools]) -> int:
    return int(np.any(list(faults.values()), axis=0).sum())
