from pondlife.viewer.chart import next_stop
from pondlife.viewer.pacing import Pacer


def test_a_leap_is_asked_for_until_it_is_done_and_the_next_waits_its_turn():
    pacer = Pacer()
    pacer.rate, pacer.stride = 10, 1024
    assert pacer.due(0, 24) == 1000
    pacer.took(0, 0.02, hashed=True)
    assert (pacer.due(0.02, 24), pacer.wait(0.02)) == (1000, 0)
    pacer.took(488, 0.02, hashed=True)
    assert pacer.due(0.04, 512) == 512
    pacer.took(512, 0.02, hashed=True)
    assert (pacer.due(0.06, 1024), pacer.in_mid_leap) == (0, False)
    assert pacer.due(0.1, 1024) == 1024


def test_flat_out_a_half_done_jump_is_not_given_up_and_its_whole_time_counts():
    pacer = Pacer()
    pacer.rate, pacer.slice = None, 4096
    for _ in range(15):
        pacer.took(0, 0.02, hashed=True)
        assert pacer.due(0) == 4096
    pacer.took(4096, 0.02, hashed=True)
    assert pacer.due(0) == 1024


def test_stops_for_the_chart_are_few_and_on_multiples_of_a_power_of_two():
    steps, stops = 5, []
    while steps < 10**15:
        stops.append(steps := next_stop(steps, 10**15))
    assert stops == [index << 44 for index in range(1, 58)]
