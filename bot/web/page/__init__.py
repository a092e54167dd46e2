"""The chat with its map, and the endpoints for `gradio_client`."""
