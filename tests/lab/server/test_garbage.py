import gc
import weakref

from pondlife.lab.server.garbage import tidy


class Circle:
    def __init__(self):
        self.itself = self


def test_a_flood_of_objects_waits_for_a_whole_pass_while_a_trickle_is_collected():
    gc.disable()
    try:
        tidy(thorough=False)
        few = weakref.ref(Circle())
        tidy(thorough=False)
        assert few() is None

        many = [weakref.ref(Circle()) for _ in range(30_000)]
        tidy(thorough=False)
        assert gc.get_count()[0] < 10_000
        assert len(gc.get_objects(0)) < 10_000
        tidy(thorough=False)
        assert many[0]() is not None
        tidy(thorough=True)
        assert many[0]() is None
    finally:
        gc.enable()
