"""Hand the page's files to its server function without writing them to a disk.

Gradio's own route passes each through a named temporary file, which a killed server leaves behind.
"""

import gradio as gr
from gradio.data_classes import DataWithFiles
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from bot.web.bodies import MAX_UPLOAD_BYTES
from bot.web.errors import refusal


class Uploads(Route):
    """It takes the calls that come as a form, and leaves the others to Gradio."""

    def __init__(self, page: gr.Blocks) -> None:
        super().__init__("/gradio_api/component_server{slash:path}", self._call, methods=["POST"])
        self._functions = {
            (str(number), function.__name__): function
            for number, block in page.blocks.items()
            for function in getattr(block, "server_fns", ())
        }

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        is_form = Headers(scope=scope).get("content-type", "").startswith("multipart/form-data")
        return super().matches(scope) if is_form else (Match.NONE, {})

    async def _call(self, request: Request) -> Response:
        parser = MultiPartParser(request.headers, request.stream(), max_part_size=MAX_UPLOAD_BYTES)
        parser.spool_max_size = MAX_UPLOAD_BYTES
        try:
            form = await parser.parse()
        except MultiPartException as error:
            return refusal(error.message, 400)
        fields, files = {}, []
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                files.append((value.filename or "", await value.read()))
                await value.close()
            else:
                fields[name] = value
        function = self._functions.get((fields.get("component_id", ""), fields.get("fn_name", "")))
        if not function:
            return refusal("The page has no such function.", 404)
        return JSONResponse(await function(DataWithFiles(data=fields, files=files)))
