"""One module for each command. `cli` parses the arguments and calls these."""
