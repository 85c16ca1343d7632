"""Answers over HTTP."""

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from pondlife.lab.updates import Reply


def answer(message: BaseModel) -> Response:
    return Response(message.model_dump_json(), media_type="application/json")


async def refuse(request: Request, error: Exception) -> Response:
    """A refusal is an ordinary Reply, as on the socket. An error status would be logged by browsers as a fault."""
    return answer(Reply(error=str(error)))
