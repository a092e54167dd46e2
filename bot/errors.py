"""What a caller can get wrong. Each message names the cause and the fix."""


class GistbotError(ValueError):
    """Any bad input. Its message is fit to show to a user as it is."""


class TextError(GistbotError):
    """A text or a message is empty or past a limit."""


class FileError(GistbotError):
    """A file is missing, damaged, locked, too large or of an unknown kind."""


class SettingError(GistbotError):
    """A setting is out of range, or asks for something that the model cannot do."""


class CheckpointError(GistbotError):
    """A checkpoint is missing or damaged."""
