"""Share codes: an opening and its settings in a few URL-safe characters."""

import base64
import re
import zlib

from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Change
from pondlife.core.runs.run import Run
from pondlife.formats.limits import decoding
from pondlife.formats.replays.recipes import describe, from_json, opens_with_tree, rebuild, to_json
from pondlife.system.errors import PondlifeError

VERSION = 3  # 2 adds what cells hold, and 3 trees. A code has the lowest that it needs, so that most releases open it
MOST_CHARACTERS = 1_000_000  # browsers take links about this long
MOST_BYTES = 8 << 20  # once inflated

# A link's host and port mean nothing. Chat and mail programs wrap a code in quotes, brackets and line breaks.
_START = re.compile(r"""[\s"'`<(\[“‘]*+(?:[^\s#]{0,300}+\#|[^\s%]{0,300}%23)?pond(\d{1,9})-""", re.ASCII)
_BODY = re.compile(r"[\w\s-]*", re.ASCII)
_CHECK_DIGITS = 8

# What deflate may refer back to. It only makes codes short, and gives no setting a value. Never change a byte of it.
DICTIONARY = (
    b'{"automaton":"drift","settings":{"aging":false,"birth_delay":8,"capacity":0,"directions":8,"distance":1,'
    b'"host_minimum":2,"intake":8,"parent_compass":false,"release_order":"oldest","releases":0,"seed":0,"stride":1,'
    b'"trapped_timeout":8,"wave_limit":0},"edges":["bounded","bounded"],"size":[80,80],"layout":"newest"'
    b'{"automaton":"pocket","settings":{"immunity":true,"neutral":true,"neutral_for_everyone":true,"neutral_turns":1,'
    b'"rule":"B3/S23","seed":0},"edges":["torus","torus"],"size":[160,160],"layout":"soup","density":0.3,'
    b'{"automaton":"amoeba","settings":{},"edges":["torus","torus"],"size":[128,128],"layout":"battle","density":0.3,'
    b'{"automaton":"life3d","settings":{"rule":"B5/S4,5"},"edges":["torus","torus","torus"],"size":[64,64,64],'
    b'"cells":{"count":{"automaton":"life","settings":{"rule":"B3/S23"},"edges":["unbounded","unbounded"],'
    b'"size":[256,256],"layout":"drawn","density":0.3,"soup_size":null,"soup_seed":0,"generation":"0",'
    b'"cells":{"planes":1,"corner":[0,0],"box":[3,3]}}'
    b'"layout":"soup","density":0.3,"soup_size":null,"soup_seed":0,"generation":"0","cells":null}'
)


def is_code(text: str) -> bool:
    """Whether `text` sets out to be a share code or a link with one, whole or not."""
    return _START.match(text) is not None


def encode(recipe: Recipe) -> str:
    fields, cells = describe(recipe)
    payload = to_json(fields) + b"\n" + cells
    if len(payload) <= MOST_BYTES:
        deflater = zlib.compressobj(9, wbits=-zlib.MAX_WBITS, zdict=DICTIONARY)
        body = base64.urlsafe_b64encode(deflater.compress(payload) + deflater.flush()).decode().rstrip("=")
        version = 3 if opens_with_tree(fields) else 2 if "details_from" in (fields["cells"] or ()) else 1
        if len(code := f"pond{version}-{body}{zlib.crc32(body.encode()):0{_CHECK_DIGITS}x}") <= MOST_CHARACTERS:
            return code
    raise PondlifeError("This drawing is too large for a share code. Save a .pond file instead.")


def left_out(run: Run) -> list[str]:
    """A note for the user, if the run's code lacks some of its painting."""
    first = next((edit for edit in (*run.edits, *run.future) if edit.step and not isinstance(edit, Change)), None)
    if first is None:
        return []
    return [
        f"A share code leaves out what was painted or cleared from step {run.recipe.opening.generation + first.step:,} "
        "on. Make the present cells the opening first, or save a .pond replay, which keeps everything."
    ]


def decode(text: str) -> Recipe:
    """The recipe in a code or link. Nothing is fetched."""
    if (start := _START.match(text)) is None:
        raise PondlifeError(
            "This is not a share code, which starts with pond1-, pond2- or pond3-, nor a link that ends in one."
        )
    if not 1 <= int(start[1]) <= VERSION:
        raise PondlifeError(
            f"This share code is of version {start[1]}, and this Pondlife reads up to {VERSION}. Update it."
        )
    inflater = zlib.decompressobj(-zlib.MAX_WBITS, zdict=DICTIONARY)
    with decoding("share code"):
        payload = inflater.decompress(base64.urlsafe_b64decode(_checked_body(text, start.end()) + "=="), MOST_BYTES + 1)
    if len(payload) > MOST_BYTES:
        raise PondlifeError(f"The share code expands to more than {MOST_BYTES >> 20} MB, the limit.")
    fields, _, cells = payload.partition(b"\n")
    return rebuild(from_json(fields, "share code"), cells)


def _checked_body(text: str, start: int) -> str:
    """The code's characters up to the first break where its checksum holds: it may be wrapped, and words may follow."""
    rest = _BODY.match(text, start, start + 2 * MOST_CHARACTERS)
    body, tail, checksum = [], "", 0
    for piece in rest[0].split() if rest else ():
        tail += piece
        body.append(tail[:-_CHECK_DIGITS])
        checksum, tail = zlib.crc32(body[-1].encode(), checksum), tail[-_CHECK_DIGITS:]
        if tail == f"{checksum:0{_CHECK_DIGITS}x}":
            return "".join(body)
    raise PondlifeError("The share code is cut short or mistyped: its checksum does not match. Copy the whole of it.")
