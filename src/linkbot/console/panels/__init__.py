"""The parts of the page. Each follows the console, and changes only when what it shows has changed."""
