"""The chat and its attention map, as one Gradio component."""

import json
from collections.abc import Awaitable, Callable, Generator
from functools import wraps
from pathlib import Path
from typing import Any

import gradio as gr
from pydantic import BaseModel, ValidationError

from bot import Document, GistbotError
from bot.conversation.conversation import MOST_TEXTS, REMEMBERED
from bot.reading.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from bot.web.page.events import Ask, Event, Text, events, reopened
from bot.web.page.layout import layout
from bot.web.page.originals import ORIGINALS_BYTES, Original
from bot.web.service import Service
from bot.web.store import KEPT_SECONDS, Store
from bot.web.workers import Job, Reading

STATIC = Path(__file__).with_name("static")
EXAMPLES = Path(__file__).with_name("examples")
STYLESHEETS = ("page.css", "source.css", "original.css", "small.css")


class PageWanted(BaseModel):
    key: str
    number: int
    width: int  # pixels


def panel(service: Service, height: str) -> gr.HTML:
    """The template is constant and users' text is only ever set as `textContent`, so it is inert.

    The script calls the functions below directly. Gradio's queue would add 50 ms to each update.
    """
    jobs = Store[Job[Event | Reading]](1000, 120)
    originals = Store(ORIGINALS_BYTES, KEPT_SECONDS, Original.room)

    @_answering
    async def start(data: Any) -> dict:
        if hasattr(data, "files"):  # then it came as a form, which has been read into memory
            ask, files = Ask.model_validate_json(data.data["ask"]), data.files
        else:
            ask, files = Ask.model_validate(data), []
        job = service.workers.start(lambda: events(service, originals, ask, files))
        return {"job": jobs.put(job)}

    @_answering
    async def reopen(form: Any) -> dict:
        return {"job": jobs.put(service.workers.start(lambda: reopened(originals, *form.files[0])))}

    @_answering
    async def more(name: str) -> dict:
        if (job := jobs.get(name)) is None:
            raise GistbotError("The reply was lost. Please try again.")
        taken = [
            {"type": "progress", "progress": each.share} if isinstance(each, Reading) else each
            for each in await job.take()
        ]
        if not taken or taken[-1]["type"] in ("end", "resend"):
            jobs.pop(name)
        return {"events": taken}

    async def stop(name: str) -> None:
        if job := jobs.pop(name):
            job.cancel()

    async def on_worker(task: Callable[[], dict]) -> dict:
        def result() -> Generator[dict, None, None]:
            yield task()

        return (await service.workers.start(result).take())[0]

    async def work(task: Callable[[Document], Any], data: dict) -> dict:
        text = Text.model_validate(data)

        def result() -> dict:
            document = text.document(service)
            return {"result": task(document)} if document else {"resend": True}

        return await on_worker(result)

    @_answering
    async def draw(data: dict) -> dict:
        # As one string, which the server's own encoder need not walk through.
        return await work(lambda document: json.dumps(list(layout(document))), data)

    @_answering
    async def suggest(data: dict) -> dict:
        return await work(service.bots[service.name(Text.model_validate(data).model)].suggest, data)

    @_answering
    async def picture(data: dict) -> dict:
        wanted = PageWanted.model_validate(data)
        if not (original := originals.get(wanted.key)):
            return {"gone": True}
        return await on_worker(lambda: original.page(wanted.number, wanted.width))

    async def recall(key: str) -> dict:
        """For a text that was too long for the browser to keep over a reload."""
        document = service.kept(key)
        return {"text": document and document.text}

    async def forget(data: dict) -> None:
        for key in data["keys"]:
            service.forget(key)
            originals.pop(key)

    setup = {
        "height": height,
        "maxFileBytes": MAX_FILE_BYTES,
        "maxCharacters": MAX_CHARACTERS,
        "maxTexts": MOST_TEXTS,
        "remembered": REMEMBERED,
        "models": [
            {
                "name": name,
                "attends": bot.config.attends,
                "reads": bot.tasks.reads,
                "styles": bot.tasks.styles,
                "general": bot.tasks.is_general,
            }
            for name, bot in service.bots.items()
        ],
        "examples": list(map(_example, sorted(EXAMPLES.iterdir()))),
    }
    styles = "".join(map(_static, STYLESHEETS))
    return gr.HTML(
        html_template=f"<style>{styles}</style>{_static('page.html')}",
        js_on_load=_static("load.js"),
        apply_default_css=False,
        server_functions=[start, reopen, more, stop, draw, suggest, picture, recall, forget],
        setup=json.dumps(setup),
        modules=json.dumps({path.name: _static(path.name) for path in STATIC.glob("*.js")}),
    )


def _example(path: Path) -> dict[str, str | None]:
    """A text is pasted, and any other kind is attached as a file."""
    name = path.name.partition("-")[2]
    return {
        "title": Path(name).stem.replace("-", " ").capitalize(),
        "name": None if path.suffix == ".txt" else name,
        "text": path.read_text("utf-8"),
    }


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
