"""PDFium shows a page whose contents are lost as a blank one. pypdf can tell the two apart."""

import io
import logging
from typing import Any

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # the page's note says it all


def lost(data: bytes, blank: list[int]) -> list[int]:
    """Those of the blank pages, by index, that name contents which cannot be had."""
    if not blank:
        return []
    import pypdf

    try:
        pages = list(pypdf.PdfReader(io.BytesIO(data)).pages)
    except pypdf.errors.DependencyError:  # an optional cipher: there is no telling
        return []
    except Exception:  # so broken that a blank page is more likely lost
        return blank
    return [index for index in blank if index >= len(pages) or _is_lost(pages[index])]


def _is_lost(page: Any) -> bool:
    if "/Contents" not in page:
        return False
    try:
        contents = page["/Contents"]
        streams = [s.get_object() for s in contents] if isinstance(contents, list) else [contents]
        for stream in streams:
            stream.get_data()
    except Exception:  # pypdf lets the errors of its decoders through
        return True
    return False
