"""Times ocrc and its peers side by side, and writes the results into the docs."""
