"""Reads back what a recorded page holds."""

import base64
import json
import re
import zlib


def recording_in(path):
    return json.loads(re.search(r'id="recording">(.*?)</script>', path.read_text("utf-8"), re.S)[1])


def stills_of(recording):
    return [json.loads(line) for line in zlib.decompress(base64.b64decode(recording["streams"]["stills"])).splitlines()]
