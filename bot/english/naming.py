"""What people call a text that they do not call by its name."""

FROM_THE_END = {
    **dict.fromkeys(("last", "latest", "newest", "new", "final"), -1),
    **dict.fromkeys(("previous", "other", "earlier", "older", "old"), -2),
}
# Each kind's suffixes, and the kind of block that a pasted one opens with.
KINDS = {
    **dict.fromkeys(("slide", "deck", "presentation", "powerpoint"), ".pptx"),
    **dict.fromkeys(("spreadsheet", "sheet", "excel", "table"), ".xlsx .xls .ods .csv .tsv row"),
    **dict.fromkeys(("email", "mail", "thread"), ".eml .mbox .msg header"),
    **dict.fromkeys(("chat", "conversation", "transcript"), ".vtt .srt turn"),
    **dict.fromkeys(("picture", "photo", "image", "scan"), ".png .jpg .jpeg .tif .tiff"),
    "word": ".docx",
}
