"""From a prompt to tokens: the LiteRT interpreters and the one decoding loop."""
