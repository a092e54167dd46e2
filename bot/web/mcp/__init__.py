"""The MCP tools. They import no Gradio."""
