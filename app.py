"""The page and the HTTP API on 127.0.0.1:7860. It takes the options of `gistbot serve`."""

from bot.cli import serve

if __name__ == "__main__":
    serve()
