"""The browser console: one page for the running graph."""
