"""From a message to what it asks for, and the turns that it can draw on."""
