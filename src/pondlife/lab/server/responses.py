"""Reading requests and answering them over HTTP."""

import json

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from pondlife.lab.world.exports import Export
from pondlife.system.errors import PondlifeError
from pondlife.viewer.updates import Reply


async def read_body(request: Request, most_bytes: int) -> bytes:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > most_bytes:
            raise PondlifeError(f"The lab takes up to {most_bytes >> 20} MB here.")
    return bytes(data)


def answer(message: BaseModel) -> Response:
    return Response(message.model_dump_json(), media_type="application/json")


def attachment(file: Export) -> Response:
    about = json.dumps({"name": file.name, "notes": file.notes})
    return Response(file.data, media_type="application/octet-stream", headers={"Pondlife-File": about})


def reason(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    return f"The lab cannot use that request. {'.'.join(map(str, problem['loc'])):.80}: {problem['msg']:.200}"


async def refuse(request: Request, error: Exception) -> Response:
    """A refusal is an ordinary Reply, as on the socket. An error status would be logged by browsers as a fault."""
    return answer(Reply(error=reason(error)))
