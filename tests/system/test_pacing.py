import pytest

from pondlife.system.pacing import Pace


class Device:
    """Has a clock that only its work moves."""

    def __init__(self, unit_seconds):
        self.now, self.unit_seconds = 0.0, unit_seconds
        self.pace = Pace(clock=lambda: self.now)

    def launch(self, most=10**9):
        units = self.pace.size(most)
        seconds = 0.0001 + units * self.unit_seconds
        with self.pace.timing(units):
            self.now += seconds
        return seconds


@pytest.mark.parametrize("unit_seconds", [1e-8, 1e-6, 1e-4, 3e-3])
def test_launches_grow_to_fill_the_time_and_never_overrun_it(unit_seconds):
    device = Device(unit_seconds)
    seconds = [device.launch() for _ in range(10)]
    assert max(seconds) < 0.02
    assert seconds[-1] > 0.01


def test_a_unit_that_is_too_slow_goes_alone():
    device = Device(0.5)
    assert {device.launch() for _ in range(3)} == {0.5001}


def test_a_device_that_slows_down_is_late_once_and_a_short_launch_costs_no_pace():
    device = Device(1e-6)
    steady = [device.launch() for _ in range(10)][-1]
    device.launch(most=1)
    assert device.launch() == pytest.approx(steady, rel=0.01)
    device.unit_seconds *= 50
    assert device.launch() > 0.02 > device.launch()
