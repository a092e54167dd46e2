"""The model in Keras: its layers, its presets and its export. Serving never imports this."""
