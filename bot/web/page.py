"""The chat and its attention map, as one Gradio component."""

import json
import secrets
from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path
from typing import Any

import gradio as gr
from cachetools import TTLCache
from pydantic import ValidationError

from bot import GistbotError
from bot.documents.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from bot.web.events import Ask, Event, events
from bot.web.service import Bots, Service
from bot.web.workers import Job

STATIC = Path(__file__).with_name("static")
EXAMPLES = Path(__file__).with_name("examples")
SCRIPTS = ("model.js", "source.js", "matrix.js", "chat.js", "save.js", "main.js")


def chat_panel(bots: Bots = None, height: str = "680px") -> gr.HTML:
    """Place the chat with its map inside your own `gr.Blocks`."""
    return panel(Service(bots), height)


def panel(service: Service, height: str) -> gr.HTML:
    """The template is constant and users' text is only ever set as `textContent`, so it is inert.

    The script calls the functions below directly. Gradio's queue would add 50 ms to each update.
    """
    jobs: TTLCache[str, Job[Event]] = TTLCache(1000, 120)

    @_answering
    async def start(data: Any) -> dict:
        # A message with a file comes as a form, which Gradio has read into memory.
        ask = (
            Ask.model_validate_json(data.data["ask"])
            if hasattr(data, "files")
            else Ask.model_validate(data)
        )
        files = getattr(data, "files", [])[:1]
        name = secrets.token_hex(16)
        jobs[name] = service.workers.start(lambda: events(service, ask, files))
        return {"job": name, "events": []}

    @_answering
    async def more(name: str) -> dict:
        if (job := jobs.get(name)) is None:
            raise GistbotError("The reply was lost. Please try again.")
        jobs[name] = job
        taken = await job.take()
        if not taken or taken[-1]["type"] in ("end", "resend"):
            jobs.pop(name, None)
        return {"events": taken}

    async def stop(name: str) -> None:
        if job := jobs.pop(name, None):
            job.cancel()

    @_answering
    async def suggest(data: dict) -> dict:
        ask = Ask.model_validate(data)
        bot, document = service.bots[service.name(ask.model)], service.kept(ask.key or "")
        job = service.workers.start(
            lambda: (each for each in (bot.suggest(document) if document else []))
        )
        return {"questions": [question async for some in job for question in some]}

    async def forget(key: str) -> None:
        service.forget(key)

    setup = {
        "height": height,
        "maxFileBytes": MAX_FILE_BYTES,
        "maxCharacters": MAX_CHARACTERS,
        "models": [
            {
                "name": name,
                "attends": bot.config.attends,
                "tasks": bot.skills.tasks,
                "tuned": bot.skills.tuned,
            }
            for name, bot in service.bots.items()
        ],
        "examples": [
            {
                "title": path.stem.partition("-")[2].replace("-", " ").capitalize(),
                "text": path.read_text("utf-8"),
            }
            for path in sorted(EXAMPLES.glob("*.txt"))
        ],
    }
    return gr.HTML(
        html_template=f"<style>{_static('page.css')}</style>{_static('page.html')}",
        js_on_load="\n".join(["const setup = JSON.parse(props.setup);", *map(_static, SCRIPTS)]),
        apply_default_css=False,
        server_functions=[start, more, stop, suggest, forget],
        setup=json.dumps(setup),
    )


def _static(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def _answering(function: Callable[[Any], Awaitable[dict]]) -> Callable[[Any], Awaitable[dict]]:
    """Turn bad input into a sentence for the chat."""

    @wraps(function)
    async def answer(data: Any) -> dict:
        try:
            return await function(data)
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            return {"error": f"{' '.join(map(str, first['loc']))}: {first['msg']}."}
        except GistbotError as error:
            return {"error": str(error)}

    return answer
