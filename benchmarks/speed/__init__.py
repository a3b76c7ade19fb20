"""Times every command, topic path and Python entry point, and writes the table in docs/speed.md."""
