"""Results in, text out: the terminal, Markdown, JUnit, CSV and HTML pages."""
