"""Fetching the sentence reader. The page asks how far it has got while the download runs."""

import threading

from fastapi import APIRouter

from agent.language import encoder
from agent.ui.web.story_json import Json

router = APIRouter(prefix="/reader")
_FETCHING = threading.Lock()
_progress = {"done": 0}


@router.get("")
def show() -> Json:
    ready = not _FETCHING.locked() and not encoder.problem()
    return {"ready": ready, "size": encoder.SIZE, **_progress}


@router.post("")
def fetch() -> Json:
    with _FETCHING:
        _progress["done"] = 0
        try:
            encoder.download(lambda done, _: _progress.update(done=done))
        except OSError as error:
            raise ValueError(str(error)) from None
    return show()
