"""In a real kernel, a widget's message that comes while a cell runs waits for that cell."""

import pytest

OPENING = """
import asyncio, time, pondlife
world = pondlife.create("life", size=16, density=0.4)
widget, heard = world.widget(), []
widget.on_msg(lambda *_: heard.append(1))  # called after the widget's own listener
widget.model_id
"""
STEP = {"type": "turn", "view": "a", "turn": 1, "commands": [{"type": "step", "by": 1}], "step": True}


def post(kernel, kind, content, subshell):
    message = kernel.client.session.msg(kind, content)
    message["header"]["subshell_id"] = subshell
    kernel.client.shell_channel.send(message)
    return message["header"]["msg_id"]


def send(kernel, widget, content, subshell=None):
    return post(kernel, "comm_msg", {"comm_id": widget, "data": {"method": "custom", "content": content}}, subshell)


def subshell_for_widget(kernel):
    """The kernel delivers a widget's messages to the subshell from which it last spoke."""
    kernel.client.control_channel.send(kernel.client.session.msg("create_subshell_request", {}))
    subshell = kernel.client.get_control_msg()["content"]["subshell_id"]
    list(kernel.messages(post(kernel, "execute_request", {"code": "widget.send({})", "silent": False}, subshell)))
    return subshell


@pytest.mark.parametrize("pause", ["time.sleep", "await asyncio.sleep"])
def test_a_step_waits_for_the_cell(kernel, pause):
    widget = kernel.value(OPENING).strip("'")
    subshell = subshell_for_widget(kernel) if pause == "time.sleep" else None
    waiting = f"for _ in range(2000):\n  if not heard: {pause}(0.01)"
    messages = kernel.start(f"print(flush=True)\n{waiting}\nduring = len(heard), world.generation")
    next(each for each in messages if each["msg_type"] == "stream")
    send(kernel, widget, STEP, subshell)
    assert [each["content"]["data"]["content"].get("turn") for each in messages if each["msg_type"] == "comm_msg"] == [
        1
    ]
    assert kernel.value("during, world.generation") == "((1, 0), 1)"


def test_a_turn_that_is_asked_for_again_is_taken_once_and_only_a_change_is_announced(kernel):
    widget = kernel.value(OPENING).strip("'")
    first, second = ([each["content"] for each in kernel.messages(send(kernel, widget, STEP))] for _ in range(2))
    assert first[0]["data"]["content"]["before"] == second[0]["data"]["content"]["before"] != []
    assert kernel.value("world.generation") == "1"
    for code, announcements in [("world.stats()", 0), ("world.step();", 1), ("widget.close(); world.step();", 0)]:
        assert sum(each["msg_type"] == "comm_msg" for each in kernel.run(code)) == announcements
    kernel.run("import gc, weakref\nalive = weakref.ref(world)\ndel world, widget\ngc.collect();")
    assert kernel.value("alive() is None") == "True"
